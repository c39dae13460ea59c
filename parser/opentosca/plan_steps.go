package opentosca

import (
	"slices"

	"github.com/partitura/partitura/internal/base/data"
)

// write gives a workflow the steps, inputs and outputs that the trace has found.
func (tr *trace) write(name string, workflow *node) {
	steps := &data.Ordered[*node]{}
	firstOf, stepsOf := map[*nodeTemplate]*step{}, map[*nodeTemplate][]*step{}
	for _, s := range tr.steps {
		if stepsOf[s.node] = append(stepsOf[s.node], s); firstOf[s.node] == nil {
			firstOf[s.node] = s
		}
	}
	var states *data.Ordered[*node]
	if name == install || name == uninstall {
		states = tr.stateSteps(name, stepsOf)
	}
	for _, s := range tr.steps {
		m := mapOf()
		if s.op != nil {
			activities := []*node{mapOf("call_operation", mapOf("operation", s.op.interfaceName+"."+s.op.name, "inputs", s.inputs))}
			if name == install && firstOf[s.node] == s && !s.node.isDelegated() {
				activities = slices.Insert(activities, 0, mapOf("set_state", "creating"))
			}
			m = placed(mapOf("target", s.node.id, "activities", activities), s.element.At)
			placed(activities[len(activities)-1].Items[0], s.element.At)
		}
		put(m, "on_success", s.next)
		steps.Set(s.name, m)
	}
	for name, m := range states.All() {
		steps.Set(name, m)
	}
	outputs := mapOf()
	for name, value := range tr.outputs.All() {
		add(outputs, placed(text(name), tr.plan.At), mapOf("value", value))
	}
	put(workflow, "inputs", tr.writeOwnInputs())
	put(workflow, "outputs", outputs)
	put(workflow, "steps", mapFrom(steps))
}

// writeOwnInputs leaves out those of the topology. One that no step or output reads is not required.
func (tr *trace) writeOwnInputs() *node {
	own := &data.Ordered[*node]{}
	declare := func(name string, isRequired bool, at *element) {
		if !own.Has(name) && !tr.translator.inputs.Has(name) && !slices.Contains(containersOwn, name) {
			m := mapOf("type", "string", "required", isRequired)
			if !isRequired {
				add(m, "default", "")
			}
			own.Set(name, placed(m, at.At))
		}
	}
	for _, parameter := range parametersOf(tr.plan, "InputParameter") {
		declare(parameter.Attribute("name"), isRequired(parameter) && tr.inputs.Has(parameter.Attribute("name")), parameter)
	}
	for name := range tr.inputs.All() {
		declare(name, true, tr.plan)
	}
	return mapFrom(own)
}

// stateSteps returns the steps that bring each node to its last state, after its
// operations and in the order of its stack, and links the plan's steps to them.
func (tr *trace) stateSteps(workflow string, stepsOf map[*nodeTemplate][]*step) *data.Ordered[*node] {
	state := map[string]string{install: "started", uninstall: "deleted"}[workflow]
	nameOf := func(n *nodeTemplate) string { return n.id + ":" + state }
	next := map[*nodeTemplate][]*node{}
	for _, n := range tr.nodes.All() {
		// A machine is reached before anything runs on it. All else ends when its operations have.
		isReached := func(n *nodeTemplate) bool { return workflow == install && n.isDelegated() }
		for _, s := range stepsOf[n] {
			for below := range n.stack() {
				if isReached(below) {
					next[below] = append(next[below], text(s.name))
					break
				}
			}
			if !isReached(n) {
				s.next = append(s.next, text(nameOf(n)))
			}
		}
		if n.host != nil && workflow == install {
			next[n.host] = append(next[n.host], text(nameOf(n)))
		} else if n.host != nil {
			next[n] = append(next[n], text(nameOf(n.host)))
		}
	}
	steps := &data.Ordered[*node]{}
	for id, n := range tr.nodes.All() {
		activity := mapOf("set_state", state)
		if n.isDelegated() {
			activity = mapOf("delegate", workflow)
		}
		steps.Set(nameOf(n), placed(mapOf("target", id, "activities", listOf(activity), "on_success", next[n]), tr.plan.At))
	}
	return steps
}
