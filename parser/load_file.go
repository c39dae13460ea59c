package parser

import (
	"fmt"
	"iter"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/load/source"
)

// newFile reads the top level of a file. It returns nil for one that is not TOSCA.
func (r *run) newFile(src *source.File, root *node, importer *file) *file {
	f := &file{run: r, source: src, isImport: importer != nil, allowed: r.allowedIn(importer != nil)}
	if f.isImport {
		f.distance = importer.distance + 1
	}
	r.editor.locate(f, root)
	if root.Kind != yamltree.Map {
		message := fmt.Sprintf("a TOSCA file is a map that starts with %q, and this is %s", versionKey, root.Kind)
		if root.Kind == yamltree.Null {
			message = fmt.Sprintf("the file is empty: a TOSCA file starts with %q", versionKey)
		}
		r.report(diag.Error, root, diag.CodeMissingKey, "", message).Range.File = src.Name
		return nil
	}
	if f.dialect = r.dialectOf(root, importer); f.dialect == nil {
		return nil
	}
	f.literalReader, f.callReader = f.forValues().newReaders()
	outlineReader{f}.readTopLevel(root, importer == nil)
	return f
}

func (r *run) dialectOf(root *node, importer *file) *dialect {
	if r.refusesLanguage(root) {
		return nil
	}
	version := root.Get(versionKey)
	if version == nil {
		if importer != nil && importer.dialect.lenient {
			r.warnf(root, diag.CodeNonStandard, "the file has no %q, and is read as %s", versionKey, importer.dialect.version)
			return importer.dialect
		}
		problem := r.errorf(root, diag.CodeMissingKey, "a TOSCA file must start with %q", versionKey)
		problem.Hint = "add the line \"" + versionKey + ": tosca_simple_yaml_1_3\", or tosca_2_0"
		if root.Get("vertexes") != nil {
			problem.Hint = `this looks like a Clout, which the "clout" program reads`
		}
		return nil
	}
	d := dialectNamed(version.Text)
	if short, ok := strings.CutSuffix(version.Text, "_0"); d == nil && ok && strings.HasPrefix(short, "tosca_simple_yaml_1_") && dialectNamed(short) != nil {
		r.warnf(version, diag.CodeNonStandard, "the version %q has a number too many", version.Text).Hint = "write " + short
		return dialectNamed(short)
	}
	if d == nil {
		problem := r.errorf(version, diag.CodeUnknownVersion, "unknown TOSCA version %q", version.Text)
		problem.Hint = "the versions are " + strings.Join(versionNames(), ", ")
	}
	return d
}

func (f outlineReader) readTopLevel(root *node, isEntry bool) {
	m := f.fields(root, "the file")
	f.readHeader(m)
	f.readScripts(root.Get("metadata"))
	f.readRepositories(m.get("repositories", all))
	f.readImports(m.get("imports", all))
	for family := range familyCount {
		f.declareTypes(family, m.get(family.section(), all))
	}
	f.declareFunctions(m.get("functions", v20))
	if f.quirks.Has(quirk.IgnoreAnnotations) {
		m.value("annotation_types", all)
	}
	if f.topologyBody = m.either("topology_template", "service_template"); f.topologyBody != nil {
		f.topologyKey = m.key("topology_template")
		if m.has("service_template") {
			f.topologyKey = m.key("service_template")
		}
		if isEntry && f.dialect.dollarCalls {
			f.declareServiceFunctions(f.topologyBody.Get("functions"))
		}
		if f.profileName != "" {
			f.errorf(f.topologyKey, diag.CodeConflictingKeys, "a file that defines a profile cannot also have a service template")
		}
	}
	m.done()
	f.noteLostDefinitions(m)
	if isEntry {
		f.noteLostTopology(m)
	}
}

// readHeader reads what a file says of itself, on which no importer depends.
func (f outlineReader) readHeader(m *fields) {
	defer f.enter(f.enter(f.newUnit()))
	root := m.node
	if m.value(versionKey, all) != nil && root.Items[0].Text != versionKey {
		f.checkVersionFirst(m.key(versionKey), root)
	}
	f.description = m.description(all)
	f.metadata = m.metadata(all)
	f.checkTemplateMetadata(root.Get("metadata"))
	if strings.HasPrefix(m.text("namespace", v12and13), "http://docs.oasis-open.org/tosca") {
		f.warnf(m.key("namespace"), diag.CodeNonStandard, "this namespace is reserved for TOSCA's own types")
	}
	m.text("tosca_default_namespace", v10)
	for _, name := range []string{"template_name", "template_author", "template_version"} {
		f.readTopLevelMetadata(m, name)
	}
	f.profileName = m.text("profile", v20)
	f.checkMacros(m.get("dsl_definitions", all))
}

// checkVersionFirst lets a file's keys be in any order if they are sorted or
// it is JSON: tools write them so, and no person chose that order.
func (f outlineReader) checkVersionFirst(key, root *node) {
	sorted := root.Len() > 3
	for i := 2; i < len(root.Items); i += 2 {
		sorted = sorted && root.Items[i-2].Text < root.Items[i].Text
	}
	severity := diag.Error
	if sorted || key.Quoted {
		severity = diag.Warning
	}
	f.report(severity, key, diag.CodeMisplacedKey, "move it to the top", fmt.Sprintf("%q must be the first key of the file", versionKey))
}

// checkTemplateMetadata checks the keys of the metadata to which 1.x gives a type.
func (f outlineReader) checkTemplateMetadata(metadata *node) {
	if !f.dialect.textMetadata {
		return
	}
	for _, name := range []string{"template_name", "template_author", "template_version"} {
		value := metadata.Get(name)
		switch {
		case value == nil || value.Kind == yamltree.Null:
		case !value.IsScalar():
			f.wrongShape(value, named("metadata", name), "a string")
		case name == "template_version" && !strings.ContainsAny(value.Text, "0123456789"):
			f.forValues().readLiteral(value, builtin("version"), named("metadata", name))
		}
	}
}

// readTopLevelMetadata reads a key where the drafts of 1.0 had it, as many profiles still do.
func (f outlineReader) readTopLevelMetadata(m *fields, name string) {
	f.editor.discourageKey(m, name)
	value := m.get(name, v1x)
	if value == nil {
		return
	}
	f.warnf(m.key(name), diag.CodeNonStandard, "%q belongs under \"metadata\"", name)
	if !value.IsScalar() {
		f.wrongShape(value, m.section(name), "a string")
		return
	}
	f.metadata = f.metadata.Clone()
	f.metadata.Set(name, value.Text)
}

func (f outlineReader) checkMacros(n *node) {
	for name, body := range f.entries(n, `"dsl_definitions"`) {
		if !f.dialect.lenient && !definesAnchor(body) {
			f.errorf(name, diag.CodeWrongShape, "the DSL definition %q defines no anchor", name.Text).
				Hint = fmt.Sprintf("write \"%s: &%[1]s\"", name.Text)
		}
	}
}

func definesAnchor(n *node) bool {
	if n.Anchored {
		return true
	}
	for _, item := range n.Items {
		if definesAnchor(item) {
			return true
		}
	}
	return false
}

func (f outlineReader) declareTypes(family family, section *node) {
	for name, body := range f.listOrMapOfTypes(family, section) {
		t := &entityType{family: family, name: name.Text, file: f.file, key: name, body: body, unit: f.newUnit()}
		if f.quirks.Has(quirk.IgnoreNormative) && t.metadataText("tosca.normative") == "true" || family == dataFamily && f.isSDCPrimitive(t.name) {
			continue
		}
		if family == dataFamily && f.dialect.hasBuiltin(t.name) {
			f.excusesImport(f.errorf(name, diag.CodeDuplicateName, "%q is a built-in data type, and cannot be defined again", t.name))
			continue
		}
		f.types = append(f.types, t)
	}
}

func (f outlineReader) listOrMapOfTypes(family family, section *node) iter.Seq2[*node, *node] {
	what := `"` + family.section() + `"`
	// The 1.x table of top-level keys calls this one section a list.
	if family == policyFamily {
		return f.mapOrOldList(section, what)
	}
	return f.entries(section, what)
}

func (f outlineReader) declareFunctions(n *node) {
	for name, body := range f.entries(n, `"functions"`) {
		if strings.Contains(name.Text, "$") {
			f.errorf(name, diag.CodeInvalidValue, "the name of a function cannot hold a $")
		}
		f.functions = append(f.functions, &function{file: f.file, key: name, body: body, unit: f.newUnit()})
	}
}

func (f outlineReader) declareServiceFunctions(n *node) {
	first := len(f.functions)
	f.declareFunctions(n)
	for _, fn := range f.functions[first:] {
		fn.inService = true
	}
}
