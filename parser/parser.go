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
// broken, and whatever depends on it keeps silent. reach.go says which faults of an import count.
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

	// Allowed are the errors that were read as warnings, by the options or by a quirk.
	Allowed diag.Allowed

	explained []string
}

// Options change how a template is read.
type Options struct {
	Quirks quirk.Set
	Allow  diag.Allowed
	// Listener is nil unless an editor asks about a place.
	Listener Listener
	// Trees may be nil.
	Trees *yamltree.Cache
}

// Sources returns the files that Parse would read, after no more than its first phase.
func Sources(ctx context.Context, loader *source.Loader, entry *source.File, options Options) map[string]*source.File {
	r := newRun(ctx, loader, options)
	r.load(entry)
	return r.sources
}

// Parse reads the template that starts at entry.
func Parse(ctx context.Context, loader *source.Loader, entry *source.File, options Options) Result {
	preloadNormative(entry)
	r := newRun(ctx, loader, options)
	for _, problem := range loader.CheckManifest(entry) {
		if problem.Code == diag.CodeChecksum {
			problem = r.allow.Judge(problem)
		}
		r.problems = append(r.problems, problem)
	}
	var template *normal.Template
	if main := r.load(entry); main != nil {
		r.name(main)
		r.checkTypes()
		template = main.forTopology().template()
	}
	r.excuseUnreached()
	r.hintAtQuirks()
	r.finishXML(template)
	return Result{Template: template, Allowed: r.allow, Problems: r.problems, Sources: r.sources, explained: r.explained}
}

func newRun(ctx context.Context, loader *source.Loader, options Options) *run {
	r := &run{
		ctx:         ctx,
		loader:      loader,
		trees:       options.Trees,
		quirks:      options.Quirks,
		allow:       options.Allow,
		reach:       newReach(),
		calledWith:  map[emptyInput]bool{},
		editor:      editor{options.Listener},
		bySource:    map[*source.File]*file{},
		sources:     map[string]*source.File{},
		scripts:     &data.Ordered[normal.Script]{},
		attachments: &data.Ordered[[]byte]{},
		attached:    map[string]bool{},
	}
	if r.isSDC() {
		r.allow = append(allowedBySDC(), r.allow...)
	}
	r.table = values.TableOf(r.dataTypeByName)
	return r
}

// run is the state that the files of one template share.
type run struct {
	// ctx ends the run's downloads.
	ctx      context.Context
	loader   *source.Loader
	trees    *yamltree.Cache
	quirks   quirk.Set
	allow    diag.Allowed
	problems diag.Problems
	reach    reach
	hints    hintCounts
	editor   editor

	winery winery

	files    []*file
	bySource map[*source.File]*file
	sources  map[string]*source.File
	// incomplete is set if an import or a section of definitions is lost, which explains any unknown name.
	incomplete bool
	// explained are the codes of the problems that a lost section of the topology explains.
	explained []string

	normative *namespace
	// builtIn is the file of the normative types, and supplied is nil until a name is missed.
	builtIn  *file
	supplied *namespace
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
	// calledWith are the inputs that some workflow's call of an operation gives a value.
	calledWith map[emptyInput]bool
	inputCalls []inputCall
	// computesWithText is set if arithmetic has a written quantity, whose type only evaluation can tell.
	computesWithText bool

	scripts     *data.Ordered[normal.Script]
	attachments *data.Ordered[[]byte]
	// attached has the source paths of the files that travel, and omitted what their folders have left behind.
	attached map[string]bool
	omitted  []omission
	topology *topology
}
