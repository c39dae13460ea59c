package opentosca

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/parser/bpel"
)

// point is a place in a process: a basic activity, or with none where others begin or end.
type point struct {
	activity *element
	before   []*point
	// steps are the last of those that have ended when it has.
	steps            []*step
	isOpen, isPassed bool
}

// link is a control link. It is known by its declaration, as flows may repeat a name.
type link struct{ source, target *point }

// order turns the sequences, flows and links of a process into points.
type order struct {
	*trace
	links map[*element]*link
	// declared has the links of each flow, by name.
	declared map[*element]map[string]*element
}

// pointsOf returns the points of a process, each after all that it waits for.
func (tr *trace) pointsOf(process *element) (sorted []*point) {
	o := order{tr, map[*element]*link{}, map[*element]map[string]*element{}}
	last := o.add(process, &point{})
	for _, l := range o.links {
		if l.source != nil && l.target != nil {
			l.target.before = append(l.target.before, l.source)
		}
	}
	for agenda := []*point{last}; len(agenda) > 0; {
		p := agenda[len(agenda)-1]
		if p.isOpen || p.isPassed {
			if agenda = agenda[:len(agenda)-1]; !p.isPassed {
				p.isOpen, p.isPassed, sorted = false, true, append(sorted, p)
			}
			continue
		}
		p.isOpen = true
		for _, earlier := range slices.Backward(p.before) {
			if earlier.isOpen {
				tr.refuse(process, "its links form a loop")
			} else if !earlier.isPassed {
				agenda = append(agenda, earlier)
			}
		}
	}
	return sorted
}

// add returns the point at which an activity has ended.
func (o order) add(e *element, previous *point) *point {
	start := &point{before: []*point{previous}}
	for target := range e.All("targets", "target") {
		// Each link gets a point of its own, so that the order of their map changes nothing.
		arrival := &point{}
		o.linkOf(target).target, start.before = arrival, append(start.before, arrival)
	}
	if join := e.First("targets", "joinCondition"); strings.Contains(join.Content(), "(") {
		o.refuse(join, "it has a join condition")
	}
	end := start
	switch e.Name.Local {
	case "process", "scope", "sequence":
		for _, inner := range bpel.ActivitiesIn(e) {
			end = o.add(inner, end)
		}
		// Its handlers are looked at when its variables have their values.
		end = &point{activity: e, before: []*point{end}}
	case "flow":
		end = &point{before: []*point{start}}
		for _, inner := range bpel.ActivitiesIn(e) {
			end.before = append(end.before, o.add(inner, start))
		}
	default:
		end = &point{activity: e, before: []*point{start}}
	}
	for source := range e.All("sources", "source") {
		if o.linkOf(source).source = end; source.First("transitionCondition") != nil {
			o.refuse(source, "a link has a condition")
		}
	}
	return end
}

func (o order) linkOf(use *element) *link {
	var declaration *element
	for flow := use.Parent; flow != nil && declaration == nil; flow = flow.Parent {
		declaration = declaredIn(o.declared, flow, "link")[use.Attribute("linkName")]
	}
	if o.links[declaration] == nil {
		o.links[declaration] = &link{}
	}
	return o.links[declaration]
}

// declaredIn returns the links or the variables that an activity declares, by name, and keeps the answer.
func declaredIn(known map[*element]map[string]*element, holder *element, kind string) map[string]*element {
	declared, isKnown := known[holder]
	if !isKnown {
		declared = map[string]*element{}
		for e := range holder.All(kind+"s", kind) {
			declared[e.Attribute("name")] = e
		}
		known[holder] = declared
	}
	return declared
}
