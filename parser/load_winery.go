package parser

import (
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/library"
	"github.com/partitura/partitura/normal"
	"github.com/partitura/partitura/parser/opentosca"
)

// winery is what a run knows of the files that Winery writes.
type winery struct {
	// hasRepositories is set if types can be found by their names.
	hasRepositories bool
	// processes is nil unless the entry file is XML.
	processes map[string]*data.Map
}

// loadXML reads a template of TOSCA 1.0 as the one YAML file that says the same.
func (r *run) loadXML(entry *source.File) *file {
	result := opentosca.Translate(r.ctx, r.loader, entry, opentosca.Options{IgnorePlans: r.quirks.Has(quirk.IgnorePlans), Allow: r.allow})
	r.winery.processes = result.Processes
	main := r.addFile(entry, &parsed{root: result.Tree, problems: result.Problems}, nil)
	if main != nil {
		main.allowed = slices.Concat(main.allowed, diag.Allowed{diag.CodeBadRefinement})
	}
	maps.Copy(r.sources, result.Sources)
	return main
}

// finishXML adds what YAML cannot say, and takes back what only YAML forbids: TOSCA 1.0 lets a type widen
// what it inherits, and a plan give an operation inputs that no property has.
func (r *run) finishXML(template *normal.Template) {
	if r.winery.processes == nil || template == nil {
		return
	}
	for _, workflow := range template.Workflows {
		workflow.Process = r.winery.processes[workflow.Name]
	}
	r.problems = slices.DeleteFunc(r.problems, func(p diag.Problem) bool {
		return p.Severity == diag.Warning && (p.Code == diag.CodeBadRefinement || p.Code == diag.CodeUnknownInput)
	})
}

// keysOfTypeNames are the keys under which a YAML file names types.
var keysOfTypeNames = []string{
	"type", "derived_from", "node", "node_type", "capability", "relationship", "entry_schema", "key_schema",
	"valid_source_types", "valid_target_types", "members", "targets", "capabilities", "requirements",
}

// importByName imports the file of each type that a YAML file names, and that a repository has.
func (f *file) importByName(n *node, isName bool, seen map[string]bool) {
	switch {
	case n.Kind == yamltree.Map:
		for key, value := range n.Entries() {
			// In the short notation, a capability or a requirement is the name of a type.
			f.importByName(value, slices.Contains(keysOfTypeNames, key.Text) || isName && value.IsScalar() && key.Text != "description", seen)
		}
	case n.Kind == yamltree.List:
		for _, item := range n.Items {
			f.importByName(item, isName, seen)
		}
	case isName && !seen[n.Text] && strings.Contains(n.Text, "."):
		seen[n.Text] = true
		for family := range familyCount {
			if !f.definesOrIsGiven(family, n.Text) {
				f.importType(family, n)
			}
		}
	}
}

// importType tries each dot as the end of the namespace, as a name may have a version: my.nodes.Ubuntu_20.04-w1.
func (f *file) importType(family family, name *node) {
	const mostDotsInAName = 8
	kind := strings.ToUpper(family.word()[:1]) + family.word()[1:] + "Type"
	dot := len(name.Text)
	for range mostDotsInAName {
		if dot = strings.LastIndexByte(name.Text[:dot], '.'); dot < 0 {
			return
		}
		found, err := f.loader.FromRepository(f.ctx, kind, name.Text[:dot], name.Text[dot+1:])
		if err != nil {
			f.errorf(name, diag.CodeUnreadable, "%v", err)
		} else if found != nil && found != f.source {
			f.imports = append(f.imports, &importClause{url: name, found: found})
		}
		if err != nil || found != nil {
			return
		}
	}
}

// definesOrIsGiven keeps a repository's copies of the normative types from taking their place.
func (f *file) definesOrIsGiven(family family, name string) bool {
	isNormative := func(layer library.Layer) bool { return profileTree(layer).Get(family.section()).Get(name) != nil }
	return slices.ContainsFunc(f.types, func(t *entityType) bool { return t.family == family && t.name == name }) ||
		f.dialect.profile != "" && slices.ContainsFunc(library.ProfileLayers(f.dialect.profile), isNormative)
}
