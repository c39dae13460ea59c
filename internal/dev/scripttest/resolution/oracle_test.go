package resolution_test

import (
	"errors"
	"fmt"
	"slices"
)

type instance struct{ node, index int }

type place struct {
	instance
	capability int
}

type relationship struct {
	source   instance
	position int
	target   place
}

// An answer lists relationships by source, then requirement, then target.
type answer []relationship

func (p problem) instances() (all []instance) {
	for i, n := range p {
		for index := range n.instances() {
			all = append(all, instance{i, index})
		}
	}
	return all
}

func (p problem) places() (all []place) {
	for _, at := range p.instances() {
		for c := range p[at.node].capabilities {
			all = append(all, place{at, c})
		}
	}
	return all
}

func (p problem) requirementOf(l relationship) requirement {
	return p[l.source.node].requirements[l.position]
}

func (p problem) capabilityOf(at place) capability {
	return p[at.node].capabilities[at.capability]
}

// suits applies the rules that concern one relationship alone.
func (p problem) suits(l relationship) bool {
	r, target := p.requirementOf(l), p[l.target.node]
	return p.capabilityOf(l.target).kind == r.kind &&
		(r.target == absent || r.target == l.target.node) &&
		(r.index == absent || r.index == l.target.index) &&
		(r.zone == absent || r.zone == target.zone) &&
		target.size >= r.size &&
		(p.pins(r) || l.source != l.target.instance)
}

// zoneBehind returns the zone of an instance's first target of a name.
func (p problem) zoneBehind(a answer, source instance, name string) int {
	for _, l := range a {
		if l.source == source && p.requirementOf(l).name == name {
			return p[l.target.node].zone
		}
	}
	return absent
}

// overflow applies the rules that no further relationship can mend.
func (p problem) overflow(a answer, l relationship) error {
	r, c := p.requirementOf(l), p.capabilityOf(l.target)
	users, load, twins := 0, 0, 0
	for _, other := range a {
		o := p.requirementOf(other)
		if other.target == l.target {
			users, load = users+1, load+max(o.load, 0)
		}
		if other.source == l.source && o.name == r.name && other.target.instance == l.target.instance && (!p.pins(o) || !p.pins(r)) {
			twins++
		}
	}
	switch {
	case c.most != absent && users > c.most:
		return errTooMany
	case load > c.room:
		return errOverloaded
	case twins > 1 || twins == 1 && p.pins(r):
		return errRepeated
	}
	return nil
}

var (
	errTooMany    = errors.New("a capability has too many relationships")
	errOverloaded = errors.New("a capability's room is exceeded")
	errRepeated   = errors.New("requirements of one name share a target")
	errFiltered   = errors.New("a relationship breaks its filter")
	errTooFew     = errors.New("a capability has too few relationships")
)

// A score counts the optional relationships and the soft minimums met.
type score struct{ optional, soft int }

// judge tells what is wrong with an answer, straight from the rules.
func (p problem) judge(a answer) (s score, err error) {
	for _, l := range a {
		r := p.requirementOf(l)
		if !p.suits(l) ||
			r.besideOwn != "" && p.zoneBehind(a, l.source, r.besideOwn) != p[l.target.node].zone ||
			r.viaTheirs != "" && p.zoneBehind(a, l.target.instance, r.viaTheirs) != 0 {
			return s, errFiltered
		}
		if err := p.overflow(a, l); err != nil {
			return s, err
		}
	}
	for _, at := range p.places() {
		c := p.capabilityOf(at)
		met := count(a, func(l relationship) bool { return l.target == at }) >= c.least
		if !met && !c.soft {
			return s, errTooFew
		}
		if met && c.soft {
			s.soft++
		}
	}
	for _, source := range p.instances() {
		for position, r := range p[source.node].requirements {
			made := count(a, func(l relationship) bool { return l.source == source && l.position == position })
			if made > r.count || made < r.count && !r.optional {
				return s, fmt.Errorf("requirement %d of %v has %d relationships, not %d", position, source, made, r.count)
			}
			if r.optional {
				s.optional += made
			}
		}
	}
	return s, nil
}

func count(a answer, holds func(relationship) bool) (n int) {
	for _, l := range a {
		if holds(l) {
			n++
		}
	}
	return n
}

// exhaust tries every answer, and returns the highest figures of those that are valid.
func (p problem) exhaust() (best score, solvable bool) {
	var wanted []relationship
	for _, source := range p.instances() {
		for position, r := range p[source.node].requirements {
			wanted = append(wanted, slices.Repeat([]relationship{{source: source, position: position}}, r.count)...)
		}
	}
	places := p.places()
	var extend func(a answer, next, from int)
	extend = func(a answer, next, from int) {
		if next == len(wanted) {
			if s, err := p.judge(a); err == nil {
				best, solvable = score{max(best.optional, s.optional), max(best.soft, s.soft)}, true
			}
			return
		}
		l := wanted[next]
		if next == 0 || wanted[next-1] != l {
			from = 0
		}
		if p.requirementOf(l).optional {
			extend(a, next+1, len(places))
		}
		for i := from; i < len(places); i++ {
			l.target = places[i]
			if p.suits(l) && p.overflow(append(a, l), l) == nil {
				extend(append(a, l), next+1, i)
			}
		}
	}
	extend(make(answer, 0, len(wanted)), 0, 0)
	return best, solvable
}
