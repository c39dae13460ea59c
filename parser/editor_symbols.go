package parser

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
)

// Symbol is something that a template can name.
type Symbol struct {
	// Kind is a word such as "key", "property" or "node type".
	Kind, Name string
	// Detail is a few words on its type, and Note one more line about it.
	Detail, Description, Note string
	// IsBare is set on a number or a boolean, which must not be put in quotes.
	IsBare bool
	// Definition is set on a property, an attribute or an input.
	Definition *values.Definition
	// Key and Body are where a type or a template is written.
	Key, Body *yamltree.Node

	thing any
}

func describeAll[T any](kind string, members *data.Ordered[T]) (symbols []Symbol) {
	for name, member := range members.All() {
		symbols = append(symbols, describe(kind, name, member))
	}
	return symbols
}

func describe(kind, name string, thing any) Symbol {
	s := Symbol{Kind: kind, Name: name, thing: thing}
	var t *entityType
	switch thing := thing.(type) {
	case *entityType:
		if thing == nil {
			return Symbol{Kind: kind, Name: name, Detail: "built in"}
		}
		s.Key, s.Body = thing.key, thing.body
		if parent := thing.body.Get("derived_from"); parent != nil {
			s.Detail = "derived from " + parent.Text
		}
	case *function:
		if thing == nil {
			return Symbol{Kind: kind, Name: name, Detail: "built in"}
		}
		s.Key, s.Body = thing.key, thing.body
	case *values.Definition:
		s.Definition = thing
	case *capabilityDef:
		t, s.Description = thing.typ, thing.description
	case *requirementDef:
		t, s.Description, s.Note = cmp.Or(thing.capability, thing.nodeType), thing.description, "Occurrences: "+showBounds(thing.bounds)
	case *interfaceDef:
		t = thing.typ
	case *operationDef:
		s.Description = thing.description
	case *nodeTemplate:
		t, s.Key, s.Body = thing.typ, thing.name, thing.body
	case *groupTemplate:
		t, s.Key, s.Body = thing.typ, thing.name, thing.body
	case *relationshipTemplate:
		t, s.Key, s.Description = thing.typ, thing.name, thing.description
	case *repository:
		s.Key, s.Detail = thing.name, thing.url
	case *file:
		s.Detail, s.Description = thing.dialect.version.String(), thing.description
	}
	s.Description = cmp.Or(s.Description, descriptionIn(s.Body))
	if t != nil {
		s.Detail, s.Description = t.name, cmp.Or(s.Description, descriptionIn(t.body))
	}
	return s
}

func descriptionIn(body *node) string {
	if description := body.Get("description"); description != nil {
		return description.Text
	}
	return ""
}

// Members returns the parts of s that are of one kind, inherited ones included.
func (s Symbol) Members(kind string) []Symbol {
	var m members
	var operations *data.Ordered[*operationDef]
	var inputs *definitions
	switch thing := s.thing.(type) {
	case *entityType:
		m = thing.complete().members
	case *nodeTemplate:
		m = *thing.typ.complete().inherited()
	case *capabilityDef:
		m.properties, m.attributes = thing.properties, thing.attributes
	case *interfaceDef:
		operations = thing.operations
	case *operationDef:
		inputs = thing.inputs
	}
	return slices.DeleteFunc(slices.Concat(
		describeAll("property", m.properties), describeAll("attribute", m.attributes),
		describeAll("capability", m.capabilities), describeAll("requirement", m.requirements),
		describeAll("interface", m.interfaces), describeAll("artifact", m.artifacts),
		describeAll("operation", operations), describeAll("input", inputs),
	), func(member Symbol) bool { return member.Kind != kind })
}

// Scope is what the names in one file can refer to.
type Scope struct{ file *file }

// Place returns where s is written, or nothing if it is built in.
func (sc Scope) Place(s Symbol) diag.Range {
	switch thing := s.thing.(type) {
	case *capabilityDef:
		return sc.file.memberKey("capabilities", s.Name, func(t *entityType) bool { return t.capabilities.Get(s.Name) == thing })
	case *requirementDef:
		return sc.file.memberKey("requirements", s.Name, func(t *entityType) bool { return t.requirements.Get(s.Name) == thing })
	case *interfaceDef:
		return sc.file.memberKey("interfaces", s.Name, func(t *entityType) bool { return t.interfaces.Get(s.Name) == thing })
	case *operationDef:
		return thing.at
	case *file:
		return diag.Range{File: thing.source.Name}
	}
	if s.Definition != nil {
		return s.Definition.Range
	}
	return s.Key.Range()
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

// Types returns the types that the file defines.
func (sc Scope) Types() (symbols []Symbol) {
	for _, t := range sc.file.types {
		symbols = append(symbols, describe(t.family.String(), t.name, t))
	}
	return symbols
}

// Nodes returns the node templates.
func (sc Scope) Nodes() []Symbol {
	if sc.file.topology == nil {
		return nil
	}
	return describeAll("node", &sc.file.topology.nodes)
}

// Inputs returns those of the workflow that is being read, if any, and those of the topology.
func (sc Scope) Inputs() (workflow, topology []Symbol) {
	if top := sc.file.topology; top != nil {
		return describeAll("input", top.workflowInputs), describeAll("input", top.inputs)
	}
	return nil, nil
}

// Import returns the file that the listener's scalar imports, or nil, and whether the scalar is a path.
func (sc Scope) Import() (imported *Symbol, isPath bool) {
	for _, clause := range sc.file.imports {
		if !sc.file.editor.isAt(clause.at()) {
			continue
		}
		if clause.file != nil {
			imported = new(describe("file", clause.at().Text, clause.file))
		}
		return imported, clause.url != nil && clause.repository == nil
	}
	return nil, false
}

// HasDollarCalls reports whether calls are written as in TOSCA 2.0.
func (sc Scope) HasDollarCalls() bool { return sc.file.dialect.dollarCalls }

// Unescape returns the name that a key stands for.
func (sc Scope) Unescape(key string) string { return sc.file.unescape(key) }

// Call takes n apart. The name is nil if n is no call.
func (sc Scope) Call(n *yamltree.Node) (name *yamltree.Node, function string, arguments []*yamltree.Node) {
	if name = sc.file.callName(n); name == nil {
		return nil, "", nil
	}
	return name, sc.file.functionName(name), argumentsOf(n)
}

// Functions returns the functions, by the names that calls use.
func (sc Scope) Functions() (symbols []Symbol) {
	names, prefix := simpleFunctions(), ""
	if sc.HasDollarCalls() {
		names, prefix = sc.file.functionNames(), "$"
	}
	for _, name := range names {
		symbols = append(symbols, describe("function", prefix+name, sc.file.findFunction(name)))
	}
	return symbols
}

// Function returns the function that a call names, if the template defines it.
func (sc Scope) Function(name *yamltree.Node) (Symbol, bool) {
	fn := sc.file.findFunction(sc.file.functionName(name))
	return describe("function", name.Text, fn), fn != nil
}
