package parser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/model/values"
)

// role is what a definition declares. The three share most of their grammar.
type role uint8

const (
	property role = iota
	attribute
	parameter
)

func (r role) String() string {
	return [...]string{"property", "attribute", "parameter"}[r]
}

func (r role) section(owner string) string {
	return [...]string{`"properties"`, `"attributes"`, `the parameters`}[r] + " of " + owner
}

// openness says whether a map of definitions may add names to the inherited ones.
type openness uint8

const (
	open openness = iota
	// closed allows refinements only.
	closed
	// uncertain is where what is inherited is unknown.
	uncertain
)

// refineAll reads a map of definitions on top of the inherited ones.
func (f valueReader) refineAll(inherited *definitions, n *node, role role, owner string, openness openness) *definitions {
	if n == nil {
		return inherited
	}
	refined := inherited.Extend()
	for key, body := range f.entries(n, role.section(owner)) {
		name := f.unescape(key.Text)
		what := memberOf(role.String(), name, owner)
		parent := inherited.Get(name)
		offerMembers(f.editor, key, role.String(), inherited)
		switch {
		case parent == nil && openness == uncertain:
			parent = &values.Definition{}
		case parent == nil && openness == closed:
			problem := f.bendf(key, unknownCodes[role.String()], "%s refines nothing: its type has no such %s", what, role)
			if problem.Hint = f.hint(name, inherited.Keys); body.Get("type") == nil {
				if problem.Severity = diag.Error; f.isImport || role == property {
					f.excusesImport(problem)
				}
				continue
			}
		}
		refined.Set(name, f.defineApart(parent, body, func() *values.Definition {
			if parent != nil && !f.isDefinition(body, parent) {
				return f.fix(parent, key, body, role, what)
			}
			return f.define(parent, key, body, role, what)
		}))
	}
	return refined
}

// defineApart reads a definition as a unit. One that names its own type is free of the faults of the inherited.
func (f valueReader) defineApart(inherited *values.Definition, body *node, define func() *values.Definition) (d *values.Definition) {
	refined := f.reach.schemas[inherited]
	if body.Get("type") != nil {
		refined = nil
	}
	if u := f.apart(refined, func() { d = define() }); u != nil {
		f.reach.schemas[d] = u
	}
	return d
}

func definitionKeys() []string {
	return []string{
		"type", "description", "required", "default", "value", "status", "constraints", "validation",
		"key_schema", "entry_schema", "metadata", "external-schema", "external_schema", "mapping",
	}
}

func isDefinitionKey(key string) bool {
	return slices.Contains(definitionKeys(), key)
}

// isDefinition tells a refinement from the short notation, which is a bare value.
func (f valueReader) isDefinition(n *node, inherited *values.Definition) bool {
	if n.Kind != yamltree.Map || f.callName(n) != nil {
		return n.Kind == yamltree.Null
	}
	if name := n.Get("type"); name != nil && f.isDataTypeName(name) {
		return true
	}
	if inherited != nil && inherited.Type != nil && inherited.Type.Kind != values.Record && inherited.Type.Kind != values.Map {
		return true
	}
	for key := range n.Entries() {
		if !isDefinitionKey(key.Text) {
			return false
		}
	}
	return true
}

// fix reads the short notation, which gives a definition its value.
func (f valueReader) fix(inherited *values.Definition, key, value *node, role role, what string) *values.Definition {
	d := &values.Definition{}
	if inherited != nil {
		*d = *inherited
	}
	d.Range = f.rangeOf(key)
	f.setDefault(d, inherited, value, what)
	d.Fixed = d.Fixed || role == property && f.dialect.fixedValues
	return d
}

// define reads a definition. inherited is nil for a new one.
func (f valueReader) define(inherited *values.Definition, key, body *node, role role, what string) *values.Definition {
	if body.Kind == yamltree.String && f.isDataTypeName(body) {
		f.wrongShape(body, what, "a map").Hint = fmt.Sprintf("write {type: %s}", body.Text)
		body = nil
	}
	m := f.fields(body, what)
	d := f.readDefinition(inherited, key, m, role)
	m.done()
	return d
}

func (f valueReader) readDefinition(inherited *values.Definition, key *node, m *fields, role role) *values.Definition {
	// SDC says so where it demands a property.
	d := &values.Definition{Required: role == parameter || role == property && (!f.isSDC() || f.source == nil)}
	if inherited != nil {
		*d = *inherited
	}
	d.Range = f.rangeOf(key)
	if name := m.node.Get("type"); role == attribute && name != nil && f.replacesAttribute(inherited, name, m.what) {
		*d, inherited = values.Definition{Range: d.Range}, nil
	}
	switch {
	case inherited == nil && role != parameter && m.node != nil && f.source != nil:
		f.refineType(&d.Schema, m.need("type", all, key), m.what)
	case f.keepsCollection(inherited, m):
	default:
		f.refineType(&d.Schema, m.get("type", all), m.what)
	}
	f.readSchemaKeys(&d.Schema, m)
	if role == attribute && m.has("constraints") && f.dialect.lenient && f.source != nil {
		f.warnf(m.key("constraints"), diag.CodeWrongVersion, "an attribute has no constraints in %s, but those of %s are applied", f.dialect.version, m.what)
	}
	metadataIn := since12
	if role == attribute {
		metadataIn = v20
	}
	if metadata := m.metadata(metadataIn); metadata != nil {
		d.Metadata = metadata
	}
	f.aside(func() { f.readStatus(d, m) })
	f.readRequired(d, inherited, m, role)
	if role != attribute {
		m.text("external-schema", v12and13)
		m.text("external_schema", v12and13)
	}
	if f.quirks.Has(quirk.IgnoreAnnotations) {
		m.value("annotations", all)
	}
	f.readDefault(d, inherited, m, role)
	return d
}

// keepsCollection reports a 1.x refinement that says string, and whose default is the list or map that it inherits.
func (f valueReader) keepsCollection(inherited *values.Definition, m *fields) bool {
	name, value := m.node.Get("type"), m.node.Get("default")
	if !f.dialect.lenient || inherited == nil || inherited.Type == nil || name == nil || name.Text != "string" || value == nil || f.callName(value) != nil {
		return false
	}
	if kind := inherited.Type.Kind; (kind != values.Map || value.Kind != yamltree.Map) && (kind != values.List || value.Kind != yamltree.List) {
		return false
	}
	f.warnf(m.get("type", all), diag.CodeBadRefinement, "%s has the type string and %s as its default, so it keeps the type that it inherits", m.what, value.Kind).
		Hint = "write " + inherited.Type.Name
	return true
}

// replacesAttribute reports an attribute of another type than the inherited one,
// which 1.x profiles write to give a node several addresses.
func (f valueReader) replacesAttribute(inherited *values.Definition, name *node, what string) bool {
	if !f.dialect.lenient || f.source == nil || inherited == nil || inherited.Type == nil || !f.isDataTypeName(name) {
		return false
	}
	t := f.dataType(name)
	if t == nil || t.Kind == inherited.Type.Kind {
		return false
	}
	f.warnf(name, diag.CodeBadRefinement, "%s has the type %q, which does not derive from the inherited %q", what, name.Text, inherited.Type.Name)
	return true
}

func (f valueReader) readStatus(d *values.Definition, m *fields) {
	n := m.harmless("status", v1x)
	if n == nil {
		return
	}
	status := strings.ToLower(f.text(n, m.section("status")))
	if status == "" {
		return
	}
	d.Status = status
	if known := []string{"supported", "unsupported", "experimental", "deprecated"}; !slices.Contains(known, status) {
		f.unknown(n, diag.CodeInvalidValue, fmt.Sprintf("unknown status %q of %s", status, m.what), func() []string { return known })
	}
}

func (f valueReader) readRequired(d, inherited *values.Definition, m *fields, role role) {
	if role == attribute {
		if f.dialect.lenient && m.has("required") {
			m.value("required", all)
			f.warnf(m.key("required"), diag.CodeUnknownKey, "\"required\" has no effect on %s", m.what)
		}
		return
	}
	n, what := m.part("required", all)
	var required, ok bool
	if f.aside(func() { required, ok = f.flag(n, what) }); !ok {
		// What cannot be read demands nothing.
		d.Required = d.Required && (n == nil || !f.isImport)
		return
	}
	if !required && inherited != nil && inherited.Required && role == property && f.source != nil {
		problem := f.errorf(n, diag.CodeBadRefinement, "%s is required where it is inherited from, and cannot become optional", m.what)
		if inherited.Default != nil || m.has("default") {
			// It has a value either way, so nothing that relies on it breaks.
			problem.Severity = f.bendSeverity()
		}
		if !f.excusesImport(problem) {
			return
		}
	}
	if !required && inherited != nil && inherited.Required && inherited.Type != nil && role == parameter && !f.dialect.lenient {
		f.warnf(n, diag.CodeBadRefinement, "%s is required where it is inherited from, and should not become optional", m.what)
	}
	d.Required = required
}

func (f valueReader) readDefault(d, inherited *values.Definition, m *fields, role role) {
	value := m.value("default", all)
	var fixed *node
	switch {
	case role == parameter:
		fixed = m.value("value", all)
	case role == property && inherited != nil:
		fixed = m.value("value", since13)
	case role == property:
		fixed = m.value("value", v20)
	}
	if value != nil && role != attribute && !d.Required && m.has("required") && !f.dialect.lenient {
		f.warnf(m.key("default"), diag.CodeConflictingKeys, "%s has a default, so it always has a value although it is not required", m.what)
	}
	if fixed != nil {
		value = fixed
	}
	if value != nil && (f.isBlank(value, &d.Schema) || value.Kind == yamltree.Null && f.dialect.lenient && d.Type == nil || role == parameter && f.isUnfilled(value, d)) {
		f.warnf(value, diag.CodeEmptySection, "%s: the default is empty, and is read as none", m.what)
		value = nil
	}
	switch {
	case value != nil:
		f.setDefault(d, inherited, value, m.what)
		d.Fixed = d.Fixed || fixed != nil
	case f.reach.lost[inherited] != nil:
		// As in checkInheritedDefault, which does this where the parent is defined further down.
		d.Required, f.reach.lost[d] = false, f.reach.lost[inherited]
	case d.Default != nil:
		f.inheritDefault(d, inherited)
		f.later(func() { f.checkInheritedDefault(d, inherited, m.node.Range(), m.what) })
	}
}

// isUnfilled reports an input's empty default that its own constraints rule out. It stands for a form's empty field.
func (f valueReader) isUnfilled(value *node, d *values.Definition) bool {
	if !f.dialect.lenient || f.topology == nil || value.Kind != yamltree.String || value.Text != "" || d.Type != values.Builtin("string") {
		return false
	}
	f.settle()
	_, err := values.Conform("", &d.Schema, f.testLiteral)
	return err != nil
}

// setDefault gives d a value that is read when it is first needed. An import's faulty default is dropped.
func (f valueReader) setDefault(d, inherited *values.Definition, n *node, what string) {
	var value *values.Value
	reading := false
	var u *unit
	if f.topology == nil {
		u = f.newUnit()
	}
	if u != nil && !n.IsScalar() {
		u.calls = &unit{}
		f.reach.calls[d] = u.calls
	}
	d.Written = &writtenDefault{file: f.file, node: n}
	d.Default = func() *values.Value {
		if value != nil {
			return value
		}
		defer f.enter(f.enter(u))
		switch {
		case reading:
			f.errorf(n, diag.CodeCycle, "the default of %s contains itself", what)
			value = values.Invalid
		case f.openDefaults == yamltree.MaxDepth:
			f.errorf(n, diag.CodeLimit, "the default of %s is inside more than the limit of %d other defaults", what, yamltree.MaxDepth)
			value = values.Invalid
		default:
			reading = true
			f.openDefaults++
			value = f.read(n, &d.Schema, what)
			f.openDefaults--
		}
		if u != nil && !f.incomplete && !values.IsValid(value) {
			// Until the checks drop it, from its copies too, it stands as no value at all.
			value = &values.Value{}
			f.reach.lost[d] = u
		}
		return value
	}
	f.later(func() {
		if value := d.Default(); value.Len() == 0 {
			d.Default, d.Required, d.Fixed = nil, false, false
		} else if inherited != nil {
			f.checkFixed(inherited, value, n, what)
		}
	})
}

// checkFixed reports a value that differs from the one a definition has fixed.
func (f valueReader) checkFixed(d *values.Definition, value *values.Value, at *node, what string) {
	if !d.Fixed || d.Default == nil || value == values.Invalid || d.Default() == values.Invalid {
		return
	}
	given, isPlain := values.Plain(value)
	if fixed, ok := values.Plain(d.Default()); !ok || !isPlain || !values.Equal(given, fixed, f.table) {
		note(f.errorf(at, diag.CodeFixedValue, "%s has a fixed value, and cannot be given another", what), d.Range, "it is fixed here")
	}
}
