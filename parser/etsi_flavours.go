package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// A VNF package's top file has the VNF as one node, and imports a topology for
// each deployment flavour. An input may select any of them, so all are read.

const flavourID = "flavour_id"

// readFlavours reads the imported topologies that implement a VNF of the entry file.
func (f topologyReader) readFlavours(t *normal.Template) {
	top := f.topology
	if !f.isETSI() || f.describesFlavour() {
		return
	}
	defer func() { f.topology = top }()
	for _, other := range f.files[1:] {
		vnfs := other.forTopology().implementedAmong(top)
		if vnfs == nil {
			continue
		}
		flavour := other.forTopology().readFlavour(top.usage)
		for _, vnf := range vnfs {
			if slices.ContainsFunc(vnf.Flavours, func(earlier *normal.Flavour) bool { return earlier.ID == flavour.ID }) {
				f.warnf(other.topologyKey, diag.CodeDuplicateName, "the deployment flavour %q is defined twice, and the first is used", flavour.ID)
				continue
			}
			vnf.Flavours = append(vnf.Flavours, flavour)
			if flavour.Fault == nil {
				top.offerInputs(t, vnf, f.topology.inputs)
			}
		}
	}
}

// describesFlavour reports whether the file's topology is the inside of a VNF.
// A top file may have mappings too, with nothing but the VNF behind them.
func (f topologyReader) describesFlavour() bool {
	if !f.isETSI() || !f.mappedType().isNamed(etsiVNF) {
		return false
	}
	mappings, nodes := f.topologyBody.Get("substitution_mappings"), f.topologyBody.Get("node_templates")
	for _, body := range nodes.Entries() {
		if !f.typeUnder(body, "type").isNamed(etsiVNF) {
			return true
		}
	}
	return mappings.Get("properties").Get(flavourID) != nil || mappings.Get("substitution_filter") != nil
}

func (f topologyReader) mappedType() *entityType {
	return f.typeUnder(f.topologyBody.Get("substitution_mappings"), "node_type")
}

// typeUnder returns the node type that a key names, or nil, without depending on it.
func (f topologyReader) typeUnder(body *node, key string) *entityType {
	name := body.Get(key)
	if name == nil {
		return nil
	}
	t := f.declaredType(nodeFamily, name.Text)
	if t != nil {
		t.link()
	}
	return t
}

// implementedAmong returns the nodes of a topology that this file is a flavour of.
func (f topologyReader) implementedAmong(top *topology) (vnfs []*normal.Node) {
	if !f.describesFlavour() {
		return nil
	}
	for _, template := range top.nodes.All() {
		if !template.isUncertain() && template.typ.derivesFrom(f.mappedType()) {
			vnfs = append(vnfs, template.normal)
		}
	}
	return vnfs
}

// readFlavour reads the file's topology as a unit, whose faults count once it is selected.
func (f topologyReader) readFlavour(types *usage) *normal.Flavour {
	// VNF managers take from a flavour what they know, and check little of it.
	f.allowed = append(slices.Clip(f.allowed), diag.CodeConstraint, diag.CodeMissingProperty, diag.CodeUnknownCapability, diag.CodeUnknownProperty, diag.CodeUnknownRequirement)
	u, firstCall := f.newUnit(), len(f.inputCalls)
	outer := f.enter(u)
	t := f.readTopology(types)
	f.enter(outer)

	s, own := t.Substitution, f.ownVNF()
	id := cmp.Or(literalText(data.MapAt(s.Constants, flavourID)), filteredText(s.Filter, flavourID))
	if id == "" && own != nil {
		id = literalText(data.MapAt(own.normal.Properties, flavourID))
	}
	if fault := f.firstFault(u); fault != nil {
		return &normal.Flavour{ID: id, Fault: fault}
	}
	// The flavour_id alone selects, whatever else the mappings fix.
	s.Constants, s.Filter = &data.Map{}, nil
	if own != nil {
		shareProperties(s, own, id)
	}
	f.dropIdleInputs(t, f.inputCalls[firstCall:])
	t.Definitions = f.parametersTable()
	return &normal.Flavour{ID: id, Template: t}
}

// dropIdleInputs drops the inputs that nothing reads. Flavours repeat all the VNF's properties as inputs.
func (f topologyReader) dropIdleInputs(t *normal.Template, calls []inputCall) {
	isRead := map[any]bool{}
	for _, call := range calls {
		isRead[call.name.Text] = true
	}
	for _, input := range t.Substitution.Inputs.All() {
		isRead[input] = true
	}
	for _, name := range slices.Clone(t.Inputs.Keys()) {
		if !isRead[name] {
			t.Inputs.Delete(name)
			f.topology.inputs.Delete(name)
		}
	}
}

// offerInputs declares those of a flavour's inputs that the VNF does not give. Each flavour keeps its own default.
func (top *topology) offerInputs(t *normal.Template, vnf *normal.Node, inputs *definitions) {
	for name, d := range inputs.All() {
		if !top.inputs.Has(name) && !vnf.Properties.Has(name) {
			top.inputs.Set(name, &values.Definition{Schema: d.Schema, Range: d.Range, Required: d.Required && d.Default == nil})
			t.Inputs.Set(name, values.NewPrimitive(nil))
		}
	}
}

// ownVNF returns the node by which a flavour says more of its VNF, or nil.
func (f topologyReader) ownVNF() *nodeTemplate {
	for _, template := range f.topology.nodes.All() {
		if !template.isUncertain() && template.typ.isNamed(etsiVNF) {
			return template
		}
	}
	return nil
}

// shareProperties has the flavour's own VNF read from the top file's what it does not assign.
func shareProperties(s *normal.Substitution, own *nodeTemplate, id string) {
	for name := range own.typ.properties.All() {
		if own.body.Get("properties").Get(name) == nil && name != flavourID {
			s.Pointers = append(s.Pointers, &normal.Pointer{Kind: normal.PropertyPointer, Name: name, Node: own.name.Text, Target: name, Range: s.Range})
		}
	}
	if id != "" && own.typ.properties.Has(flavourID) {
		own.normal.Properties = own.normal.Properties.Clone()
		own.normal.Properties.Set(flavourID, values.NewPrimitive(id))
	}
}

func literalText(v *values.Value) string {
	return data.StringAt(v, graph.PrimitiveKey)
}

// filteredText returns the text that a filter wants a property to equal, as SOL001 has it since version 3.
func filteredText(filter normal.Filter, property string) string {
	for _, clause := range filter {
		if name, arguments, _ := values.CallOf(clause.Test); clause.Property == property && name == values.ValidationPrefix+"equal" && len(arguments) == 1 {
			argument, _ := arguments[0].(*values.Value)
			return literalText(argument)
		}
	}
	return ""
}
