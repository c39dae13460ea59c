package parser

import (
	"cmp"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/values"
)

// Symbol is something that a template can name, as an editor shows it.
type Symbol struct {
	// Kind is a word such as "key", "property" or "node type". It is "" for a name of which no more is known.
	Kind, Name string
	// Detail is a few words on its type.
	Detail      string
	Description string
	// IsBare is set on a number or a boolean, which must not be put in quotes.
	IsBare bool
	// Facts and Definition are set on a Meaning only. Definition is zero for what is built in.
	Facts      []string
	Definition diag.Range
}

// What can be named, but has no structure of its own in the parser.
type (
	grammarKey struct {
		of string
		in versions
	}
	builtinType struct{}
	constant    struct{ plain any }
)

func describe(kind, name string, thing any) Symbol {
	s := Symbol{Kind: kind, Name: name}
	switch thing := thing.(type) {
	case builtinType:
		s.Detail = "built in"
	case constant:
		_, isText := thing.plain.(string)
		s.IsBare = !isText
	case *entityType:
		s.Description = descriptionIn(thing.body)
		if parent := thing.body.Get("derived_from"); parent != nil {
			s.Detail = "derived from " + parent.Text
		}
	case *values.Definition:
		s.Detail, s.Description = schemaName(&thing.Schema), thing.Description
		if thing.Required && thing.Default == nil {
			s.Detail += ", required"
		}
	case *capabilityDef:
		s.Detail, s.Description = typeNameAndDescription(thing.typ, thing.description)
	case *requirementDef:
		s.Detail, s.Description = typeNameAndDescription(cmp.Or(thing.capability, thing.nodeType), thing.description)
	case *interfaceDef:
		s.Detail, s.Description = typeNameAndDescription(thing.typ, "")
	case *operationDef:
		s.Description = thing.description
	case *nodeTemplate:
		s.Detail, s.Description = typeNameAndDescription(thing.typ, descriptionIn(thing.body))
	case *groupTemplate:
		s.Detail, s.Description = typeNameAndDescription(thing.typ, descriptionIn(thing.body))
	case *relationshipTemplate:
		s.Detail, s.Description = typeNameAndDescription(thing.typ, thing.description)
	case *repository:
		s.Detail = thing.url
	case *file:
		s.Detail, s.Description = thing.dialect.version.String(), thing.description
	case *function:
		if s.Detail = "built in"; thing != nil {
			s.Detail, s.Description = "", descriptionIn(thing.body)
		}
	}
	return s
}

func descriptionIn(body *node) string {
	if description := body.Get("description"); description != nil {
		return description.Text
	}
	return ""
}

// typeNameAndDescription lets the description of t stand in for a missing one.
func typeNameAndDescription(t *entityType, own string) (name, description string) {
	if t == nil {
		return "", own
	}
	return t.name, cmp.Or(own, descriptionIn(t.body))
}

func schemaName(s *values.Schema) string {
	if s == nil || s.Type == nil {
		return "any type"
	}
	name := strings.TrimPrefix(s.Type.Name, normativePrefix)
	if s.Entry != nil {
		name += " of " + schemaName(s.Entry)
	}
	return name
}

// elaborate adds what would cost too much to find for every choice.
func (r *run) elaborate(s *Symbol, thing any) {
	list := func(label string, names []string) {
		if len(names) > 0 {
			s.Facts = append(s.Facts, label+": "+strings.Join(names, ", "))
		}
	}
	switch thing := thing.(type) {
	case grammarKey:
		s.Facts = []string{"A key of " + thing.of + " in " + thing.in.String()}
	case *entityType:
		s.Definition = thing.key.Range()
		list("Properties", thing.complete().properties.Keys())
		list("Attributes", thing.attributes.Keys())
		list("Capabilities", thing.capabilities.Keys())
		list("Requirements", thing.requirements.Keys())
		list("Interfaces", thing.interfaces.Keys())
	case *values.Definition:
		s.Definition = thing.Range
		if thing.Default != nil {
			if plain, ok := values.Plain(thing.Default()); ok {
				list("Default", []string{values.Show(plain)})
			}
		}
	case *capabilityDef:
		s.Definition = r.memberKey("capabilities", s.Name, func(t *entityType) bool { return t.capabilities.Get(s.Name) == thing })
		list("Properties", thing.properties.Keys())
	case *requirementDef:
		s.Definition = r.memberKey("requirements", s.Name, func(t *entityType) bool { return t.requirements.Get(s.Name) == thing })
		list("Occurrences", []string{showBounds(thing.bounds)})
	case *interfaceDef:
		s.Definition = r.memberKey("interfaces", s.Name, func(t *entityType) bool { return t.interfaces.Get(s.Name) == thing })
		list("Operations", thing.operations.Keys())
	case *operationDef:
		s.Definition = thing.at
		list("Inputs", thing.inputs.Keys())
	case *nodeTemplate:
		s.Definition = thing.name.Range()
	case *groupTemplate:
		s.Definition = thing.name.Range()
	case *relationshipTemplate:
		s.Definition = thing.name.Range()
	case *repository:
		s.Definition = thing.name.Range()
	case *file:
		s.Definition = diag.Range{File: thing.source.Name}
	case *function:
		if thing != nil {
			s.Definition = thing.key.Range()
		}
	}
}

// memberKey finds where a member is written: in the one type that has it and whose parent has not.
func (r *run) memberKey(section, name string, has func(*entityType) bool) diag.Range {
	for _, f := range r.files {
		for _, t := range f.types {
			if !has(t) || t.parent != nil && has(t.parent) {
				continue
			}
			for key := range f.listOrMap(t.body.Get(section), section) {
				if key.Text == name {
					return key.Range()
				}
			}
		}
	}
	return diag.Range{}
}
