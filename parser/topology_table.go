package parser

import (
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// usage collects the types that the Clout's table of definitions must hold.
type usage struct {
	used []*entityType
	// dataTypes are named by schemas, which know them only by their content.
	dataTypes []*values.Type
}

// use notes that t is in use, and completes it. A nil type stays nil.
func (u *usage) use(t *entityType) *entityType {
	if t == nil || t.isInTable {
		return t
	}
	t.isInTable = true
	u.used = append(u.used, t)
	return t.complete()
}

func (u *usage) useAll(types []*entityType) []any {
	for _, t := range types {
		u.use(t)
	}
	return data.List(cloutNames(types))
}

func (u *usage) useSchema(s *values.Schema) {
	if s == nil {
		return
	}
	if s.Type != nil {
		u.dataTypes = append(u.dataTypes, s.Type)
	}
	u.useSchema(s.Key)
	u.useSchema(s.Entry)
}

// changed encodes the members of own that are not simply those of base.
func changed[T comparable](own, base *data.Ordered[T], encode func(name string, member T) *data.Map) *data.Map {
	if own == base {
		return nil
	}
	encoded := data.NewOrdered[any](max(own.Len()-base.Len(), 0))
	for name, member := range own.Own(base) {
		if member != base.Get(name) {
			encoded.Set(name, encode(name, member))
		}
	}
	return encoded
}

func (u *usage) definitionsData(own, base *definitions) *data.Map {
	return changed(own, base, func(_ string, d *values.Definition) *data.Map {
		u.useSchema(&d.Schema)
		return d.Data()
	})
}

func (f topologyReader) parametersTable() *data.Map {
	table := &data.Map{}
	data.Put(table, graph.InputsKey, f.topology.definitionsData(f.topology.inputs, nil))
	data.Put(table, graph.OutputsKey, f.topology.definitionsData(f.topology.outputs, nil))
	return table
}

// definitionsTable returns the table as docs/clout-format.md describes it.
func (f topologyReader) definitionsTable() *data.Map {
	u, table := f.topology.usage, f.parametersTable()
	data.Put(table, graph.FunctionsKey, f.functionsData())
	f.useOwnScalars()
	var families [familyCount]data.Map
	// Encoding a type brings more types into use.
	for next := 0; next < len(u.used) || len(u.dataTypes) > 0; {
		if len(u.dataTypes) > 0 {
			content := take(&u.dataTypes)
			if t := f.canonical[dataFamily][content.Name]; t != nil && t.data == content {
				u.use(t)
			}
			continue
		}
		t := u.used[next]
		next++
		f.settle()
		families[t.family].Set(t.cloutName(), u.typeData(t))
	}
	for family, section := range []string{"data", "artifacts", "capabilities", "interfaces", "relationships", "nodes", "groups", "policies"} {
		data.Put(table, section, &families[family])
	}
	return table
}

// useOwnScalars gives arithmetic the units that the files define, also those that no definition names.
func (f topologyReader) useOwnScalars() {
	for _, other := range f.files {
		for _, t := range other.types {
			if f.computesWithText && t.scalar != nil && t.scalar.canonical != "" && !t.broken && !strings.HasPrefix(t.cloutName(), normativePrefix) {
				f.topology.use(t)
			}
		}
	}
}

func (f topologyReader) functionsData() *data.Map {
	u := f.topology.usage
	schemaData := func(s *values.Schema) *data.Map {
		u.useSchema(s)
		return s.Data()
	}
	schemas := func(list []*values.Schema) (encoded []any) {
		for _, s := range list {
			encoded = append(encoded, schemaData(s))
		}
		return encoded
	}
	functions := &data.Map{}
	for _, other := range f.files {
		for _, fn := range other.functions {
			for _, s := range fn.signatures {
				if fn.name == "" {
					continue
				}
				encoded := &data.Map{}
				data.Put(encoded, graph.ArgumentsKey, schemas(s.required))
				data.Put(encoded, graph.OptionalArgumentsKey, schemas(s.optional))
				data.Put(encoded, graph.VariadicKey, s.variadic)
				if s.result != nil {
					data.Put(encoded, graph.ResultKey, schemaData(s.result))
				}
				data.Put(encoded, graph.RunsKey, s.runs)
				earlier := data.ListAt(data.MapAt(functions, fn.name), graph.SignaturesKey)
				functions.Set(fn.name, data.NewMap(graph.SignaturesKey, append(earlier, encoded)))
			}
		}
	}
	return functions
}

func (u *usage) typeData(t *entityType) *data.Map {
	base := u.use(t.parent).inherited()
	if t.family == dataFamily {
		return u.dataTypeData(t)
	}
	m := data.NewOrdered[any](2)
	data.Put(m, graph.ParentKey, t.parent.cloutName())
	data.Put(m, graph.DescriptionKey, t.description)
	data.Put(m, graph.VersionKey, t.version)
	data.Put(m, graph.MetadataKey, t.metadata)
	data.Put(m, graph.PropertiesKey, u.definitionsData(t.properties, base.properties))
	data.Put(m, graph.AttributesKey, u.definitionsData(t.attributes, base.attributes))
	data.Put(m, graph.CapabilitiesKey, changed(t.capabilities, base.capabilities, u.capabilityData))
	data.Put(m, graph.RequirementsKey, changed(t.requirements, base.requirements, u.requirementData))
	data.Put(m, graph.InterfacesKey, changed(t.interfaces, base.interfaces, u.interfaceData))
	if values.IsValid(t.workflows) {
		data.Put(m, graph.WorkflowsKey, t.workflows)
	}
	putValid := func(key string, own, inherited []*entityType) {
		if !sameList(own, inherited) {
			data.Put(m, key, u.useAll(own))
		}
	}
	switch t.family {
	case artifactFamily:
		data.Put(m, graph.MimeTypeKey, t.mimeType)
		data.Put(m, graph.FileExtensionsKey, data.List(t.fileExtensions))
	case capabilityFamily:
		putValid("validSourceTypes", t.validSources, base.validSources)
		putValid("validRelationshipTypes", t.validRelationships, base.validRelationships)
	case interfaceFamily:
		u.putInterface(m, t.operations, base.operations)
	case relationshipFamily:
		putValid("validCapabilityTypes", t.validCapabilities, base.validCapabilities)
		putValid("validSourceNodeTypes", t.validSources, base.validSources)
		putValid("validTargetNodeTypes", t.validTargets, base.validTargets)
	case groupFamily:
		putValid("members", t.validTargets, base.validTargets)
	case policyFamily:
		putValid("targets", t.validTargets, base.validTargets)
	}
	return m
}

func (u *usage) dataTypeData(t *entityType) *data.Map {
	for _, field := range t.data.Fields.Own(t.parent.inherited().properties) {
		u.useSchema(&field.Schema)
	}
	u.useSchema(t.data.Key)
	u.useSchema(t.data.Entry)
	if t.scalar != nil {
		u.dataTypes = append(u.dataTypes, t.scalar.number)
	}
	return t.data.Data()
}

func putBounds(m *data.Map, bounds normal.Bounds) {
	if bounds.Min > 0 {
		m.Set(graph.MinCountKey, int64(bounds.Min))
	}
	if bounds.Max != normal.Unbounded {
		m.Set(graph.MaxCountKey, int64(bounds.Max))
	}
}

func (u *usage) capabilityData(_ string, c *capabilityDef) *data.Map {
	m := &data.Map{}
	if u.use(c.typ) == nil {
		return m
	}
	m.Set(graph.TypeKey, c.typ.cloutName())
	data.Put(m, graph.DescriptionKey, c.description)
	data.Put(m, graph.PropertiesKey, u.definitionsData(c.properties, c.typ.properties))
	data.Put(m, graph.AttributesKey, u.definitionsData(c.attributes, c.typ.attributes))
	putBounds(m, c.bounds)
	data.Put(m, graph.ValidSourceTypesKey, u.useAll(c.validSources))
	data.Put(m, graph.ValidRelationshipTypesKey, u.useAll(c.validRelationships))
	return m
}

func (u *usage) requirementData(_ string, r *requirementDef) *data.Map {
	m := &data.Map{}
	data.Put(m, graph.DescriptionKey, r.description)
	data.Put(m, graph.CapabilityKey, u.use(r.capability).cloutName())
	data.Put(m, graph.CapabilityNameKey, r.capabilityName)
	data.Put(m, graph.NodeKey, u.use(r.nodeType).cloutName())
	putBounds(m, r.bounds)
	if t := u.use(r.relationship.typeOrNil()); t != nil {
		m.Set(graph.RelationshipKey, t.cloutName())
		data.Put(m, graph.PropertiesKey, u.definitionsData(r.relationship.properties, t.properties))
		data.Put(m, graph.AttributesKey, u.definitionsData(r.relationship.attributes, t.attributes))
		data.Put(m, graph.InterfacesKey, changed(r.relationship.interfaces, t.interfaces, u.interfaceData))
	}
	return m
}

func (u *usage) interfaceData(_ string, i *interfaceDef) *data.Map {
	m := &data.Map{}
	if u.use(i.typ) != nil {
		m.Set(graph.TypeKey, i.typ.cloutName())
		u.putInterface(m, i, i.typ.operations)
	}
	return m
}

func (u *usage) putInterface(m *data.Map, own, base *interfaceDef) {
	if base == nil {
		base = &interfaceDef{}
	}
	operationData := func(_ string, op *operationDef) *data.Map {
		encoded := &data.Map{}
		data.Put(encoded, graph.DescriptionKey, op.description)
		data.Put(encoded, graph.InputsKey, u.definitionsData(op.inputs, nil))
		data.Put(encoded, graph.OutputsKey, u.definitionsData(op.outputs, nil))
		return encoded
	}
	data.Put(m, graph.InputsKey, u.definitionsData(own.inputs, base.inputs))
	data.Put(m, graph.OperationsKey, changed(own.operations, base.operations, operationData))
	data.Put(m, graph.NotificationsKey, changed(own.notifications, base.notifications, operationData))
}
