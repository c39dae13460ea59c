package parser

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/load/source"
)

const parallelFetches = 8

// importClause is one entry of "imports". Either url or profile is set.
type importClause struct {
	url, profile, repository *node
	prefix                   string
	// found is set if a repository has the file under the name of a type.
	found *source.File
	// file is nil until the import is loaded, and if that fails.
	file *file
}

func (c *importClause) at() *node {
	if c.url != nil {
		return c.url
	}
	return c.profile
}

func (f outlineReader) readImports(n *node) {
	before := len(f.problems)
	for _, item := range f.list(n, `"imports"`) {
		// The normative types are there already, whether or not a file imports them by name.
		if clause := f.readImport(item); clause != nil && (f.dialect.profile == "" || dialectNamed(clause.at().Text) == nil) {
			f.imports = append(f.imports, clause)
		}
	}
	f.incomplete = f.incomplete || f.problems[before:].HasErrors()
}

func (f outlineReader) readImport(n *node) *importClause {
	at := n
	keys := []string{"file", "url", "profile", "repository", "namespace", "namespace_prefix", "namespace_uri"}
	if n.Kind == yamltree.Map && n.Len() == 1 && (!slices.Contains(keys, n.Items[0].Text) || n.Items[1].Kind == yamltree.Map) {
		at, n = n.Items[0], n.Items[1]
		if !f.dialect.namedImports && !f.quirks.Has(quirk.NamedImports) {
			f.bendf(at, diag.CodeNonStandard, "an import has no name in %s", f.dialect.version).Hint = fmt.Sprintf("remove %q", at.Text+":")
		}
	}
	if n.IsScalar() {
		if !f.isName(n, "an import") {
			return nil
		}
		return &importClause{url: n}
	}
	m := f.fields(n, "an import")
	clause := &importClause{url: m.either("file", "url"), profile: m.get("profile", v20), repository: m.get("repository", all)}
	if prefix := m.either("namespace_prefix", "namespace"); f.isName(prefix, "the prefix of an import") {
		if clause.prefix = prefix.Text; clause.prefix == "tosca" && f.dialect.profile != "" {
			f.warnf(prefix, diag.CodeNonStandard, `the prefix "tosca" is reserved for the normative types`)
		}
	}
	m.text("namespace_uri", v1x)
	m.description(v20)
	m.metadata(v20)
	m.done()
	switch {
	case clause.at() == nil && (m.has("file") || m.has("url")):
		f.incomplete = true
	case clause.at() == nil && f.dialect.sameGrammar(v1x):
		f.errorf(at, diag.CodeMissingKey, `an import needs the key "file"`)
	case clause.at() == nil:
		f.errorf(at, diag.CodeMissingKey, `an import needs the key "url" or "profile"`)
	case clause.profile != nil && (clause.url != nil || clause.repository != nil):
		f.errorf(clause.profile, diag.CodeConflictingKeys, `an import of a profile cannot have a "url" or a "repository"`)
	case clause.repository != nil && source.HasScheme(clause.url.Text):
		if f.bendf(clause.repository, diag.CodeConflictingKeys, "an import by a full URL has no use for a repository"); f.dialect.lenient {
			return clause
		}
	case f.isName(clause.at(), "what an import names") && (clause.repository == nil || f.isName(clause.repository, "a repository's name")):
		return clause
	}
	return nil
}

// fetch is an import on its way.
type fetch struct {
	importer *file
	clause   *importClause
	source   *source.File
	err      error
}

// parsed is the YAML of a source, which is read once however many files import it.
type parsed struct {
	once     sync.Once
	root     *node
	problems diag.Problems
}

// load reads entry and all that it imports. The files at one distance from the
// entry are fetched side by side and then taken in order, so timing changes nothing.
func (r *run) load(entry *source.File) *file {
	r.winery.hasRepositories = r.loader.OpenRepositories(entry)
	if xmltree.IsXML(entry.Data) {
		return r.loadXML(entry)
	}
	var trees sync.Map
	parse := func(src *source.File) *parsed {
		stored, _ := trees.LoadOrStore(src, &parsed{})
		tree := stored.(*parsed)
		tree.once.Do(func() { tree.root, tree.problems = r.parseYAML(src) })
		return tree
	}
	main := r.addFile(entry, parse(entry), nil)
	var fetches, waiting []*fetch
	for next := 0; next < len(r.files) || len(waiting) > 0; {
		fetches, waiting = r.planFetches(waiting, r.files[next:])
		next = len(r.files)
		var group sync.WaitGroup
		slots := make(chan struct{}, parallelFetches)
		for _, job := range fetches {
			url, origin := job.importer.repositoryOf(job.clause).url, job.importer.originFor(job.clause)
			slots <- struct{}{}
			group.Go(func() {
				defer func() { <-slots }()
				if job.fetch(url, origin); job.err == nil {
					parse(job.source)
				}
			})
		}
		group.Wait()
		for _, job := range fetches {
			if job.err == nil {
				job.clause.file = r.addFile(job.source, parse(job.source), job.importer)
				job.handDownRepository()
			}
			job.check()
		}
	}
	return main
}

// planFetches lets an import wait while another may yet bring its repository.
func (r *run) planFetches(jobs []*fetch, importers []*file) (ready, waiting []*fetch) {
	for _, f := range importers {
		for _, clause := range f.imports {
			jobs = append(jobs, &fetch{importer: f, clause: clause})
		}
	}
	for _, job := range jobs {
		if repository := job.importer.repositoryOf(job.clause); repository != nil {
			r.need(repository.unit)
			ready = append(ready, job)
		} else {
			waiting = append(waiting, job)
		}
	}
	if len(ready) > 0 {
		return ready, waiting
	}
	for _, job := range waiting {
		name := job.clause.repository
		r.unknown(name, diag.CodeUnknownRepository, "unknown "+named("repository", name.Text), job.importer.repositories.Keys)
		r.incomplete = true
	}
	return nil, nil
}

// importRepository finds a repository before there are namespaces: in this
// file, or in one that has been read already.
func (f *file) importRepository(name string) *repository {
	if found := f.repositories.Get(name); found != nil {
		return found
	}
	prefix, rest, _ := strings.Cut(name, ":")
	for _, clause := range f.imports {
		if rest != "" && clause.prefix == prefix && clause.file != nil {
			return clause.file.importRepository(rest)
		}
	}
	for _, other := range f.files {
		if found := other.repositories.Get(name); found != nil {
			return found
		}
	}
	return nil
}

// repositoryOf returns an empty repository for an import that names none.
func (f *file) repositoryOf(clause *importClause) *repository {
	if clause.repository == nil {
		return &repository{}
	}
	return f.importRepository(clause.repository.Text)
}

func (job *fetch) fetch(repositoryURL string, origin *repository) {
	ctx, loader, from := job.importer.ctx, job.importer.loader, job.importer.source
	if origin != nil {
		ctx = source.WithCredential(ctx, origin.url, origin.httpCredential())
	}
	switch {
	case job.clause.found != nil:
		job.source = job.clause.found
	case job.clause.profile != nil:
		job.source, job.err = loader.Profile(ctx, from, job.clause.profile.Text)
	default:
		job.source, job.err = loader.Import(ctx, from, repositoryURL, job.clause.url.Text)
	}
}

// handDownRepository lets a file from a repository import its neighbours with the same credential.
func (job *fetch) handDownRepository() {
	if f := job.clause.file; f != nil && f.isImport && f.origin == nil {
		f.origin = job.importer.originFor(job.clause)
	}
}

// originFor returns the repository whose credential an import is sent with, or nil.
func (f *file) originFor(clause *importClause) *repository {
	if repo := f.repositoryOf(clause); repo.credential != nil {
		return repo
	}
	return f.origin
}

// parseYAML may run beside others.
func (r *run) parseYAML(src *source.File) (*node, diag.Problems) {
	root, problems := r.trees.Parse(src.Name, src.Data)
	if root != nil || !r.isSDC() || problems[0].Code != diag.CodeEncoding {
		return root, problems
	}
	// SDC passes on the descriptions of its catalogue in whatever encoding they came.
	problems[0].Severity, problems[0].Hint = diag.Warning, "each such byte is read as U+FFFD"
	root, more := yamltree.Parse(src.Name, bytes.ToValidUTF8(src.Data, []byte("\uFFFD")))
	return root, append(problems[:1], more...)
}

// judgeYAML lets duplicate keys pass where they are allowed, however many there are.
func judgeYAML(tree *parsed, allowed diag.Allowed) diag.Problems {
	problems := slices.Clone(tree.problems)
	for i, problem := range problems {
		switch {
		case problem.Code == diag.CodeDuplicateKey:
			problems[i] = allowed.Judge(problem)
		case problem.Code == diag.CodeLimit && tree.root != nil && !problems[:i].HasErrors():
			problems[i].Severity = diag.Warning
		}
	}
	return problems
}

// addFile returns the file of src, or nil if it cannot be read.
func (r *run) addFile(src *source.File, tree *parsed, importer *file) *file {
	if f, known := r.bySource[src]; known {
		return f
	}
	r.sources[src.Name] = src
	r.problems = append(r.problems, judgeYAML(tree, r.allowedIn(importer != nil))...)
	var f *file
	if tree.root != nil {
		f = r.newFile(src, tree.root, importer)
	}
	r.bySource[src] = f
	if f == nil {
		return nil
	}
	r.files = append(r.files, f)
	if r.winery.hasRepositories && r.winery.processes == nil {
		f.importByName(tree.root, false, map[string]bool{})
	}
	if importer != nil && f.topologyKey != nil && !r.quirks.Has(quirk.IgnoreImportTopology) {
		r.warnf(f.topologyKey, diag.CodeNonStandard, "the topology of an imported file is not used").
			Hint = `compile the file on its own, and join the two with "clout merge" or tosca.substitute`
	}
	return f
}

// check reports an import that failed, or that joins files of different versions.
func (job *fetch) check() {
	f, at, imported := job.importer, job.clause.at(), job.clause.file
	if f.isSDC() && errors.Is(job.err, fs.ErrNotExist) {
		// SDC imports what its catalogue has, whether or not it packs that.
		f.warnf(at, diag.CodeUnreadable, "%v", job.err)
		return
	}
	f.incomplete = f.incomplete || imported == nil
	var problems diag.Problems
	switch {
	case errors.As(job.err, &problems):
		for _, problem := range problems {
			if problem.Range.Line == 0 {
				problem.Range = at.Range()
			}
			f.problems = append(f.problems, problem)
		}
	case job.err != nil:
		f.errorf(at, diag.CodeUnreadable, "%v", job.err)
	case imported == nil || imported.dialect.version == f.dialect.version || f.quirks.Has(quirk.AnyImportVersion):
	case f.dialect.sameGrammar(imported.dialect.version):
		f.warnf(at, diag.CodeWrongVersion, "this file is %s and imports %s", f.dialect.version, imported.dialect.version)
	default:
		f.errorf(at, diag.CodeWrongVersion, "this file is %s and imports %s", f.dialect.version, imported.dialect.version).
			Hint = "--quirk " + quirk.AnyImportVersion + " allows that"
	}
}
