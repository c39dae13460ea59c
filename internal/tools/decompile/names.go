package decompile

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/library"
	"github.com/partitura/partitura/parser"
)

const normativePrefix = "tosca::"

// family is a kind of type, by its key in a Clout's definitions and in a template.
type family struct{ key, section string }

func families() []family {
	return []family{
		{"data", "data_types"}, {"artifacts", "artifact_types"}, {"capabilities", "capability_types"},
		{"interfaces", "interface_types"}, {"relationships", "relationship_types"}, {"nodes", "node_types"},
		{"groups", "group_types"}, {"policies", "policy_types"},
	}
}

// normativeTypes knows the built-in profiles.
type normativeTypes struct {
	// fullNames has each type's name in a template, by its family and its name in a Clout.
	fullNames map[[2]string]string
	// definitions are those of TOSCA 1.3, as a Clout holds them.
	definitions *data.Map
}

func readNormativeTypes(ctx context.Context) *normativeTypes {
	n := &normativeTypes{fullNames: map[[2]string]string{}}
	in13 := map[string][]string{}
	for i, layer := range slices.Concat(library.ProfileLayers("simple-1.0"), library.ProfileLayers("nfv-1.0")[1:]) {
		root, _ := yamltree.Parse(layer.Name, layer.Data)
		for _, f := range families() {
			for name, body := range root.Get(f.section).Entries() {
				short, _, _ := strings.Cut(body.Get(graph.MetadataKey).Get("partitura.names").Text, " ")
				key := [2]string{f.key, normativePrefix + short}
				n.fullNames[key] = cmp.Or(n.fullNames[key], name.Text)
				if i == 0 {
					in13[f.key] = append(in13[f.key], name.Text)
				}
			}
		}
	}
	loader := source.NewLoader(source.Options{Stdin: strings.NewReader(codec.YAMLText(templateUsing(in13), codec.Source))})
	if file, err := loader.Entry(ctx, "-"); err == nil {
		// The template leaves required properties out, which does the table of definitions no harm.
		if template := parser.Parse(ctx, loader, file, parser.Options{}).Template; template != nil {
			n.definitions = template.Definitions
		}
	}
	return n
}

// templateUsing returns a template whose Clout defines the given types of each family.
func templateUsing(types map[string][]string) *data.Map {
	typed := func(family string, more ...any) *data.Map {
		m := &data.Map{}
		for i, name := range types[family] {
			m.Set(family+strconv.Itoa(i), data.NewMap(append([]any{"type", name}, more...)...))
		}
		return m
	}
	var policies []any
	for name, policy := range typed("policies").All() {
		policies = append(policies, data.NewMap(name, policy))
	}
	nodes := typed("nodes")
	nodes.Set("user", data.NewMap("type", "User", "artifacts", typed("artifacts", "file", "/none")))
	return data.NewMap(
		"tosca_definitions_version", "tosca_simple_yaml_1_3",
		"node_types", data.NewMap("User", data.NewMap("capabilities", typed("capabilities"), "interfaces", typed("interfaces"))),
		"topology_template", data.NewMap("inputs", typed("data"), "node_templates", nodes,
			"relationship_templates", typed("relationships"), "groups", typed("groups"), "policies", policies),
	)
}

// nameTypes finds new names for the types and functions whose own a template cannot define.
func (w *writer) nameTypes() {
	taken := map[string]bool{}
	scripts := graph.ScriptNames(w.root)
	for _, name := range scripts {
		taken[name] = true
	}
	for _, f := range families() {
		for name := range members(w.definitions, f.key) {
			taken[name] = true
		}
	}
	give := func(name, wanted string) {
		if wanted == name || w.renamed[name] != "" {
			return
		}
		for taken[wanted] {
			wanted += "_"
		}
		w.renamed[name], taken[wanted] = wanted, true
	}
	for _, f := range families() {
		for name := range members(w.definitions, f.key) {
			switch short, isNormative := strings.CutPrefix(name, normativePrefix); {
			case !isNormative:
				give(name, strings.NewReplacer("::", ".", ":", ".").Replace(name))
			case w.version == v13 && !data.MapAt(w.normative.definitions, f.key).Has(name):
				w.nameOutsider(f.key, name, short)
			}
		}
	}
	for name := range members(w.definitions, "functions") {
		scripts = append(scripts, values.FunctionPrefix+name)
	}
	for _, name := range scripts {
		give(name, strings.NewReplacer("/", "_", ":", "_").Replace(name))
		if constraint, ok := strings.CutPrefix(name, "tosca.constraint."); ok && w.renamed[name] != "" {
			w.renamed[values.ValidationPrefix+constraint] = values.ValidationPrefix + strings.TrimPrefix(w.renamed[name], "tosca.constraint.")
		}
	}
}

// nameOutsider names a normative type that 1.3 lacks, or that a Clout of 1.3 calls otherwise.
func (w *writer) nameOutsider(family, name, short string) {
	full := w.normative.fullNames[[2]string{family, name}]
	for in13 := range members(w.normative.definitions, family) {
		if w.normative.fullNames[[2]string{family, in13}] != full {
			continue
		}
		if !data.MapAt(w.definitions, family).Has(in13) {
			w.renamed[family+" "+name] = in13
			return
		}
		full = ""
	}
	w.renamed[family+" "+name] = cmp.Or(full, "legacy."+family+"."+short)
}

func (w *writer) rename(name string) string {
	return cmp.Or(w.renamed[name], name)
}

// isRenamed reports whether a name of the Clout has become the other in the archive.
func (w *writer) isRenamed(name, other string) bool {
	return w.renamed[name] == other || strings.HasPrefix(name, normativePrefix) &&
		slices.ContainsFunc(families(), func(f family) bool { return w.renamed[f.key+" "+name] == other })
}

func isQuantity(typeName string) bool {
	return strings.HasPrefix(typeName, "scalar-unit.") && values.Builtin(typeName) != nil
}

func builtinQuantity(name string) *data.Map {
	return data.NewMap("parent", "scalar", "units", values.Builtin(name).Data().Get(graph.UnitsKey))
}

// typeName returns what the template calls a type.
func (w *writer) typeName(family, name string) string {
	isBuiltin := family == "data" && !data.MapAt(w.definitions, family).Has(name)
	switch {
	case isBuiltin && isQuantity(name) && w.version == v20:
		w.quantities.Set(name, true)
		w.renamed[name] = normativePrefix + name
	case isBuiltin && name == "range":
		w.needs(v13, "the type range")
	case isBuiltin && (name == "bytes" || name == "scalar"):
		w.needs(v20, "the type "+name)
	case isBuiltin && (name == "null" || name == "nil"):
		w.renamed[name] = w.key("null", "nil")
	}
	short, isNormative := strings.CutPrefix(w.rename(name), normativePrefix)
	switch {
	case !isNormative || w.inProfile:
		return short
	case w.version == v20:
		return "tosca:" + short
	}
	name = cmp.Or(w.renamed[family+" "+name], name)
	return cmp.Or(w.normative.fullNames[[2]string{family, name}], name)
}

// putType writes the name of the type under a key of from.
func (w *writer) putType(m *data.Map, key, family string, from *data.Map, fromKey string) *data.Map {
	if name := data.StringAt(from, fromKey); name != "" {
		m.Set(key, w.typeName(family, name))
	}
	return m
}

func (w *writer) typeNames(family string, from *data.Map, key string) (names []any) {
	for _, name := range data.ListAt(from, key) {
		own := family
		if family == "nodes" && !data.MapAt(w.definitions, family).Has(asString(name)) {
			// Members and targets may be groups.
			own = "groups"
		}
		names = append(names, w.typeName(own, asString(name)))
	}
	return names
}
