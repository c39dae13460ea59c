package view

import (
	"sync"

	"github.com/partitura/partitura/internal/data"
)

// absence says what it means that a key is left out.
type absence uint8

const (
	// undefined: it reads as undefined when it is left out.
	undefined absence = iota
	// omitted: it reads as empty when it is left out, and is left out when empty.
	omitted
	// written: it reads as empty when it is left out, but is always written.
	written
	// refused: the Clout is damaged if it is left out.
	refused
)

// Shape knows what stands at one place of a format, and what may be left out
// there. A nil *Shape stands for free data.
type Shape struct {
	absence absence
	kind    kind
	fields  fields
	// each is the shape of a list's items, or of a map's freely named entries.
	each *Shape
	// byKind gives the shape of the properties of a vertex or an edge.
	byKind fields
}

type fields = map[string]*Shape

// Ordinary is free data whose maps have the methods of ordinary objects.
var Ordinary = &Shape{}

func (s *Shape) item() *Shape {
	if s == nil || s == Ordinary {
		return s
	}
	return s.each
}

// field returns the shape of the entry key of a map that has the shape s.
func (s *Shape) field(key string, entries *data.Map) *Shape {
	if field := s.namedField(key, entries); field != nil {
		return field
	}
	return s.item()
}

func (s *Shape) namedField(key string, entries *data.Map) *Shape {
	if s == nil {
		return nil
	}
	if s.byKind != nil && key == "properties" {
		if field := s.byKind[data.StringAt(data.MapAt(entries, "metadata", "puccini"), "kind")]; field != nil {
			return field
		}
	}
	return s.fields[key]
}

// omits reports whether datum, under key, reads the same when it is left out.
func (s *Shape) omits(key string, field *Shape, datum any) bool {
	if field == nil || field.absence != omitted || s.fields[key] == nil {
		return false
	}
	switch datum := datum.(type) {
	case *data.Map:
		return field.kind == mapKind && datum.Len() == 0
	case []any:
		return field.kind == listKind && len(datum) == 0
	}
	return false
}

// Record returns the shape of a map whose keys have the given shapes.
func Record(shapes map[string]*Shape) *Shape { return record(shapes) }

func record(parts ...fields) *Shape {
	s := &Shape{fields: fields{}}
	for _, part := range parts {
		for key, field := range part {
			s.fields[key] = field
		}
	}
	return s
}

func mapOf(each *Shape) *Shape  { return &Shape{absence: omitted, each: each} }
func listOf(each *Shape) *Shape { return &Shape{absence: omitted, each: each, kind: listKind} }

func (s *Shape) as(absence absence) *Shape {
	changed := *s
	changed.absence = absence
	return &changed
}

// maps and lists name fields that hold collections of free data.
func maps(keys ...string) fields  { return same(mapOf(nil), keys) }
func lists(keys ...string) fields { return same(listOf(nil), keys) }

var text = &Shape{kind: textKind}

func texts(keys ...string) fields     { return same(text, keys) }
func textLists(keys ...string) fields { return same(listOf(text), keys) }

// needs names fields that must be there, and hold text.
func needs(keys ...string) fields { return same(text.as(refused), keys) }

func same(shape *Shape, keys []string) fields {
	all := make(fields, len(keys))
	for _, key := range keys {
		all[key] = shape
	}
	return all
}

// Clout returns the shape of a whole Clout, as docs/clout-format.md has it.
func Clout() *Shape { return cloutShape() }

var cloutShape = sync.OnceValue(func() *Shape {
	tosca := record(maps("metadata", "files"), fields{
		"inputs":      mapOf(nil).as(written),
		"outputs":     mapOf(nil).as(written),
		"definitions": definitionsShape(),
		"composition": compositionShape(),
	})
	clout := record(fields{
		"metadata": record(fields{
			"partitura": record().as(written),
			"puccini":   record(maps("scriptlets")).as(written),
		}).as(written),
		"properties": record(fields{"tosca": tosca.as(written)}).as(written),
		"vertexes":   mapOf(vertexShape()).as(written),
	})
	// An update plan holds the Clout that it starts from.
	clout.fields["vertexes"].each.byKind["Plan"] = record(fields{"previous": clout}).as(written)
	return clout
})

// Edge returns the shape of one edge.
func Edge() *Shape { return Clout().fields["vertexes"].each.fields["edgesOut"].each }

func compositionShape() *Shape {
	return record(lists("connections"), fields{
		"parts":          mapOf(record(maps("metadata"), textLists("inputs", "outputs"))),
		"choreographies": mapOf(record(maps("participants"), fields{"messages": listOf(record(maps("data")))})),
	}).as(omitted)
}

func definitionsShape() *Shape {
	schema := record(texts("type"), lists("validators"), maps("metadata"))
	schema.fields["key"], schema.fields["entry"] = schema, schema
	definitions := mapOf(schema)
	members := fields{"properties": definitions, "attributes": definitions}
	operations := mapOf(record(fields{"inputs": definitions, "outputs": definitions}))
	interfaceFields := fields{"inputs": definitions, "operations": operations, "notifications": operations}
	interfaces := fields{"interfaces": mapOf(record(interfaceFields))}
	validTypes := textLists("validSourceTypes", "validRelationshipTypes")
	family := func(parts ...fields) *Shape {
		return mapOf(record(append(parts, members, texts("parent"), maps("metadata"))...))
	}
	signature := record(fields{"arguments": listOf(schema), "optionalArguments": listOf(schema), "result": schema})

	return record(fields{
		"inputs":    definitions,
		"outputs":   definitions,
		"functions": mapOf(record(fields{"signatures": listOf(signature)})),
		"data":      family(schema.fields),
		"nodes": family(interfaces, maps("workflows"), fields{
			"capabilities": mapOf(record(members, validTypes)),
			"requirements": mapOf(record(interfaces, texts("capability", "node", "relationship"))),
		}),
		"relationships": family(interfaces, maps("workflows"),
			textLists("validCapabilityTypes", "validSourceNodeTypes", "validTargetNodeTypes")),
		"capabilities": family(validTypes),
		"interfaces":   family(interfaceFields),
		"artifacts":    family(lists("fileExtensions")),
		"groups":       family(interfaces, textLists("members")),
		"policies":     family(interfaces, textLists("targets")),
	}).as(omitted)
}

// valueShape is for places that coercion leaves alone. Elsewhere a VALUE may have become any data.
func valueShape() *Shape {
	value := record()
	values := listOf(value)
	value.fields["$list"], value.fields["$map"], value.fields["$key"] = values.as(undefined), values.as(undefined), value
	value.fields["$functionCall"] = record(needs("name"), fields{"arguments": values.as(written)})
	return value
}

func vertexShape() *Shape {
	typed := record(texts("type"), maps("types", "properties", "attributes", "metadata")).fields
	operation := record(textLists("dependencies"), maps("files", "inputs", "outputs"))
	interfaces := fields{"interfaces": mapOf(record(maps("types", "inputs"),
		fields{"operations": mapOf(operation), "notifications": mapOf(operation)}))}
	validators := mapOf(listOf(valueShape()))
	filter := fields{"nodeTemplatePropertyValidators": validators, "capabilityPropertyValidators": mapOf(validators)}
	relationship := record(typed, interfaces)
	call := record(maps("inputs"))
	pointer := record(needs("name"), texts("target", "capability", "operation"))
	activity := record(fields{"callOperation": call, "delegate": call, "inline": call})

	entity := func(byKind fields, more fields) *Shape {
		s := record(more, fields{
			"metadata":   record(fields{"puccini": record().as(written)}).as(written),
			"properties": record().as(written),
		})
		s.byKind = fields{}
		for kind, properties := range byKind {
			s.byKind[kind] = properties.as(written)
		}
		return s
	}
	edge := entity(fields{
		"Relationship": relationship, "CapabilityPointer": pointer, "RequirementPointer": pointer, "PropertyPointer": pointer,
		"AttributePointer": pointer, "InterfacePointer": pointer, "InterfaceWorkflowPointer": pointer,
	}, nil)
	requirement := record(needs("name"), filter, maps("allocation"), textLists("directives"), fields{"relationship": relationship},
		texts("nodeTemplateName", "nodeTypeName", "capabilityName", "capabilityTypeName", "part"))
	node := record(needs("name"), texts("part"), typed, interfaces, filter, textLists("directives"), fields{
		"capabilities": mapOf(record(typed, textLists("validSourceTypes", "validRelationshipTypes"))),
		"requirements": listOf(requirement),
		"artifacts":    mapOf(record(maps("types", "properties"))),
		"substitution": record(filter),
	})
	return entity(fields{
		"NodeTemplate":    node,
		"SubstitutedNode": node,
		"Group":           record(typed, interfaces),
		"Policy":          record(typed, fields{"triggers": mapOf(record(lists("condition"), fields{"action": listOf(activity)}))}),
		"Workflow": record(needs("name"), maps("metadata", "inputs", "outputs"),
			fields{"preconditions": listOf(record(lists("condition"))), "implementation": operation}),
		"WorkflowStep":         record(needs("name"), lists("filter")),
		"WorkflowActivity":     activity,
		"Substitution":         record(typed, filter, fields{"inputs": mapOf(text), "outputs": mapOf(text), "capabilities": mapOf(record(typed))}),
		"RelationshipTemplate": relationship,
	}, fields{"edgesOut": listOf(edge).as(written)})
}
