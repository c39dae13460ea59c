package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// countVDUs gives each VDU its initial number of instances as its count, and
// each of those instances its own connection points and storage.
func (f topologyReader) countVDUs(t *normal.Template) {
	if !f.isETSI() {
		return
	}
	users := map[string]int{}
	for _, n := range t.Nodes {
		for _, r := range n.Requirements {
			if r.Name == "virtual_storage" {
				users[r.Node]++
			}
		}
	}
	for _, template := range f.topology.nodes.All() {
		vdu := template.normal
		if !template.typ.isNamed(etsiVDU) || vdu.Count != nil {
			continue
		}
		if count := initialInstances(vdu, t.Policies); count != nil && count.Get(graph.PrimitiveKey) != int64(1) {
			vdu.Count = count
			f.countStorage(vdu, users)
		}
	}
	// A subport is bound to a trunk, which is bound to a VDU.
	for _, binding := range []string{"virtual_binding", "trunk_binding"} {
		for _, n := range t.Nodes {
			f.countAsBound(n, binding)
		}
	}
}

// initialInstances takes the default instantiation level, else the initial delta, else the profile's minimum.
func initialInstances(vdu *normal.Node, policies []*normal.Policy) *values.Value {
	property := func(policyType, name string) *values.Value {
		for _, policy := range policies {
			isForVDU := policy.Targets == nil || slices.Contains(policy.Targets, normal.Target{Name: vdu.Name})
			for t := policy.Type; t != nil && isForVDU; t = t.Parent {
				if t.Name == "tosca.policies.nfv."+policyType {
					return data.MapAt(policy.Properties, name)
				}
			}
		}
		return nil
	}
	const instances = "number_of_instances"
	level := literalText(property("InstantiationLevels", "default_level"))
	if levels := data.ListAt(property("InstantiationLevels", "levels"), graph.MapKey); level == "" && len(levels) == 1 {
		sole, _ := levels[0].(*values.Value)
		level = literalText(data.MapAt(sole, graph.EntryKey))
	}
	return cmp.Or(
		entryOf(entryOf(property("VduInstantiationLevels", "levels"), level), instances),
		entryOf(property("VduInitialDelta", "initial_delta"), instances),
		entryOf(data.MapAt(vdu.Properties, "vdu_profile"), "min_"+instances),
	)
}

// entryOf returns the value under a key of a map or a record, or nil.
func entryOf(v *values.Value, key string) *values.Value {
	for _, item := range data.ListAt(v, graph.MapKey) {
		if entry, _ := item.(*values.Value); literalText(data.MapAt(entry, graph.EntryKey)) == key {
			entry = entry.Clone()
			entry.Delete(graph.EntryKey)
			return entry
		}
	}
	return nil
}

// countStorage leaves alone what several VDUs share, or what says that it is not for each instance.
func (f topologyReader) countStorage(vdu *normal.Node, users map[string]int) {
	for _, r := range vdu.Requirements {
		storage := f.topology.nodes.Get(r.Node)
		if r.Name != "virtual_storage" || storage == nil || users[r.Node] > 1 || storage.normal.Count != nil ||
			data.MapAt(storage.normal.Properties, "per_vnfc_instance").Get(graph.PrimitiveKey) == false {
			continue
		}
		storage.normal.Count, r.TargetIndex = vdu.Count, ownIndex(r)
	}
}

// countAsBound gives a connection point the count of what it is bound to.
func (f topologyReader) countAsBound(n *normal.Node, binding string) {
	for _, r := range n.Requirements {
		if target := f.topology.nodes.Get(r.Node); r.Name == binding && target != nil && target.normal.Count != nil && (n.Count == nil || n.Count == target.normal.Count) {
			n.Count, r.TargetIndex = target.normal.Count, ownIndex(r)
		}
	}
}

func ownIndex(r *normal.Requirement) *values.Value {
	return values.NewCall(values.FunctionPrefix+"node_index", nil, r.Range)
}
