package bpel4chor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

const (
	utilityNamespace = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-utility-1.0.xsd"
	bpelNamespaces   = "http://docs.oasis-open.org/wsbpel/2.0/process/"
	xpath            = "urn:oasis:names:tc:wsbpel:2.0:sublang:xpath1.0"
	// opaque stands for what an abstract process leaves open.
	opaque = "##opaque"
)

// process is a participant behaviour description that has been read.
type process struct {
	name string
	root *data.Map
	// byID and byName find the activities that message links name, and forEach those that sets do.
	byID, byName map[string][]*data.Map
	forEach      map[string]*data.Map
}

// find takes an activity's name where no ID fits, and a pick of one message for that message.
func (p *process) find(id string) []*data.Map {
	found := p.byID[id]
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
	*importer
	process  *process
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

func (im *importer) readProcess(e *element) *process {
	p := &process{name: e.attribute("name"), byID: map[string][]*data.Map{}, byName: map[string][]*data.Map{}, forEach: map[string]*data.Map{}}
	if !strings.HasPrefix(e.name.Space, bpelNamespaces) {
		im.warnf(e, diag.CodeNonStandard, "process %q is not in a namespace of WS-BPEL 2.0, and is read as if it were", p.name)
	}
	r := &reader{importer: im, process: p, language: cmp.Or(e.attribute("expressionLanguage"), xpath)}
	p.root = r.newActivity(e, "process")
	r.readScope(e, p.root, surroundings{suppressJoinFailure: e.attribute("suppressJoinFailure") == "yes"})
	data.Put(p.root, graph.VariablesKey, r.undeclared)
	im.warnOfUnread(e)
	return p
}

func (r *reader) newActivity(e *element, kind string) *data.Map {
	e.isRead = true
	activity := data.NewMap(graph.KindKey, kind)
	name, id := e.attribute("name"), cmp.Or(e.attributeIn(utilityNamespace, "id"), e.attributeIn(utilityNamespace, "Id"), e.attributeIn("wsu", "id"))
	data.Put(activity, graph.NameKey, name)
	data.Put(activity, graph.IDKey, id)
	activity.Set(graph.LocationKey, location(e))
	if kind == e.name.Local {
		r.process.byName[name] = append(r.process.byName[name], activity)
		if id != "" {
			r.process.byID[id] = append(r.process.byID[id], activity)
		}
	}
	return activity
}

// readScope reads the variables, the body and the handlers of a process or a scope.
func (r *reader) readScope(e *element, scope *data.Map, around surroundings) {
	around.variables = &variables{outer: around.variables, types: &data.Map{}}
	if r.undeclared == nil {
		r.undeclared = around.variables.types
	}
	initializers := r.declareVariables(e, around)
	data.Put(scope, graph.VariablesKey, around.variables.types)
	data.Put(scope, graph.ActivitiesKey, append(initializers, r.readBody(e, around)...))
	data.Put(scope, graph.HandlersKey, r.readHandlers(e, around))
}

func (r *reader) expression(e *element) *data.Map {
	return data.NewMap(graph.ExpressionKey, cmp.Or(e.content(), opaque), graph.LanguageKey, cmp.Or(e.attribute("expressionLanguage"), r.language))
}
