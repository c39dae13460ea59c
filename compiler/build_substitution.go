package compiler

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/normal"
)

func (b *builder) addSubstitution(s *normal.Substitution) {
	m := &data.Map{}
	b.putType(m, s.Type)
	data.Put(m, graph.InputsKey, s.Inputs)
	data.Put(m, graph.OutputsKey, s.Outputs)
	data.Put(m, graph.PropertiesKey, s.Constants)
	data.Put(m, graph.CapabilitiesKey, byName(s.Capabilities, b.capability))
	putFilter(m, s.Filter)
	b.addVertex(graph.SubstitutionID, graph.Substitution, putLocation(m, s.Range), each(s.Pointers, b.pointer))
}

// flavoursOf returns the deployment flavours of the VNFs, by node.
func flavoursOf(nodes []*normal.Node) *data.Map {
	byNode := &data.Map{}
	for _, n := range nodes {
		if n.Flavours != nil {
			byNode.Set(n.Name, each(n.Flavours, flavour))
		}
	}
	return byNode
}

func flavour(f *normal.Flavour) *data.Map {
	m := &data.Map{}
	data.Put(m, "id", f.ID)
	if f.Fault != nil {
		fault := data.NewMap("code", f.Fault.Code, "message", f.Fault.Message)
		data.Put(fault, "hint", f.Fault.Hint)
		m.Set("fault", putLocation(fault, f.Fault.Range))
		return m
	}
	// Only scripts have problems here, and the Clout that carries the flavour has those.
	root, _ := build(f.Template)
	root.Delete(graph.LibraryKey)
	m.Set("clout", root)
	return m
}

func (b *builder) pointer(p *normal.Pointer) *data.Map {
	target := graph.NodeID(p.Node)
	if p.Kind == normal.InterfaceWorkflowPointer {
		target = graph.WorkflowID(p.Workflow)
	}
	edge := b.edge(string(p.Kind), target, "name", p.Name)
	m := graph.Properties(edge)
	data.Put(m, graph.CapabilityKey, p.Capability)
	data.Put(m, graph.TargetKey, p.Target)
	data.Put(m, graph.OperationKey, p.Operation)
	if p.Kind == normal.RequirementPointer {
		m.Set(graph.MappingKey, int64(p.Mapping))
		putCount(m, graph.CountKey, p.Count)
	}
	putLocation(m, p.Range)
	return edge
}
