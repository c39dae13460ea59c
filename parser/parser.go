// Package parser turns TOSCA source, of any version, into the normal form.
// Like that form, it may change between releases.
//
// Parse has four phases, and the source files of each share a prefix:
//
//  1. load reads the files and their imports, and notes what they declare.
//  2. name gives each file its namespace, and each type its name in the Clout.
//  3. type completes each type from its parent. Normative types wait until they are used.
//  4. topology reads the templates against the types.
//
// The last two also read values and workflows. Values stay YAML nodes until their type is known.
//
// A run reports every independent problem. What failed is left nil or marked
// broken, and whatever depends on it keeps silent.
package parser

import (
	"context"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

type node = yamltree.Node

// Result is what a run found.
type Result struct {
	// Template is nil if the entry file is no TOSCA at all. Beside errors it is partial.
	Template *normal.Template
	Problems diag.Problems
	// Sources are the files that were read, by the names that problems use.
	Sources map[string]*source.File

	explained []string
}

// Options change how a template is read.
type Options struct {
	Quirks quirk.Set
	// Listener is nil unless an editor asks about a place.
	Listener Listener
}

// Parse reads the template that starts at entry.
func Parse(ctx context.Context, loader *source.Loader, entry *source.File, options Options) Result {
	r := &run{
		ctx:         ctx,
		loader:      loader,
		quirks:      options.Quirks,
		editor:      editor{options.Listener},
		bySource:    map[*source.File]*file{},
		sources:     map[string]*source.File{},
		scripts:     &data.Ordered[normal.Script]{},
		attachments: &data.Ordered[[]byte]{},
	}
	r.table = values.TableOf(r.dataTypeByName)
	r.problems = loader.CheckManifest(entry)
	var template *normal.Template
	if main := r.load(entry); main != nil {
		r.name(main)
		r.checkTypes()
		template = main.forTopology().template()
	}
	return Result{Template: template, Problems: r.problems, Sources: r.sources, explained: r.explained}
}

// run is the state that the files of one template share.
type run struct {
	// ctx ends the run's downloads.
	ctx      context.Context
	loader   *source.Loader
	quirks   quirk.Set
	problems diag.Problems
	editor   editor

	files    []*file
	bySource map[*source.File]*file
	sources  map[string]*source.File
	// incomplete is set if an import or a section of definitions is lost, which explains any unknown name.
	incomplete bool
	// explained are the codes of the problems that a lost section of the topology explains.
	explained []string

	normative *namespace
	// canonical holds every type by its name in the Clout.
	canonical [familyCount]map[string]*entityType
	// anywhere holds the types by their own names, once one has been missed.
	anywhere [familyCount]map[string][]*entityType
	table    *values.Table
	pending  pending
	// noKeyAsked is where each map's list of asked keys starts.
	noKeyAsked askedKey
	// inherited counts towards mostInherited.
	inherited int
	// openDefaults counts the defaults that are being read, each for the one before.
	openDefaults int

	scripts     *data.Ordered[normal.Script]
	attachments *data.Ordered[[]byte]
	topology    *topology
}
