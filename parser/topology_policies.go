package parser

import (
	"fmt"

	"github.com/partitura/partitura/normal"
)

func (f topologyReader) readPolicies(n *node) (policies []*normal.Policy) {
	seen := map[string]*node{}
	for name, body := range f.sequence(n, `"policies"`) {
		m := f.fields(body, named("policy", name.Text))
		if earlier := seen[name.Text]; earlier != nil {
			name = f.renamePolicy(name, earlier, seen)
		}
		seen[name.Text] = name
		t := f.topology.use(f.typeNamed(policyFamily, m.need("type", all, name)))
		own := t.inherited()
		policy := &normal.Policy{Entity: f.readEntity(t, m, assignee{what: m.what, at: name, uncertain: t == nil || t.broken}, since11, 0)}
		for _, targetName := range f.names(m.part("targets", all)) {
			target, targetType := f.target(targetName, m.section("targets"))
			switch {
			case target.Name == "":
				continue
			case target.IsGroup:
				f.checkGroupAllowed(f.topology.groups.Get(target.Name), own.validTargets, targetName, "a target of "+m.what)
			default:
				f.checkAllowed(targetType, own.validTargets, targetName, "a target of "+m.what)
			}
			policy.Targets = append(policy.Targets, target)
		}
		for _, trigger := range f.forWorkflows().declareTriggers(own.triggers, m.get("triggers", since11), m.what).All() {
			before := len(f.problems)
			policy.Triggers = append(policy.Triggers, trigger.read())
			if !trigger.file.dialect.lenient && !f.problems[before:].HasErrors() {
				trigger.checkAction(policy.Targets)
			}
		}
		m.done()
		policies = append(policies, policy)
	}
	return policies
}

// renamePolicy reports a second policy of one name, and returns the name that tells it apart.
func (f topologyReader) renamePolicy(name, earlier *node, seen map[string]*node) *node {
	problem := f.reportDuplicate(name, earlier, named("policy", name.Text))
	problem.Severity = f.bendSeverity()
	own := uniqueName(name.Text, name.Text, func(name string) bool { return seen[name] != nil })
	if f.excuses(problem) {
		problem.Hint = fmt.Sprintf("give it a name of its own; until then it is %q", own)
	}
	return textAt(name, own)
}
