package graph

// plan is the shape that docs/plans.md gives. An update plan holds the Clout that it starts from.
func (f *format) plan(clout *Shape) *Shape {
	node := naming("node", isNode)
	subject := record(f.located, all(node, "node", "target"), counts("instance", "targetInstance"),
		texts("installation", "requirement", "targetInstallation"), fields{"edge": position("one of the node's edges", subjectEdges)}).fields
	tests := listOf(record(subject, texts("expression", "language"), flags("not"), fields{"condition": f.loose}).named("test"))
	step := record(subject, needs("id"), flags("old", "joinFailure", "notification"), counts("hostInstance", "atLeast", "patience"),
		texts("group", "state", "operation", "delegate", "raise", "host", "provider", "race", "scope", "origin", "clout"),
		all(f.values, "inputs", "workflowInputs"), textLists("afterFailure", "wait", "filteredWith"), fields{
			"after": listOf(text).must(), "when": mapOf(tests), "filter": tests, "join": joinShape(),
			"code": record(f.implementation()), "scale": record(texts("node", "input"), counts("count", "least", "most")),
			"task": record(needs("name"), texts("kind"), counts("timeout"), textLists("reads", "writes"), fields{"attributes": mapOf(text), "outputs": mapOf(listOf(nil))}),
			"copy": listOf(record(needs("to"), texts("from", "expression", "language"), fields{"value": f.loose})),
		})
	scopes := listOf(record(needs("id"), texts("participant", "fault", "parent", "handles", "start", "end"), flags("carryOn"),
		fields{"inputs": mapOf(text)}))
	spare := record(all(count.must(), "instance", "like"), fields{"node": node.must(), "targets": listOf(record(counts("edge", "targetInstance")))})
	change := record(texts("node", "installation", "action", "reason", "resembles"), counts("instance"), textLists("watched"))
	plan := plainRecord(needs("name"), f.located, texts("description"), flags("carryOn"), textLists("features", "plannedWith"), fields{
		"steps": listOf(step).must(), "scopes": scopes, "preconditions": tests,
		"inputs": mapOf(f.schema), "outputs": f.values, "options": mapOf(text),
		"spares": listOf(spare), "changes": listOf(change), "triggers": listOf(record(texts("policy", "trigger", "reason", "step"))),
	})
	plan.fields["previous"] = clout
	return plan.ruled(hasSoundLinks)
}

func joinShape() *Shape {
	operators := record().withOneOf("and", "or", "not")
	join := either(text, flag, operators).named("join")
	operators.fields = fields{"and": listOf(join), "or": listOf(join), "not": join}
	return join
}

// process is the shape that docs/bpel4chor.md gives.
func (f *format) process() *Shape {
	condition := record(needs("expression"), texts("language"))
	activity := plainRecord(needs("kind"), f.located, texts("name", "id", "fault", "counter", "part"), counts("rounds", "first"),
		flags("joinFailure", "creates", "waits", "parallel"), textLists("reads", "writes", "targets", "links"),
		all(mapOf(text), "attributes", "variables"), fields{
			"join": joinShape(), "condition": condition, "copies": listOf(record(needs("from", "to"))),
			"sources": listOf(record(needs("link"), fields{"condition": condition})),
		}).named("processActivity")
	inner := listOf(activity).plain()
	activity.fields["activities"], activity.fields["handlers"] = inner, inner
	return activity
}
