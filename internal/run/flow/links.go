package flow

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// testLinks records the verdicts of the `when` tests on the links that leave a step.
func (m *Machine) testLinks(source int) {
	for _, step := range m.plan.Steps[source].successors {
		tests, note := m.plan.when(source, step), m.record.Notes[step]
		if _, tested := note.Links[source]; tested || len(tests) == 0 || m.record.Status(step) != Pending {
			continue
		}
		if holds, err := m.judge(step, tests); err != nil {
			note.Cause = err.Error()
		} else if note.Links == nil {
			note.Links = map[int]bool{source: holds}
		} else {
			note.Links[source] = holds
		}
		m.record.SetNote(step, note)
		m.changedSteps.add(step)
	}
}

// passed reports whether a step succeeded, or counts as if it had.
func (m *Machine) passed(step int) bool {
	status := m.record.Status(step)
	return status == Succeeded || status == Failed && m.plan.excuses(&m.plan.Steps[step])
}

func (m *Machine) linkHolds(source, step int) bool {
	return m.passed(source) && (len(m.plan.when(source, step)) == 0 || m.record.Notes[step].Links[source])
}

// decideLinks counts the links that leave a step that has ended.
func (m *Machine) decideLinks(source int) {
	ended := &m.plan.Steps[source]
	for _, step := range ended.successors {
		m.tallies[step].decided++
		if m.linkHolds(source, step) {
			m.tallies[step].holding++
		}
		m.agenda.add(step)
	}
	for _, step := range ended.rescuers {
		m.tallies[step].failuresDecided++
		m.tallies[step].failed = m.tallies[step].failed || m.record.Status(source) == Failed
		m.agenda.add(step)
	}
	if m.passed(source) {
		for _, step := range ended.waiters {
			m.tallies[step].arrived++
			m.agenda.add(step)
		}
	}
}

// join returns the value of a step's join, with its failure links, if that is known yet.
func (m *Machine) join(i int) (holds, known bool) {
	step, t := &m.plan.Steps[i], &m.tallies[i]
	switch {
	case len(step.afterFailure) == 0:
		return m.joinOfAfter(i)
	case t.failed:
		return true, true
	}
	noneFailed := t.failuresDecided == len(step.afterFailure)
	if len(step.after) == 0 {
		return false, noneFailed
	}
	holds, known = m.joinOfAfter(i)
	return holds, known && (holds || noneFailed)
}

func (m *Machine) joinOfAfter(i int) (holds, known bool) {
	step, t := &m.plan.Steps[i], &m.tallies[i]
	allDecided := t.decided == len(step.after)
	if least, ok := data.IntAt(step.Data, graph.AtLeastKey); ok {
		return t.holding >= least, t.holding >= least || allDecided
	}
	if !allDecided {
		return false, false
	}
	if join, ok := step.Data.Lookup(graph.JoinKey); ok {
		return m.evaluate(join, i), true
	}
	return t.holding == len(step.after), true
}

// evaluate returns the value of a JOIN, whose form Read has checked.
func (m *Machine) evaluate(join any, step int) bool {
	switch join := join.(type) {
	case string:
		return m.linkHolds(m.plan.positions[join], step)
	case *data.Map:
		operator, operand := join.At(0)
		if operator == "not" {
			return !m.evaluate(operand, step)
		}
		decisive := operator == "or"
		return decisive == slices.ContainsFunc(data.ListAt(join, operator), func(operand any) bool {
			return m.evaluate(operand, step) == decisive
		})
	}
	return join == true
}
