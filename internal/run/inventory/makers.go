package inventory

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// Maker is an OpenTofu module that makes a node or a host. It is stored as JSON.
type Maker struct {
	// Module is the absolute path of its folder, and Copy the digest of that in a deployment's state.
	Module string `json:"module"`
	Copy   string `json:"copy,omitempty"`
	// Variables is a JSON object.
	Variables json.RawMessage `json:"variables,omitempty"`
}

// Makers says what makes the nodes that do not make themselves. It is stored as JSON.
type Makers struct {
	// Creates is by a node's name or type, and Offerings by PROVIDER/OFFERING.
	Creates   map[string]*Maker `json:"creates,omitempty"`
	Offerings map[string]*Maker `json:"offerings,omitempty"`
	// Existing has the nodes that are made by other means, and Bound the hosts that have a connection already.
	Existing map[string]bool `json:"existing,omitempty"`
	Bound    map[string]bool `json:"bound,omitempty"`
}

// All returns the makers in a fixed order.
func (m Makers) All() (all []*Maker) {
	for _, byName := range []map[string]*Maker{m.Creates, m.Offerings} {
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			all = append(all, byName[name])
		}
	}
	return all
}

func (r *reader) makers(root *yamltree.Node) {
	m := Makers{Creates: map[string]*Maker{}, Offerings: map[string]*Maker{}, Existing: map[string]bool{}, Bound: map[string]bool{}}
	for name, value := range r.entries(root.Get("creates"), `"creates"`) {
		what := fmt.Sprintf("%q under \"creates\"", name.Text)
		if r.checkKeys(value, what, "module", "variables"); value.Kind == yamltree.Map || value.Kind == yamltree.Null {
			m.Creates[name.Text] = r.maker(value, what)
		}
	}
	for provider, value := range root.Get("providers").Entries() {
		for _, offering := range itemsOf(value.Get("offerings")) {
			if name := offering.Get("name"); name != nil && (offering.Get("module") != nil || offering.Get("variables") != nil) {
				m.Offerings[provider.Text+"/"+name.Text] = r.maker(offering, fmt.Sprintf("offering %q", name.Text))
			}
		}
	}
	existing := root.Get("existing")
	if existing != nil && existing.Kind != yamltree.List && existing.Kind != yamltree.Null {
		r.fault(existing, "", `"existing" must be a list of nodes, not %s`, existing.Kind)
	}
	for _, name := range itemsOf(existing) {
		if m.Existing[name.Text] = true; !name.IsScalar() {
			r.fault(name, "", `"existing" lists the names of nodes, and this is %s`, name.Kind)
		}
	}
	for name := range r.Supplied {
		m.Existing[name] = true
	}
	for host := range r.listed {
		m.Bound[host.String()] = true
	}
	for name := range root.Get("creates").Entries() {
		if m.Existing[name.Text] {
			r.fault(name, "", "node %q is listed both as one to create and as one that exists", name.Text)
		}
	}
	r.Makers = m
}

func itemsOf(list *yamltree.Node) []*yamltree.Node {
	if list == nil || list.Kind != yamltree.List {
		return nil
	}
	return list.Items
}

func (r *reader) maker(n *yamltree.Node, what string) *Maker {
	module, variables := n.Get("module"), n.Get("variables")
	if module == nil || !module.IsScalar() || module.Kind == yamltree.Null || module.Text == "" {
		r.fault(n, "", `%s needs "module", the path of a folder`, what)
		return nil
	}
	maker := &Maker{Module: r.path(module.Text)}
	if r.entries(variables, "the variables of "+what); variables != nil && variables.Kind == yamltree.Map {
		var text bytes.Buffer
		plain, problems := yamltree.Data(variables)
		if r.problems = append(r.problems, problems...); codec.Write(&text, plain, codec.JSON) != nil || !json.Valid(text.Bytes()) {
			r.fault(variables, "", "the variables of %s cannot be written as JSON", what)
		}
		maker.Variables = text.Bytes()
	}
	return maker
}
