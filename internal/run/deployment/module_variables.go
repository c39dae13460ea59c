package deployment

import (
	"strings"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/tofu"
)

func readObject(text string) *data.Map {
	datum, _, _ := codec.ReadString("", text)
	if object, ok := datum.(*data.Map); ok {
		return object
	}
	return &data.Map{}
}

// variablesOf returns an operation's inputs with their types. One that is null is left to the module's default.
func variablesOf(inputs []executor.Input) *data.Map {
	variables := &data.Map{}
	for _, input := range inputs {
		switch {
		case strings.HasPrefix(input.Name, "TOSCA_"), input.Typed && input.Text == "":
		case input.Typed:
			variables.Set(input.Name, readObject(`{"value":`+input.Text+"}").Get("value"))
		default:
			variables.Set(input.Name, input.Text)
		}
	}
	return variables
}

// secretsAmong names the variables that may hold a sealed input. With no such input, the user need not keep a key.
func (r *Run) secretsAmong(variables *data.Map) (names []string) {
	if len(r.OpenedSecrets()) == 0 {
		return nil
	}
	for name, value := range variables.All() {
		if r.Masker.Hides(name) || !data.Equal(r.Masker.Data(value), value) {
			names = append(names, name)
		}
	}
	return names
}

// presentVariables returns those that a module would get now, as far as they can be evaluated.
func (t *topology) presentVariables(step *data.Map) *data.Map {
	e, variables := ownerOf(step), &data.Map{}
	if len(t.run.OpenedSecrets()) == 0 || graph.Vertex(t.root, e.Vertex) == nil {
		return variables
	}
	if maker := t.makerOf(e); maker != nil {
		variables = readObject(string(maker.Variables))
	} else if creation, isModule := t.creationOf(e); isModule {
		variables = t.known(t.operationOf(data.NewMap(graph.NodeKey, e.Name(), graph.OperationKey, creation)).inputs(nil), t.focus(step, nil))
	}
	if !variables.Has(tofu.ToscaVariable) {
		variables.Set(tofu.ToscaVariable, t.describe(step))
	}
	return variables
}

// known returns those of the values that can be evaluated now.
func (t *topology) known(written *data.Map, site eval.Site) *data.Map {
	known := &data.Map{}
	for name, value := range written.All() {
		if plain, err := valueOf(t.evaluator.Evaluate(value, site)); err == nil && plain != nil {
			t.run.Masker.Learn(name, plain)
			known.Set(name, Simplified(plain))
		}
	}
	return known
}

// describe returns the variable tosca for the owner of a step's workspace.
func (t *topology) describe(step *data.Map) *data.Map {
	e := ownerOf(step)
	if host := e.Host(); host.Provider != "" {
		return data.NewMap(
			"node", host.Name, "instance", int64(0), "type", shownType(t.nodeOf(subjectOf(step))), "provider", host.Provider,
			"properties", SimplifiedEntries(data.MapAt(t.nodeOf(e), graph.AttributesKey)), "capabilities", &data.Map{}, "relationships", []any{},
		)
	}
	node, site := t.nodeOf(e), t.focus(step, nil)
	capabilities, relationships := &data.Map{}, []any{}
	for name := range graph.Capabilities(node).All() {
		// Scaling must not change the instances that stay.
		if name != "scalable" {
			capabilities.Set(name, t.known(data.MapAt(graph.Capabilities(node), name, graph.PropertiesKey), site))
		}
	}
	for edge := range t.edgesOf(e) {
		target, relationship := targetOf(edge), graph.Properties(edge)
		attributes := t.known(data.MapAt(t.nodeOf(target), graph.AttributesKey), eval.Site{Vertex: target.Vertex, Index: target.Instance})
		fact, _ := t.run.State.Facts.Get(target)
		for name, value := range fact.Attributes.All() {
			attributes.Set(name, Simplified(value))
		}
		attributes.Delete("state")
		relationships = append(relationships, data.NewMap(
			"requirement", graph.Name(relationship), "type", graph.TypeName(relationship), "target", target.Name(), "target_instance", int64(target.Instance),
			"properties", t.known(data.MapAt(relationship, graph.PropertiesKey), eval.Site{Vertex: e.Vertex, Index: e.Instance, Edge: edge}), "attributes", attributes,
		))
	}
	described := data.NewMap("node", e.Name(), "instance", int64(e.Instance), "type", shownType(node),
		"properties", t.known(data.MapAt(node, graph.PropertiesKey), site), "capabilities", capabilities, "relationships", relationships)
	data.Put(described, "installation", e.Installation)
	return described
}

// shownType spells a normative type as templates do.
func shownType(node *data.Map) string {
	name, isNormative := strings.CutPrefix(graph.TypeName(node), "tosca::")
	switch {
	case !isNormative:
		return name
	case name == "Network" || name == "Port":
		return "tosca.nodes.network." + name
	}
	return "tosca.nodes." + name
}

// edgesOf yields the relationships of an instance.
func (t *topology) edgesOf(e Entity) func(yield func(*data.Map) bool) {
	return func(yield func(*data.Map) bool) {
		for edge := range graph.Edges(graph.Vertex(t.root, e.Vertex), graph.Relationship) {
			if index, _ := data.IntAt(graph.Properties(edge), graph.SourceIndexKey); index == e.Instance && !yield(edge) {
				return
			}
		}
	}
}
