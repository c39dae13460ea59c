package parser

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/spell"
)

// namespace holds what a file defines together with all that it imports
// without a prefix. Those files see each other, as real templates assume.
type namespace struct {
	// path is the chain of prefixes by which the entry file first reaches it.
	path         string
	types        [familyCount]map[string]*entityType
	functions    map[string]*function
	repositories map[string]*repository
	// children are the namespaces imported under each prefix.
	children map[string][]*namespace
}

func newNamespace(path string) *namespace {
	ns := &namespace{
		path:         path,
		functions:    map[string]*function{},
		repositories: map[string]*repository{},
		children:     map[string][]*namespace{},
	}
	for family := range familyCount {
		ns.types[family] = map[string]*entityType{}
	}
	return ns
}

// name builds the namespaces, and gives each type and function its name in the Clout.
func (r *run) name(main *file) {
	spaces := map[*file]*namespace{main: newNamespace("")}
	for queue := []*file{main}; len(queue) > 0; queue = queue[1:] {
		ns := spaces[queue[0]]
		for _, f := range unprefixedClosure(queue[0]) {
			ns.add(f)
			for _, clause := range f.imports {
				if clause.prefix == "" || clause.file == nil {
					continue
				}
				if spaces[clause.file] == nil {
					spaces[clause.file] = newNamespace(ns.path + clause.prefix + ":")
					queue = append(queue, clause.file)
				}
				if child := spaces[clause.file]; !slices.Contains(ns.children[clause.prefix], child) {
					ns.children[clause.prefix] = append(ns.children[clause.prefix], child)
				}
			}
		}
	}
	for family := range familyCount {
		r.canonical[family] = map[string]*entityType{}
	}
	r.loadNormative()
	r.nameTypes()
	r.nameFunctions()
}

func unprefixedClosure(start *file) []*file {
	files, seen := []*file{start}, map[*file]bool{start: true}
	for i := 0; i < len(files); i++ {
		for _, clause := range files[i].imports {
			if clause.prefix == "" && clause.file != nil && !seen[clause.file] {
				seen[clause.file] = true
				files = append(files, clause.file)
			}
		}
	}
	return files
}

func (ns *namespace) add(f *file) {
	if f.home == nil {
		f.home = ns
	}
	for _, t := range f.types {
		earlier := ns.types[t.family][t.name]
		switch {
		case earlier == nil:
			ns.types[t.family][t.name] = t
		case earlier.file == f:
			// The YAML reader has reported the duplicate key.
		case sameTree(earlier.body, t.body):
			note(f.warnf(t.key, "duplicate-name", "%s is defined twice, in the same words", t), earlier.key.Range(), "the other definition")
			t.unused = true
		default:
			f.reportDuplicate(t.key, earlier.key, t.String())
		}
	}
	for _, fn := range f.functions {
		if fn.inService {
			continue
		}
		if earlier := ns.functions[fn.key.Text]; earlier != nil {
			f.reportDuplicate(fn.key, earlier.key, named("function", fn.key.Text))
			continue
		}
		ns.functions[fn.key.Text] = fn
	}
	for name, repo := range f.repositories.All() {
		earlier := ns.repositories[name]
		switch {
		case earlier == nil:
			ns.repositories[name] = repo
		case earlier.url != repo.url || !f.dialect.lenient:
			f.reportDuplicate(repo.name, earlier.name, named("repository", name))
		}
	}
}

func (r *run) reportDuplicate(at, earlier *node, what string) {
	if main := r.files[0].source.Name; earlier.Range().File == main && at.Range().File != main {
		// The user's own file is the likelier one to change.
		at, earlier = earlier, at
	}
	problem := r.errorf(at, "duplicate-name", "%s is defined twice", what)
	note(problem, earlier.Range(), "the other definition")
	if at.File != earlier.File {
		problem.Hint = "rename one, or import its file under a prefix"
	}
}

func sameTree(a, b *node) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, sameTree)
}

// nameTypes lets types keep their names. Of two that clash, the one further
// from the entry file stands behind its prefixes.
func (r *run) nameTypes() {
	ofSimpleProfile := simpleProfileFiles(r.files)
	for _, f := range r.files {
		for _, t := range f.types {
			if t.unused || t.normal.Name != "" {
				continue
			}
			name := t.name
			if given := t.metadataText("tosca.canonical-name"); given != "" {
				name = given
			} else if ofSimpleProfile[f] {
				name = normativePrefix + name
			}
			isTaken := func(name string) bool { return r.canonical[t.family][name] != nil }
			t.normal.Name = uniqueName(name, f.home.path+t.name, isTaken)
			r.canonical[t.family][t.normal.Name] = t
		}
	}
}

func uniqueName(plain, qualified string, isTaken func(string) bool) string {
	if !isTaken(plain) {
		return plain
	}
	name := qualified
	for i := 2; isTaken(name); i++ {
		name = fmt.Sprintf("%s~%d", qualified, i)
	}
	return name
}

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
	return f.strayType(family, name)
}

// strayType returns the one type of that name in any namespace. Modelling tools
// write a prefix on every import and on no name.
func (r *run) strayType(family family, name string) *entityType {
	if r.anywhere[family] == nil {
		r.anywhere[family] = map[string][]*entityType{}
		for _, f := range r.files {
			for _, t := range f.types {
				if t.family == family && !t.unused {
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
	if t != nil && t.file.home != f.home && f.visibleType(t.family, name.Text) == nil {
		f.warnf(name, "non-standard", "%s is in another namespace", t).Hint = f.typeHint(t.family, name.Text)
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
	}
	return t
}

// typeNamed is like findType for a name that must be right. It reports one that is not.
func (f *file) typeNamed(family family, name *node) *entityType {
	f.index.offerTypes(name, f, family)
	if name == nil || !f.isName(name, "the "+family.String()) {
		return nil
	}
	t := f.findType(family, name.Text)
	if t == nil && !f.incomplete {
		problem := f.errorf(name, "unknown-type", "unknown %s", named(family.String(), name.Text))
		problem.Hint = f.typeHint(family, name.Text)
	}
	f.warnIfStray(t, name)
	return t
}

// typesNamed reads a list of types. It is nil only if there is no list.
func (f *file) typesNamed(family family, n *node, what string) []*entityType {
	names := f.names(n, what)
	if names == nil {
		return nil
	}
	types := make([]*entityType, 0, len(names))
	for _, name := range names {
		t := f.typeNamed(family, name)
		if t == nil {
			return nil
		}
		types = append(types, t)
	}
	return types
}

func (f *file) typeHint(wanted family, name string) string {
	if len(f.problems) > mostHints {
		return ""
	}
	candidates := f.typeNames(wanted)
	for _, candidate := range candidates {
		if strings.HasSuffix(candidate, ":"+name) || strings.HasSuffix(candidate, "."+name) {
			return fmt.Sprintf("did you mean %q?", candidate)
		}
	}
	for other := range familyCount {
		if other != wanted && f.findType(other, name) != nil {
			return fmt.Sprintf("%q is among the %ss", name, other)
		}
	}
	hint := spell.Hint(name, candidates)
	if hint == "" && f.dialect.profile == "" && (strings.HasPrefix(name, "tosca.") || strings.HasPrefix(name, "scalar-unit.")) {
		return "TOSCA 2.0 has no such type of its own: define it, or import a profile"
	}
	return hint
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
