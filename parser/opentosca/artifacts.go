package opentosca

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
)

// deploymentArtifact is one file of a node's DeploymentArtifact.
type deploymentArtifact struct {
	// key tells apart the files that share a name.
	name, key string
	element   *element
	typ       *entityType
	// file is nil if there is no template, or it refers to nothing.
	file   *node
	values *assignments
}

func archiveName(service *element) string {
	return url.PathEscape(cmp.Or(service.Attribute("id"), "service")) + ".csar"
}

// templateOf returns the ArtifactTemplate that an artifact names. One that is
// missing is like a missing file, which stops a run and not a compile.
func (t *translator) templateOf(artifact *element) *element {
	if !refersBy(artifact, "artifactRef") {
		return nil
	}
	template := t.find(typeKey{"ArtifactTemplate", nameIn(artifact, "artifactRef")})
	if template == nil {
		t.reportMissing(diag.Warning, "ArtifactTemplate", artifact, "artifactRef")
	}
	return template
}

// fileNamed returns the file of a reference. Winery encodes a path once more than the file system has it.
func (t *translator) fileNamed(e *element) *node {
	written := e.Attribute("reference")
	name := unescaped(written)
	isThere := func(name string) bool {
		_, found, _ := t.loader.Attach(t.entry, "", name)
		return found
	}
	if strings.Contains(name, "://") || name != written && !isThere(name) && isThere(written) {
		name = written
	} else {
		name = strings.TrimPrefix(name, "/")
	}
	// A plan's path is written for the Definitions folder of an archive, even in a repository.
	if fromRoot, leadsUp := strings.CutPrefix(name, "../"); leadsUp && isThere(fromRoot) {
		name = fromRoot
	}
	return textAt(name, e, "reference")
}

func (t *translator) filesOf(template *element) (files []*node) {
	for e := range template.All("ArtifactReferences", "ArtifactReference") {
		if e.Attribute("reference") != "" {
			files = append(files, t.includedIn(t.fileNamed(e), e)...)
		}
	}
	return files
}

// includedIn returns the files that a reference picks from its folder by name, or else all that it names.
func (t *translator) includedIn(whole *node, reference *element) (files []*node) {
	for _, e := range reference.Children {
		name := e.Attribute("pattern")
		if e.Name.Local == "Exclude" || strings.ContainsAny(name, "*?[") {
			t.Warnf(e, diag.CodeUnsupported, "this pattern is not applied, so the artifact is all of %q", whole.Text).Hint("give each file an Include with its name")
			return []*node{whole}
		}
		if name != "" {
			files = append(files, textAt(strings.TrimSuffix(whole.Text, "/")+"/"+name, e, "pattern"))
		}
	}
	if files == nil {
		return []*node{whole}
	}
	return files
}

// missingFile stands for the file of an artifact that has none.
func missingFile(artifact *element) *node {
	return textAt(cmp.Or(xmltree.LocalName(artifact.Attribute("artifactRef")), artifact.Attribute("name"), "unnamed"), artifact, "artifactRef")
}

// readDeploymentArtifacts reads those of the template, and then those of its type's implementations that have other names.
func (t *translator) readDeploymentArtifacts(n *nodeTemplate) {
	names, keys := map[string]bool{}, map[string]bool{}
	for _, holder := range append([]*element{n.element}, t.implementationsOf(n.typ)...) {
		for e := range holder.All("DeploymentArtifacts", "DeploymentArtifact") {
			name := cmp.Or(e.Attribute("name"), missingFile(e).Text)
			if names[name] && holder != n.element {
				continue
			}
			names[name] = true
			template, values := t.templateOf(e), &assignments{}
			typ := t.typeNamed("ArtifactType", e, "artifactType", diag.Warning)
			t.assign(values, typ, keysIn(template))
			files := t.filesOf(template)
			if files == nil {
				files = []*node{nil}
			}
			for _, file := range files {
				key := unusedName(name, func(key string) bool { return keys[key] })
				keys[key] = true
				n.artifacts = append(n.artifacts, &deploymentArtifact{name, key, e, typ, file, values})
			}
		}
	}
}

func (n *nodeTemplate) writeArtifacts() *node {
	artifacts := mapOf()
	for _, a := range n.artifacts {
		m := mapOf("type", a.typ.cloutName, "file", cmp.Or(a.file, missingFile(a.element)), "properties", writeAssignments(a.values))
		add(artifacts, textAt(a.key, a.element, "name"), m)
	}
	return artifacts
}

// listOfArtifacts returns what a script gets as DAs. self is how its operation names the node.
func (n *nodeTemplate) listOfArtifacts(self string, at diag.Range) *node {
	var parts []any
	for _, a := range n.artifacts {
		if a.file != nil {
			parts = append(parts, a.name+",", callOf("get_artifact", at, self, a.key), ";")
		}
	}
	if parts == nil {
		return text("")
	}
	return callOf("concat", at, parts...)
}

// implementationsOf returns the implementations of a type and of its ancestors, nearest first.
func (t *translator) implementationsOf(e *entityType) []*element {
	if e == nil {
		return nil
	}
	if e.implementations != nil {
		return *e.implementations
	}
	kind, attribute := e.kind+"Implementation", strings.ToLower(e.kind[:1])+e.kind[1:]
	found := slices.DeleteFunc(slices.Clone(t.referringTo(kind, attribute, e.name)), func(e *element) bool { return e.Attribute("abstract") == "yes" })
	for i := 0; i < len(found); i++ {
		from, attribute := found[i].First("DerivedFrom"), attribute+"ImplementationRef"
		if !refersBy(from, attribute) {
			continue
		}
		parent := t.find(typeKey{kind, nameIn(from, attribute)})
		if parent == nil {
			t.reportMissing(diag.Warning, kind, from, attribute)
		} else if at := slices.Index(found, parent); at < 0 {
			found = append(found, parent)
		} else if at < i && parent.First("DerivedFrom") == nil {
			// What derives from it comes first.
			found[at], found[i] = found[i], parent
		}
	}
	found = append(found, t.implementationsOf(e.parent)...)
	e.implementations = &found
	return found
}

// program is what implements an operation.
type program struct {
	files []*node
	// kind is the artifact type that says what runs it, or "" for a playbook.
	kind string
}

func (p *program) isScript() bool {
	return p.kind == graph.OpenTOSCABash || p.kind == graph.OpenTOSCAPython
}

// programFor returns the implementation of an operation, or nil. An artifact may stand for one operation, an
// interface, or all of them. Among a type's implementations, one that can run here comes before one that cannot.
func (t *translator) programFor(e *entityType, op *operation) *program {
	var service *program
	var nearest *element
	for _, implementation := range t.implementationsOf(e) {
		var best *element
		bestFit := 0
		for artifact := range implementation.All("ImplementationArtifacts", "ImplementationArtifact") {
			if fit := op.fit(artifact); fit > bestFit {
				best, bestFit = artifact, fit
			}
		}
		if best == nil {
			continue
		}
		if nearest = cmp.Or(nearest, implementation); nearest.Attribute("nodeType") != implementation.Attribute("nodeType") {
			break
		}
		found := t.programOf(best, op)
		if found.kind != graph.OpenTOSCAService {
			return found
		}
		service = cmp.Or(service, found)
	}
	return service
}

func (t *translator) programOf(artifact *element, op *operation) *program {
	files := t.filesOf(t.templateOf(artifact))
	if files == nil {
		files = []*node{missingFile(artifact)}
	}
	typeName := strings.ToLower(xmltree.LocalName(artifact.Attribute("artifactType")))
	isScript := func(file *node) bool { return kindOfProgram("", file.Text) != graph.OpenTOSCAService }
	isNamedSo := func(file *node) bool { return isScript(file) && strings.HasPrefix(path.Base(file.Text), op.name+".") }
	first := slices.IndexFunc(files, isNamedSo)
	if first < 0 {
		first = max(0, slices.IndexFunc(files, isScript))
	}
	files[0], files[first] = files[first], files[0]
	found := &program{files, kindOfProgram(typeName, files[0].Text)}
	if found.isScript() && slices.ContainsFunc(files[1:], isScript) {
		t.Warnf(artifact, diag.CodeNonStandard, "this artifact has several scripts, which OpenTOSCA runs in turn: here %q runs, and the others are next to it", path.Base(files[0].Text))
	}
	return found
}

func kindOfProgram(typeName, file string) string {
	switch extension := strings.ToLower(path.Ext(file)); {
	case typeName == "war":
	case extension == ".py":
		return graph.OpenTOSCAPython
	case extension == ".yml" || extension == ".yaml":
		return ""
	case extension == ".sh" || extension == ".bash" || typeName == "scriptartifact":
		return graph.OpenTOSCABash
	}
	return graph.OpenTOSCAService
}

func (p *program) write(host string) *node {
	primary := p.files[0]
	if p.kind != "" {
		primary = mapOf("type", p.kind, "file", primary)
	}
	return mapOf("primary", primary, "dependencies", p.files[1:], "operation_host", host)
}
