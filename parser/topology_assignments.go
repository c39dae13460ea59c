package parser

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/model/values"
)

// assignments is what one entity says of its properties or attributes.
type assignments struct {
	file *file
	node *node
}

// assignee says whose values are being assigned.
type assignee struct {
	what string
	at   *node
	// body is the map that has the assignments, or nil.
	body *node
	// uncertain is set where the type is unknown, so that no name is wrong.
	uncertain bool
	// partial is set where required properties may be left to someone else.
	partial bool
	// doubtful makes a missing property a warning.
	doubtful bool
}

// assign reads values by their definitions, later layers over earlier ones,
// and fills in the defaults. fallback holds further names that may be assigned.
func (f *file) assign(defs, fallback *definitions, role role, to assignee, layers ...assignments) *data.Map {
	var given data.Ordered[*values.Value]
	for _, layer := range layers {
		if layer.node == nil {
			continue
		}
		for key, value := range layer.file.entries(layer.node, role.section(to.what)) {
			name := layer.file.unescape(key.Text)
			offerMembers(f.editor, key, role.String(), defs)
			d := defs.Get(name)
			if d == nil {
				d = fallback.Get(name)
			}
			f.needSchema(d)
			if d == nil && !to.uncertain && f.refusesValue(key, name, defs, role, to) {
				// The name that was meant is not missing as well.
				given.Set(f.nearest(name, defs), values.Invalid)
			} else if read := layer.file.forTopology().readAssigned(value, d, role, memberOf(role.String(), name, to.what)); read != nil {
				given.Set(name, read)
			}
		}
	}
	f.noteLostDefaults(defs, &given)
	if given.Len() == 0 {
		if shared, ok := f.sharedDefaults(defs, role); ok {
			return shared
		}
	}
	assigned := data.NewOrdered[any](given.Len())
	for name, d := range defs.All() {
		if value := given.Get(name); value != nil {
			assigned.Set(name, value)
		} else if d.Default != nil {
			assigned.Set(name, d.Default())
		} else if d.Required && role == property && !to.partial && !f.reportMissing(name, d, to) {
			assigned.Set(name, values.Invalid)
		}
	}
	for name, value := range given.All() {
		if name != "" && !defs.Has(name) {
			assigned.Set(name, value)
		}
	}
	return assigned
}

func (r *run) noteLostDefaults(defs *definitions, given *data.Ordered[*values.Value]) {
	if len(r.reach.lost) == 0 {
		return
	}
	for name, d := range defs.All() {
		if !given.Has(name) {
			r.leaveOut(name, r.reach.lost[d])
			r.need(r.reach.calls[d])
		}
	}
}

// sharedDefaults returns the one map of values for all that assign nothing. There
// is none where something must be assigned, or while checks may still drop a default.
func (r *run) sharedDefaults(defs *definitions, role role) (shared *data.Map, ok bool) {
	if r.topology == nil {
		return nil, false
	}
	if shared, ok = r.topology.defaults[defs]; ok {
		return shared, true
	}
	for _, d := range defs.All() {
		if d.Required && d.Default == nil && role == property {
			return nil, false
		}
	}
	r.topology.defaults[defs] = defaultsOf(defs)
	return r.topology.defaults[defs], true
}

// defaultsOf returns nil if there are none.
func defaultsOf(defs *definitions) *data.Map {
	count := 0
	for _, d := range defs.All() {
		if d.Default != nil {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	defaults := data.NewOrdered[any](count)
	for name, d := range defs.All() {
		if d.Default != nil {
			defaults.Set(name, d.Default())
		}
	}
	return defaults
}

// reportMissing reports a required property with no value, and whether the template can do without it.
func (f *file) reportMissing(name string, d *values.Definition, to assignee) bool {
	if f.losesProperties(to.body) {
		return to.doubtful
	}
	problem := f.errorf(to.at, diag.CodeMissingProperty, "%s needs a value for the required %s", to.what, named("property", name))
	if to.doubtful {
		problem.Severity = diag.Warning
	}
	if d.Range.File != "" {
		note(problem, d.Range, "it is defined here")
	}
	return f.excuses(problem)
}

// refusesValue reports a name that has no definition, unless that is allowed and its value is to be kept.
func (f *file) refusesValue(key *node, name string, defs *definitions, role role, to assignee) bool {
	problem := f.unknown(key, unknownCodes[role.String()], to.what+" has no "+named(role.String(), name), defs.Keys)
	if role == attribute && f.isSDC() {
		problem.Severity = diag.Warning
	}
	return problem.Severity == diag.Error && (role != property || !f.excuses(problem))
}

// readAssigned returns nil for a value that is left empty, and may be.
func (f topologyReader) readAssigned(n *node, d *values.Definition, role role, what string) *values.Value {
	if d == nil {
		return f.read(n, nil, what)
	}
	if f.isBlank(n, &d.Schema) && (!d.Required || d.Default != nil || f.isSDC()) {
		f.warnf(n, diag.CodeEmptySection, "%s is empty, and is read as not assigned", what)
		return nil
	}
	if role == attribute {
		if n = f.attributeValue(n, d, what); n == nil {
			return nil
		}
	}
	value := f.read(n, &d.Schema, what)
	f.checkInputKind(n, &d.Schema, what)
	f.checkFixed(d, value, n, what)
	return value
}

// attributeValue returns the value in n, which may be in the notation
// {description, value} of 1.x. It is nil if n only has a description.
func (f topologyReader) attributeValue(n *node, d *values.Definition, what string) *node {
	takes := func(key string) bool { return d.Type != nil && d.Type.Fields.Has(key) }
	takesMaps := d.Type == nil || d.Type.Kind == values.Map
	value, description := n.Get("value"), n.Get("description")
	switch {
	case takes("value") || takes("description"):
		return n
	case value != nil && description != nil && n.Len() == 2 && (f.dialect.lenient || !takesMaps):
	case (value != nil || description != nil) && n.Len() == 1 && !takesMaps:
	default:
		return n
	}
	if !f.dialect.lenient {
		f.warnf(n, diag.CodeWrongVersion, "%s is written in the long notation of %s", what, v1x).Hint = "write the value alone"
	}
	return value
}

// checkInputKind holds TOSCA 2.0 to its rule that nothing turns into a string
// by itself. Evaluation, which serves every version, would allow it.
func (f topologyReader) checkInputKind(n *node, s *values.Schema, what string) {
	name, arguments := f.callName(n), argumentsOf(n)
	if f.dialect.lenient || f.quirks.Has(quirk.LooseStrings) || name == nil || f.functionName(name) != "get_input" || len(arguments) != 1 {
		return
	}
	input := f.topology.input(arguments[0].Text)
	if input == nil || input.Type == nil || s == nil || s.Type == nil || s.Type.Kind != values.String {
		return
	}
	if kind := input.Type.Kind; kind == values.Integer || kind == values.Float || kind == values.Boolean {
		f.errorf(name, diag.CodeWrongType, "%s is a string, and %s has the type %q", what, named("input", arguments[0].Text), input.Type.Name).
			Hint = "turn it into text with $concat"
	}
}
