package host

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/diag"
)

// This file joins the host to the layer for scripts that were written for
// Puccini, which is library/scripts/lib. None of it loads until one asks.

const (
	pucciniModules = "tosca.lib."
	pucciniGlobals = pucciniModules + "puccini.globals"
	pucciniGraph   = pucciniModules + "puccini.graph"
	maxLogLines    = 1000
)

type pucciniLayer struct {
	// session is shared by all scripts, as the globals are.
	session  *session
	receiver *goja.Object
	offered  bool
	log      []diag.Note
	logged   int
}

func (h *host) pucciniSession() *session {
	if h.puccini.session == nil {
		h.puccini.session = h.newSession(sortedArguments(h.options.Arguments))
	}
	return h.puccini.session
}

func (h *host) pucciniExport(script, name string) goja.Value {
	found, _ := libraryModule(script)
	return h.pucciniSession().load(found).ToObject(h.vm).Get(name)
}

func (h *host) callPuccini(script, name string, arguments ...goja.Value) goja.Value {
	function, _ := goja.AssertFunction(h.pucciniExport(script, name))
	result, err := function(goja.Undefined(), arguments...)
	if err != nil {
		panic(err)
	}
	return result
}

// offerPucciniGlobals comes before any script that is not the library's own.
func (h *host) offerPucciniGlobals() {
	if h.puccini.offered {
		return
	}
	h.puccini.offered = true
	global := h.vm.GlobalObject()
	for _, name := range []string{"clout", "env", "transcribe", "util", "ard", "os", "console", "problems", "bind", "puccini"} {
		get := func(goja.FunctionCall) goja.Value { return h.pucciniExport(pucciniGlobals, name) }
		set := func(call goja.FunctionCall) goja.Value {
			_ = global.DefineDataProperty(name, call.Argument(0), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
			return goja.Undefined()
		}
		_ = global.DefineAccessorProperty(name, h.vm.ToValue(get), h.vm.ToValue(set), goja.FLAG_TRUE, goja.FLAG_FALSE)
	}
}

// pucciniReceiver returns the prototype of the `this` of a function that does
// not use the host API. Its vertexes and edges are those of Puccini's graph API.
func (h *host) pucciniReceiver() *goja.Object {
	if h.puccini.receiver == nil {
		h.puccini.receiver = h.vm.NewObject()
		for _, name := range []string{"site", "source", "target"} {
			get := func(call goja.FunctionCall) goja.Value {
				return h.callPuccini(pucciniGraph, "placeOf", call.This).ToObject(h.vm).Get(name)
			}
			_ = h.puccini.receiver.DefineAccessorProperty(name, h.vm.ToValue(get), nil, goja.FLAG_TRUE, goja.FLAG_TRUE)
		}
	}
	return h.puccini.receiver
}

// finishPuccini takes over the changes and the output of a script that has
// ended. One that uses the host API has made its changes there.
func (h *host) finishPuccini(entry *session) {
	if h.puccini.session != nil && !h.failed {
		h.callPuccini(pucciniGlobals, "finish", h.vm.ToValue(entry.api == nil))
	}
}

func (h *host) logLine(line string) {
	if h.puccini.logged++; h.puccini.logged <= maxLogLines {
		h.puccini.log = append(h.puccini.log, diag.Note{Message: line})
	}
}

// reportLog makes one problem of the log, so that its lines keep their order.
func (h *host) reportLog(script string) {
	notes := h.puccini.log
	if more := h.puccini.logged - len(notes); more > 0 {
		notes = append(notes, diag.Note{Message: fmt.Sprintf("and %d more lines", more)})
	}
	if len(notes) > 0 {
		h.report(diag.Problem{Severity: diag.Warning, Code: diag.CodeScriptLog, Message: fmt.Sprintf("the log of script %q", script), Notes: notes})
	}
}
