package decompile

import (
	"cmp"
	"math"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// types writes the sections of types: for a profile the normative ones, and else those that the template defines.
func (w *writer) types(forProfile bool) *data.Map {
	sections := &data.Map{}
	var redefined []string
	for _, f := range families() {
		section := &data.Map{}
		for name, t := range members(w.definitions, f.key) {
			w.enter("type", name, nil)
			isNormative := strings.HasPrefix(name, normativePrefix)
			if w.version == v20 && isNormative != forProfile {
				continue
			}
			if builtin := data.MapAt(w.normative.definitions, f.key, name); w.version == v13 && builtin != nil {
				if sameType(t, builtin) {
					continue
				}
				redefined = append(redefined, w.typeName(f.key, name))
				if isFromFile(t) {
					w.needs(v20, "a definition other than the normative one")
				}
			}
			section.Set(w.typeName(f.key, name), w.entityType(f.key, t))
		}
		data.Put(sections, f.section, section)
	}
	if redefined != nil {
		w.warnings.add(diag.CodeNonStandard, w.at, "the Clout's normative types %s are not those of %s, so the template defines them itself", list(redefined), v13)
	}
	return sections
}

// isFromFile reports whether a type was read from a file, and is not built in.
func isFromFile(t *data.Map) bool {
	for _, r := range []role{property, attribute} {
		for _, d := range members(t, string(r)) {
			if url := graph.Location(d).File; url != "" && !strings.HasPrefix(url, "tosca:") {
				return true
			}
		}
	}
	return false
}

func (w *writer) typeHead(family string, t *data.Map) *data.Map {
	m := w.putType(&data.Map{}, "derived_from", family, t, "parent")
	copyKeys(m, t, "description", "version")
	data.Put(m, "metadata", w.metadata(data.MapAt(t, graph.MetadataKey)))
	data.Put(m, "properties", w.definitionsOf(t, property, w.inType(family, data.StringAt(t, graph.ParentKey), "properties")))
	return m
}

func (w *writer) dataType(t *data.Map) *data.Map {
	m := w.typeHead("data", t)
	w.putSchemas(m, t, nil, data.StringAt(t, graph.ParentKey))
	w.putValidators(m, data.ListAt(t, graph.ValidatorsKey))
	units := data.MapAt(t, graph.UnitsKey)
	if units == nil || !w.needs(v20, "units of its own") {
		return m
	}
	if data.BoolAt(units, graph.IntegralKey) {
		m.Set("data_type", "integer")
	}
	w.putType(m, "data_type", "data", units, "numberType")
	multipliers := &data.Map{}
	for unit, multiplier := range data.MapAt(units, graph.MultipliersKey).All() {
		if number, ok := multiplier.(float64); ok && number == math.Trunc(number) && math.Abs(number) < 1<<62 {
			multiplier = int64(number)
		}
		multipliers.Set(unit, multiplier)
	}
	m.Set("units", multipliers)
	data.Put(m, "canonical_unit", units.Get(graph.CanonicalKey))
	return m
}

func (w *writer) entityType(family string, t *data.Map) *data.Map {
	if family == "data" {
		return w.dataType(t)
	}
	m, parent := w.typeHead(family, t), data.StringAt(t, graph.ParentKey)
	data.Put(m, "attributes", w.definitionsOf(t, attribute, w.inType(family, parent, "attributes")))
	data.Put(m, "capabilities", byName(t, "capabilities", func(name string, c *data.Map) *data.Map {
		return w.capabilityDefinition(c, w.inType(family, parent, "capabilities")(name))
	}))
	var requirements []any
	for name, r := range members(t, "requirements") {
		requirements = append(requirements, data.NewMap(name, w.requirementDefinition(r, w.inType(family, parent, "requirements")(name))))
	}
	data.Put(m, "requirements", requirements)
	data.Put(m, "interfaces", w.interfaceDefinitions(t, w.inType(family, parent, "interfaces")))
	data.Put(m, "workflows", w.ownWorkflows(t))
	switch family {
	case "artifacts":
		data.Put(m, "mime_type", t.Get(graph.MimeTypeKey))
		data.Put(m, "file_ext", t.Get(graph.FileExtensionsKey))
	case "capabilities":
		w.putValidSources(m, t, nil)
	case "interfaces":
		w.putInterfaceBody(m, t, nil, parent)
	case "relationships":
		data.Put(m, w.key("valid_target_types", "valid_capability_types"), w.typeNames("capabilities", t, "validCapabilityTypes"))
		w.putIn(v20, m, "valid_source_node_types", w.typeNames("nodes", t, "validSourceNodeTypes"))
		w.putIn(v20, m, "valid_target_node_types", w.typeNames("nodes", t, "validTargetNodeTypes"))
	case "groups":
		data.Put(m, "members", w.typeNames("nodes", t, "members"))
	case "policies":
		data.Put(m, "targets", w.typeNames("nodes", t, "targets"))
	}
	return m
}

func (w *writer) putValidSources(m, c, inherited *data.Map) {
	if !same(c.Get(graph.ValidSourceTypesKey), inherited.Get(graph.ValidSourceTypesKey)) {
		data.Put(m, w.key("valid_source_types", "valid_source_node_types"), w.typeNames("nodes", c, "validSourceTypes"))
	}
	if !same(c.Get(graph.ValidRelationshipTypesKey), inherited.Get(graph.ValidRelationshipTypesKey)) {
		w.putIn(v20, m, "valid_relationship_types", w.typeNames("relationships", c, "validRelationshipTypes"))
	}
}

// bounds writes a range of counts.
func bounds(m *data.Map, minKey, maxKey string) []any {
	least, _ := data.IntAt(m, minKey)
	return []any{int64(least), cmp.Or(m.Get(maxKey), any("UNBOUNDED"))}
}

func countBounds(m *data.Map) []any {
	return bounds(m, "minCount", "maxCount")
}

// refined looks in the refinements that a member has of its type's definitions, and then in the type.
func (w *writer) refined(member *data.Map, family, typeName, section string) lookup {
	own, ofType := under(member, section), w.inType(family, typeName, section)
	return func(name string) *data.Map { return joined(own(name), ofType(name)) }
}

func (w *writer) capabilityDefinition(c, inherited *data.Map) *data.Map {
	m := copyKeys(w.putType(&data.Map{}, "type", "capabilities", c, "type"), c, "description")
	for _, r := range []role{property, attribute} {
		data.Put(m, string(r), w.definitionsOf(c, r, w.refined(inherited, "capabilities", graph.TypeName(c), string(r))))
	}
	w.putValidSources(m, c, inherited)
	if !same(countBounds(c), countBounds(inherited)) {
		w.putIn(v13, m, "occurrences", countBounds(c))
	}
	return m
}

func (w *writer) requirementDefinition(r, inherited *data.Map) *data.Map {
	m := &data.Map{}
	if !same(r.Get(graph.DescriptionKey), inherited.Get(graph.DescriptionKey)) {
		w.putIn(v20, m, "description", r.Get(graph.DescriptionKey))
	}
	w.putType(m, "capability", "capabilities", r, "capability")
	data.Put(m, "capability", r.Get(graph.CapabilityNameKey))
	w.putType(m, "node", "nodes", r, "node")
	if typeName := data.StringAt(r, graph.RelationshipKey); typeName != "" {
		relationship := data.NewMap("type", w.typeName("relationships", typeName))
		for _, role := range []role{property, attribute} {
			w.putIn(v20, relationship, string(role), w.definitionsOf(r, role, w.refined(inherited, "relationships", typeName, string(role))))
		}
		data.Put(relationship, "interfaces", w.interfaceDefinitions(r, w.refined(inherited, "relationships", typeName, "interfaces")))
		m.Set("relationship", shortened(relationship, "type"))
	}
	if inherited == nil && w.version == v13 {
		inherited = data.NewMap("minCount", int64(1), "maxCount", int64(1))
	}
	if !same(countBounds(r), countBounds(inherited)) {
		m.Set(w.key("occurrences", "count_range"), countBounds(r))
	}
	return m
}

// shortened returns the short notation of a map that has only the given key.
func shortened(m *data.Map, key string) any {
	if text, ok := m.Get(key).(string); ok && m.Len() == 1 {
		return text
	}
	return m
}

func (w *writer) interfaceDefinitions(owner *data.Map, inherited lookup) *data.Map {
	return byName(owner, "interfaces", func(name string, i *data.Map) *data.Map {
		m := w.putType(&data.Map{}, "type", "interfaces", i, "type")
		w.putInterfaceBody(m, i, inherited(name), graph.TypeName(i))
		return m
	})
}

// putInterfaceBody writes what i adds to the inherited interface and to an interface type.
func (w *writer) putInterfaceBody(m, i, inherited *data.Map, typeName string) {
	shared := w.refined(inherited, "interfaces", typeName, "inputs")
	data.Put(m, "inputs", w.definitionsOf(i, input, shared))
	for _, section := range []string{"operations", "notifications"} {
		data.Put(m, section, byName(i, section, func(name string, op *data.Map) *data.Map {
			base, written := w.refined(inherited, "interfaces", typeName, section)(name), &data.Map{}
			if !same(op.Get(graph.DescriptionKey), base.Get(graph.DescriptionKey)) {
				copyKeys(written, op, "description")
			}
			w.putOperationInputs(written, section, w.definitionsOf(op, input, firstOf(under(base, "inputs"), under(i, "inputs"), shared)))
			w.putBetterIn(v20, written, "outputs", w.definitionsOf(op, output, under(base, "outputs")))
			return written
		}))
	}
}

func (w *writer) putOperationInputs(m *data.Map, section string, inputs *data.Map) {
	if section == "notifications" {
		w.putIn(v20, m, "inputs", inputs)
	} else {
		data.Put(m, "inputs", inputs)
	}
}

// functions writes the signatures. In format 1, those with a script of their own were functions named NAME~POSITION.
func (w *writer) functions() *data.Map {
	written := &data.Map{}
	for name, function := range members(w.definitions, "functions") {
		if w.enter("function", name, nil); !w.needs(v20, "signatures") {
			continue
		}
		script := values.FunctionPrefix + name
		own, _, _ := strings.Cut(strings.TrimPrefix(w.rename(script), values.FunctionPrefix), "~")
		signatures := each(function, "signatures", func(s *data.Map) any {
			return w.signature(s, values.FunctionPrefix+cmp.Or(data.StringAt(s, graph.RunsKey), name))
		})
		written.Set(own, data.NewMap("signatures", append(data.ListAt(data.MapAt(written, own), graph.SignaturesKey), signatures...)))
	}
	return written
}

func (w *writer) signature(s *data.Map, script string) *data.Map {
	m := &data.Map{}
	schema := func(s *data.Map) any { return shortened(w.schema(s, nil), "type") }
	data.Put(m, "arguments", each(s, "arguments", schema))
	data.Put(m, "optional_arguments", each(s, "optionalArguments", schema))
	copyKeys(m, s, "variadic")
	if result := data.MapAt(s, graph.ResultKey); result != nil {
		m.Set("result", schema(result))
	}
	data.Put(m, "implementation", w.scriptFile(script))
	return m
}
