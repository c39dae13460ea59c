// Package flow is the meaning of a plan, as docs/plans.md gives it: which steps
// are ready, given what has happened.
//
// It knows nothing of TOSCA values, hosts, clocks, goroutines or files, and no
// result depends on the order of a Go map. So the same calls give the same
// answers, and it can be the body of a workflow that is replayed. All that has
// happened is in a Record, from which New goes on in linear time.
package flow

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Failure is the fault of an operation, a delegate or a test that fails.
const Failure = "failure"

// Judge tells whether a list of TESTs holds now, for the step being decided.
type Judge func(step int, tests []any) (bool, error)

// Machine decides the steps of one run. It is not safe for concurrent use.
type Machine struct {
	plan   *Plan
	record *Record
	judge  Judge

	tallies []tally
	// live counts the steps and scopes directly in each scope that have not ended.
	live []int
	// agenda has the steps to look at again, ready the work that waits for its
	// turn, and unsettled the scopes to look at again.
	agenda, ready, unsettled queue
	changedSteps             queue
	changedScopes            queue
}

// tally counts a step's decided links.
type tally struct {
	decided, holding     int
	failuresDecided      int
	failed               bool
	arrived, scopesEnded int
	scopeSkipped         bool
	// joined remembers that the join is true, and raced that the race is won.
	joined, raced bool
}

// New returns a machine that goes on from a record, and keeps it up to date.
func New(plan *Plan, record *Record, judge Judge) *Machine {
	steps, scopes := len(plan.Steps), len(plan.Scopes)
	m := &Machine{
		plan: plan, record: record, judge: judge,
		tallies: make([]tally, steps), live: make([]int, scopes),
		agenda: newQueue(steps), ready: newQueue(steps), changedSteps: newQueue(steps),
		unsettled: newQueue(scopes), changedScopes: newQueue(scopes),
	}
	for step := range plan.Steps {
		if record.Status(step).HasEnded() {
			m.decideLinks(step)
		} else {
			m.live[plan.Steps[step].Scope]++
			m.agenda.add(step)
		}
	}
	for scope := range plan.Scopes {
		if record.Scopes[scope].Phase == ended {
			m.releaseEnd(scope)
		} else if parent := plan.Scopes[scope].Parent; parent != None {
			m.live[parent]++
		}
		m.unsettled.add(scope)
	}
	m.keepWinners()
	return m
}

// keepWinners lets the winner of a race in an earlier attempt win again.
func (m *Machine) keepWinners() {
	for step := range m.plan.Steps {
		if m.record.Marks[step]&Done != 0 {
			m.winRace(step)
		}
	}
}

// Next starts the next step that has an action for the caller, who ends it
// with Succeed or Fail. It returns work only if mayWork is set, and only once
// all else is decided. A step that is not work must be ended before Next is
// called again.
func (m *Machine) Next(mayWork bool) (step int, ok bool) {
	for {
		if scope, ok := m.unsettled.take(); ok {
			m.settle(scope)
		} else if step, ok := m.agenda.take(); ok {
			if !m.admits(step) {
				continue
			}
			if m.plan.Steps[step].Action.IsWork() && m.record.Marks[step]&Done == 0 {
				m.ready.add(step)
			} else if m.start(step) {
				return step, true
			}
		} else if !mayWork {
			return None, false
		} else if step, ok := m.ready.take(); !ok || m.record.Status(step) == Pending && m.start(step) {
			return step, ok
		}
	}
}

// admits takes a step through its scope, join, waits and race, and reports
// whether it has come to its filter.
func (m *Machine) admits(i int) bool {
	step, t := &m.plan.Steps[i], &m.tallies[i]
	if m.record.Status(i) != Pending || m.record.Scopes[step.Scope].Phase != open || t.scopesEnded < len(step.ends) {
		return false
	}
	if t.scopeSkipped {
		m.end(i, Skipped)
		return false
	}
	if !t.joined {
		holds, known := m.join(i)
		switch cause := m.record.Notes[i].Cause; {
		case !known:
		case cause != "":
			m.Fail(i, Failure, cause)
		case holds:
			t.joined = true
		case data.BoolAt(step.Data, graph.JoinFailureKey):
			m.Fail(i, "joinFailure", "its join is false")
		default:
			m.end(i, Skipped)
		}
	}
	if !t.joined || t.arrived < len(step.wait) {
		return false
	}
	m.winRace(i)
	return true
}

func (m *Machine) winRace(winner int) {
	if m.tallies[winner].raced {
		return
	}
	for _, rival := range m.plan.races[data.StringAt(m.plan.Steps[winner].Data, graph.RaceKey)] {
		m.tallies[rival].raced = true
		if rival != winner && m.record.Status(rival) == Pending {
			m.end(rival, Skipped)
		}
	}
}

// start filters a step, and reports whether it is left for the caller to do.
func (m *Machine) start(i int) bool {
	step := &m.plan.Steps[i]
	if m.record.Marks[i]&Done != 0 {
		m.Succeed(i)
		return false
	}
	passes, err := m.passesFilter(i)
	switch {
	case err != nil:
		m.Fail(i, Failure, err.Error())
	case !passes:
		m.record.Marks[i] |= FilteredOut
		m.Succeed(i)
	case step.Action == Synchronize:
		m.Succeed(i)
	case step.Action == Raise:
		fault := m.faultToRaise(step)
		m.Fail(i, fault, "it raises the fault "+fault)
	default:
		m.setStatus(i, Running)
		return true
	}
	return false
}

func (m *Machine) passesFilter(i int) (bool, error) {
	step := &m.plan.Steps[i]
	if slices.ContainsFunc(step.filteredWith, func(other int) bool { return m.record.Marks[other]&FilteredOut != 0 }) {
		return false, nil
	}
	if tests := data.ListAt(step.Data, graph.FilterKey); len(tests) > 0 {
		return m.judge(i, tests)
	}
	return true, nil
}

// Succeed ends a running step well. Its effects must be visible to the Judge by then.
func (m *Machine) Succeed(step int) {
	m.testLinks(step)
	m.end(step, Succeeded)
}

// Hold ends a running step with nothing done. A retry gives it another chance.
func (m *Machine) Hold(step int) {
	m.record.Marks[step] |= Held
	m.Succeed(step)
}

// Fail ends a running step with a fault. The cause is for people.
func (m *Machine) Fail(i int, fault, cause string) {
	step := &m.plan.Steps[i]
	m.record.SetNote(i, Note{Links: m.record.Notes[i].Links, Fault: fault, Cause: cause})
	excused := m.plan.excuses(step)
	if excused {
		m.testLinks(i)
	}
	m.end(i, Failed)
	if !excused && len(step.rescuers) == 0 {
		m.raise(step.Scope, fault)
	}
}

func (m *Machine) setStatus(step int, status Status) {
	m.record.Marks[step] = m.record.Marks[step]&^statusBits | Mark(status)
	m.changedSteps.add(step)
}

func (m *Machine) end(i int, status Status) {
	step := &m.plan.Steps[i]
	m.setStatus(i, status)
	m.decideLinks(i)
	m.live[step.Scope]--
	m.unsettled.add(step.Scope)
	for _, scope := range step.starts {
		m.unsettled.add(scope)
	}
}

// Changes returns the steps and the scopes whose part of the Record has changed
// since it was last called, in order.
func (m *Machine) Changes() (steps, scopes []int) {
	return m.changedSteps.takeAll(), m.changedScopes.takeAll()
}
