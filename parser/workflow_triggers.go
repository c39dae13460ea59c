package parser

import (
	"cmp"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// triggerDef is a trigger as written, in a policy type or in a policy.
type triggerDef struct {
	file       *file
	name, body *node
	what       string
}

func (f workflowReader) declareTriggers(inherited *data.Ordered[*triggerDef], n *node, owner string) *data.Ordered[*triggerDef] {
	if n == nil {
		return inherited
	}
	triggers := inherited.Extend()
	// The tables of 1.1 and 1.2 call it a list.
	for name, body := range f.mapOrOldList(n, `"triggers" of `+owner) {
		trigger := &triggerDef{f.file, name, body, memberOf("trigger", name.Text, owner)}
		if earlier := inherited.Get(name.Text); earlier != nil && !f.dialect.lenient && !sameTree(earlier.body, body) {
			note(f.errorf(name, diag.CodeBadRefinement, "%s is inherited, and cannot be changed", trigger.what), earlier.name.Range(), "it is defined here")
		}
		triggers.Set(name.Text, trigger)
		f.later(func() { trigger.read() })
	}
	return triggers
}

func (def *triggerDef) read() *normal.Trigger {
	f := def.file.forWorkflows()
	m := f.fields(def.body, def.what)
	t := &normal.Trigger{Name: def.name.Text, Description: m.description(all), Range: def.name.Range()}
	t.Event = f.readEvent(m, def.name)
	if schedule := m.get("schedule", v1x); schedule != nil {
		interval := f.fields(schedule, m.section("schedule"))
		t.Start = f.readTimed(interval.need("start_time", all, schedule), "timestamp", interval.section("start_time"))
		t.End = f.readTimed(interval.need("end_time", all, schedule), "timestamp", interval.section("end_time"))
		interval.done()
	}
	if filter := m.get("target_filter", v1x); filter != nil {
		target := f.fields(filter, m.section("target_filter"))
		t.Node = f.text(target.need("node", all, filter), target.section("node"))
		t.Requirement, t.Capability = target.text("requirement", all), target.text("capability", all)
		target.done()
	}
	f.readTriggerCondition(t, m)
	t.Action = f.readAction(m.need("action", all, def.name), m.section("action"))
	m.done()
	return t
}

// checkAction reads the action once more, as a step on the policy's targets. Its faults matter only once the trigger fires.
func (def *triggerDef) checkAction(targets []normal.Target) {
	f, subject := def.file.forWorkflows(), activitySubject{isStep: true}
	for _, target := range targets {
		if target.IsGroup {
			subject.addGroup(f.topology.groups.Get(target.Name))
		} else {
			subject.addNode(f.topology.nodes.Get(target.Name))
		}
	}
	before := len(f.problems)
	f.readActivities(def.body.Get("action"), subject, `"action" of `+def.what)
	f.excusesAll(before, "this matters once "+def.what+" fires")
}

// readEvent reads the name of an event, which 1.1 and 1.2 also write as event_type, or under "type".
func (f workflowReader) readEvent(m *fields, owner *node) string {
	event := m.get("event_type", v11|v12)
	if event == nil {
		event = m.need("event", all, owner)
	} else {
		m.get("event", all)
	}
	if inner := event.Get("type"); inner != nil && f.dialect.lenient {
		event = inner
	}
	return f.text(event, m.section("event"))
}

func (f workflowReader) readTimed(n *node, typeName, what string) *values.Value {
	if n == nil {
		return nil
	}
	return f.read(n, builtin(typeName), what)
}

// readTriggerCondition reads a condition, which in 1.x may say how it is sampled, inside it or beside it.
func (f workflowReader) readTriggerCondition(t *normal.Trigger, m *fields) {
	condition := m.get("condition", all)
	if !f.dialect.lenient {
		t.Condition = f.conditions(condition, nil, m.section("condition"))
		return
	}
	readSampling := func(m *fields, in versions) {
		if constraint := m.get("constraint", in); constraint != nil && constraint.IsScalar() {
			f.warnf(constraint, diag.CodeNonStandard, "%s is text, which cannot be evaluated", m.section("constraint"))
			t.Condition = append(t.Condition, values.NewPrimitive(constraint.Text))
		} else {
			t.Condition = append(t.Condition, f.conditions(constraint, nil, m.section("constraint"))...)
		}
		t.Period = cmp.Or(f.readTimed(m.get("period", in), "scalar-unit.time", m.section("period")), t.Period)
		evaluations, _ := f.count(m.part("evaluations", in))
		t.Evaluations, t.Method = cmp.Or(evaluations, t.Evaluations), cmp.Or(m.text("method", in), t.Method)
	}
	if cmp.Or(condition.Get("constraint"), condition.Get("period"), condition.Get("evaluations"), condition.Get("method")) != nil {
		extended := f.fields(condition, m.section("condition"))
		readSampling(extended, all)
		extended.done()
	} else {
		t.Condition = f.conditions(condition, nil, m.section("condition"))
	}
	readSampling(m, v11|v12)
}

// readAction reads a list of activities or, as 1.1 and 1.2 have it, a workflow's name or a map of operations.
func (f workflowReader) readAction(n *node, what string) (action []*normal.Activity) {
	switch {
	case n == nil:
	case n.Kind == yamltree.List || !f.dialect.lenient:
		return f.readActivities(n, activitySubject{}, what)
	case n.IsScalar():
		action = append(action, &normal.Activity{Kind: normal.Inline, Name: f.text(n, what), Range: n.Range()})
	default:
		for name, body := range f.entries(n, what) {
			if isActivityKey(name.Text) {
				action = append(action, f.readActivity(name, body, activitySubject{}, what)...)
				continue
			}
			var holder interfaceDef
			operations := &data.Ordered[*operationDef]{}
			f.refineOperation(&holder, operations, name, body, "operation", interfaceOwner{what: what, broken: true, isTemplate: true})
			activity := &normal.Activity{Kind: normal.CallOperation, Name: name.Text, Range: name.Range()}
			if op := operations.Get(name.Text); f.topology != nil {
				activity.Inputs, activity.Implementation = defaultsOf(op.inputs), op.implementation.normal(nil)
			}
			action = append(action, activity)
		}
	}
	return action
}
