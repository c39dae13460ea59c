package bpel

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
)

// variables are those of one scope, with the local names of their types.
type variables struct {
	outer *variables
	types *data.Map
}

func (v *variables) has(name string) bool {
	for ; v != nil; v = v.outer {
		if v.types.Has(name) {
			return true
		}
	}
	return false
}

// with adds a variable that a handler or a loop declares.
func (v *variables) with(name string) *variables {
	return &variables{v, data.NewMap(name, "")}
}

// visible returns the names that are declared, each once.
func (v *variables) visible(names []string) (declared []any) {
	seen := map[string]bool{}
	for _, name := range names {
		if name != "" && !seen[name] && v.has(name) {
			declared = append(declared, name)
		}
		seen[name] = true
	}
	return declared
}

// declareVariables returns an assign for each variable that has a first value.
func (r *reader) declareVariables(scope *xmltree.Element, around surroundings) (initializers []any) {
	for e := range scope.All("variables", "variable") {
		name := r.Required(e, "name")
		around.variables.types.Set(name, xmltree.LocalName(cmp.Or(e.Attribute("messageType"), e.Attribute("type"), e.Attribute("element"))))
		if from := e.First("from"); from != nil {
			assign := r.newActivity(e, "assign")
			data.Put(assign, graph.ReadsKey, r.use(e, around, variablesOf(from)...))
			assign.Set(graph.WritesKey, []any{name})
			assign.Set(graph.AttributesKey, data.NewMap(graph.SourceKey, string(e.Source)))
			initializers = append(initializers, assign)
		}
	}
	return initializers
}

// use returns the variables that an activity names. One that nothing declares becomes the process's.
func (r *reader) use(e *xmltree.Element, around surroundings, names ...string) []any {
	for _, name := range names {
		if name != "" && name != opaque && !around.variables.has(name) {
			r.Warnf(e, diag.CodeUnknownVariable, "variable %q is not declared", name)
			r.undeclared.Set(name, "")
		}
	}
	return around.variables.visible(names)
}

// readAssign sets `copies` if the assign does nothing but copy whole variables.
func (r *reader) readAssign(e *xmltree.Element, activity *data.Map) (reads, writes []string) {
	var copies []any
	isPlain := e.First("extensionAssignOperation") == nil
	for c := range e.All("copy") {
		from, to := c.First("from"), c.First("to")
		reads = append(reads, variablesOf(from)...)
		if targets := variablesOf(to); len(targets) > 0 {
			reads, writes = append(reads, targets[1:]...), append(writes, targets[0])
		}
		isPlain = isPlain && isWholeVariable(from) && isWholeVariable(to)
		copies = append(copies, data.NewMap(graph.FromKey, from.Attribute("variable"), graph.ToKey, to.Attribute("variable")))
	}
	if isPlain {
		data.Put(activity, graph.CopiesKey, copies)
	}
	return reads, writes
}

func isWholeVariable(e *xmltree.Element) bool {
	name := e.Attribute("variable")
	return name != "" && name != opaque && len(e.Children) == 0 && e.Attribute("part") == "" && e.Attribute("property") == ""
}

// variablesOf returns those that a from or a to names, in an attribute or as $name outside strings.
func variablesOf(e *xmltree.Element) (names []string) {
	if name := e.Attribute("variable"); name != "" {
		return []string{name}
	}
	for text := e.Content(); ; {
		at := strings.IndexAny(text, `$"'`)
		if at < 0 {
			return names
		}
		if sign := text[at : at+1]; sign != "$" {
			_, text, _ = strings.Cut(text[at+1:], sign)
			continue
		}
		rest := strings.TrimLeftFunc(text[at+1:], isNameCharacter)
		names, text = append(names, text[at+1:len(text)-len(rest)]), rest
	}
}

// isNameCharacter leaves out the dot, which starts the part of a variable.
func isNameCharacter(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' || c == '-'
}

// variablesIn gathers the reads or the writes of all that lies in an activity.
func variablesIn(activity *data.Map, key string) (names []string) {
	for agenda := []*data.Map{activity}; len(agenda) > 0; agenda = agenda[1:] {
		for _, name := range data.ListAt(agenda[0], key) {
			if name, ok := name.(string); ok {
				names = append(names, name)
			}
		}
		agenda = append(append(agenda, childrenOf(agenda[0], "activities")...), childrenOf(agenda[0], "handlers")...)
	}
	return names
}
