package view

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// unseenFields makes fields that only Check knows of.
func unseenFields(parts ...fields) fields {
	named := record(parts...).fields
	for key, shape := range named {
		named[key] = shape.checked()
	}
	return named
}

// plan is the shape that docs/plans.md gives. An update plan holds the Clout that it starts from.
func (f *format) plan(clout *Shape) *Shape {
	node, link, scope := naming("node", isNode), naming("step", isListedIn("steps")), naming("scope", isListedIn("scopes"))
	names := listOf(text)
	subject := record(f.located, all(node, "node", "target"), counts("instance", "targetInstance"),
		texts("installation", "requirement", "targetInstallation"), fields{
			"edge": position("one of the node's edges", func(c *checker) []any {
				return data.ListAt(graph.Vertex(c.subjectClout(), graph.NodeID(data.StringAt(c.holder("edge"), "node"))), "edgesOut")
			}),
		}).fields
	tests := listOf(record(unseenFields(subject, texts("expression", "language"), flags("not"), fields{"condition": f.loose})))
	step := record(unseenFields(subject, needs("id"), flags("old", "joinFailure"), counts("hostInstance", "atLeast"),
		texts("group", "state", "operation", "delegate", "raise", "host", "provider", "race", "origin"),
		all(f.values, "inputs", "workflowInputs"), all(listOf(link), "afterFailure", "wait", "filteredWith"), fields{
			"after": listOf(link).must(), "when": mapOf(tests), "filter": tests, "join": joinShape(link), "scope": scope,
			"task": record(unseenFields(needs("name"), texts("kind"), all(names, "reads", "writes"), fields{"attributes": mapOf(text)})),
			"copy": listOf(record(unseenFields(needs("to"), texts("from", "expression", "language"), fields{"value": f.loose}))),
		}))
	scopes := listOf(record(unseenFields(needs("id"), texts("participant", "fault"), flags("carryOn"),
		all(scope, "parent", "handles"), all(link, "start", "end"), fields{"inputs": mapOf(text)})))
	return record(unseenFields(needs("name"), f.located, texts("description"), flags("carryOn"), fields{
		"steps": listOf(step).must(), "scopes": scopes, "features": names, "preconditions": tests,
		"inputs": mapOf(f.schema), "outputs": f.values, "options": mapOf(text),
		"spares": listOf(record(all(ruled(isCount).must(), "instance", "like"), fields{"node": node.must()})),
	}), fields{"previous": clout})
}

// process is the shape that docs/bpel4chor.md gives.
func (f *format) process() *Shape {
	condition := record(needs("expression"), texts("language"))
	activity := record(unseenFields(needs("kind"), f.located, texts("name", "id", "fault", "counter"), counts("rounds"),
		flags("joinFailure", "creates", "waits", "parallel"), textLists("reads", "writes", "targets", "links"),
		all(mapOf(text), "attributes", "variables"), fields{
			"join": joinShape(text), "condition": condition, "copies": listOf(record(needs("from", "to"))),
			"sources": listOf(record(needs("link"), fields{"condition": condition.checked()})),
		}))
	inner := listOf(activity).checked()
	activity.fields["activities"], activity.fields["handlers"] = inner, inner
	return activity
}
