package graph

import "sync"

// CloutShape returns the shape of a whole Clout, as docs/clout-format.md has it.
func CloutShape() *Shape { return cloutShape() }

// EdgeShape returns the shape of one edge.
func EdgeShape() *Shape { return cloutShape().fields[VertexesKey].each.fields[EdgesOutKey].each }

var cloutShape = sync.OnceValue(func() *Shape { return newFormat().clout() })

const cloutName = "clout"

// format has the shapes that recur in a Clout.
type format struct {
	// value is a VALUE that coercion leaves alone, and loose one that it replaces.
	value, loose *Shape
	// values is {NAME: VALUE}, schema a SCHEMA or a DEFINITION, and activity an ACTIVITY.
	values, schema, activity *Shape
	located, filter          fields
}

func newFormat() *format {
	place := record(texts("url"), counts("row", "column")).named("location")
	f := &format{value: valueShape(place.fields), located: fields{"location": place.plain()}}
	f.loose = f.value.plain().with(func(s *Shape) { s.coercible = true })
	f.values = mapOf(f.loose)
	f.schema = record(f.located, texts("type", "description", "status"), freeMaps("metadata"), flags("required", "fixed"),
		fields{"validators": listOf(f.loose), "default": f.loose}).named("definition")
	f.schema.fields["key"], f.schema.fields["entry"] = f.schema, f.schema
	validators := mapOf(listOf(f.value))
	f.filter = fields{"nodeTemplatePropertyValidators": validators, "capabilityPropertyValidators": mapOf(validators)}
	call := record(needs("workflow"), fields{"inputs": f.values})
	callOperation := record(needs("operation"), texts("interface"), plainRecord(f.implementation()).fields, fields{"inputs": f.values})
	f.activity = record(f.located, texts("setNodeState"), fields{"callOperation": callOperation, "delegate": call, "inline": call}).
		withOneOf("setNodeState", "callOperation", "delegate", "inline").named("activity")
	return f
}

func valueShape(place fields) *Shape {
	value := record(texts(SealedKey), fields{PrimitiveKey: anything}).withOneOf(PrimitiveKey, ListKey, MapKey, CallKey, SealedKey).named("value")
	entry := value.named("entry")
	value.fields[ListKey] = listOf(value).as(undefined)
	value.fields[MapKey] = listOf(entry).as(undefined)
	value.fields[CallKey] = record(needs("name"), place, fields{"arguments": listOf(value).as(written)})
	entry.fields = record(value.fields, fields{EntryKey: value.must()}).fields
	return value
}

func (f *format) clout() *Shape {
	implementations := mapOf(nil)
	flavour := record(texts("id"), fields{"fault": record(f.located, needs("code", "message"), texts("hint")).plain()}).withOneOf("clout", "fault")
	tosca := record(freeMaps("metadata"), texts("description"), all(f.values.as(written).must(), "inputs", "outputs"), fields{
		"files":           mapOf(record(texts("text", "base64")).withOneOf("text", "base64").plain()),
		"definitions":     f.definitions(),
		"composition":     f.composition(implementations, flavour),
		"implementations": implementations,
		"allocation":      allocationShape().plain(),
	})
	scripts := mapOf(nil).named("scripts")
	scripts.each = either(text, scripts)
	names, path := listOf(text), listOf(either(text, count))
	clout := record(fields{
		"version": text.must(),
		"metadata": record(fields{
			"partitura": plainRecord(flags("coerced"), textLists("stages", "own", "secrets"), fields{"format": count.must()}).as(written).must(),
			"puccini":   record(texts("version"), fields{"scriptlets": scripts}).opened().as(written),
		}).opened().as(written).must(),
		"properties": record(fields{"tosca": tosca.as(written).must()}).as(written).must(),
		"order": record(fields{
			"vertexes": names.must(),
			"keys":     listOf(names),
			"except":   listOf(record(fields{"path": path.must(), "keys": names.must()})),
			"floats":   listOf(path),
			"integers": listOf(record(fields{"path": path.must(), "digits": text.must()})),
		}).plain(),
		"library": record(needs("packed", "digest")).ruled(isSoundLibrary).plain(),
	}).named(cloutName)
	implementations.each, flavour.fields["clout"] = clout, clout
	clout.fields["vertexes"] = mapOf(f.vertex(clout)).as(written).must()
	return clout
}

// outline is what all Clouts have, whoever wrote them.
func outline() *Shape {
	marks := record(fields{"puccini": record(texts("kind"), freeMaps("scriptlets")).opened()}).opened()
	element := record(fields{"metadata": marks.must(), "properties": mapOf(nil).must()}).fields
	edge := record(element, fields{"targetID": text.ruled(isVertexID).must()}).opened()
	return record(element, fields{
		"properties": record(fields{"tosca": record(freeMaps("inputs", "outputs", "definitions", "files")).opened()}).opened().must(),
		"vertexes":   mapOf(record(element, fields{"edgesOut": listOf(edge).must()}).opened()).must(),
	}).opened().named(cloutName)
}

func (f *format) composition(implementations, flavour *Shape) *Shape {
	ends := record(texts("after", "before", "name", "race"), fields{"data": mapOf(text)})
	message := record(ends.fields, f.located, all(naming("participant", isParticipant).must(), "from", "to"),
		texts("messageName", "portType", "operation"), fields{"reply": ends.plain()})
	return record(fields{
		"connections": listOf(record(f.located, needs("requirement"), flags("written"), all(naming("node", isNode).must(), "source", "target"),
			fields{"position": count.must()}).plain()),
		"parts": mapOf(record(freeMaps("metadata"), textLists("inputs", "outputs"), texts("description", "implementation"),
			fields{"implementations": implementations}).ruled(saysWhatItImplements)),
		// What is put aside refers to itself, and is checked when it is back in its place.
		"patterns":    record(freeMaps("vertexes", "inputs", "definitions", "parts"), textLists("copies")).as(omitted),
		"unflavoured": mapOf(nil).as(omitted),
		"flavours":    mapOf(listOf(flavour)),
		"choreographies": mapOf(record(f.located, flags("imported"), fields{
			"participants": mapOf(naming("process", isPerformer)).must(),
			"messages":     listOf(message),
			"inputs":       listOf(text).plain(),
			"sets":         mapOf(record(needs("participant"), fields{"loops": listOf(text).must()})).plain(),
		})),
	}).as(omitted)
}

func allocationShape() *Shape {
	hosts := listOf(record(needs("name"), freeMaps("attributes"), counts("limit")))
	return record(fields{
		"providers": mapOf(record(all(hosts, "hosts", "offerings"))),
		"earlier":   listOf(record(needs("node", "requirement", "provider"), counts("index"), fields{"hosts": listOf(text).must()})),
	})
}

// workflows is those of nodes, relationships and their types.
func (f *format) workflows() *Shape {
	step := record(needs("name"), f.located, textLists("onSuccess"), fields{"activities": listOf(f.activity)})
	weaving := record(f.located, texts("before", "after", "wait"), fields{"callOperation": f.activity.fields["callOperation"]})
	return mapOf(record(f.located, all(listOf(weaving), "sourceWeaving", "targetWeaving"), textLists("barriers"),
		fields{"steps": listOf(step)}).named("typeWorkflow").plain())
}

func (f *format) definitions() *Shape {
	definitions := mapOf(f.schema)
	members := all(definitions, "properties", "attributes")
	operations := mapOf(record(texts("description"), all(definitions, "inputs", "outputs")))
	interfaceFields := fields{"inputs": definitions, "operations": operations, "notifications": operations}
	interfaces := fields{"interfaces": mapOf(record(interfaceFields, texts("type")).named("interfaceDefinition"))}
	workflows := fields{"workflows": f.workflows()}
	validTypes := textLists("validSourceTypes", "validRelationshipTypes")
	bounds := counts("minCount", "maxCount")
	family := func(parts ...fields) *Shape {
		return mapOf(record(append(parts, members, texts("parent", "description", "version"), freeMaps("metadata"))...))
	}
	ports := fields{
		"capabilities": mapOf(record(members, validTypes, bounds, texts("type", "description"))),
		"requirements": mapOf(record(plainRecord(members).fields, interfaces, bounds, texts("description", "capability", "capabilityName", "node", "relationship"))),
	}
	signature := record(all(listOf(f.schema), "arguments", "optionalArguments"), flags("variadic"), texts("runs"), fields{"result": f.schema})
	units := record(texts("canonical", "numberType"), flags("integral", "ignoreCase"), fields{"multipliers": mapOf(number)})

	return record(fields{
		"inputs":        definitions,
		"outputs":       definitions,
		"functions":     mapOf(record(fields{"signatures": listOf(signature)})),
		"data":          family(f.schema.fields, fields{"units": units.plain()}),
		"nodes":         family(interfaces, workflows, ports),
		"relationships": family(interfaces, workflows, textLists("validCapabilityTypes", "validSourceNodeTypes", "validTargetNodeTypes")),
		"capabilities":  family(validTypes),
		"interfaces":    family(interfaceFields),
		"artifacts":     family(texts("mimeType"), textLists("fileExtensions")),
		"groups":        family(interfaces, ports, textLists("members")),
		"policies":      family(interfaces, textLists("targets")),
	}).as(omitted)
}
