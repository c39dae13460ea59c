package deployment

import (
	"cmp"
	"context"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/script/host"
)

// topology evaluates the values of one Clout, under the facts of a run. It is
// the evaluator's Runtime.
type topology struct {
	run       *Run
	root      *data.Map
	evaluator *eval.Evaluator

	// subject is the step or the test that is being evaluated.
	subject *data.Map
	// aliases lead from the instances that the evaluator sees to the
	// installations that the subject means.
	aliases map[Entity]Entity
	// artifacts are those whose paths have been given out.
	artifacts []executor.File
	// undeliverable is about the first of them that cannot be put where it is asked for.
	undeliverable error
	// hosts leads from an instance to one that it is hosted on.
	hosts map[Entity]Entity
	ends  map[[2]string]ends
	// hidesGone is set while the topology's outputs are evaluated.
	hidesGone bool
	// extended is the same with its spares, once a step has needed that.
	extended *topology
}

func (r *Run) newTopology(ctx context.Context, root *data.Map) *topology {
	t := &topology{run: r, root: root, aliases: map[Entity]Entity{}, ends: map[[2]string]ends{}}
	t.evaluator = eval.New(root, eval.Options{Scripts: host.NewScripts(ctx, root, 0), Runtime: t, Secrets: func() *secret.Masker { return r.Masker }})
	r.Files.Clouts = append(r.Files.Clouts, root)
	return t
}

func (r *Run) topologyOf(step *data.Map) *topology {
	t := r.current
	if recorded := r.recorded[data.StringAt(step, graph.CloutKey)]; recorded != nil {
		t = recorded
	} else if data.BoolAt(step, graph.OldKey) {
		t = r.old
	}
	if step.Has(graph.InstanceKey) || step.Has(graph.TargetInstanceKey) {
		return t.withSpares(subjectOf(step), targetOfStep(step))
	}
	return t
}

// focus prepares to evaluate for a step or a test, or with nil for the topology.
func (t *topology) focus(subject, inputs *data.Map) eval.Site {
	t.evaluator.Forget()
	t.subject, t.artifacts, t.undeliverable = subject, nil, nil
	clear(t.aliases)
	site := eval.Site{Inputs: inputs}
	if !subject.Has(graph.NodeKey) {
		return site
	}
	meant := subjectOf(subject).Node()
	seen := meant.anywhere()
	if edge := t.edgeOf(subject); edge != nil {
		// A step on a spare's relationship names the edge of the instance that the spare copies.
		target := targetOfStep(subject)
		site.Edge = between(edge, seen.Instance, target.Instance)
		t.aliases[target.anywhere()] = target
	}
	t.aliases[seen] = meant
	site.Vertex, site.Index = seen.Vertex, seen.Instance
	if group := data.StringAt(subject, graph.GroupKey); group != "" {
		return eval.Site{Vertex: graph.GroupID(group), Inputs: inputs}
	}
	return site
}

func (t *topology) edgeOf(subject *data.Map) *data.Map {
	edges := data.ListAt(graph.Vertex(t.root, graph.NodeID(data.StringAt(subject, graph.NodeKey))), graph.EdgesOutKey)
	if position, ok := data.IntAt(subject, graph.EdgeKey); ok && 0 <= position && position < len(edges) {
		edge, _ := edges[position].(*data.Map)
		return edge
	}
	return nil
}

func targetOf(edge *data.Map) Entity {
	index, _ := data.IntAt(graph.Properties(edge), graph.TargetIndexKey)
	return Entity{Vertex: graph.TargetID(edge), Instance: index}
}

func (t *topology) meant(seen Entity) Entity {
	return cmp.Or(t.aliases[seen], seen)
}

func (t *topology) entity(of eval.Entity) Entity {
	e := t.meant(Entity{Vertex: of.Vertex, Instance: of.Index})
	if of.Edge == nil {
		e.Capability = of.Capability
		return e
	}
	target := t.meant(targetOf(of.Edge))
	e.Requirement, e.Target, e.TargetInstance = graph.Name(graph.Properties(of.Edge)), target.Vertex, target.Instance
	return e
}

// fact prefers what is known of the installation at hand.
func (t *topology) fact(of eval.Entity) Fact {
	facts, e := &t.run.State.Facts, t.entity(of)
	if e.Installation != "" {
		fact, _ := facts.Get(e)
		return fact
	}
	if e.Installation = data.StringAt(t.subject, graph.InstallationKey); e.Installation != "" {
		if fact, ok := facts.Get(e); ok {
			return fact
		}
	}
	fact, _ := facts.Get(e.anywhere())
	return fact
}

func (t *topology) isHidden(of eval.Entity) bool {
	return t.hidesGone && t.run.IsGone(t.entity(of))
}

// Attribute returns what a step has set, or else a host's address.
func (t *topology) Attribute(of eval.Entity, name string) (any, bool) {
	if name != "state" && t.isHidden(of) {
		return nil, false
	}
	if value, ok := t.fact(of).Attributes.Lookup(name); ok || of.Edge != nil {
		return t.run.statistic.of(t.entity(of), name, value), ok
	}
	holder := graph.Properties(graph.Vertex(t.root, of.Vertex))
	if of.Capability != "" {
		holder = data.MapAt(holder, graph.CapabilitiesKey, of.Capability)
	}
	var address string
	switch node := (Entity{Vertex: of.Vertex, Instance: of.Index}); {
	case data.MapAt(holder, graph.AttributesKey).Has(name) || data.MapAt(holder, graph.PropertiesKey).Has(name):
	case of.Capability == "" && (name == privateAddress || name == publicAddress):
		address = t.address(node)
	case name == "ip_address" && graph.IsA(holder, "tosca::Endpoint"):
		address = t.address(t.machineOf(node))
	}
	return address, address != ""
}

func (t *topology) address(node Entity) string {
	name := strings.TrimPrefix(node.Vertex, graph.NodeID(""))
	node = t.meant(node).anywhere()
	bound := inventory.Host{Name: name, Instance: node.Instance}
	if name == data.StringAt(t.subject, graph.ProviderKey) {
		bound = hostOf(t.subject)
		if machine, isMade := t.run.State.Facts.MadeMachine(bound); isMade {
			return machine.PublicName()
		}
	} else if known, ok := t.run.State.Facts.attribute(node, privateAddress); ok {
		address, _ := known.(string)
		return address
	} else if !t.isCompute(name) || t.isMade(node) && t.run.State.Facts.State(node) != string(Started) {
		return ""
	}
	if t.run.options.Address == nil {
		return ""
	}
	return t.run.options.Address(bound)
}

// isCompute also counts a node that operations run on, as TOSCA 2.0 has no normative types.
func (t *topology) isCompute(node string) bool {
	isTyped := graph.IsA(graph.Properties(graph.Vertex(t.root, graph.NodeID(node))), "tosca::Compute")
	return t.run.hosts[node] || isTyped && !t.run.providers[node]
}

// machineOf returns the nearest Compute down a node's stack, or else the root of that.
func (t *topology) machineOf(node Entity) Entity {
	if t.hosts == nil {
		t.hosts = map[Entity]Entity{}
		for id, vertex := range graph.Vertexes(t.root, graph.NodeTemplate) {
			for edge := range graph.Edges(vertex, graph.Relationship) {
				if relationship := graph.Properties(edge); graph.IsA(relationship, "tosca::HostedOn") {
					index, _ := data.IntAt(relationship, graph.SourceIndexKey)
					t.hosts[Entity{Vertex: id, Instance: index}] = targetOf(edge)
				}
			}
		}
	}
	root := node
	// The bound ends a loop of hosts.
	for range len(t.hosts) {
		next, hosted := t.hosts[root]
		if !hosted || graph.IsA(graph.Properties(graph.Vertex(t.root, root.Vertex)), "tosca::Compute") {
			break
		}
		root = next
	}
	if root != node {
		t.hosts[node] = root
	}
	return root
}

// OperationOutput returns an output of the operation's last successful run.
func (t *topology) OperationOutput(of eval.Entity, interfaceName, operation, output string) (any, bool) {
	if t.isHidden(of) {
		return nil, false
	}
	return data.MapAt(t.fact(of).Outputs.Map, interfaceName+"."+operation).Lookup(output)
}
