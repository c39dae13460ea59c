package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
)

func builtin(name string) *values.Schema {
	return &values.Schema{Type: values.Builtin(name)}
}

// startDataType gives a data type its identity and kind, which is all that a reference to it needs.
func (t *entityType) startDataType() {
	t.data = &values.Type{Name: t.normal.Name, Kind: values.Record}
	if t.parent != nil {
		t.data.Parent = t.parent.data
	} else if name := t.body.Get("derived_from"); name != nil && !t.broken {
		t.data.Parent = t.file.dialect.builtin(name.Text)
	}
	if t.data.Parent != nil {
		t.data.Kind = t.data.Parent.Kind
	}
}

// dataTypeOf returns the content of t, which is complete once the run has settled.
func (r *run) dataTypeOf(t *entityType) *values.Type {
	if t == nil {
		return nil
	}
	if t.link(); t.broken {
		return nil
	}
	if t.progress != completed {
		r.pending.dataTypes = append(r.pending.dataTypes, t)
	}
	return t.data
}

func (r *run) dataTypeByName(name string) *values.Type {
	if t := r.canonical[dataFamily][name]; t != nil {
		return r.dataTypeOf(t)
	}
	return values.Builtin(name)
}

// dataType returns the data type of a value. It is nil, which accepts any
// value, if the name is wrong.
func (f valueReader) dataType(name *node) *values.Type {
	f.editor.offerTypes(name, f.file, dataFamily)
	switch {
	case name.Text == "scalar" && f.dialect.hasBuiltin(name.Text):
		f.errorf(name, diag.CodeInvalidValue, `the type "scalar" is abstract, and no value can have it`).Hint = "derive a type with units from it"
		return nil
	case name.IsScalar() && f.dialect.hasBuiltin(name.Text):
		return f.dialect.builtin(name.Text)
	case f.isSDCPrimitive(name.Text):
		return nil
	case f.isSDC() && isPlainName(name) && f.declaredType(dataFamily, name.Text) == nil:
		f.warnf(name, diag.CodeUnknownType, "unknown %s, so its values are not checked", named("data type", name.Text))
		return nil
	case name.Text == "range" && f.declaredType(dataFamily, name.Text) == nil:
		// The Simple Profile for 2.0 still uses it.
		f.warnf(name, diag.CodeWrongVersion, "the type \"range\" belongs to %s, and this file is %s", v1x, f.dialect.version)
		return values.Builtin(name.Text)
	}
	return f.dataTypeOf(f.typeNamed(dataFamily, name))
}

func (f valueReader) isDataTypeName(n *node) bool {
	return n.Kind == yamltree.String && (f.dialect.hasBuiltin(n.Text) || f.declaredType(dataFamily, n.Text) != nil)
}

func (t *entityType) completeDataType(m *fields) {
	f, content := t.file.forValues(), t.data
	content.Inherit(t.metadata)
	content.Description = t.description

	properties := m.get("properties", all)
	if properties != nil && !isEmpty(properties) && content.Kind != values.Record {
		f.errorf(m.key("properties"), diag.CodeConflictingKeys, "%s derives from %q, and cannot have properties", t, rootOf(content).Name)
		properties = nil
	}
	t.properties = f.refineAll(t.properties, properties, property, m.what, t.openness())
	content.Fields = t.properties

	inherited := values.Schema{Type: content, Key: content.Key, Entry: content.Entry}
	if t.broken {
		inherited.Type = nil
	}
	own := f.readContents(inherited, m, since13, since13)
	content.Key, content.Entry = own.Key, own.Entry
	t.completeScalar(m)
	t.warnIfVague(m)
	content.Validators = values.AddValidators(content.Validators, append(f.readValidators(m, &own), t.normativeValidators()...))
}

// warnIfVague warns of a data type that says too little for its values to be checked.
func (t *entityType) warnIfVague(m *fields) {
	f, content := t.file, t.data
	switch {
	case f.source == nil || m.node == nil:
	case !m.has("derived_from") && !m.has("properties") && (m.node.Len() > 0 || !f.dialect.lenient):
		f.warnf(t.key, diag.CodeMissingKey, "%s has neither \"derived_from\" nor \"properties\"", t)
	case !f.dialect.lenient && m.has("properties") && m.node.Get("properties").Len() == 0:
		f.warnf(m.key("properties"), diag.CodeEmptySection, "%s should have at least one property under \"properties\"", t)
	case t.parent == nil && content.Entry == nil && (content.Kind == values.List || content.Kind == values.Map):
		f.warnf(t.key, diag.CodeNonStandard, "%s has no \"entry_schema\", so its entries are not checked", t)
	}
}

func rootOf(t *values.Type) *values.Type {
	for t.Parent != nil {
		t = t.Parent
	}
	return t
}

// readContents reads key_schema and entry_schema on top of s.
func (f valueReader) readContents(s values.Schema, m *fields, keysIn, entriesIn versions) values.Schema {
	if n := m.get("key_schema", keysIn); n != nil && f.canHold(&s, m, "key_schema", values.Map) {
		s.Key = f.refineSchema(s.KeySchema(), n, m.section("key_schema"))
		if s.Key.Type != nil && slices.Contains([]values.Kind{values.Record, values.List, values.Map}, s.Key.Type.Kind) {
			f.errorf(n, diag.CodeInvalidValue, "%s must be a simple type, not %q", m.section("key_schema"), s.Key.Type.Name)
		} else if s.Key.Type != nil && s.Key.Type.Kind != values.String && !f.dialect.lenient {
			f.warnf(n, diag.CodeNonStandard, "%s should derive from string, and %q does not", m.section("key_schema"), s.Key.Type.Name)
		}
	}
	if n := m.get("entry_schema", entriesIn); n != nil && f.canHold(&s, m, "entry_schema", values.List, values.Map) {
		s.Entry = f.refineSchema(s.EntrySchema(), n, m.section("entry_schema"))
	}
	return s
}

func (f valueReader) canHold(s *values.Schema, m *fields, key string, kinds ...values.Kind) bool {
	if s.Type == nil || slices.Contains(kinds, s.Type.Kind) {
		return true
	}
	f.bendf(m.key(key), diag.CodeConflictingKeys, "%s has no effect on a value of type %q", m.section(key), s.Type.Name)
	return false
}

// refineSchema reads a schema, in its long or short form, on top of an inherited one.
func (f valueReader) refineSchema(inherited *values.Schema, n *node, what string) *values.Schema {
	s := &values.Schema{}
	if inherited != nil {
		*s = *inherited
	}
	if n.IsScalar() {
		f.refineType(s, n, what)
		return s
	}
	m := f.fields(n, what)
	if inherited == nil {
		f.refineType(s, m.need("type", all, n), what)
	} else {
		f.refineType(s, m.get("type", all), what)
	}
	f.readSchemaKeys(s, m)
	m.metadata(v20)
	m.done()
	return s
}

// readSchemaKeys reads the keys, other than the type, that schemas and definitions share.
func (f valueReader) readSchemaKeys(s *values.Schema, m *fields) {
	if description := m.description(all); description != "" {
		s.Description = description
	}
	*s = f.readContents(*s, m, since13, all)
	s.Validators = values.AddValidators(s.Validators, f.readValidators(m, s))
	if name := m.node.Get("type"); name != nil && s.Type != nil && s.Entry == nil && (name.Text == "list" || name.Text == "map") && f.source != nil {
		f.warnf(name, diag.CodeNonStandard, "%s is a %s with no \"entry_schema\", so its entries are not checked", m.what, name.Text)
	}
}

// refineType gives s the named type, which must derive from the one that it has.
func (f valueReader) refineType(s *values.Schema, name *node, what string) {
	if name == nil {
		return
	}
	inherited := s.Type
	s.Type = f.dataType(name)
	if inherited == nil || s.Type == nil || s.Type == inherited || f.source == nil {
		return
	}
	if s.Type.DerivesFrom(inherited) {
		f.adoptContents(s, name, what)
		return
	}
	if inherited.Kind == s.Type.Kind && inherited.Kind != values.Record && inherited.Kind != values.Scalar {
		f.bendf(name, diag.CodeBadRefinement, "%s has the type %q, which does not derive from the inherited %q", what, name.Text, inherited.Name)
		return
	}
	own := values.Schema{Type: s.Type, Description: s.Description}
	if !f.excusesImport(f.errorf(name, diag.CodeBadRefinement, "%s has the type %q, which does not derive from the inherited %q", what, name.Text, inherited.Name)) {
		own = values.Schema{}
	}
	*s = own
}

// adoptContents joins the key and entry schemas that s inherits with those of its new type, which they would hide.
func (f valueReader) adoptContents(s *values.Schema, name *node, what string) {
	if s.Key == nil && s.Entry == nil {
		return
	}
	f.canonical[dataFamily][s.Type.Name].complete()
	if own, inherited := s.Type.Entry, s.Entry; own != nil && own.Type != nil && inherited != nil && inherited.Type != nil &&
		!own.Type.DerivesFrom(inherited.Type) && !inherited.Type.DerivesFrom(own.Type) {
		f.warnf(name, diag.CodeBadRefinement, "%s has the type %q, whose entries do not derive from the inherited %q", what, name.Text, inherited.Type.Name)
		return
	}
	s.Key, s.Entry = narrowest(s.Key, s.Type.Key), narrowest(s.Entry, s.Type.Entry)
}
