// Package host runs JavaScript on a Clout. It provides the API that
// library/scripts/host.d.ts describes, and sets the limits that scripts run under.
package host

import (
	"context"
	"time"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/puccini/scriptlets"
	"github.com/partitura/partitura/internal/script/view"
)

const resolveScript = "tosca.resolve"

// Options are the settings of one run. Package js makes them public, as it does Inputs, Document and File.
type Options struct {
	Inputs    Inputs
	Arguments map[string]string
	Documents []Document
	// Builtin prefers the program's scripts to the Clout's copies.
	Builtin bool
	// Timeout is for the whole run. Zero picks one by the size of the graph.
	Timeout time.Duration
	// Source, if it is not nil, is the text of the script to run.
	Source []byte
	// Allow judges the errors that a script reports as recoverable.
	Allow diag.Allowed
}

// File is a file that a script made.
type File struct {
	Path       string
	Data       []byte
	Executable bool
}

// Sequence is an Output of several parts, which are written one after the other.
type Sequence []any

// Result is what a script made.
type Result struct {
	Root *data.Map
	// Output counts only if HasOutput is set, as null is an output too.
	Output    any
	HasOutput bool
	Files     []File
}

// host is one JavaScript runtime and the Clout that it works on.
type host struct {
	ctx     context.Context
	options Options
	// initial is the Clout until a script first needs the runtime.
	initial *data.Map

	vm    *goja.Runtime
	realm *view.Realm
	root  *view.Root
	// running is set while the limits are in force.
	running bool
	// metForeign is set once the run has to start over in a child process.
	metForeign bool

	programs  map[module]*goja.Program
	sources   map[string]string
	documents *data.Ordered[*document]
	// functions is the session in which users' functions are loaded.
	functions *session
	// layer and its session are for Puccini's scripts. All scripts share them, as they do the globals.
	layer        scriptlets.Layer
	layerSession *session

	evaluator   *eval.Evaluator
	evaluatedAt int
	maskers     maskers
	digester    digester
	sizes       data.Memo[size]
	// twins holds maps with no call in them, each with one that was found equal.
	twins data.Memo[*data.Map]

	problems diag.Problems
	failed   bool
	result   Result
	// written is the output since the last call of output, if there is any.
	written *blocks
	paths   map[string]pathKind
}

func newHost(ctx context.Context, root *data.Map, options Options) *host {
	return &host{ctx: ctx, options: options, initial: root}
}

// current returns the Clout, which is only good until a script writes to it.
func (h *host) current() *data.Map {
	if h.root == nil {
		return h.initial
	}
	return h.root.Current()
}

func (h *host) report(problems ...diag.Problem) {
	h.problems = append(h.problems, problems...)
	h.failed = h.failed || diag.Problems(problems).HasErrors()
}

// Run runs a script on root, which it does not change. The Result is nil if
// there are errors.
func Run(ctx context.Context, root *data.Map, script string, options Options) (*Result, diag.Problems) {
	h := newHost(ctx, root, options)
	entry, problem := h.entry(script)
	if problem != nil {
		return nil, diag.Problems{*problem}
	}
	if h.readDocuments(); h.failed {
		return nil, h.problems.Sorted()
	}
	problem = h.limited(script, func() {
		if options.Inputs.given(root) {
			h.bind()
			if !h.failed && entry.name != resolveScript {
				h.run(resolveScript, nil)
			}
		}
		if !h.failed {
			s := h.newSession(sortedArguments(options.Arguments))
			s.load(entry)
			if h.layerSession != nil && !h.failed {
				h.puccini().Finish(s.api != nil)
			}
		}
		if !h.failed && h.root.Writes() > 0 {
			h.checkSize(h.current())
		}
	})
	if h.metForeign {
		return h.runInChild(script)
	}
	if problem != nil {
		h.report(*problem)
	}
	if h.report(h.layer.Log(script)...); h.failed {
		return nil, h.problems.Sorted()
	}
	// A copy, so that the caller does not keep the runtime alive.
	result := h.result
	if result.Root = h.current(); h.root != nil && h.root.Writes() > 0 && h.mayHoldOwnKeys() {
		result.Root = graph.Adopt(result.Root)
	}
	if h.written != nil {
		result.Output, result.HasOutput = h.written.all(), true
	}
	return &result, h.problems.Sorted()
}

// mayHoldOwnKeys reports whether a user's script has run, or has worked on a Clout that is among the documents.
func (h *host) mayHoldOwnKeys() bool {
	for _, document := range h.documents.All() {
		if root, _ := document.datum.(*data.Map); graph.OwnNames(root) != nil {
			return true
		}
	}
	return len(h.programs) > 0
}

// Bind gives root's inputs their values and resolves nothing. The new root is
// nil if there are errors.
func Bind(ctx context.Context, root *data.Map, inputs Inputs, timeout time.Duration) (*data.Map, diag.Problems) {
	if !inputs.given(root) {
		return root, nil
	}
	return inputs.bind(root, NewScripts(ctx, root, timeout))
}

// BindPlain is Bind for a Clout that is not to be kept, or is about to be coerced. It seals nothing, and so needs no key.
func BindPlain(ctx context.Context, root *data.Map, inputs Inputs, timeout time.Duration) (*data.Map, diag.Problems) {
	return inputs.bindPlain(root, NewScripts(ctx, root, timeout))
}

func (h *host) bind() {
	bound, problems := h.options.Inputs.bind(eval.Allow(h.current(), h.options.Allow), h)
	if h.report(problems...); !h.failed {
		h.root.Replace(bound)
	}
}

// run runs a script by name, with modules of its own, since those of another
// run hold that run's arguments and what it learnt about the graph.
func (h *host) run(script string, arguments *data.Map) {
	found, ok := h.find(script)
	if !ok {
		h.report(h.unknownScript(script))
		return
	}
	h.newSession(arguments).load(found)
	h.overwriteFrames(deadFrames)
}

// deadFrames is more try frames than the library's scripts have open at once.
const deadFrames = 100

// overwriteFrames frees the modules of a finished run. goja keeps the try frames
// that it has left, and through their scopes all that those modules hold.
func (h *host) overwriteFrames(count int) {
	if count > 0 {
		_ = h.vm.Try(func() { h.overwriteFrames(count - 1) })
	}
}
