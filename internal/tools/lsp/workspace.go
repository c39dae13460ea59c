package lsp

import (
	"maps"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/partitura/partitura/internal/base/yamltree"
)

// document is one version of a file that is open in the editor. It is never changed.
type document struct {
	uri     uri.URI
	version int32
	text    string
	// isDeclared is set where the editor itself calls the file TOSCA.
	isDeclared bool
}

const versionKey = "tosca_definitions_version"

// inspect tells a TOSCA file from the other YAML that editors send, and one with a topology from one of types.
func (d *document) inspect() (isTosca, hasTopology bool) {
	if !d.isDeclared && !strings.Contains(d.text, versionKey) {
		return false, false
	}
	root, _ := yamltree.Parse("", []byte(d.text))
	if root == nil {
		return true, false
	}
	return d.isDeclared || root.Get(versionKey) != nil, root.Get("topology_template") != nil || root.Get("service_template") != nil
}

// documents holds the open files by their absolute paths. A change makes a new map.
type documents map[string]*document

func (ds documents) buffer(path string) ([]byte, bool) {
	if d := ds[path]; d != nil {
		return []byte(d.text), true
	}
	return nil, false
}

// workspace is what the editor has open.
type workspace struct {
	reader reader

	mutex sync.Mutex
	open  documents
	// importers gives, for an open file that is part of another's template, that other file.
	importers map[string]string
}

func (w *workspace) documents() documents {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.open
}

// put opens or replaces a document, or closes it if d is nil.
func (w *workspace) put(path string, d *document) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	open := documents{path: d}
	maps.Copy(open, w.open)
	if open[path] = d; d == nil {
		delete(open, path)
	}
	w.open = open
}

func (w *workspace) setImporters(importers map[string]string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.importers = importers
}

// pathOf puts a buffer that has no file yet in the working folder.
func pathOf(u uri.URI) string {
	if u.IsFile() {
		return filepath.Clean(u.FsPath())
	}
	path, _ := filepath.Abs(url.QueryEscape(string(u)))
	return path
}

func (s *server) didOpen(params protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	path := pathOf(item.URI)
	isDeclared := strings.Contains(string(item.LanguageID), "tosca")
	s.workspace.put(path, &document{uri: item.URI, version: item.Version, text: item.Text, isDeclared: isDeclared})
	s.checker.recheck(path)
	s.checker.download(path)
}

// wholeChanges is DidChangeTextDocumentParams for a server that takes whole documents.
type wholeChanges struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier
	ContentChanges []protocol.TextDocumentContentChangeWholeDocument
}

func (s *server) didChange(params wholeChanges) {
	path := pathOf(params.TextDocument.URI)
	before := s.workspace.documents()[path]
	if before == nil || len(params.ContentChanges) == 0 {
		return
	}
	after := *before
	after.version, after.text = params.TextDocument.Version, params.ContentChanges[len(params.ContentChanges)-1].Text
	s.workspace.put(path, &after)
	s.checker.recheck(path)
}

func (s *server) didSave(params protocol.DidSaveTextDocumentParams) {
	// Templates depend on files that are read from disk alone, such as scripts.
	s.checker.recheckAll()
	s.checker.download(pathOf(params.TextDocument.URI))
}

func (s *server) didClose(params protocol.DidCloseTextDocumentParams) {
	path := pathOf(params.TextDocument.URI)
	s.workspace.put(path, nil)
	s.checker.dropDownload(path)
	s.checker.recheck(path)
}
