package view

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// entity is a vertex or an edge, whose properties have a shape by its kind.
func entity(kind *Shape, byKind fields, more fields) *Shape {
	marks := record(fields{"kind": kind.must()})
	s := record(more, fields{
		"metadata":   record(fields{"puccini": marks.as(written).must(), "partitura": record(texts("derived"), counts("installations")).checked()}).as(written),
		"properties": record().as(written),
	})
	s.byKind = fields{}
	for kind, properties := range byKind {
		s.byKind[kind] = properties.as(written)
	}
	return s
}

// typed has the keys of all that has a type of a family.
func (f *format) typed(family string) fields {
	return record(f.located, maps("metadata"), checkedTexts("description"), all(f.values, "properties", "attributes"), fields{
		"type": naming("type", isTypeOf(family)), "types": mapOf(record(texts("parent")).checked()),
	}).fields
}

func (f *format) file() fields {
	return record(checkedTexts("sourcePath", "digest", "repository", "artifact", "type"), fields{"credential": f.loose}).fields
}

func (f *format) operation() *Shape {
	return record(f.located, textLists("dependencies"), checkedTexts("description", "implementation", "host"), counts("timeout"),
		fields{"files": mapOf(record(f.file()).checked()), "inputs": f.values, "outputs": mapOf(listOf(nil).checked())})
}

func (f *format) vertex(clout *Shape) *Shape {
	operation := f.operation()
	types, name, conditions := f.typed("")["types"], text.checked().must(), listOf(f.loose)
	interfaces := fields{"interfaces": mapOf(record(all(mapOf(operation), "operations", "notifications"), checkedTexts("type"),
		fields{"types": types, "inputs": f.values}))}
	workflows := fields{"workflows": f.workflows().checked()}
	relationship := record(f.typed("relationships"), interfaces, workflows)
	requirement := record(needs("name"), f.located, f.filter, textLists("directives"), flags("optional", "implicit", "exposed"),
		texts("nodeTypeName", "capabilityName", "capabilityTypeName", "part"), all(f.loose, "count", "targetIndex"),
		fields{"nodeTemplateName": naming("node", isNode), "allocation": f.values, "relationship": relationship})
	capability := record(f.typed("capabilities"), textLists("validSourceTypes", "validRelationshipTypes"),
		counts("minRelationshipCount", "maxRelationshipCount"), flags("softMinimum", "exposed"))
	ownName := naming("node", func(c *checker, name string) bool {
		return c.holder("edgesOut") == graph.Vertex(c.clout, graph.NodeID(name))
	})
	node := record(f.typed("nodes"), interfaces, workflows, f.filter, textLists("directives"), fields{
		"name":         ownName.as(refused),
		"part":         naming("part", isPart),
		"count":        f.loose,
		"instances":    listOf(record(fields{"index": ruled(isOwnPosition).must()})).checked(),
		"capabilities": mapOf(capability),
		"requirements": listOf(requirement),
		"artifacts": mapOf(record(f.file(), f.located, checkedTexts("targetPath", "checksum", "checksumAlgorithm"),
			fields{"types": types, "properties": f.values, "filename": name})),
		"substitution": record(f.filter, f.located),
	})
	available := fields{"available": mapOf(ruled(isFlag)).checked()}
	precondition := record(f.located, available, checkedTexts("relationship"),
		fields{"target": naming("vertex", isVertex).checked(), "condition": conditions})

	return entity(ruled(fitsID), fields{
		"NodeTemplate":    node,
		"SubstitutedNode": node,
		"Group":           record(f.typed("groups"), interfaces, fields{"name": name}),
		"Policy": record(f.typed("policies"), fields{
			"name": name, "triggers": mapOf(record(f.located, fields{"condition": conditions, "action": listOf(f.activity)})),
		}),
		"Workflow": record(needs("name"), f.located, maps("metadata"), flags("partial"), checkedTexts("description"), fields{
			"inputs": mapOf(f.schema.checked()), "outputs": f.values, "preconditions": listOf(precondition), "implementation": operation,
		}),
		"WorkflowStep": record(needs("name"), f.located, available, checkedTexts("relationship", "operationHost"), fields{
			"filter": conditions, "atLeast": f.loose,
			"subset": record(texts("type"), f.filter, all(f.loose, "indexes", "skip", "count")).checked(),
		}),
		"WorkflowActivity": f.activity,
		"Substitution": record(f.typed("nodes"), f.filter, all(mapOf(text), "inputs", "outputs"),
			fields{"capabilities": mapOf(record(f.typed("capabilities")))}),
		"RelationshipTemplate": relationship,
		"Host": record(checkedTexts("offering"), flags("provision"),
			fields{"name": name, "provider": naming("node", isNode).checked().must(), "attributes": mapOf(nil).checked()}),
		"Plan":    f.plan(clout),
		"Process": f.process(),
	}, fields{"edgesOut": listOf(f.edge(relationship)).as(written)})
}

func (f *format) edge(relationship *Shape) *Shape {
	name := text.checked().must()
	pointer := record(needs("name"), f.located, texts("target", "capability", "operation"), counts("mapping"))
	fulfils := record(counts("sourceIndex", "targetIndex"), fields{
		"name": name,
		"requirement": position("one of the node's requirements", func(c *checker) []any {
			return data.ListAt(graph.Properties(c.holder("edgesOut")), "requirements")
		}).must(),
	}).fields
	edge := entity(text.checked(), fields{
		"Relationship": record(relationship.fields, fulfils, checkedTexts("capability"), fields{
			"via": record(texts("capability"), fields{"vertex": naming("vertex", isVertex).must()}).checked(),
		}),
		"Installation":       record(fulfils, fields{"index": ruled(isCount).must()}),
		"WorkflowActivity":   record(counts("sequence")),
		"RequirementPointer": record(pointer.fields, fields{"target": naming("requirement", isPointedAt)}),
		"CapabilityPointer":  pointer, "PropertyPointer": pointer,
		"AttributePointer": pointer, "InterfacePointer": pointer, "InterfaceWorkflowPointer": pointer,
	}, fields{"targetID": ruled(fitsEdge)})
	edge.rule = func(c *checker, datum any) string {
		entries, _ := datum.(*data.Map)
		c.checkMap(entries, edge)
		return c.missingEnd(entries)
	}
	return edge
}
