package opentosca

import (
	"cmp"

	"github.com/partitura/partitura/diag"
)

// policy is a policy of a node or, with no target, of the whole template.
type policy struct {
	element *element
	typ     *entityType
	values  assignments
	target  *nodeTemplate
}

func (t *translator) readPolicies(holder *element, target *nodeTemplate) {
	for e := range holder.All("Policies", "Policy") {
		p := &policy{element: e, typ: t.typeNamed("PolicyType", e, "policyType", diag.Error), target: target}
		if refersBy(e, "policyRef") {
			template := t.find(typeKey{"PolicyTemplate", nameIn(e, "policyRef")})
			if template == nil {
				t.reportMissing(diag.Warning, "PolicyTemplate", e, "policyRef")
			}
			t.assign(&p.values, p.typ, keysIn(template))
		}
		keys := keysIn(e)
		for _, child := range e.Children {
			// Older releases of Winery write a policy's own values straight into it.
			if child.Name.Space != toscaNamespace {
				keys = append(keys, child)
			}
		}
		t.assign(&p.values, p.typ, keys)
		t.policies = append(t.policies, p)
	}
}

// writePolicies puts the node before a name that several policies have.
func (t *translator) writePolicies() (policies []*node) {
	nameOf := func(p *policy) string { return cmp.Or(p.element.Attribute("name"), p.typ.name.Local) }
	uses, taken := map[string]int{}, map[string]bool{}
	for _, p := range t.policies {
		uses[nameOf(p)]++
	}
	for _, p := range t.policies {
		name := nameOf(p)
		m := mapOf("type", textAt(p.typ.cloutName, p.element, "policyType"), "properties", writeAssignments(&p.values))
		if p.target != nil {
			if put(m, "targets", listOf(p.target.id)); uses[name] > 1 {
				name = p.target.id + "." + name
			}
		}
		name = unusedName(name, func(name string) bool { return taken[name] })
		taken[name] = true
		policies = append(policies, mapOf(textAt(name, p.element, "name"), m))
	}
	return policies
}
