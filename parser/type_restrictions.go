package parser

import "github.com/partitura/partitura/diag"

// This file reads the lists that limit which types may be connected, grouped or governed.

// narrow reads a list of valid types, which may only allow less than the inherited one.
func (f typeReader) narrow(inherited []*entityType, family family, n *node, owner string) []*entityType {
	types := f.validTypes(n, "the valid "+family.String()+"s of "+owner, func(name *node) *entityType { return f.typeNamed(family, name) })
	return f.checkNarrower(inherited, types, n, owner)
}

// validTypes reads a list of types. An import's faulty names allow nothing, and
// so are left out. In the entry file one of them leaves the whole list in doubt.
func (f typeReader) validTypes(n *node, what string, find func(name *node) *entityType) (types []*entityType) {
	if n == nil {
		return nil
	}
	f.aside(func() {
		for _, name := range f.names(n, what) {
			if t := find(name); t != nil {
				types = append(types, t)
			} else if !f.isImport {
				types = nil
				return
			}
		}
	})
	return types
}

func (f typeReader) checkNarrower(inherited, types []*entityType, at *node, owner string) []*entityType {
	if len(types) == 0 {
		return inherited
	}
	for _, t := range types {
		if !t.isAmong(inherited) && f.source != nil {
			f.bendf(at, diag.CodeBadRefinement, "%s allows %s, which what it refines does not", owner, t)
		}
	}
	return types
}

// validTargetTypes reads the capability types that a relationship type may
// target. The node types that 1.x templates list there are left to readTargetNodeTypes.
func (f typeReader) validTargetTypes(inherited []*entityType, m *fields) []*entityType {
	n := m.either("valid_target_types", "valid_capability_types")
	var types []*entityType
	f.aside(func() {
		for _, name := range f.names(n, "the valid target types of "+m.what) {
			if f.misplacedNodeType(name) != nil {
				continue
			}
			if t := f.typeNamed(capabilityFamily, name); t != nil {
				types = append(types, t)
			}
		}
	})
	return f.checkNarrower(inherited, types, n, m.what)
}

func (f typeReader) misplacedNodeType(name *node) *entityType {
	if !f.dialect.lenient || f.findType(capabilityFamily, name.Text) != nil {
		return nil
	}
	return f.findType(nodeFamily, name.Text)
}

func (t *entityType) readTargetNodeTypes(m *fields) {
	list := m.node.Get("valid_target_types")
	if list == nil {
		return
	}
	var types []*entityType
	for _, name := range list.Items {
		if nodeType := t.file.forTypes().misplacedNodeType(name); nodeType != nil {
			t.file.warnf(name, diag.CodeNonStandard, "%s should list capability types, and %q is a node type", m.section("valid_target_types"), name.Text)
			types = append(types, nodeType)
		}
	}
	if types != nil {
		t.validTargets = types
	}
}

// nodeOrGroupTypes reads the valid members of a group type, or the valid targets of a policy type.
func (f typeReader) nodeOrGroupTypes(inherited []*entityType, m *fields, key string) []*entityType {
	n := m.get(key, all)
	types := f.validTypes(n, m.section(key), func(name *node) *entityType {
		f.editor.offerTypes(name, f.file, nodeFamily)
		f.editor.offerTypes(name, f.file, groupFamily)
		t := f.findType(groupFamily, name.Text)
		if t == nil || f.findType(nodeFamily, name.Text) != nil {
			t = f.typeNamed(nodeFamily, name)
		}
		return t
	})
	return f.checkNarrower(inherited, types, n, m.what)
}
