package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/normal"
)

// requirementDef is a requirement of a node type. Its types are nil where
// they are not given or unknown.
type requirementDef struct {
	description          string
	capability, nodeType *entityType
	// capabilityName is set where the definition names a capability of nodeType.
	capabilityName string
	relationship   *relationshipDef
	bounds         normal.Bounds
	// isBounded is set where bounds are written, and not the default.
	isBounded bool
	// isUnmeetable is set where an import's definition contradicts itself.
	isUnmeetable bool
	unit         *unit
	filters      []assignments
}

func (f typeReader) refineRequirements(t *entityType, n *node) *data.Ordered[*requirementDef] {
	if n == nil {
		return t.requirements
	}
	requirements := t.requirements.Extend()
	for name, body := range f.sequence(n, `"requirements" of `+t.String()) {
		what := memberOf("requirement", name.Text, t.String())
		inherited := requirements.Get(name.Text)
		if inherited != t.requirements.Get(name.Text) {
			f.bendf(name, diag.CodeDuplicateName, "%s is defined twice", what)
		}
		if inherited == nil && t.broken {
			inherited = &requirementDef{bounds: normal.Bounds{Max: normal.Unbounded}}
		}
		var r *requirementDef
		u := f.apart(cmp.Or(inherited, &requirementDef{}).unit, func() { r = f.refineRequirement(inherited, name, body, what) })
		if r.unit = u; f.isOpenLink(r) {
			r.bounds.Min = 0
		}
		requirements.Set(name.Text, r)
	}
	return requirements
}

func (f typeReader) refineRequirement(inherited *requirementDef, name, body *node, what string) *requirementDef {
	r := &requirementDef{bounds: normal.Bounds{Max: normal.Unbounded}}
	if inherited != nil {
		*r = *inherited
	} else if f.dialect.requiredOnce {
		r.bounds = normal.Bounds{Min: 1, Max: 1}
	}
	if body.Kind == yamltree.String {
		f.requireCapability(r, body, what)
		return r
	}
	m := f.fields(body, what)
	if description := m.description(v20); description != "" {
		r.description = description
	}
	m.metadata(v20)
	if n := m.get("node", all); n != nil {
		t := f.typeNamed(nodeFamily, n)
		f.checkDerives(t, r.nodeType, n, what)
		r.nodeType = t
	}
	if inherited == nil && (!f.dialect.lenient || !m.has("node")) {
		f.requireCapability(r, m.need("capability", all, name), what)
	} else {
		f.requireCapability(r, m.get("capability", all), what)
	}
	if inherited == nil && f.dialect.lenient && m.has("node") && !m.has("capability") {
		f.warnf(name, diag.CodeMissingKey, "%s should have the key \"capability\"", what)
	}
	if inherited == nil && !f.dialect.lenient && !m.has("relationship") {
		f.warnf(name, diag.CodeMissingKey, "%s should have the key \"relationship\"", what)
	}
	if n := m.get("relationship", all); n != nil {
		r.relationship = f.refineRelationship(r.relationship, n, "the relationship of "+what)
	}
	if n := m.harmless("node_filter", v20); n != nil {
		r.filters = append(slices.Clip(r.filters), assignments{f.file, n})
		if f.dialect.expressions {
			f.later(func() { f.conditions(n, nil, m.section("node_filter")) })
		}
	}
	occurrences := m.either("occurrences", "count_range")
	var bounds normal.Bounds
	var ok bool
	if f.isLeftOut(func() { bounds, ok = f.bounds(occurrences, "the range of "+what) }); ok {
		if r.isBounded {
			f.checkWithin(bounds, r.bounds, occurrences, "the range of "+what)
		}
		r.bounds, r.isBounded = bounds, true
	}
	if r.isUnmeetable = f.isImport && f.dialect.lenient && r.contradictsItself(); r.isUnmeetable {
		f.warnf(name, diag.CodeUnsatisfiedRequirement, "%s has a relationship that cannot lead to its capability", what).
			Hint = `the requirements of its type are read as optional, unless they have "occurrences"`
	}
	m.done()
	return r
}

// requireCapability reads a capability type, or the name of a capability of the required node type.
func (f typeReader) requireCapability(r *requirementDef, name *node, what string) {
	if name == nil {
		return
	}
	f.editor.offerTypes(name, f.file, capabilityFamily)
	if name.Kind == yamltree.String && r.nodeType != nil && f.findType(capabilityFamily, name.Text) == nil {
		if r.capabilityName != "" && r.capabilityName != name.Text {
			f.errorf(name, diag.CodeBadRefinement, "%s must keep the capability %q that it inherits", what, r.capabilityName)
		}
		// The node type may be the one that is being completed, so it is asked later.
		r.capabilityName = name.Text
		nodeType, wanted := r.nodeType, r.capability
		f.later(func() {
			switch c := nodeType.complete().capabilities.Get(name.Text); {
			case c == nil && !nodeType.broken:
				f.typeNamed(capabilityFamily, name)
			case c != nil && !c.typ.derivesFrom(wanted):
				f.warnf(name, diag.CodeBadRefinement, "%s names a capability whose type does not derive from the inherited %q", what, wanted.name)
			}
		})
		return
	}
	if r.capabilityName != "" && r.capabilityName != name.Text {
		f.warnf(name, diag.CodeBadRefinement, "%s should keep the capability %q that it inherits", what, r.capabilityName)
	}
	t := f.typeNamed(capabilityFamily, name)
	f.checkDerives(t, r.capability, name, what)
	r.capability = t
}
