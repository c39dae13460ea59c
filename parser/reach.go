package parser

import (
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/values"
)

// An import is someone else's file, so its faults count only where the topology
// depends on them. Each of its types and members is read as a unit, which owns
// the errors found meanwhile and notes the units that it needs. At the end, the
// errors of the units that the topology does not reach become warnings.

// unit is a part of an import. The nil unit is the entry file, which is always reached.
type unit struct {
	needs []*unit
	// errors are indexes into the run's problems.
	errors    []int
	isReached bool
	// calls is set on the unit of a default. That is not needed, since its faults only drop it, but its calls are.
	calls *unit
}

// reach is what a run knows of its units.
type reach struct {
	current *unit
	// entry holds the needs of the nil unit.
	entry unit
	// owned counts the problems that have been given to a unit.
	owned  int
	faulty []*unit
	// schemas has the unit of each definition, and lost that of each default which is dropped for a fault.
	schemas, lost map[*values.Definition]*unit
	// calls has, for a default that may hold calls, a unit that needs the readers of what they read.
	calls map[*values.Definition]*unit
	// readers has, for each name, a unit that calls which read that name need.
	readers map[string]*unit
}

func newReach() reach {
	type units = map[*values.Definition]*unit
	return reach{schemas: units{}, lost: units{}, calls: units{}, readers: map[string]*unit{}}
}

// enter makes u the current unit, and returns the one before: defer r.enter(r.enter(u)).
func (r *run) enter(u *unit) (outer *unit) {
	outer = r.reach.current
	for i := r.reach.owned; outer != nil && i < len(r.problems); i++ {
		if r.problems[i].Severity == diag.Error {
			if outer.errors == nil {
				r.reach.faulty = append(r.reach.faulty, outer)
			}
			outer.errors = append(outer.errors, i)
		}
	}
	r.reach.current, r.reach.owned = u, len(r.problems)
	return outer
}

// newUnit returns a unit for something that the file declares.
func (f *file) newUnit() *unit {
	if !f.isImport {
		return nil
	}
	return &unit{}
}

// need notes that what is being read depends on u.
func (r *run) need(u *unit) {
	from := r.reach.current
	if from == nil {
		from = &r.reach.entry
	}
	if last := len(from.needs) - 1; u != nil && u != from && (last < 0 || from.needs[last] != u) {
		from.needs = append(from.needs, u)
	}
}

// apart reads a member of an imported type as a unit of its own, and returns that.
// Elsewhere the member's own errors count at once, and it keeps the unit that it refines.
func (r *run) apart(refined *unit, read func()) *unit {
	if r.reach.current == nil || r.topology != nil {
		read()
		return refined
	}
	u := &unit{}
	defer r.enter(r.enter(u))
	r.need(refined)
	read()
	return u
}

// aside reads what no topology can depend on, such as a description.
func (r *run) aside(read func()) {
	r.apart(nil, read)
}

// inUnit returns work for later, to be done in the current unit.
func (r *run) inUnit(work func()) func() {
	u := r.reach.current
	return func() {
		defer r.enter(r.enter(u))
		work()
	}
}

func (r *run) needSchema(d *values.Definition) {
	r.need(r.reach.schemas[d])
}

// readersOf returns the unit that is reached if some call in use reads a name.
func (r *run) readersOf(name string) *unit {
	if r.reach.readers[name] == nil {
		r.reach.readers[name] = &unit{}
	}
	return r.reach.readers[name]
}

// needReaders notes that a call reads a name.
func (r *run) needReaders(name string) {
	if u := r.reach.current; u != nil && u.calls != nil {
		u.calls.needs = append(u.calls.needs, r.readersOf(name))
	} else {
		r.need(r.readersOf(name))
	}
}

// leaveOut notes that a template lacks a member, for the faults of u. These count if a call reads the member.
func (r *run) leaveOut(name string, u *unit) {
	if u != nil && r.topology != nil {
		readers := r.readersOf(name)
		readers.needs = append(readers.needs, u)
	}
}

// markReached follows the needs of the entry file and its topology.
func (r *run) markReached() {
	r.enter(nil)
	for _, u := range r.reach.entry.closure() {
		u.isReached = true
	}
}

// closure returns u and all that it needs.
func (u *unit) closure() []*unit {
	units, seen := []*unit{u}, map[*unit]bool{u: true}
	for i := 0; i < len(units); i++ {
		for _, needed := range units[i].needs {
			if !seen[needed] {
				seen[needed], units = true, append(units, needed)
			}
		}
	}
	return units
}

// firstFault returns a copy of an error that u depends on, or nil.
func (r *run) firstFault(u *unit) *diag.Problem {
	for _, needed := range u.closure() {
		if needed.errors != nil {
			return new(r.problems[needed.errors[0]])
		}
	}
	return nil
}

// excuseUnreached turns the errors that the topology does not depend on into warnings.
func (r *run) excuseUnreached() {
	r.markReached()
	for _, u := range r.reach.faulty {
		for _, i := range u.errors {
			if problem := &r.problems[i]; !u.isReached && problem.Code != diag.CodeLimit {
				problem.Severity = diag.Warning
				problem.Notes = append(problem.Notes, diag.Note{Message: "the topology does not depend on this"})
				problem.Hint, _, _ = strings.Cut("\n"+problem.Hint, "\n--allow ")
				problem.Hint = strings.TrimPrefix(problem.Hint, "\n")
			}
		}
	}
}
