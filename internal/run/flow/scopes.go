package flow

import (
	"cmp"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// settle moves a scope on by one phase, if it can move.
func (m *Machine) settle(i int) {
	scope, state := &m.plan.Scopes[i], &m.record.Scopes[i]
	switch {
	case state.Phase == ended:
	case state.Phase == closed && !state.Cut:
		m.tryOpening(i)
	case m.live[i] > 0:
	case state.Phase == handling:
		if handler := m.handlerOf(i); handler == None || m.record.Scopes[handler].Phase == ended {
			m.endScope(i)
		}
	default:
		faulted, chosen := state.Fault != "" && !state.Cut, None
		if faulted {
			chosen = m.handlerOf(i)
		}
		for _, handler := range scope.handlers {
			if handler != chosen {
				m.cut(handler)
			}
		}
		if chosen != None {
			m.setPhase(i, handling)
			m.openScope(chosen)
			return
		}
		if faulted && scope.Parent != None {
			m.raise(scope.Parent, state.Fault)
		}
		m.endScope(i)
	}
}

func (m *Machine) tryOpening(i int) {
	scope := &m.plan.Scopes[i]
	switch {
	case scope.handles != None, scope.Parent != None && m.record.Scopes[scope.Parent].Phase != open:
	case scope.start == None || m.record.Status(scope.start) == Succeeded:
		m.openScope(i)
	case m.record.Status(scope.start).HasEnded():
		m.cut(i)
	}
}

func (m *Machine) setPhase(scope int, phase Phase) {
	m.record.Scopes[scope].Phase = phase
	m.changedScopes.add(scope)
	m.unsettled.add(scope)
}

func (m *Machine) openScope(i int) {
	m.setPhase(i, open)
	for _, step := range m.plan.Scopes[i].steps {
		m.agenda.add(step)
	}
	for _, child := range m.plan.Scopes[i].children {
		m.unsettled.add(child)
	}
}

func (m *Machine) endScope(i int) {
	scope := &m.plan.Scopes[i]
	m.setPhase(i, ended)
	m.releaseEnd(i)
	if scope.Parent != None {
		m.live[scope.Parent]--
		m.unsettled.add(scope.Parent)
	}
	if scope.handles != None {
		m.unsettled.add(scope.handles)
	}
}

// releaseEnd tells a scope's end step that the scope has ended.
func (m *Machine) releaseEnd(scope int) {
	if end := m.plan.Scopes[scope].end; end != None {
		m.tallies[end].scopesEnded++
		m.tallies[end].scopeSkipped = m.tallies[end].scopeSkipped || m.record.Scopes[scope].Cut
		m.agenda.add(end)
	}
}

// handlerOf returns the handler for the fault that came to a scope, or None.
func (m *Machine) handlerOf(scope int) int {
	general := None
	for _, handler := range m.plan.Scopes[scope].handlers {
		switch data.StringAt(m.plan.Scopes[handler].Data, graph.FaultKey) {
		case m.record.Scopes[scope].Fault:
			return handler
		case "":
			if general == None {
				general = handler
			}
		}
	}
	return general
}

// raise brings a fault to a scope. One that is being stopped already drops it.
func (m *Machine) raise(scope int, fault string) {
	if state := &m.record.Scopes[scope]; state.Fault == "" && !state.Cut {
		state.Fault = fault
		m.skipContents(scope)
	}
}

// cut skips a scope, or what is left of it.
func (m *Machine) cut(scope int) {
	if m.markCut(scope) {
		m.skipContents(scope)
	}
}

func (m *Machine) markCut(scope int) bool {
	state := &m.record.Scopes[scope]
	if state.Cut || state.Phase == ended {
		return false
	}
	state.Cut = true
	return true
}

// skipContents skips the pending steps in a scope, at any depth.
func (m *Machine) skipContents(outer int) {
	for stack := []int{outer}; len(stack) > 0; {
		scope := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		m.changedScopes.add(scope)
		m.unsettled.add(scope)
		for _, step := range m.plan.Scopes[scope].steps {
			if m.record.Status(step) == Pending {
				m.end(step, Skipped)
			}
		}
		for _, child := range m.plan.Scopes[scope].children {
			if m.markCut(child) {
				stack = append(stack, child)
			}
		}
	}
}

// faultToRaise resolves "*" to the fault that the nearest handler is handling.
func (m *Machine) faultToRaise(step *Step) string {
	if fault := data.StringAt(step.Data, graph.RaiseKey); fault != "*" {
		return cmp.Or(fault, Failure)
	}
	for scope := step.Scope; scope != None; scope = m.plan.Scopes[scope].Parent {
		if handled := m.plan.Scopes[scope].handles; handled != None {
			return cmp.Or(m.record.Scopes[handled].Fault, Failure)
		}
	}
	return Failure
}
