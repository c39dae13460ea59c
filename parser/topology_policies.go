package parser

import "github.com/partitura/partitura/normal"

func (f topologyReader) readPolicies(n *node) (policies []*normal.Policy) {
	seen := map[string]*node{}
	for name, body := range f.sequence(n, `"policies"`) {
		m := f.fields(body, named("policy", name.Text))
		if earlier := seen[name.Text]; earlier != nil {
			f.reportDuplicate(name, earlier, m.what)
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
			policy.Triggers = append(policy.Triggers, trigger.read())
		}
		m.done()
		policies = append(policies, policy)
	}
	return policies
}
