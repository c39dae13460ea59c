package lsp

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/parser"
)

type symbol = parser.Symbol

// meaning is a symbol, with what would cost too much to find for every choice.
type meaning struct {
	symbol
	facts []string
	// place is zero for what is built in.
	place diag.Range
}

func withDetail(s symbol) symbol {
	if d := s.Definition; d != nil {
		s.Detail, s.Description = schemaName(&d.Schema), d.Description
		if d.Required && d.Default == nil {
			s.Detail += ", required"
		}
	}
	return s
}

func schemaName(s *values.Schema) string {
	if s == nil || s.Type == nil {
		return "any type"
	}
	name := strings.TrimPrefix(s.Type.Name, "tosca::")
	if s.Entry != nil {
		name += " of " + schemaName(s.Entry)
	}
	return name
}

func factsOf(s symbol) (facts []string) {
	list := func(label, kind string) {
		var names []string
		for _, member := range s.Members(kind) {
			names = append(names, member.Name)
		}
		if names != nil {
			facts = append(facts, label+": "+strings.Join(names, ", "))
		}
	}
	switch {
	case s.Note != "":
		return []string{s.Note}
	case s.Definition != nil && s.Definition.Default != nil:
		if plain, ok := values.Plain(s.Definition.Default()); ok {
			return []string{"Default: " + values.Show(plain)}
		}
	case s.Kind == "capability":
		list("Properties", "property")
	case s.Kind != "node":
		list("Properties", "property")
		list("Attributes", "attribute")
		list("Capabilities", "capability")
		list("Requirements", "requirement")
		list("Interfaces", "interface")
		list("Operations", "operation")
		list("Inputs", "input")
	}
	return facts
}

// fieldsOf returns the fields of a record, and none for any other schema.
func fieldsOf(s *values.Schema) (fields []symbol) {
	if s != nil && s.Type != nil {
		for name, d := range s.Type.Fields.All() {
			fields = append(fields, symbol{Kind: "property", Name: name, Definition: d})
		}
	}
	return fields
}

// symbolNamed returns the zero symbol, which has no members, if none has the name.
func symbolNamed(symbols []symbol, name string) symbol {
	if i := slices.IndexFunc(symbols, func(s symbol) bool { return s.Name == name }); i >= 0 {
		return symbols[i]
	}
	return symbol{}
}
