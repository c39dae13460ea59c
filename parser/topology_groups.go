package parser

import (
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/normal"
)

const deepestGroups = 1000

type groupTemplate struct {
	name, body *node
	// typ is nil if it is unknown.
	typ *entityType
	// members are nodes: a group within a group stands for its members.
	members    []*nodeTemplate
	interfaces *data.Ordered[*interfaceDef]
	normal     *normal.Group
	isReading  bool
}

func (f topologyReader) readGroups(n *node) (groups []*normal.Group) {
	for name, body := range f.entries(n, `"groups"`) {
		f.topology.groups.Set(name.Text, &groupTemplate{name: name, body: body})
	}
	for _, template := range f.topology.groups.All() {
		groups = append(groups, f.readGroup(template))
	}
	return groups
}

func (f topologyReader) readGroup(template *groupTemplate) *normal.Group {
	if template.normal != nil {
		return template.normal
	}
	m := f.fields(template.body, named("group", template.name.Text))
	t := f.topology.use(f.typeNamed(groupFamily, m.need("type", all, template.name)))
	to := assignee{what: m.what, at: template.name, uncertain: t == nil || t.broken}
	group := &normal.Group{Entity: f.readEntity(t, m, to, since11, since13)}
	template.typ, template.normal, template.isReading = t, group, true
	f.topology.openGroups++
	isMember := map[*nodeTemplate]bool{}
	for _, name := range f.names(m.part("members", all)) {
		for _, member := range f.membersNamed(name, t.inherited().validTargets, m.what) {
			if !isMember[member] {
				isMember[member] = true
				template.members = append(template.members, member)
				group.Members = append(group.Members, member.name.Text)
			}
		}
	}
	template.isReading = false
	f.topology.openGroups--
	owner := interfaceOwner{what: m.what, broken: to.uncertain, isTemplate: true}
	template.interfaces = f.refineInterfaces(t.inherited().interfaces, m.get("interfaces", upTo12), owner)
	group.Interfaces = f.normalInterfaces(template.interfaces, nil)
	m.done()
	return group
}

// membersNamed returns the node of that name, or else the members of the group.
func (f topologyReader) membersNamed(name *node, valid []*entityType, owner string) []*nodeTemplate {
	target, t := f.target(name, `"members" of `+owner)
	if target.Name == "" {
		return nil
	}
	if !target.IsGroup {
		f.checkAllowed(t, valid, name, "a member of "+owner)
		return []*nodeTemplate{f.topology.nodes.Get(target.Name)}
	}
	inner := f.topology.groups.Get(target.Name)
	if inner.isReading {
		f.errorf(name, diag.CodeCycle, "%s is among its own members, through %s", named("group", name.Text), owner)
		return nil
	}
	if inner.normal == nil && f.topology.openGroups == deepestGroups {
		f.errorf(name, diag.CodeLimit, "%s is inside more than the limit of %d other groups", named("group", name.Text), deepestGroups)
		return nil
	}
	if f.readGroup(inner); !f.canInherit(name, len(inner.members)) {
		return nil
	}
	f.checkGroupAllowed(inner, valid, name, "a member of "+owner)
	return inner.members
}

// checkGroupAllowed allows a group by its type, or by those of all its members.
func (f topologyReader) checkGroupAllowed(group *groupTemplate, valid []*entityType, name *node, role string) {
	if !every(group.members, func(member *nodeTemplate) bool { return member.typ.isAmong(valid) }) {
		f.checkAllowed(group.typ, valid, name, role)
	}
}

// checkAllowed reports a member or a target whose type is none of the valid ones.
func (f topologyReader) checkAllowed(t *entityType, valid []*entityType, name *node, role string) {
	if t.isAmong(valid) {
		return
	}
	var names []string
	for _, allowed := range valid {
		names = append(names, allowed.name)
	}
	f.excuses(f.errorf(name, diag.CodeWrongType, "%q has the %s, and %s must be one of: %s", name.Text, t, role, strings.Join(names, ", ")))
}
