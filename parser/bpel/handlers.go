package bpel

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
)

// withData ends the name of a fault that carries data, where handlers tell it from one that does not.
const withData = "+data"

// catch is what a fault handler takes.
type catch struct {
	fault   string
	hasData bool
}

// readHandlers reads those of a scope, and those that stand in an invoke.
func (r *reader) readHandlers(e *xmltree.Element, around surroundings) (handlers []any) {
	caught := map[catch]bool{}
	holders := slices.Concat([]*xmltree.Element{e}, slices.Collect(e.All("faultHandlers")), slices.Collect(e.All("eventHandlers")))
	for _, holder := range holders {
		for _, child := range holder.Children {
			switch kind := child.Name.Local; kind {
			case "catch", "catchAll":
				handlers = append(handlers, r.readCatch(child, caught, around))
			case "onEvent", "onAlarm", "compensationHandler", "terminationHandler":
				handler, inside := r.newActivity(child, kind), around.within(kind, kind == "terminationHandler")
				inside.variables = inside.variables.with(child.Attribute("variable"))
				data.Put(handler, graph.ActivitiesKey, r.readBody(child, inside))
				handlers = append(handlers, handler)
			}
		}
	}
	return handlers
}

func (r *reader) readCatch(e *xmltree.Element, caught map[catch]bool, around surroundings) *data.Map {
	handler, inside := r.newActivity(e, "catch"), around.within("fault handler", true)
	fault := xmltree.LocalName(e.Attribute("faultName"))
	takes := catch{fault, fault != "" && e.Attribute("faultVariable") != ""}
	switch {
	case caught[takes]:
		r.Errorf(e, diag.CodeUnsupported, "two handlers of one scope take the same faults: a plan does not tell them apart by namespace or type")
	case caught[catch{fault, !takes.hasData}]:
		r.split[fault] = true
	case fault == "" && e.Name.Local == "catch":
		r.Warnf(e, diag.CodeNonStandard, "a catch with no faultName is read as a catchAll: a plan tells faults apart by name alone")
	}
	caught[takes], r.catches[handler] = true, e
	data.Put(handler, graph.FaultKey, fault)
	if variable := e.Attribute("faultVariable"); variable != "" {
		handler.Set(graph.WritesKey, []any{variable})
		inside.variables = inside.variables.with(variable)
	}
	data.Put(handler, graph.ActivitiesKey, r.readBody(e, inside))
	return handler
}

// TellFaultsApart renames the faults for which a scope has one handler with data and one without.
// A plan tells faults apart by name alone.
func (im *Importer) TellFaultsApart(activity *data.Map) {
	fault := data.StringAt(activity, graph.FaultKey)
	if im.split[fault] && (activity.Has(graph.ReadsKey) || activity.Has(graph.WritesKey)) {
		activity.Set(graph.FaultKey, fault+withData)
	}
	handlers := childrenOf(activity, "handlers")
	for _, inner := range append(childrenOf(activity, "activities"), handlers...) {
		im.TellFaultsApart(inner)
	}
	taken := map[string]bool{}
	for _, handler := range handlers {
		taken[data.StringAt(handler, graph.FaultKey)] = true
	}
	for _, handler := range handlers {
		if fault := data.StringAt(handler, graph.FaultKey); im.split[fault] && !taken[fault+withData] {
			im.Errorf(im.catches[handler], diag.CodeUnsupported, "this handler takes the fault %q with and without data, and another scope tells those apart", fault)
		}
	}
}
