package parser

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
)

// lookUp finds a name that may stand behind prefixes.
func lookUp[T any](ns *namespace, name string, in func(*namespace) map[string]*T) *T {
	if found := in(ns)[name]; found != nil {
		return found
	}
	if prefix, rest, ok := strings.Cut(name, ":"); ok {
		for _, child := range ns.children[prefix] {
			if found := lookUp(child, rest, in); found != nil {
				return found
			}
		}
	}
	return nil
}

// declaredType returns the type that name means in this file, or nil.
func (f *file) declaredType(family family, name string) *entityType {
	if t := f.visibleType(family, name); t != nil || !f.dialect.lenient {
		return t
	}
	if t := f.strayType(family, name); t != nil || f.dialect.profile == "" {
		return t
	}
	return f.suppliedType(family, name)
}

// strayType returns the one type of that name in any namespace. Modelling tools
// write a prefix on every import and on no name.
func (r *run) strayType(family family, name string) *entityType {
	if r.anywhere[family] == nil {
		r.anywhere[family] = map[string][]*entityType{}
		for _, f := range r.files {
			for _, t := range f.types {
				if t.family == family && !t.isRepeat && !t.isShadowed {
					r.anywhere[family][t.name] = append(r.anywhere[family][t.name], t)
				}
			}
		}
	}
	if found := r.anywhere[family][name]; len(found) == 1 {
		return found[0]
	}
	return nil
}

func (f *file) warnIfStray(t *entityType, name *node) {
	if t != nil && f.source != nil && t.file.source != nil && t.file.home != f.home && f.visibleType(t.family, name.Text) == nil {
		f.warnf(name, diag.CodeNonStandard, "%s is in another namespace", t).Hint = f.typeHint(t.family, name.Text)
	}
}

func (f *file) visibleType(family family, name string) *entityType {
	t := lookUp(f.home, name, func(ns *namespace) map[string]*entityType { return ns.types[family] })
	if t == nil && f.dialect.profile != "" {
		if qualified, ok := strings.CutPrefix(name, simpleNamespace); ok {
			_, name, _ = strings.Cut(qualified, "/")
		}
		t = f.normative.types[family][name]
	}
	return t
}

// findType is like declaredType, with the type's ancestry linked.
func (f *file) findType(family family, name string) *entityType {
	t := f.declaredType(family, name)
	if t != nil {
		t.link()
		f.need(t.unit)
	}
	return t
}

// typeNamed is like findType for a name that must be right. It reports one that is not.
func (f *file) typeNamed(family family, name *node) *entityType {
	f.editor.offerTypes(name, f, family)
	if name == nil || !isPlainName(name) && !f.isName(name, "the "+family.String()) {
		return nil
	}
	t := f.findType(family, name.Text)
	if t == nil && !f.incomplete {
		if root := f.standIn(family, name); root != nil {
			return root
		}
		problem := f.errorf(name, diag.CodeUnknownType, "unknown %s", named(family.String(), name.Text))
		problem.Hint = f.typeHint(family, name.Text)
	}
	f.warnIfStray(t, name)
	return t
}

func (f *file) typeHint(wanted family, name string) string {
	if !f.mayHint() {
		return ""
	}
	candidates := f.typeNames(wanted)
	for _, candidate := range candidates {
		if strings.HasSuffix(candidate, ":"+name) || strings.HasSuffix(candidate, "."+name) {
			return fmt.Sprintf("did you mean %q?", candidate)
		}
	}
	if short := name[strings.LastIndexByte(name, '.')+1:]; f.dialect.profile == "" && strings.HasPrefix(name, "tosca.") && slices.Contains(candidates, short) {
		return fmt.Sprintf("did you mean %q?", short)
	}
	if builtin := builtinFor(name); wanted == dataFamily && builtin != "" {
		return fmt.Sprintf("did you mean %q?", builtin)
	}
	for other := range familyCount {
		if other != wanted && f.declaredType(other, name) != nil {
			return fmt.Sprintf("%q is among the %ss", name, other)
		}
	}
	hint := spell.Hint(name, candidates)
	if hint == "" && f.dialect.profile == "" && (strings.HasPrefix(name, "tosca.") || strings.HasPrefix(name, "scalar-unit.")) {
		return "TOSCA 2.0 has no such type of its own: define it, or import a profile"
	}
	return hint
}

// builtinFor translates the names that other languages have for the built-in types.
func builtinFor(name string) string {
	return map[string]string{
		"int": "integer", "long": "integer", "str": "string", "text": "string", "bool": "boolean",
		"number": "float", "double": "float", "array": "list", "dict": "map", "object": "map",
	}[name]
}

// typeNames lists the names that this file can use, to one level of prefixes.
func (f *file) typeNames(family family) []string {
	names := slices.Sorted(maps.Keys(f.home.types[family]))
	for _, prefix := range slices.Sorted(maps.Keys(f.home.children)) {
		for _, child := range f.home.children[prefix] {
			for _, name := range slices.Sorted(maps.Keys(child.types[family])) {
				names = append(names, prefix+":"+name)
			}
		}
	}
	if family == dataFamily {
		names = append(names, f.dialect.builtins...)
	}
	if f.dialect.profile != "" {
		names = append(names, slices.Sorted(maps.Keys(f.normative.types[family]))...)
	}
	return names
}
