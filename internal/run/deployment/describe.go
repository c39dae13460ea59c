package deployment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/inventory"
)

// Description names a step for people and programs.
type Description struct {
	ID        string `json:"step"`
	Node      string `json:"node,omitempty"`
	Instance  int    `json:"instance,omitempty"`
	Operation string `json:"operation,omitempty"`
	Delegate  string `json:"delegate,omitempty"`
	Task      string `json:"task,omitempty"`
	State     string `json:"state,omitempty"`
	// Host is empty unless the step is executed.
	Host string `json:"host,omitempty"`
}

// Describe returns a step's description.
func (r *Run) Describe(i int) Description {
	step := &r.Plan.Steps[i]
	d := Description{
		ID:        step.ID,
		Node:      data.StringAt(step.Data, graph.NodeKey),
		Operation: data.StringAt(step.Data, graph.OperationKey),
		Delegate:  data.StringAt(step.Data, graph.DelegateKey),
		Task:      graph.Name(data.MapAt(step.Data, graph.TaskKey)),
		State:     data.StringAt(step.Data, graph.StateKey),
	}
	d.Instance, _ = data.IntAt(step.Data, graph.InstanceKey)
	if r.executes(step) {
		host := r.executingHost(step)
		d.Host = cmp.Or(r.HostName(host), host.String())
	}
	return d
}

// Subject returns the instance or installation that a step is about.
func (r *Run) Subject(i int) Entity {
	return subjectOf(r.Plan.Steps[i].Data).Node()
}

// Location returns where a step's operation or activity is written, if that is known.
func (r *Run) Location(i int) diag.Range {
	step := r.Plan.Steps[i].Data
	return graph.RangeOf(cmp.Or(data.MapAt(r.topologyOf(step).operationOf(step).data, graph.LocationKey), data.MapAt(step, graph.LocationKey)))
}

// Instances returns the instances of the Clout's nodes, in order.
func (r *Run) Instances() (all []Entity) {
	for id, vertex := range graph.Vertexes(r.current.root, graph.NodeTemplate) {
		for index := range instanceCount(vertex) {
			all = append(all, Entity{Vertex: id, Instance: index})
		}
	}
	return all
}

// Missing returns those that a run has deleted, or has yet to create. Allocated ones do not count, as they may have no installation.
func (r *Run) Missing() []Entity {
	return slices.DeleteFunc(r.Instances(), func(e Entity) bool {
		fact, _ := r.State.Facts.Get(e)
		return fact.Deployed != nil || fact.Abandoned || r.current.isAllocated(e)
	})
}

func instanceCount(vertex *data.Map) int {
	if node := graph.Properties(vertex); node.Has(graph.CountKey) {
		return len(data.ListAt(node, graph.InstancesKey))
	}
	return 1
}

// Name returns the name of an entity's node or group.
func (e Entity) Name() string {
	_, name, _ := strings.Cut(e.Vertex, ":")
	return name
}

// String returns the name of an instance whose Clout is not at hand.
func (e Entity) String() string {
	return e.spelt(e.Instance > 0)
}

// spelt returns an instance's name as plans write it: with its index if its node has a count.
func (e Entity) spelt(isCounted bool) string {
	text := e.Name()
	if isCounted {
		text += fmt.Sprintf("[%d]", e.Instance)
	}
	if e.Installation != "" {
		text += "@" + e.Installation
	}
	return text
}

// nameOf returns the name of the instance that a step or a change is about.
func nameOf(subject *data.Map) string {
	return subjectOf(subject).spelt(subject.Has(graph.InstanceKey))
}

// NameOf returns an instance's name as plans write it.
func (r *Run) NameOf(e Entity) string {
	for _, t := range r.topologies() {
		if graph.Vertex(t.root, e.Vertex) != nil {
			return e.NameIn(t.root)
		}
	}
	return e.String()
}

// NameIn returns an instance's name as the plans of a Clout write it.
func (e Entity) NameIn(root *data.Map) string {
	return e.spelt(e.Instance > 0 || graph.Properties(graph.Vertex(root, e.Vertex)).Has(graph.CountKey))
}

// HostName returns a host's name, spelt as that of its instance, or "" for none.
func (r *Run) HostName(host inventory.Host) string {
	switch {
	case host.Name == "":
		return ""
	case host.Provider != "":
		return host.String()
	}
	return r.NameOf(Entity{Vertex: graph.NodeID(host.Name), Instance: host.Instance})
}

// InputNames returns those of the topology.
func (r *Run) InputNames() []string {
	return graph.Inputs(graph.Topology(r.current.root)).Keys()
}

// HasDefault reports whether an input of the topology has the value that its definition gives, or none.
func (r *Run) HasDefault(name string) bool {
	value := graph.Inputs(graph.Topology(r.current.root)).Get(name)
	return data.Equal(value, data.MapAt(graph.Definitions(r.current.root), graph.InputsKey, name).Get(graph.DefaultKey)) || data.Equal(value, values.NewPrimitive(nil))
}
