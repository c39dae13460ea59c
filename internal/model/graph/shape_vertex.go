package graph

// element is a vertex or an edge, whose properties have a shape by its kind.
func element(byKind fields, more fields) *Shape {
	s := record(more, fields{
		"metadata": record(fields{
			"puccini":   record(texts("version", "kind")).opened().as(written),
			"partitura": record(texts("derived"), counts("installations")).plain(),
		}).opened().as(written).must(),
		"properties": record().opened().as(written).must(),
	})
	s.byKind = fields{}
	for kind, properties := range byKind {
		s.byKind[kind] = properties.as(written).must()
	}
	return s
}

var ancestry = mapOf(&Shape{fields: fields{"parent": text}, unseen: true})

// typed has the keys of all that has a type of a family.
func (f *format) typed(family string) fields {
	return record(f.located, freeMaps("metadata"), texts("description"), all(f.values, "properties", "attributes"),
		fields{"type": naming("type", isTypeOf(family)), "types": ancestry}).fields
}

func (f *format) file() fields {
	return record(texts("sourcePath", "digest", "repository", "artifact", "type", "checksum", "checksumAlgorithm"), flags("folder"),
		fields{"credential": f.loose}).fields
}

func (f *format) implementation() fields {
	return record(textLists("dependencies"), texts("implementation", "host"), counts("timeout"), fields{
		"files":      mapOf(record(f.file(), fields{"properties": f.values}).named("file").plain()),
		"companions": listOf(text).plain(),
	}).fields
}

func (f *format) vertex(clout *Shape) *Shape {
	operation := record(f.implementation(), f.located, texts("description"),
		fields{"inputs": f.values, "outputs": mapOf(listOf(nil).plain())}).named("operation")
	conditions := listOf(f.loose)
	interfaces := fields{"interfaces": mapOf(record(all(mapOf(operation), "operations", "notifications"), texts("type"),
		fields{"types": ancestry, "inputs": f.values}).named("interface"))}
	workflows := fields{"workflows": f.workflows().plain()}
	relationship := record(f.typed("relationships"), interfaces, workflows, texts("template"))
	requirement := record(needs("name"), f.located, f.filter, textLists("directives"), flags("optional", "implicit", "exposed"),
		texts("nodeTypeName", "capabilityName", "capabilityTypeName", "part"), all(f.loose, "count", "targetIndex"),
		fields{"nodeTemplateName": naming("node", isNode), "allocation": f.values, "relationship": relationship})
	capability := record(f.typed("capabilities"), textLists("validSourceTypes", "validRelationshipTypes"),
		counts("minRelationshipCount", "maxRelationshipCount"), flags("softMinimum", "exposed"),
		fields{"directives": listOf(text).plain()}).named("capability")
	artifact := record(f.file(), f.located, texts("filename", "description", "targetPath", "version"),
		fields{"types": ancestry, "properties": f.values, "metadata": mapOf(nil).plain(), "file": f.loose}).withOneOf("filename", "file")
	member := record(needs("name"), fields{"part": naming("part", isPart)}).fields
	node := record(member, f.typed("nodes"), interfaces, workflows, f.filter, textLists("directives"), texts("scaledWith", "instanceOf"), counts("minCount", "maxCount"), fields{
		"name":  naming("node", isOwnName).as(refused).must(),
		"count": f.loose,
		// Coercion adds the values that differ by instance.
		"instances":    listOf(record(fields{"index": count.ruled(isOwnPosition).must()}).opened()).plain(),
		"capabilities": mapOf(capability),
		"requirements": listOf(requirement),
		"artifacts":    mapOf(artifact),
		"substitution": record(f.filter, f.located),
		"selected":     record(needs("node"), texts("document"), counts("index"), fields{"available": mapOf(f.values).plain()}).plain(),
	}).named("node")
	trigger := record(f.located, texts("description", "event", "method"), counts("evaluations"), fields{
		"condition": conditions, "action": listOf(f.activity), "period": f.loose,
		"schedule":     record(all(f.loose, "start", "end")).plain(),
		"targetFilter": record(texts("node", "requirement", "capability")).plain(),
	})
	available := fields{"available": mapOf(flag).plain()}
	precondition := record(f.located, available, texts("relationship"), fields{"target": naming("vertex", isVertex), "condition": conditions})

	return element(fields{
		NodeTemplate:         node,
		SubstitutedNode:      node,
		RelationshipTemplate: record(member, relationship.fields),
		Group:                record(member, f.typed("groups"), interfaces),
		Policy:               record(member, f.typed("policies"), fields{"triggers": mapOf(trigger)}),
		Workflow: record(member, f.located, freeMaps("metadata"), flags("partial"), texts("description"), fields{
			"inputs": mapOf(f.schema.plain()), "outputs": f.values, "preconditions": listOf(precondition), "implementation": operation,
			"process": f.process().plain(),
		}),
		WorkflowStep: record(member, f.located, available, texts("relationship", "operationHost"), fields{
			"filter": conditions, "atLeast": f.loose,
			"subset": record(texts("type"), f.filter, all(f.loose, "indexes", "skip", "count")).plain(),
		}),
		// Puccini writes some with nothing to do, which the planner refuses.
		WorkflowActivity: record(f.activity.fields, texts("part")),
		Substitution: record(f.typed("nodes"), f.filter, all(mapOf(text), "inputs", "outputs"),
			fields{"capabilities": mapOf(capability)}),
		Host: record(needs("name"), texts("offering"), flags("provision"),
			fields{"provider": naming("node", isNode).must(), "attributes": mapOf(nil).plain()}),
		Plan:    f.plan(clout),
		Process: f.process(),
	}, fields{"edgesOut": listOf(f.edge(relationship)).as(written).must()}).ruled(fitsItsID)
}

func (f *format) edge(relationship *Shape) *Shape {
	pointer := record(needs("name"), f.located, texts("target", "capability", "operation"), counts("mapping"), fields{"count": integer})
	fulfils := record(needs("name"), counts("sourceIndex", "targetIndex"),
		fields{"requirement": position("one of the node's requirements", sourceRequirements).must()}).fields
	return element(record(
		all(record(), Member, NodeTemplateTarget, GroupTarget, WorkflowStep, OnSuccess, OnFailure, DelegateWorkflow, InlineWorkflow),
		all(pointer.named("pointer"), CapabilityPointer, PropertyPointer, AttributePointer, InterfacePointer, InterfaceWorkflowPointer),
		fields{
			Relationship: record(relationship.fields, fulfils, texts("capability"), fields{
				"via": record(texts("capability"), fields{"vertex": naming("vertex", isVertex).must()}).plain(),
			}),
			Installation:       record(fulfils, fields{"index": count.must()}),
			WorkflowActivity:   record(counts("sequence")),
			RequirementPointer: record(pointer.fields, fields{"target": naming("requirement", isPointedAt)}),
		}).fields,
		fields{"targetID": text.ruled(fitsEdge).must()}).ruled(joinsInstances)
}
