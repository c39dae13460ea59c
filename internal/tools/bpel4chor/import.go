// Package bpel4chor reads a BPEL4Chor choreography into a Clout: a Process
// vertex for each participant behaviour description, and the topology as a
// choreography. docs/bpel4chor.md describes the result.
package bpel4chor

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/parser/bpel"
)

// MaxSize bounds the bytes of all the XML files of a choreography.
const MaxSize = 64 << 20

// Options change how a choreography is read.
type Options struct {
	// Rounds bounds loops, by their name or ID.
	Rounds map[string]int
	Allow  diag.Allowed
}

type importer struct {
	*bpel.Importer

	topology, grounding *xmltree.Element
	// descriptions has the root element of each process, and processes those that are in use.
	descriptions map[string][]*xmltree.Element
	processes    *data.Ordered[*bpel.Process]
}

// Import returns a Clout like empty with the bundle's choreography in it, or nil if there are errors.
func Import(empty *data.Map, bundle Bundle, options Options) (*data.Map, diag.Problems) {
	im := &importer{
		Importer:     bpel.NewImporter(&xmltree.Report{Allowed: options.Allow}, options.Rounds),
		descriptions: map[string][]*xmltree.Element{}, processes: data.NewOrdered[*bpel.Process](0),
	}
	files := map[string]File{}
	var budget xmltree.Budget
	for _, file := range bundle.Files {
		file.Data = xmltree.Decode(file.Data)
		if files[file.Name] = file; !budget.IsSpent() {
			im.readFile(file, &budget)
		}
	}
	var root *data.Map
	if im.Errors == 0 && im.topology == nil && len(im.descriptions) != 1 {
		im.Add(problemIn(bundle.Name, diag.CodeArchive, "there is no BPEL4Chor topology, such as topology.xml, nor one single process")[0])
	} else if im.Errors == 0 {
		root = im.build(empty)
	}
	problems := im.Problems.Sorted().WithExcerpts(func(name string) []byte { return files[name].Data })
	for i := range problems {
		problems[i].Range.File = cmp.Or(files[problems[i].Range.File].Display, problems[i].Range.File)
	}
	return root, problems
}

func (im *importer) readFile(file File, budget *xmltree.Budget) {
	root, problem := xmltree.Parse(file.Name, file.Data, budget)
	if problem != nil {
		// Any other XML file may have nothing to do with the choreography.
		name := strings.ToLower(path.Base(file.Name))
		if path.Ext(name) == ".xml" && !strings.Contains(name, "topology") && !strings.Contains(name, "grounding") && !budget.IsSpent() {
			problem.Severity = diag.Warning
		}
		im.Add(*problem)
		return
	}
	switch root.Name.Local {
	case "process":
		im.descriptions[root.Attribute("name")] = append(im.descriptions[root.Attribute("name")], root)
	case "topology":
		im.keepOnly(&im.topology, root)
	case "grounding":
		im.keepOnly(&im.grounding, root)
	}
}

func (im *importer) keepOnly(kept **xmltree.Element, root *xmltree.Element) {
	if *kept != nil {
		im.Errorf(root, diag.CodeDuplicateName, "there is a %s in %s already", root.Name.Local, (*kept).At.File).Hint("import one choreography at a time")
		return
	}
	*kept = root
}

func (im *importer) build(empty *data.Map) *data.Map {
	read := im.readTopology
	if im.topology == nil {
		read = im.readLoneProcess
	}
	name, choreography := read()
	for _, p := range im.processes.All() {
		im.TellFaultsApart(p.Root)
	}
	for _, loop := range slices.Sorted(maps.Keys(im.Rounds)) {
		if !im.Loops[loop] && im.Errors == 0 {
			hint := spell.Hint(loop, slices.Sorted(maps.Keys(im.Loops)))
			im.Add(diag.Problem{Code: diag.CodeUnknownActivity, Message: fmt.Sprintf("--rounds names %q, and there is no such loop", loop), Hint: hint})
		}
	}
	if im.Errors > 0 {
		return nil
	}
	vertexes := &data.Map{}
	for processName, p := range im.processes.All() {
		metadata := data.NewMap(graph.PucciniKey, data.NewMap(graph.VersionKey, "1.0", graph.KindKey, graph.Process))
		vertexes.Set("process:"+processName, data.NewMap(graph.MetadataKey, metadata, graph.PropertiesKey, p.Root, graph.EdgesOutKey, []any{}))
	}
	topology := graph.Topology(empty).Clone()
	topology.Set(graph.CompositionKey, data.NewMap(graph.ChoreographiesKey, data.NewMap(name, choreography)))
	root := empty.Clone()
	root.Set(graph.PropertiesKey, data.NewMap(graph.ToscaKey, topology))
	root.Set(graph.VertexesKey, vertexes)
	return root
}

func sortedKeys[V any](named map[string]V) func() []string {
	return func() []string { return slices.Sorted(maps.Keys(named)) }
}
