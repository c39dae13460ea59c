package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// query runs the functions that read the graph.
func (c *call) query(operands []outcome, pending *halt) outcome {
	if pending != nil {
		return halted(pending.and(c.checkFirstStep(operands)))
	}
	for i, argument := range c.args {
		if argument == nil {
			return c.unsetArgument(builtin{}, i)
		}
		if isCollection(argument) {
			return halted(c.fault(faulty, diag.CodeInvalidArgument, "%v", notA(argument, "a name or an index")))
		}
	}
	var out outcome
	switch c.name {
	case "get_input":
		name, keys := values.Text(c.args[0]), c.args[1:]
		out = c.hiddenInput(name, keys, c.input(name, keys))
	case "get_nodes_of_type":
		out = c.nodesOfType(values.Text(c.args[0]))
	case "get_operation_output":
		out = c.hidden(values.Text(c.args[len(c.args)-1]), nil, c.operationOutput())
	case "opentosca_parameter":
		out = c.stackParameter()
	case "get_target_name":
		out = c.targetName()
	case "node_index", "relationship_index":
		out = c.index()
	default:
		out = c.readMembersOnce()
	}
	if out.halt == notThere {
		return outcome{}
	}
	return out
}

// checkFirstStep finds a wrong input name though later steps are not yet known.
func (c *call) checkFirstStep(operands []outcome) *halt {
	if c.name != "get_input" || operands[0].halt != nil {
		return nil
	}
	if h := c.input(values.Text(c.args[0]), nil).halt; h != nil && h.problem != nil && h.problem.Code == diag.CodeUnknownInput {
		return h
	}
	return nil
}

func (c *call) input(name string, keys []any) outcome {
	parameter := c.types.Definition(data.MapAt(c.parameters, name))
	if given, ok := c.arguments.Lookup(name); ok {
		return c.descend(outcome{value: c.searched(given), schema: schemaOf(parameter)}, keys)
	}
	if parameter != nil && c.arguments != nil && parameter.Default != nil {
		return c.read(c.cellOf(entity{}, "input", name, parameter.Default(), parameter), keys)
	}
	if parameter != nil {
		// It is given when the workflow is run.
		return c.descend(outcome{schema: &parameter.Schema, halt: awaiting(later, NeedsInput, entity{}, name)}, keys)
	}
	inputs := graph.Inputs(graph.Topology(c.root))
	definition := c.types.Definition(data.MapAt(c.definitions, graph.InputsKey, name))
	value := c.valueIn(inputs, name)
	switch {
	case value == nil && definition == nil:
		return halted(c.fault(faulty, diag.CodeUnknownInput, "unknown input %q", name).
			hinting(c.hint(name, func() []string { return slices.Concat(c.parameters.Keys(), c.arguments.Keys(), inputs.Keys()) })))
	case c.static:
		return c.descend(outcome{schema: schemaOf(definition), halt: awaiting(later, NeedsInput, entity{}, name)}, keys)
	case isNull(value) && definition != nil && definition.Required && !isKind(&definition.Schema, values.Null):
		h := newFault(unbound, rangeOfCall(c.source), diag.CodeUnboundInput, "the required input %q has no value", name).
			hinting(fmt.Sprintf("give it with -i %s=VALUE, or in a file with -n", name))
		h.unknown = &Unknown{Reason: NeedsInput, Name: name}
		return c.descend(outcome{schema: &definition.Schema, halt: h}, keys)
	}
	return c.read(c.cellOf(entity{}, "input", name, value, definition), keys)
}

// cellOf returns the cell of a defined value, which may be nil for null.
func (e *Evaluator) cellOf(owner entity, noun, name string, value *values.Value, definition *values.Definition) cell {
	if value == nil {
		value = values.NewPrimitive(nil)
	}
	required := noun == "property" && definition != nil && definition.Required
	return cell{context: context{self: owner}, value: value, schema: schemaOf(definition), noun: noun, name: name, required: required}
}

type surveyKey struct{ function, path string }

// readMembersOnce remembers what a path from a name with ALL comes to, as each
// of many instances may ask for all the others.
func (c *call) readMembersOnce() outcome {
	if !slices.Contains(c.args, any(all)) || isKeyword(values.Text(c.args[0])) || c.filtering {
		return c.readMembers()
	}
	key := surveyKey{c.name, values.Text(c.args)}
	out, known := c.surveys[key]
	if !known {
		// A fault belongs to the call that met it, and a suspension passes.
		if out = c.readMembers(); out.halt == nil || out.halt.gravity < unimplemented {
			remember(&c.surveys, key, out)
		}
	}
	return out
}

// readMembers is get_property, get_attribute, get_artifact and available_allocation.
func (c *call) readMembers() outcome {
	found, several, h := c.members(c.args)
	if h != nil {
		return halted(h)
	}
	results := make([]outcome, len(found))
	for i, m := range found {
		keys := c.args[len(c.args)-m.nested:]
		switch {
		case m.halt != nil:
			results[i] = c.undeclaredAttribute(m, keys)
		case c.name == "get_artifact":
			results[i] = c.artifact(m, keys)
		case c.name == "get_attribute":
			results[i] = c.attribute(m, keys)
		case c.name == "available_allocation":
			results[i] = c.availableAllocation(m)
		default:
			results[i] = c.property(m, keys)
		}
		if c.name != "get_artifact" {
			results[i] = c.hidden(m.name, keys, results[i])
		}
	}
	if !several {
		return results[0]
	}
	return listOf(results).orNothing()
}

// orNothing drops what there is of a value that has halted.
func (o outcome) orNothing() outcome {
	if o.halt != nil {
		o.value = nil
	}
	return o
}

func (c *call) property(m member, keys []any) outcome {
	definition := c.types.Definition(c.definition(m.owner, m.section, m.name))
	value := c.valueIn(c.holder(m.owner, m.section, m.name), m.name)
	if value == nil && definition != nil && definition.Required && !c.filtering {
		// Only an abstract node may lack it, until another takes its place.
		return c.descend(outcome{schema: &definition.Schema, halt: awaitingAttribute(m.owner, m.name)}, keys)
	}
	return c.read(c.cellOf(m.owner, "property", m.name, value, definition), keys)
}

// availableAllocation is a capability's property less what relationships have taken of it.
func (c *call) availableAllocation(m member) outcome {
	if m.owner.capability == "" {
		return halted(c.fault(faulty, diag.CodeInvalidArgument, "the path must lead to a property of a capability"))
	}
	left := c.property(m, nil)
	if left.halt != nil || left.value == nil {
		return left
	}
	if _, isNumber := numberOf(left.value); !isNumber && c.quantityType(left.value) == nil && !c.filtering {
		return halted(c.fault(faulty, diag.CodeInvalidArgument, "%v", notA(left.value, "a number or a quantity")))
	}
	if !c.resolved && !c.filtering {
		return outcome{schema: left.schema, halt: awaitingRelationship(m.owner, m.owner.capability)}
	}
	for _, user := range c.allocators(m.owner, m.name) {
		amount := c.valueIn(data.MapAt(user.link.requirement, graph.AllocationKey), m.name)
		taken := c.settle(c.cellOf(user, "allocation", m.name, amount, nil))
		if taken.halt != nil {
			return taken
		}
		subtraction := *c
		subtraction.name, subtraction.args = "difference", []any{left.value, taken.value}
		var err error
		if left.value, err = subtraction.calculate(true); err != nil {
			return halted(c.fault(faulty, diag.CodeInvalidArgument, "%v", err))
		}
	}
	return left
}

// artifact returns where an operation finds an artifact: the place that the
// call names, else where the runner has put it, else its deploy_path or file.
func (c *call) artifact(m member, options []any) outcome {
	text := builtinSchema("string")
	if len(options) > 2 {
		return halted(c.fault(faulty, diag.CodeInvalidArgument, "only a location and whether to remove the file can follow the artifact's name"))
	}
	var place string
	if len(options) > 0 && options[0] != any("LOCAL_FILE") {
		place = values.Text(options[0])
	}
	if c.Runtime != nil {
		isLent := len(options) == 2 && values.Text(options[1]) == "true"
		if path, ok := c.Runtime.ArtifactPath(m.owner.export(), m.name, place, isLent); ok {
			return outcome{value: path, schema: text}
		}
	}
	if place != "" {
		return outcome{value: place, schema: text}
	}
	if len(options) == 0 {
		artifact := data.MapAt(m.owner.data(), graph.ArtifactsKey, m.name)
		if computed := data.MapAt(artifact, "file"); computed != nil && !artifact.Has(graph.TargetPathKey) {
			out := c.settle(cell{context: context{self: m.owner}, value: computed, schema: text, noun: "key", name: "file", required: true})
			if name, isKnown := out.value.(string); isKnown {
				// All that it has of a source path is its repository's URL.
				out.value = data.StringAt(artifact, graph.SourcePathKey) + name
			}
			return out
		}
		for _, key := range []string{"targetPath", "sourcePath", "filename"} {
			if path := data.StringAt(artifact, key); path != "" {
				return outcome{value: path, schema: text}
			}
		}
	}
	return outcome{schema: text, halt: awaitingAttribute(m.owner, m.name)}
}

// nodesOfType returns the names of the node templates of a type.
func (c *call) nodesOfType(typeName string) outcome {
	names, known := c.ofType[typeName]
	if !known {
		names = []any{}
		for _, v := range graph.Vertexes(c.root, graph.NodeTemplate) {
			if node := graph.Properties(v); slices.ContainsFunc(spellingsOf(typeName), func(name string) bool { return graph.IsA(node, name) }) {
				names = append(names, graph.Name(node))
			}
		}
		remember(&c.ofType, typeName, names)
	}
	return outcome{value: names}
}

// spellingsOf returns the names that a node type may have in a Clout.
func spellingsOf(typeName string) []string {
	short := strings.TrimPrefix(strings.TrimPrefix(typeName, "tosca.nodes."), "tosca:")
	return []string{typeName, "tosca::" + short}
}

func (c *call) targetName() outcome {
	var r route
	h := c.needSelf(self)
	if h == nil {
		h = c.followNamed(&r, c.self.node(), relationship, values.Text(c.args[0]), []any{target, "name"})
	}
	if h != nil {
		return halted(h)
	}
	return outcome{value: r.stops[0].at.vertex.name()}
}

// index is node_index and relationship_index.
func (c *call) index() outcome {
	if h := c.needSelf("it"); h != nil {
		return halted(h)
	}
	index, awaited := c.self.index, "count"
	if c.name == "relationship_index" {
		l := c.self.link
		if l == nil {
			return halted(c.fault(faulty, diag.CodeMisplacedKeyword, "it can only be used in a requirement or a relationship"))
		}
		index, awaited = c.self.vertex.ordinalOf(l), l.name
	}
	if index == anyIndex {
		return outcome{schema: builtinSchema("integer"), halt: awaitingRelationship(c.self, awaited)}
	}
	return outcome{value: int64(index)}
}
