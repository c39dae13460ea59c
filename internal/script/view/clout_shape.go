package view

import (
	"sync"

	"github.com/partitura/partitura/internal/base/data"
)

// Clout returns the shape of a whole Clout, as docs/clout-format.md has it.
func Clout() *Shape {
	madeClout.Do(func() { cloutShape = newFormat().clout() })
	return cloutShape
}

var (
	madeClout  sync.Once
	cloutShape *Shape
)

// Edge returns the shape of one edge.
func Edge() *Shape { return Clout().fields["vertexes"].each.fields["edgesOut"].each }

// format has the shapes that recur in a Clout.
type format struct {
	// value is a VALUE that views know as one, and loose one that they leave alone.
	value, loose *Shape
	// values is {NAME: VALUE}, schema a SCHEMA or a DEFINITION, and activity an ACTIVITY.
	values, schema, activity *Shape
	located, filter          fields
}

func newFormat() *format {
	f := &format{value: valueShape()}
	f.loose = coercible(f.value)
	f.values = mapOf(f.loose)
	f.located = fields{"location": record(texts("url"), counts("row", "column")).checked()}
	f.schema = record(texts("type"), maps("metadata"), f.located, checkedTexts("description"), flags("required", "fixed"),
		fields{"validators": listOf(f.loose), "default": f.loose})
	f.schema.fields["key"], f.schema.fields["entry"] = f.schema, f.schema
	validators := mapOf(listOf(f.value))
	f.filter = fields{"nodeTemplatePropertyValidators": validators, "capabilityPropertyValidators": mapOf(validators)}
	name := text.checked().must()
	call := record(fields{"inputs": f.values, "workflow": name})
	activity := record(f.located, checkedTexts("setNodeState"), fields{
		"callOperation": record(fields{"inputs": f.values, "interface": name, "operation": name}), "delegate": call, "inline": call,
	})
	activity.rule = func(c *checker, datum any) string {
		entries, _ := datum.(*data.Map)
		for _, key := range []string{"setNodeState", "callOperation", "delegate", "inline"} {
			if entries.Get(key) != nil {
				c.checkMap(entries, activity)
				return ""
			}
		}
		return "must be a map with one of setNodeState, callOperation, delegate and inline"
	}
	f.activity = activity
	return f
}

func (f *format) clout() *Shape {
	tosca := record(maps("metadata"), checkedTexts("description"), fields{
		"files":       mapOf(record(texts("text", "base64")).checked()),
		"inputs":      f.values.as(written),
		"outputs":     f.values.as(written),
		"definitions": f.definitions(),
		"composition": f.composition(),
		"allocation":  allocationShape().checked(),
	})
	clout := record(fields{
		"metadata": record(fields{
			"partitura": record().as(written),
			"puccini":   record(maps("scriptlets")).as(written),
		}).as(written),
		"properties": record(fields{"tosca": tosca.as(written)}).as(written),
	})
	clout.fields["vertexes"] = mapOf(f.vertex(clout)).as(written)
	return clout
}

func (f *format) composition() *Shape {
	node, name := naming("node", isNode).checked().must(), text.checked().must()
	ends := record(checkedTexts("after", "before", "name", "race"), fields{"data": mapOf(text.checked())})
	participant := naming("participant", func(c *checker, name string) bool {
		return data.MapAt(c.holder("participants"), "participants").Has(name)
	}).checked().must()
	message := record(ends.fields, f.located, all(participant, "from", "to"), fields{"reply": ends.checked()})
	return record(fields{
		"connections": listOf(record(f.located, flags("written"), fields{"source": node, "target": node, "requirement": name, "position": ruled(isCount).must()}).checked()),
		"parts":       mapOf(partShape()),
		"choreographies": mapOf(record(f.located, flags("imported"), fields{
			"participants": mapOf(naming("process", isPerformer).checked()).must(),
			"messages":     listOf(message),
			"inputs":       listOf(text).checked(),
			"sets":         mapOf(record(fields{"participant": name, "loops": listOf(text).must()})).checked(),
		})),
	}).as(omitted)
}

func allocationShape() *Shape {
	hosts := listOf(record(needs("name"), maps("attributes"), counts("limit")))
	return record(fields{
		"providers": mapOf(record(all(hosts.checked(), "hosts", "offerings"))).checked(),
		"earlier":   listOf(record(needs("node", "requirement", "provider"), counts("index"), fields{"hosts": listOf(text).must()})).checked(),
	})
}

// workflows is those of nodes, relationships and their types.
func (f *format) workflows() *Shape {
	names := listOf(text).checked()
	step := record(needs("name"), f.located, fields{"activities": listOf(f.activity).checked(), "onSuccess": names})
	weaving := record(f.located, checkedTexts("before", "after", "wait"), fields{"callOperation": f.activity.fields["callOperation"].checked()})
	return mapOf(record(f.located, all(listOf(weaving).checked(), "sourceWeaving", "targetWeaving"),
		fields{"steps": listOf(step).checked(), "barriers": names}).checked())
}

func (f *format) definitions() *Shape {
	definitions := mapOf(f.schema)
	members := all(definitions, "properties", "attributes")
	operations := mapOf(record(all(definitions, "inputs", "outputs")))
	interfaceFields := fields{"inputs": definitions, "operations": operations, "notifications": operations}
	interfaces := fields{"interfaces": mapOf(record(interfaceFields, checkedTexts("type")))}
	workflows := fields{"workflows": f.workflows()}
	validTypes := textLists("validSourceTypes", "validRelationshipTypes")
	bounds := counts("minCount", "maxCount")
	family := func(parts ...fields) *Shape {
		return mapOf(record(append(parts, members, texts("parent"), maps("metadata"), checkedTexts("description"))...))
	}
	signature := record(all(listOf(f.schema), "arguments", "optionalArguments"), fields{"result": f.schema})

	return record(fields{
		"inputs":    definitions,
		"outputs":   definitions,
		"functions": mapOf(record(fields{"signatures": listOf(signature)})),
		"data":      family(f.schema.fields),
		"nodes": family(interfaces, workflows, fields{
			"capabilities": mapOf(record(members, validTypes, bounds, checkedTexts("type"))),
			"requirements": mapOf(record(interfaces, bounds, texts("capability", "node", "relationship"), checkedTexts("capabilityName"))),
		}),
		"relationships": family(interfaces, workflows, textLists("validCapabilityTypes", "validSourceNodeTypes", "validTargetNodeTypes")),
		"capabilities":  family(validTypes),
		"interfaces":    family(interfaceFields),
		"artifacts":     family(fields{"fileExtensions": listOf(text.checked())}),
		"groups":        family(interfaces, textLists("members")),
		"policies":      family(interfaces, textLists("targets")),
	}).as(omitted)
}
