// Package bpel reads WS-BPEL 2.0 processes into trees of activities. It checks
// names and structure; scripts give them their meaning. docs/bpel4chor.md
// describes the result.
package bpel

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
)

const (
	utilityNamespace = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-utility-1.0.xsd"
	bpelNamespaces   = "http://docs.oasis-open.org/wsbpel/2.0/process/"
	xpath            = "urn:oasis:names:tc:wsbpel:2.0:sublang:xpath1.0"
	// opaque stands for what an abstract process leaves open.
	opaque = "##opaque"
)

// MaxRounds bounds the rounds of one loop.
const MaxRounds = 100_000

// Importer reads the processes that make up one plan.
type Importer struct {
	*xmltree.Report
	// Rounds has the bounds that the user gives, and Loops the names that could have one.
	Rounds map[string]int
	Loops  map[string]bool

	// split has the faults that some scope takes both with and without data, and catches each fault handler's element.
	split   map[string]bool
	catches map[*data.Map]*xmltree.Element
}

// NewImporter returns one that has read nothing.
func NewImporter(report *xmltree.Report, rounds map[string]int) *Importer {
	return &Importer{Report: report, Rounds: rounds, Loops: map[string]bool{}, split: map[string]bool{}, catches: map[*data.Map]*xmltree.Element{}}
}

// Process is a process that has been read.
type Process struct {
	Name string
	Root *data.Map
	// ByID and byName find the activities that message links name, and ForEach those that sets do.
	ByID, byName map[string][]*data.Map
	ForEach      map[string]*data.Map
}

// Location returns an element's place, as a Clout holds it.
func Location(e *xmltree.Element) *data.Map {
	return data.NewMap(graph.URLKey, e.At.File, graph.RowKey, int64(e.At.Line), graph.ColumnKey, int64(e.At.Column))
}

// Find takes an activity's name where no ID fits, and a pick of one message for that message.
func (p *Process) Find(id string) []*data.Map {
	found := p.ByID[id]
	if len(found) == 0 {
		found = p.byName[id]
	}
	if len(found) == 1 && data.StringAt(found[0], graph.KindKey) == "pick" {
		messages := slices.DeleteFunc(childrenOf(found[0], "activities"), func(branch *data.Map) bool { return branch.Get(graph.KindKey) != "onMessage" })
		if len(messages) == 1 {
			found = messages
		}
	}
	for i, activity := range found {
		if !activity.Has(graph.IDKey) {
			activity.Set(graph.IDKey, "name/"+id+"/"+strconv.Itoa(i+1))
		}
	}
	return found
}

func childrenOf(activity *data.Map, key string) (children []*data.Map) {
	for _, child := range data.ListAt(activity, key) {
		if child, ok := child.(*data.Map); ok {
			children = append(children, child)
		}
	}
	return children
}

// reader reads one process.
type reader struct {
	*Importer
	process  *Process
	language string
	// undeclared holds the variables of the process, to which those that nothing declares are added.
	undeclared *data.Map
}

// surroundings is what an activity inherits.
type surroundings struct {
	variables *variables
	flow      *flow
	// fence is the innermost loop or handler, which control links cannot cross.
	fence               *fence
	suppressJoinFailure bool
	// inTask is set inside a loop that cannot be unrolled, and so is one task.
	inTask bool
}

// ReadProcess reads the root element of a file.
func (im *Importer) ReadProcess(e *xmltree.Element) *Process {
	p := &Process{Name: e.Attribute("name"), ByID: map[string][]*data.Map{}, byName: map[string][]*data.Map{}, ForEach: map[string]*data.Map{}}
	if !strings.HasPrefix(e.Name.Space, bpelNamespaces) {
		im.Warnf(e, diag.CodeNonStandard, "process %q is not in a namespace of WS-BPEL 2.0, and is read as if it were", p.Name)
	}
	r := &reader{Importer: im, process: p, language: cmp.Or(e.Attribute("expressionLanguage"), xpath)}
	p.Root = r.newActivity(e, "process")
	r.readScope(e, p.Root, surroundings{suppressJoinFailure: e.Attribute("suppressJoinFailure") == "yes"})
	data.Put(p.Root, graph.VariablesKey, r.undeclared)
	im.ReportUnread(e)
	return p
}

func (r *reader) newActivity(e *xmltree.Element, kind string) *data.Map {
	e.IsRead = true
	activity := data.NewMap(graph.KindKey, kind)
	name, id := e.Attribute("name"), cmp.Or(e.AttributeIn(utilityNamespace, "id"), e.AttributeIn(utilityNamespace, "Id"), e.AttributeIn("wsu", "id"))
	data.Put(activity, graph.NameKey, name)
	data.Put(activity, graph.IDKey, id)
	activity.Set(graph.LocationKey, Location(e))
	if kind == e.Name.Local {
		r.process.byName[name] = append(r.process.byName[name], activity)
		if id != "" {
			r.process.ByID[id] = append(r.process.ByID[id], activity)
		}
	}
	return activity
}

// readScope reads the variables, the body and the handlers of a process or a scope.
func (r *reader) readScope(e *xmltree.Element, scope *data.Map, around surroundings) {
	around.variables = &variables{outer: around.variables, types: &data.Map{}}
	if r.undeclared == nil {
		r.undeclared = around.variables.types
	}
	initializers := r.declareVariables(e, around)
	data.Put(scope, graph.VariablesKey, around.variables.types)
	data.Put(scope, graph.ActivitiesKey, append(initializers, r.readBody(e, around)...))
	data.Put(scope, graph.HandlersKey, r.readHandlers(e, around))
}

func (r *reader) expression(e *xmltree.Element) *data.Map {
	return data.NewMap(graph.ExpressionKey, cmp.Or(e.Content(), opaque), graph.LanguageKey, cmp.Or(e.Attribute("expressionLanguage"), r.language))
}
