package host

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/script/view"
)

const (
	baseTimeout      = time.Minute
	timeoutPerVertex = 10 * time.Millisecond
	// A match cannot be interrupted, so it has a limit of its own.
	matchTimeout = 2 * time.Second
	maxCallDepth = 4000
)

// limitMatches sets a default of the whole process, as goja offers no other
// way. A program that has chosen its own keeps it.
var limitMatches = sync.OnceFunc(func() {
	if regexp2.DefaultMatchTimeout > time.Hour {
		regexp2.DefaultMatchTimeout = matchTimeout
	}
})

// start makes the runtime.
func (h *host) start() {
	limitMatches()
	h.vm = goja.New()
	h.vm.SetMaxCallStackSize(maxCallDepth)
	h.vm.SetParserOptions(parser.WithDisableSourceMaps)
	h.vm.SetRandSource(rand.New(rand.NewPCG(1, 1)).Float64)
	h.vm.SetTimeSource(func() time.Time { return time.Unix(0, 0) })
	h.keepDatesInUTC()
	h.realm = view.NewRealm(h.vm)
	h.root = h.realm.NewRoot(h.initial, graph.CloutShape())
	h.programs, h.sources = map[module]*goja.Program{}, map[string]string{}
}

func (h *host) timeout() time.Duration {
	if h.options.Timeout > 0 {
		return h.options.Timeout
	}
	vertexes := graph.AllVertexes(h.initial).Len()
	for _, document := range h.documents.All() {
		root, _ := document.datum.(*data.Map)
		vertexes += graph.AllVertexes(root).Len()
	}
	return baseTimeout + time.Duration(vertexes)*timeoutPerVertex
}

type timedOut struct{ after time.Duration }

func (t timedOut) Error() string { return fmt.Sprintf("did not finish within %s", t.after) }

// limited does work, which may throw, under the limits of time and stack. It
// returns why the work failed, or nil.
func (h *host) limited(script string, work func()) (problem *diag.Problem) {
	if h.running {
		return h.attempt(script, work)
	}
	if h.vm == nil {
		h.start()
	}
	timeout := h.timeout()
	ctx, cancel := context.WithTimeoutCause(h.ctx, timeout, timedOut{timeout})
	defer cancel()
	if ctx.Err() != nil {
		return stopped(script, context.Cause(ctx))
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		h.vm.Interrupt(context.Cause(ctx))
		close(interrupted)
	})

	h.running = true
	defer func() {
		h.running = false
		if !stop() {
			// A late interrupt would hit the next call.
			<-interrupted
			h.vm.ClearInterrupt()
		}
		switch cause := recover().(type) {
		case nil:
		case *goja.InterruptedError:
			problem = h.withStack(stopped(script, cause.Unwrap()), cause.Stack())
		default:
			problem = &diag.Problem{Code: diag.CodeScriptError, Message: fmt.Sprintf("script %q broke the host: %v", script, cause)}
		}
	}()
	return h.attempt(script, work)
}

// attempt turns what work throws into a problem. An interrupt goes on as a
// panic, since it must also stop whichever script led here.
func (h *host) attempt(script string, work func()) *diag.Problem {
	err := h.try(work)
	if err == nil {
		return nil
	}
	if interrupt, ok := errors.AsType[*goja.InterruptedError](err); ok {
		panic(interrupt)
	}
	return h.failure(script, err)
}

// try runs work as a JavaScript function, and returns whatever ends it early.
func (h *host) try(work func()) error {
	function, _ := goja.AssertFunction(h.vm.ToValue(func(goja.FunctionCall) goja.Value {
		work()
		return goja.Undefined()
	}))
	_, err := function(goja.Undefined())
	return err
}

func stopped(script string, cause error) *diag.Problem {
	if _, ok := errors.AsType[timedOut](cause); ok {
		return &diag.Problem{
			Code: diag.CodeScriptTimeout, Message: fmt.Sprintf("script %q %v", script, cause),
			Hint: "look for an endless loop, or allow more time with --timeout",
		}
	}
	return &diag.Problem{Code: diag.CodeCanceled, Message: fmt.Sprintf("script %q was stopped: %v", script, cause)}
}
