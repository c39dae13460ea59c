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
func (f topologyReader) readFlavours() (flavours []*normal.Flavour) {
	top := f.topology
	if !f.isETSI() || f.describesFlavour() {
		return nil
	}
	defer func() { f.topology = top }()
	for _, other := range f.files[1:] {
		vnfs := other.forTopology().implementedAmong(top)
		if vnfs == nil {
			continue
		}
		flavour := other.forTopology().readFlavour(top.usage)
		for _, vnf := range vnfs {
			if !graph.SupplyOf(vnf.Directives).Substitute {
				vnf.Directives = append(vnf.Directives, "substitute")
			}
			flavour.Nodes = append(flavour.Nodes, vnf.Name)
		}
		isSame := func(earlier *normal.Flavour) bool {
			return earlier.ID == flavour.ID && slices.Contains(earlier.Nodes, flavour.Nodes[0])
		}
		if i := slices.IndexFunc(flavours, isSame); i < 0 {
			flavours = append(flavours, flavour)
		} else {
			problem := f.warnf(other.topologyKey, diag.CodeDuplicateName, "the deployment flavour %q is defined twice, and the first is used", flavour.ID)
			note(problem, flavours[i].Template.Substitution.Range, "the other definition")
		}
	}
	return flavours
}

// describesFlavour reports whether the file's topology is the inside of a VNF.
func (f topologyReader) describesFlavour() bool {
	return f.isETSI() && f.mappedType().isNamed(etsiVNF)
}

func (f topologyReader) mappedType() *entityType {
	name := f.topologyBody.Get("substitution_mappings").Get("node_type")
	if name == nil {
		return nil
	}
	t := f.declaredType(nodeFamily, name.Text)
	t.link()
	return t
}

// implementedAmong returns the nodes of a topology that this file is a flavour of.
func (f topologyReader) implementedAmong(top *topology) (vnfs []*normal.Node) {
	if !f.describesFlavour() {
		return nil
	}
	for _, template := range top.nodes.All() {
		if !template.isUncertain() && template.typ.isNamed(etsiVNF) && template.typ.derivesFrom(f.mappedType()) {
			vnfs = append(vnfs, template.normal)
		}
	}
	return vnfs
}

func (f topologyReader) readFlavour(types *usage) *normal.Flavour {
	// VNF managers take from a flavour what they know, and check little of it.
	f.allowed = append(slices.Clip(f.allowed), diag.CodeConstraint, diag.CodeMissingProperty, diag.CodeUnknownCapability, diag.CodeUnknownProperty, diag.CodeUnknownRequirement)
	t := f.readTopology(types)
	t.Definitions = f.parametersTable()
	s := t.Substitution
	own := f.ownVNF()
	id := cmp.Or(literalText(data.MapAt(s.Constants, flavourID)), filteredText(s.Filter, flavourID))
	if id == "" && own != nil {
		id = literalText(data.MapAt(own.normal.Properties, flavourID))
	}
	// The flavour_id alone selects, whatever else the mappings fix.
	s.Constants, s.Filter = &data.Map{}, nil
	if own != nil {
		shareProperties(s, own, id)
	}
	return &normal.Flavour{ID: id, Template: t}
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
