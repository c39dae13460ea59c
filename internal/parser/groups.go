package parser

import (
	"strings"

	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/normal"
)

type groupTemplate struct {
	// typ is nil if it is unknown.
	typ        *entityType
	members    []*nodeTemplate
	interfaces *data.Ordered[*interfaceDef]
}

func (f *file) readGroups(n *node) (groups []*normal.Group) {
	for name, body := range f.entries(n, `"groups"`) {
		m := f.fields(body, named("group", name.Text))
		t := f.topology.use(f.typeNamed(groupFamily, m.need("type", all, name)))
		to := assignee{what: m.what, at: name, uncertain: t == nil || t.broken}
		template := &groupTemplate{typ: t}
		var own members
		if t != nil {
			own = t.members
		}
		group := &normal.Group{Entity: f.readEntity(t, m, to, since11, v20)}
		for _, memberName := range f.names(m.get("members", all), m.section("members")) {
			member := f.nodeNamed(memberName, m.section("members"))
			if member == nil {
				continue
			}
			f.checkAllowed(member.typ, own.validTargets, memberName, "a member of "+m.what)
			template.members = append(template.members, member)
			group.Members = append(group.Members, memberName.Text)
		}
		owner := interfaceOwner{what: m.what, broken: to.uncertain, isTemplate: true}
		template.interfaces = f.refineInterfaces(own.interfaces, m.get("interfaces", upTo12), owner)
		group.Interfaces = f.normalInterfaces(template.interfaces, nil)
		m.done()
		f.topology.groups.Set(name.Text, template)
		groups = append(groups, group)
	}
	return groups
}

// checkAllowed reports a member or a target whose type is none of the valid ones.
func (f *file) checkAllowed(t *entityType, valid []*entityType, name *node, role string) {
	if t.isAmong(valid) {
		return
	}
	var names []string
	for _, allowed := range valid {
		names = append(names, allowed.name)
	}
	f.errorf(name, "wrong-type", "%q has the %s, and %s must be one of: %s", name.Text, t, role, strings.Join(names, ", "))
}
