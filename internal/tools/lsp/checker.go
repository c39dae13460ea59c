package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/load/source"
)

// checker keeps the editor's problems up to date. It works in rounds, on one
// goroutine, and a change cancels the round that is under way.
type checker struct {
	*server
	wake chan struct{}

	mutex      sync.Mutex
	changed    map[string]bool
	allChanged bool
	cancel     context.CancelFunc
	// downloads holds the last download of each open file.
	downloads map[string]*download

	// These belong to the goroutine of run.
	templates map[string]*template
	published map[uri.URI][]protocol.Diagnostic
}

// template is what is known of an open file when it is taken as the entry.
type template struct {
	hasTopology bool
	imports     map[string]bool
	// sought has the files that were looked for, found or not, as keys.
	sought      sync.Map
	isValidated bool
	problems    diag.Problems
}

func newChecker(s *server) *checker {
	return &checker{
		server: s, wake: make(chan struct{}, 1), cancel: func() {},
		changed: map[string]bool{}, downloads: map[string]*download{}, templates: map[string]*template{},
	}
}

// recheck has every template that depends on a file checked again.
func (c *checker) recheck(path string) {
	c.interrupt(func() { c.changed[path] = true })
}

func (c *checker) recheckAll() {
	c.interrupt(func() { c.allChanged = true })
}

func (c *checker) interrupt(note func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	note()
	c.cancel()
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *checker) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
			c.round(ctx)
		}
	}
}

func (c *checker) round(ctx context.Context) {
	defer c.survive()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.forgetChanged(cancel)
	open := c.workspace.documents()
	for path, d := range open {
		if c.templates[path] == nil {
			t := c.survey(ctx, open, path, d)
			if ctx.Err() != nil {
				return
			}
			c.templates[path] = t
		}
	}
	entries, importers := c.chooseEntries()
	c.workspace.setImporters(importers)
	report := newReport(open)
	for _, path := range entries {
		t := c.templates[path]
		if !t.isValidated {
			problems := c.workspace.reader.validate(source.WithBuffers(ctx, open.buffer), path)
			if ctx.Err() != nil {
				return
			}
			t.problems, t.isValidated = problems, true
		}
		for _, problem := range t.problems {
			report.add(path, c.explainNotCached(problem))
		}
	}
	if ctx.Err() == nil {
		c.publish(open, report.diagnostics)
	}
}

// forgetChanged starts a round, which cancel ends.
func (c *checker) forgetChanged(cancel context.CancelFunc) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	maps.DeleteFunc(c.templates, func(entry string, t *template) bool {
		for path := range c.changed {
			if _, isSought := t.sought.Load(path); isSought || path == entry {
				return true
			}
		}
		return c.allChanged
	})
	clear(c.changed)
	c.allChanged, c.cancel = false, cancel
}

// survey finds the imports of a file. They are nil for one that is not TOSCA.
func (c *checker) survey(ctx context.Context, open documents, path string, d *document) *template {
	t := &template{}
	var isTosca bool
	if isTosca, t.hasTopology = d.inspect(); !isTosca {
		return t
	}
	ctx = source.WithBuffers(ctx, func(path string) ([]byte, bool) {
		t.sought.Store(path, nil)
		return open.buffer(path)
	})
	t.imports = map[string]bool{}
	for _, file := range c.workspace.reader.sources(ctx, path) {
		t.imports[file.Display] = true
	}
	return t
}

// chooseEntries leaves a file of types to an open file that imports it: on
// its own it might lack names that the whole template gives it.
func (c *checker) chooseEntries() (entries []string, importers map[string]string) {
	paths := slices.Sorted(maps.Keys(c.templates))
	// A file has more imports than any that it imports, unless they are in a cycle.
	slices.SortStableFunc(paths, func(a, b string) int { return len(c.templates[b].imports) - len(c.templates[a].imports) })
	importers = map[string]string{}
	for _, path := range paths {
		t := c.templates[path]
		i := slices.IndexFunc(entries, func(entry string) bool { return c.templates[entry].imports[path] })
		switch {
		case i >= 0 && !t.hasTopology:
			importers[path] = entries[i]
		case t.imports != nil:
			entries = append(entries, path)
		}
	}
	return entries, importers
}
