package parser

import (
	"cmp"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
)

// interfaceDef is an interface with all its layers merged. A template's
// assignments are one more layer, whose values stand as defaults.
type interfaceDef struct {
	// typ is nil if it is unknown.
	typ                       *entityType
	inputs                    *definitions
	operations, notifications *data.Ordered[*operationDef]
	unit                      *unit
}

// interfaceOwner says which layer of an interface is being read.
type interfaceOwner struct {
	what string
	// broken is set where the owner's type is unknown.
	broken                      bool
	isInterfaceType, isTemplate bool
	hasNoInterfaces             bool
}

func (t *entityType) completeInterfaceType(m *fields) {
	content := &interfaceDef{}
	if t.operations != nil {
		*content = *t.operations
	}
	content.typ, t.operations = t, content
	t.file.forTypes().readInterfaceBody(content, m, interfaceOwner{what: m.what, broken: t.broken, isInterfaceType: true})
}

func (f typeReader) refineInterfaces(inherited *data.Ordered[*interfaceDef], n *node, owner interfaceOwner) *data.Ordered[*interfaceDef] {
	if n == nil {
		return inherited
	}
	interfaces := inherited.Extend()
	owner.hasNoInterfaces = inherited.Len() == 0
	for key, body := range f.entries(n, `"interfaces" of `+owner.what) {
		offerMembers(f.editor, key, "interface", inherited)
		name := f.interfaceName(interfaces, key.Text)
		var i *interfaceDef
		read := func() { i = f.refineInterface(interfaces, name, key, body, owner) }
		var u *unit
		if !f.isLeftOut(func() { u = f.apart(cmp.Or(interfaces.Get(name), &interfaceDef{}).unit, read) }) {
			i.unit = u
			interfaces.Set(name, i)
		}
	}
	return interfaces
}

func (f typeReader) refineInterface(interfaces *data.Ordered[*interfaceDef], name string, key, body *node, owner interfaceOwner) *interfaceDef {
	inner := owner
	inner.what = memberOf("interface", name, owner.what)
	m := f.fields(body, inner.what)
	i := f.startInterface(interfaces, name, key, m, owner)
	inner.broken = i.typ == nil || i.typ.broken
	m.description(v20)
	m.metadata(v20)
	f.readInterfaceBody(i, m, inner)
	return i
}

// interfaceName lets an interface be named by its type, as the examples of 1.0 do.
func (f typeReader) interfaceName(interfaces *data.Ordered[*interfaceDef], name string) string {
	if interfaces.Has(name) {
		return name
	}
	if t := f.findType(interfaceFamily, name); t != nil && f.dialect.lenient && t.depth > 0 && t.name == name {
		for own, i := range interfaces.All() {
			if i.typ != nil && i.typ.derivesFrom(t) {
				return own
			}
		}
	}
	return name
}

// startInterface returns a copy of the inherited interface, under the type that m names.
func (f typeReader) startInterface(interfaces *data.Ordered[*interfaceDef], name string, key *node, m *fields, owner interfaceOwner) *interfaceDef {
	inherited := interfaces.Get(name)
	typeName := m.get("type", all)
	switch {
	case typeName != nil && owner.isTemplate && (inherited == nil || !f.dialect.lenient) && !owner.broken:
		f.bendf(m.key("type"), diag.CodeUnknownKey, "%s has a type, which only the definition in a type should give", m.what)
	case typeName != nil, inherited != nil, owner.broken:
	case f.dialect.lenient && f.findType(interfaceFamily, name) != nil:
		f.warnf(key, diag.CodeMissingKey, "%s has no \"type\", and is read as one of the type %q", m.what, name)
		typeName = key
	case owner.isTemplate && owner.hasNoInterfaces:
		f.warnf(key, diag.CodeUnknownInterface, "the type of %s defines no interfaces, so %q is not checked", owner.what, name)
	case owner.isTemplate:
		f.unknown(key, diag.CodeUnknownInterface, owner.what+" has no "+named("interface", name), interfaces.Keys)
	case f.isImport && f.dialect.lenient:
		f.warnf(key, diag.CodeMissingKey, "%s has no \"type\", so its operations are not checked", m.what).Hint = f.hint(name, interfaces.Keys)
	default:
		f.errorf(key, diag.CodeMissingKey, "%s needs the key \"type\"", m.what).Hint = f.hint(name, interfaces.Keys)
	}
	i := &interfaceDef{}
	if inherited != nil {
		*i = *inherited
	}
	if typeName == nil {
		return i
	}
	t := f.typeNamed(interfaceFamily, typeName).complete()
	if owner.isTemplate {
		f.topology.use(t)
	}
	switch {
	case t == nil:
		i.typ = nil
	case i.typ != nil && i.typ != t && i.typ.derivesFrom(t) && f.dialect.lenient:
		// Naming an ancestor again takes nothing away.
	case i.typ != nil && f.checkDerives(t, i.typ, typeName, m.what):
		i = f.rebaseInterface(i, i.typ.operations, t.operations)
	default:
		*i = *t.operations
	}
	return i
}

// rebaseInterface moves the refinements of i from one definition to one that derives from it.
func (f typeReader) rebaseInterface(i, oldBase, newBase *interfaceDef) *interfaceDef {
	return &interfaceDef{
		typ:           newBase.typ,
		unit:          i.unit,
		inputs:        f.rebaseDefinitions(i.inputs, oldBase.inputs, newBase.inputs),
		operations:    rebase(i.operations, oldBase.operations, newBase.operations, f.mergeOperations),
		notifications: rebase(i.notifications, oldBase.notifications, newBase.notifications, f.mergeOperations),
	}
}

// readInterfaceBody reads inputs, operations and notifications into i, and finishes m.
func (f typeReader) readInterfaceBody(i *interfaceDef, m *fields, owner interfaceOwner) {
	i.inputs = f.refineInputs(i.inputs, nil, m.get("inputs", all), owner)
	inherited := i.operations
	refine := func(name, body *node) {
		if i.operations == inherited {
			i.operations = inherited.Extend()
		}
		f.refineOperation(i, i.operations, name, body, "operation", owner)
	}
	for name, body := range f.entries(m.part("operations", since13)) {
		refine(name, body)
	}
	if n := m.get("notifications", since13); n != nil {
		i.notifications = i.notifications.Extend()
		for name, body := range f.entries(n, m.section("notifications")) {
			f.refineOperation(i, i.notifications, name, body, "notification", owner)
		}
	}
	for name, body := range m.rest() {
		if f.isBareOperation(name, body, i.operations, m, owner) {
			refine(name, body)
		}
	}
}

// isBareOperation decides whether a key directly under an interface is an operation, and reports it if not.
func (f typeReader) isBareOperation(name, body *node, operations *data.Ordered[*operationDef], m *fields, owner interfaceOwner) bool {
	if f.dialect.bareOperations || f.quirks.Has(quirk.BareOperations) {
		return f.isName(name, "the name of an operation")
	}
	mayBeNew := !owner.isTemplate && !m.has("operations") && body.Kind != yamltree.List &&
		f.hint(name.Text, func() []string { return []string{"operations", "notifications", "inputs", "description"} }) == ""
	if !operations.Has(name.Text) && !mayBeNew && !owner.broken {
		m.refuse(name)
		return false
	}
	problem := f.bendf(name, diag.CodeWrongVersion, "in %s, the operation %q belongs under \"operations\"", f.dialect.version, name.Text)
	return problem.Severity == diag.Warning
}
