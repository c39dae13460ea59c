// Package bpel4chor reads a BPEL4Chor choreography into a Clout: a Process
// vertex for each participant behaviour description, and the topology as a
// choreography. It checks names and structure; scripts give them their meaning.
// docs/bpel4chor.md describes the result.
package bpel4chor

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/graph"
)

// The limits on a choreography; docs/limits.md lists them.
const (
	// MaxSize bounds the bytes of all its XML files.
	MaxSize = 64 << 20
	// MaxElements bounds the elements in them, and MaxDepth their nesting.
	MaxElements = 1_000_000
	MaxDepth    = 100
	// MaxRounds bounds the rounds of one loop.
	MaxRounds = 100_000

	maxProblems = 200
)

type importer struct {
	problems diag.Problems
	errors   int
	// rounds has the bounds that the user gives, and loops the names that could have one.
	rounds map[string]int
	loops  map[string]bool

	topology, grounding *element
	// descriptions has the root element of each process, and processes those that are in use.
	descriptions map[string][]*element
	processes    *data.Ordered[*process]
	// split has the faults that some scope takes both with and without data, and catches each fault handler's element.
	split   map[string]bool
	catches map[*data.Map]*element
}

// Import returns a Clout like empty with the bundle's choreography in it, or
// nil if there are errors. rounds bounds loops, by their name or ID.
func Import(empty *data.Map, bundle Bundle, rounds map[string]int) (*data.Map, diag.Problems) {
	im := &importer{
		rounds: rounds, loops: map[string]bool{}, descriptions: map[string][]*element{}, processes: data.NewOrdered[*process](0),
		split: map[string]bool{}, catches: map[*data.Map]*element{},
	}
	files := slices.Clone(bundle.Files)
	texts := map[string][]byte{}
	budget := MaxElements
	for i := range files {
		files[i].Data = decode(files[i].Data)
		texts[files[i].Display] = files[i].Data
		if budget >= 0 {
			im.readFile(&files[i], &budget)
		}
	}
	var root *data.Map
	if im.errors == 0 && im.topology == nil {
		im.add(problemIn(bundle.Name, diag.CodeArchive, "there is no BPEL4Chor topology, such as topology.xml")[0])
	} else if im.errors == 0 {
		root = im.build(empty)
	}
	return root, im.problems.Sorted().WithExcerpts(func(file string) []byte { return texts[file] })
}

func (im *importer) readFile(file *File, budget *int) {
	root, problem := parse(file, budget)
	if problem != nil {
		// Any other XML file may have nothing to do with the choreography.
		name := strings.ToLower(path.Base(file.Name))
		if path.Ext(name) == ".xml" && !strings.Contains(name, "topology") && !strings.Contains(name, "grounding") && *budget >= 0 {
			problem.Severity = diag.Warning
		}
		im.add(*problem)
		return
	}
	switch root.name.Local {
	case "process":
		im.descriptions[root.attribute("name")] = append(im.descriptions[root.attribute("name")], root)
	case "topology":
		im.keepOnly(&im.topology, root)
	case "grounding":
		im.keepOnly(&im.grounding, root)
	}
}

func (im *importer) keepOnly(kept **element, root *element) {
	if *kept != nil {
		im.errorf(root, diag.CodeDuplicateName, "there is a %s in %s already", root.name.Local, (*kept).file.Name).hint("import one choreography at a time")
		return
	}
	*kept = root
}

func (im *importer) build(empty *data.Map) *data.Map {
	name, choreography := im.readTopology()
	for _, p := range im.processes.All() {
		im.tellFaultsApart(p.root)
	}
	for _, loop := range slices.Sorted(maps.Keys(im.rounds)) {
		if !im.loops[loop] && im.errors == 0 {
			hint := spell.Hint(loop, slices.Sorted(maps.Keys(im.loops)))
			im.add(diag.Problem{Code: diag.CodeUnknownActivity, Message: fmt.Sprintf("--rounds names %q, and there is no such loop", loop), Hint: hint})
		}
	}
	if im.errors > 0 {
		return nil
	}
	vertexes := &data.Map{}
	for processName, p := range im.processes.All() {
		metadata := data.NewMap(graph.PucciniKey, data.NewMap(graph.VersionKey, "1.0", graph.KindKey, graph.Process))
		vertexes.Set("process:"+processName, data.NewMap(graph.MetadataKey, metadata, graph.PropertiesKey, p.root, graph.EdgesOutKey, []any{}))
	}
	topology := graph.Topology(empty).Clone()
	topology.Set(graph.CompositionKey, data.NewMap(graph.ChoreographiesKey, data.NewMap(name, choreography)))
	root := empty.Clone()
	root.Set(graph.PropertiesKey, data.NewMap(graph.ToscaKey, topology))
	root.Set(graph.VertexesKey, vertexes)
	return root
}

// reported is a problem that can still be given a hint.
type reported struct{ problem *diag.Problem }

func (r reported) hint(text string) { r.problem.Hint = text }

// add keeps a problem, unless there are very many of its severity.
func (im *importer) add(problem diag.Problem) reported {
	count := len(im.problems) - min(im.errors, maxProblems)
	if problem.Severity == diag.Error {
		count = im.errors
		im.errors++
	}
	if count >= maxProblems {
		return reported{&problem}
	}
	im.problems = append(im.problems, problem)
	return reported{&im.problems[len(im.problems)-1]}
}

func (im *importer) errorf(at *element, code, format string, arguments ...any) reported {
	return im.add(diag.Problem{Code: code, Range: at.at, Message: fmt.Sprintf(format, arguments...)})
}

func (im *importer) warnf(at *element, code, format string, arguments ...any) reported {
	return im.add(diag.Problem{Severity: diag.Warning, Code: code, Range: at.at, Message: fmt.Sprintf(format, arguments...)})
}

// unknown reports a name that is not one of the known ones.
func (im *importer) unknown(at *element, code, message, name string, known func() []string) {
	if problem := im.errorf(at, code, "%s", message); im.errors <= maxProblems {
		problem.hint(spell.Hint(name, known()))
	}
}

// required returns an attribute, or reports that it is missing.
func (im *importer) required(e *element, name string) string {
	value := e.attribute(name)
	if value == "" {
		im.errorf(e, diag.CodeMissingKey, "the %s needs the attribute %q", e.name.Local, name)
	}
	return value
}

func location(e *element) *data.Map {
	return data.NewMap(graph.URLKey, e.file.Name, graph.RowKey, int64(e.at.Line), graph.ColumnKey, int64(e.at.Column))
}

func sortedKeys[V any](named map[string]V) func() []string {
	return func() []string { return slices.Sorted(maps.Keys(named)) }
}
