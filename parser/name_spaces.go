package parser

import (
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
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

// newNamespace has room for the types of the given files.
func newNamespace(path string, files ...*file) *namespace {
	ns := &namespace{
		path:         path,
		functions:    map[string]*function{},
		repositories: map[string]*repository{},
		children:     map[string][]*namespace{},
	}
	ns.types = newTypeMaps(files)
	return ns
}

func newTypeMaps(files []*file) (types [familyCount]map[string]*entityType) {
	var counts [familyCount]int
	for _, f := range files {
		for _, t := range f.types {
			counts[t.family]++
		}
	}
	for family, count := range counts {
		types[family] = make(map[string]*entityType, count)
	}
	return types
}

// name builds the namespaces, and gives each type and function its name in the Clout.
func (r *run) name(main *file) {
	spaces := map[*file]*namespace{main: newNamespace("", main)}
	for queue := []*file{main}; len(queue) > 0; queue = queue[1:] {
		ns := spaces[queue[0]]
		for _, f := range unprefixedClosure(queue[0]) {
			ns.add(f)
			for _, clause := range f.imports {
				if clause.prefix == "" || clause.file == nil {
					continue
				}
				if spaces[clause.file] == nil {
					spaces[clause.file] = newNamespace(ns.path+clause.prefix+":", clause.file)
					queue = append(queue, clause.file)
				}
				if child := spaces[clause.file]; !slices.Contains(ns.children[clause.prefix], child) {
					ns.children[clause.prefix] = append(ns.children[clause.prefix], child)
				}
			}
		}
	}
	for _, f := range r.files {
		f.checkSharedPrefixes()
	}
	r.canonical = newTypeMaps(r.files)
	r.loadNormative()
	r.nameTypes()
	r.nameFunctions()
}

// checkSharedPrefixes warns of a type that cannot be named, as an earlier import under its prefix has another of its name.
func (f *file) checkSharedPrefixes() {
	for _, clause := range f.imports {
		if clause.file == nil || f.home == nil || len(f.home.children[clause.prefix]) < 2 {
			continue
		}
		for _, t := range clause.file.types {
			name := clause.prefix + ":" + t.name
			used := lookUp(f.home, name, func(ns *namespace) map[string]*entityType { return ns.types[t.family] })
			if used != nil && used != t && !t.isShadowed && !sameTree(used.body, t.body) {
				problem := f.warnf(clause.at(), diag.CodeDuplicateName, "%s is defined twice, and the definition in %s is used", named(t.family.String(), name), used.key.Range().File)
				problem.Hint = "give this import a prefix of its own"
			}
		}
	}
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
			note(f.warnf(t.key, diag.CodeDuplicateName, "%s is defined twice, in the same words", t), earlier.key.Range(), "the other definition")
			t.isRepeat = true
		default:
			ns.shadow(earlier, t)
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

// shadow chooses between two types of one name. A file wins over those that
// lie further from the entry file, and else the later one does.
func (ns *namespace) shadow(earlier, later *entityType) {
	winner, loser := later, earlier
	if earlier.file.distance < later.file.distance {
		winner, loser = earlier, later
	}
	ns.types[winner.family][winner.name], loser.isShadowed = winner, true
	if problem := later.file.reportDuplicate(later.key, earlier.key, later.String()); winner.file.excusesImport(problem) {
		problem.Message += ", and the definition in " + winner.file.source.Name + " is used"
	}
}

func (r *run) reportDuplicate(at, earlier *node, what string) *reported {
	if main := r.files[0].source.Name; earlier.Range().File == main && at.Range().File != main {
		// The user's own file is the likelier one to change.
		at, earlier = earlier, at
	}
	problem := r.errorf(at, diag.CodeDuplicateName, "%s is defined twice", what)
	note(problem, earlier.Range(), "the other definition")
	if at.File != earlier.File {
		problem.Hint = "rename one, or import its file under a prefix"
	}
	return problem
}

func sameTree(a, b *node) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, sameTree)
}

// nameTypes lets types keep their names. Of two that clash, the one further
// from the entry file stands behind its prefixes.
func (r *run) nameTypes() {
	ofSimpleProfile := simpleProfileFiles(r.files)
	var types, shadowed []*entityType
	for _, f := range r.files {
		for _, t := range f.types {
			switch {
			case t.isRepeat || t.normal.Name != "":
			case t.isShadowed:
				shadowed = append(shadowed, t)
			default:
				types = append(types, t)
			}
		}
	}
	for _, t := range append(types, shadowed...) {
		name := t.name
		if given := t.metadataText("tosca.canonical-name"); given != "" {
			name = given
		} else if ofSimpleProfile[t.file] {
			name = normativePrefix + name
		}
		isTaken := func(name string) bool { return r.canonical[t.family][name] != nil }
		t.normal.Name = uniqueName(name, t.file.home.path+t.name, isTaken)
		r.canonical[t.family][t.normal.Name] = t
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
