package graph

import "github.com/partitura/partitura/internal/base/data"

// Supply says in which ways a node's directives let it come to be. They are tried
// in order, and creating cannot fail, so the directives after "create" do not count.
type Supply struct {
	Select, Substitute, Create bool
}

// SupplyOf reads directives, of which it ignores those that TOSCA does not define.
func SupplyOf(directives []string) (s Supply) {
	for _, directive := range directives {
		switch directive {
		case "select", "selectable":
			s.Select = true
		case "substitute", "substitutable":
			s.Substitute = true
		case "create":
			s.Create = true
			return s
		}
	}
	s.Create = !s.Select && !s.Substitute
	return s
}

// NodeSupply reads the directives among a node's properties.
func NodeSupply(node *data.Map) Supply {
	var directives []string
	for _, item := range data.ListAt(node, DirectivesKey) {
		directive, _ := item.(string)
		directives = append(directives, directive)
	}
	return SupplyOf(directives)
}

// IsStandIn reports whether the node can only stand for one of another service.
func (s Supply) IsStandIn() bool {
	return s == Supply{Select: true}
}
