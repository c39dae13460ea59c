package parser

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/checksum"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/private"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// artifactDef is an artifact with all its layers merged.
type artifactDef struct {
	// name is the file's, and file is the TOSCA file that it is relative to.
	name *node
	file *file
	// computed is set where a call gives the file's name. Then name is the artifact's own.
	computed *values.Definition
	// typ is nil where it is unknown, or the short notation leaves it open.
	typ             *entityType
	isUncertain     bool
	mayNameArtifact bool
	repository      *repository
	properties      []assignments
	// inline is set on one that is defined inside an operation, and may have properties.
	inline *assignee

	description, targetPath, version string
	checksumAlgorithm, checksum      string
	metadata                         *data.Map
	key                              *node
	unit                             *unit
	located                          *normal.File
	// companions is nil until they have been looked for.
	companions []*normal.File
}

func (f typeReader) refineArtifacts(inherited *data.Ordered[*artifactDef], n *node, owner string) *data.Ordered[*artifactDef] {
	if n == nil {
		return inherited
	}
	artifacts := inherited.Extend()
	// The grammar of 1.0 shows a list, and its examples a map.
	for name, body := range f.mapOrOldList(n, `"artifacts" of `+owner) {
		what := memberOf("artifact", name.Text, owner)
		var a *artifactDef
		u := f.apart(cmp.Or(artifacts.Get(name.Text), &artifactDef{}).unit, func() {
			a = f.refineArtifact(artifacts.Get(name.Text), name, body, what)
			f.later(func() { a.normal(name.Text, assignee{what: what, at: name, partial: true}) })
		})
		a.unit = u
		artifacts.Set(name.Text, a)
	}
	return artifacts
}

func (f typeReader) refineArtifact(inherited *artifactDef, key, body *node, what string) *artifactDef {
	a := &artifactDef{file: f.file}
	// TOSCA 2.0 replaces an artifact whole. One that lacks a mandatory key can only be meant as a change.
	if inherited != nil && !f.dialect.lenient && body.Kind == yamltree.Map {
		if body.Get("type") != nil && body.Get("file") != nil {
			inherited = nil
		} else {
			f.warnf(key, diag.CodeMissingKey, "%s replaces an artifact, and should have its own \"type\" and \"file\"", what)
		}
	}
	if inherited != nil {
		*a = *inherited
	}
	a.key, a.located, a.companions = key, nil, nil
	if body.IsScalar() {
		if !f.isLeftEmpty(body, what) && f.isName(body, what) {
			a.name, a.file, a.repository, a.checksum, a.computed = body, f.file, nil, "", nil
		}
		return a
	}
	m := f.fields(body, what)
	mandatory := func(name string) *node {
		if inherited == nil {
			return m.need(name, all, key)
		}
		return m.get(name, all)
	}
	if f.isLeftEmpty(m.node.Get("file"), m.section("file")) {
		m.value("file", all)
	} else if name := mandatory("file"); name != nil && f.callName(name) != nil && key != body {
		a.name, a.file, a.checksum, a.computed = key, f.file, "", &values.Definition{Schema: *builtin("string")}
		f.setDefault(a.computed, nil, name, m.section("file"))
	} else if f.isName(name, m.section("file")) {
		// A checksum belongs to the file that it was written for.
		a.name, a.file, a.checksum, a.computed = name, f.file, "", nil
	}
	if f.dialect.lenient && !m.has("type") && inherited == nil {
		m.get("type", all)
		f.warnf(key, diag.CodeMissingKey, "%s should have the key \"type\"", what)
	} else if name := mandatory("type"); name != nil {
		t := f.typeNamed(artifactFamily, name).complete()
		f.checkDerives(t, a.typ, name, what)
		a.typ, a.isUncertain = t, t == nil || t.broken
	}
	if name := m.get("repository", all); f.isName(name, m.section("repository")) {
		a.repository = f.repositoryNamed(name)
	}
	a.readDetails(f.file, m)
	if f.dialect.lenient && m.has("files") {
		f.editor.discourageKey(m, "files")
		m.value("files", all)
		f.warnf(m.key("files"), diag.CodeUnknownKey, "\"files\" of %s is Winery's, and only \"file\" is used", what)
	}
	m.done()
	return a
}

func (a *artifactDef) readDetails(f *file, m *fields) {
	a.description = cmp.Or(m.description(all), a.description)
	a.metadata = cmp.Or(m.metadata(v20), a.metadata)
	a.targetPath = cmp.Or(f.text(m.harmless("deploy_path", v1x), m.section("deploy_path")), a.targetPath)
	a.version = cmp.Or(m.text("artifact_version", since13), f.forTypes().versionText(m.part("version", since13)), a.version)
	a.checksum = cmp.Or(m.text("checksum", since13), a.checksum)
	a.checksumAlgorithm = cmp.Or(m.text("checksum_algorithm", since13), a.checksumAlgorithm)
	if m.has("checksum") && a.checksumAlgorithm == "" {
		f.bendf(m.key("checksum"), diag.CodeMissingKey, "%s has a checksum, and needs the key \"checksum_algorithm\"", m.what)
	}
	if properties := m.get("properties", since13); properties != nil {
		a.properties = append(slices.Clip(a.properties), assignments{f, properties})
	}
}

// versionText reads the key that the specifications' examples write for artifact_version, as a bare number.
func (f typeReader) versionText(n *node, what string) string {
	if n != nil && (n.Kind == yamltree.Int || n.Kind == yamltree.Float) {
		return n.Text
	}
	return f.text(n, what)
}

func (a *artifactDef) normal(name string, to assignee) *normal.Artifact {
	properties := a.typ.inherited().properties
	to.uncertain = a.isUncertain
	if !to.uncertain && properties.Len() == 0 && a.properties != nil && !isEmpty(a.properties[0].node) {
		a.file.warnf(a.properties[0].node, diag.CodeUnknownProperty, "the type of %s defines no properties, so these are not checked", to.what)
		to.uncertain = true
	}
	return &normal.Artifact{
		Entity: normal.Entity{
			Name:        name,
			Description: a.description,
			Metadata:    a.metadata,
			Type:        a.typ.inClout(),
			Properties:  a.file.assign(properties, nil, property, to, a.properties...),
			Range:       a.key.Range(),
		},
		TargetPath:        a.targetPath,
		Version:           a.version,
		ChecksumAlgorithm: a.checksumAlgorithm,
		Checksum:          a.checksum,
	}
}

// locate finds the artifact's file, and takes its content along if it lies with the template.
func (a *artifactDef) locate() *normal.File {
	if a.located != nil {
		return a.located
	}
	f := a.file
	located := &normal.File{Name: a.name.Text, ArtifactType: f.topology.use(a.typ).inClout()}
	a.located = located
	if a.inline != nil {
		located.Properties = a.normal("", *a.inline).Properties
	}
	if a.computed != nil {
		return a.locateLate(located)
	}
	var repositoryURL string
	if a.repository != nil {
		located.Repository, located.Credential, repositoryURL = a.repository.name.Text, a.repository.credentialValue(), a.repository.url
	}
	attachment, found := a.attach(located, repositoryURL)
	if !strings.HasPrefix(located.SourcePath, strings.TrimSuffix(repositoryURL, "/")+"/") || found {
		// A credential is for its repository alone.
		located.Credential = nil
	}
	// An absent file may be one that the host has. With a near name beside it, it is a slip.
	if attachment.Hint != "" {
		f.warnf(a.name, diag.CodeUnreadable, "cannot find the file %q", a.name.Text).Hint = attachment.Hint
	}
	switch sum, err := checksum.Parse(a.checksumAlgorithm, a.checksum); {
	case a.checksum == "":
		located.ChecksumAlgorithm, located.Checksum = attachment.Sum.Algorithm, attachment.Sum.Hex
	case !found:
		located.ChecksumAlgorithm, located.Checksum = a.checksumAlgorithm, a.checksum
	default:
		if err == nil {
			err = f.loader.Verify(attachment, sum)
		}
		if err != nil {
			f.excuses(f.errorf(a.name, diag.CodeChecksum, "the file %q: %v", a.name.Text, err))
		}
	}
	return located
}

// attach looks for a file from where the artifact is written, and takes its content along.
func (a *artifactDef) attach(wanted *normal.File, repositoryURL string) (source.Attachment, bool) {
	f := a.file
	attachment, found, err := f.loader.Attach(f.source, repositoryURL, wanted.Name)
	if errors.Is(err, source.ErrFolder) {
		// Only a run needs it, and refuses.
		f.warnf(a.name, diag.CodeLimit, "%v", err)
		wanted.IsFolder = true
	} else if err != nil {
		f.errorf(a.name, diag.CodeUnreadable, "cannot take %q along: %v", wanted.Name, err)
	}
	if wanted.SourcePath = attachment.Name; !found {
		return attachment, false
	}
	wanted.Digest, wanted.IsFolder = attachment.Digest, attachment.IsFolder
	for _, part := range append([]source.Attachment{attachment}, attachment.Members...) {
		if part.Embedded {
			f.attachments.Set(part.Digest, part.Data)
		}
	}
	f.attached[path.Clean(attachment.Name)] = true
	for _, left := range attachment.Omissions {
		left.Name = path.Join(attachment.Name, left.Name)
		f.omitted = append(f.omitted, omission{left, a.name})
	}
	return attachment, true
}

// omission is a private file in a folder, with the name in the template that has made the folder travel.
type omission struct {
	private.Omission
	at *node
}

// warnOfOmissions comes last, as any artifact may name such a file, which then travels after all.
func (r *run) warnOfOmissions() {
	for _, left := range r.omitted {
		if r.attached[left.Name] || left.Reason == private.Clout {
			continue
		}
		warning := r.warnf(left.at, diag.CodeLeftOut, "%q is left out of its folder, as it is %s", left.Name, left.Reason)
		if !left.Reason.IsResult() {
			warning.Hint = "if it is needed, name it as an artifact or under dependencies; the Clout then holds it in the clear"
		}
	}
}

// locateLate describes a file whose name is not known yet, so nothing of it travels with the Clout.
func (a *artifactDef) locateLate(located *normal.File) *normal.File {
	a.file.need(a.file.reach.lost[a.computed])
	a.file.need(a.file.reach.calls[a.computed])
	located.Computed = values.Invalid
	if a.computed.Default != nil {
		located.Computed = a.computed.Default()
	}
	if a.repository != nil {
		located.Repository, located.Credential = a.repository.name.Text, a.repository.credentialValue()
		located.SourcePath = strings.TrimSuffix(a.repository.url, "/") + "/"
	}
	return located
}
