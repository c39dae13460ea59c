package bpel

import (
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
)

// flow holds the control links that one flow declares.
type flow struct {
	outer *flow
	fence *fence
	links *data.Ordered[*controlLink]
}

type controlLink struct {
	declaration, source, target *xmltree.Element
}

// fence is a loop or a handler. A link may leave a fault or termination handler, and crosses nothing else.
type fence struct {
	outer     *fence
	kind      string
	mayBeLeft bool
}

func (s surroundings) within(kind string, mayBeLeft bool) surroundings {
	s.fence = &fence{s.fence, kind, mayBeLeft}
	return s
}

func (r *reader) readFlow(e *xmltree.Element, activity *data.Map, around surroundings) {
	own := &flow{around.flow, around.fence, data.NewOrdered[*controlLink](0)}
	for declaration := range e.All("links", "link") {
		name := r.Required(declaration, "name")
		if own.links.Has(name) {
			r.Warnf(declaration, diag.CodeDuplicateName, "link %q is declared twice", name)
		}
		own.links.Set(name, &controlLink{declaration: declaration})
	}
	data.Put(activity, graph.LinksKey, data.List(own.links.Keys()))
	around.flow = own
	data.Put(activity, graph.ActivitiesKey, r.readActivities(e, around))
	for name, link := range own.links.All() {
		if link.source == nil && link.target != nil {
			r.Errorf(link.target, diag.CodeInvalidLink, "link %q has no source, so its target would wait forever", name)
		} else if link.target == nil {
			r.Warnf(link.declaration, diag.CodeNoEffect, "link %q has no target", name)
		}
	}
}

func (r *reader) readLinks(e *xmltree.Element, activity *data.Map, around surroundings) {
	var sources, targets []any
	incoming := map[string]bool{}
	for target := range e.All("targets", "target") {
		name := r.attach(target, around)
		targets, incoming[name] = append(targets, name), true
	}
	for source := range e.All("sources", "source") {
		link := data.NewMap(graph.LinkKey, r.attach(source, around))
		if condition := source.First("transitionCondition"); condition != nil {
			link.Set(graph.ConditionKey, r.expression(condition))
		}
		sources = append(sources, link)
	}
	data.Put(activity, graph.TargetsKey, targets)
	if condition := e.First("targets", "joinCondition"); condition != nil && len(targets) > 0 {
		join, err := parseJoin(condition.Content(), incoming)
		if err != nil {
			r.Errorf(condition, diag.CodeUnsupported, "cannot read the join condition: %v", err).Hint("use $link, and, or, not(), true() and false()")
		}
		activity.Set(graph.JoinKey, join)
	}
	data.Put(activity, graph.JoinFailureKey, len(targets) > 0 && !around.suppressJoinFailure)
	data.Put(activity, graph.SourcesKey, sources)
}

// attach makes e the source or the target of its link, and returns the link's name.
func (r *reader) attach(e *xmltree.Element, around surroundings) string {
	name := r.Required(e, "linkName")
	owner := around.flow
	for owner != nil && !owner.links.Has(name) {
		owner = owner.outer
	}
	if owner == nil {
		r.Unknown(e, diag.CodeInvalidLink, fmt.Sprintf("no flow around this activity declares the link %q", name), name, func() (known []string) {
			for f := around.flow; f != nil; f = f.outer {
				known = append(known, f.links.Keys()...)
			}
			return known
		})
		return name
	}
	isSource := e.Name.Local == "source"
	for crossed := around.fence; crossed != owner.fence; crossed = crossed.outer {
		if !isSource || !crossed.mayBeLeft {
			r.Errorf(e, diag.CodeInvalidLink, "link %q crosses the border of a %s", name, crossed.kind)
			break
		}
	}
	end := &owner.links.Get(name).target
	if isSource {
		end = &owner.links.Get(name).source
	}
	if *end != nil {
		r.Errorf(e, diag.CodeInvalidLink, "link %q has a %s already, on line %d", name, e.Name.Local, (*end).At.Line)
	}
	*end = e
	return name
}
