// Package scriptlets joins the script host to the layer for scripts that were written for
// Puccini, which is library/scripts/lib. None of it loads until one asks.
package scriptlets

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/diag"
)

// Modules starts the names of the layer's modules, and StandIns of those that stand in for functions of the host.
const (
	Modules  = "tosca.lib."
	StandIns = Modules + "puccini."

	globalsModule = StandIns + "globals"
	graphModule   = StandIns + "graph"
	maxLogLines   = 1000
)

// Layer is what one runtime holds for Puccini's scripts. The host sets the exported fields.
type Layer struct {
	VM *goja.Runtime
	// Load runs a module of the library unless it has run, and returns its exports.
	Load func(module string) goja.Value
	// Writes counts the changes to the Clout.
	Writes func() int
	// List turns an argument into a list of data, and Value data into a script's value.
	List  func(argument goja.Value, function, name string) []any
	Value func(datum any) goja.Value
	// Output sets the output of the run to several parts.
	Output func(parts []any)

	receiver *goja.Object
	offered  bool
	log      []diag.Note
	logged   int
}

func (l *Layer) export(module, name string) goja.Value {
	return l.Load(module).ToObject(l.VM).Get(name)
}

func (l *Layer) call(script, name string, arguments ...goja.Value) goja.Value {
	function, _ := goja.AssertFunction(l.export(script, name))
	result, err := function(goja.Undefined(), arguments...)
	if err != nil {
		panic(err)
	}
	return result
}

// OfferGlobals comes before any script that is not the library's own.
func (l *Layer) OfferGlobals() {
	if l.offered {
		return
	}
	l.offered = true
	global := l.VM.GlobalObject()
	for _, name := range []string{"clout", "env", "transcribe", "util", "ard", "os", "console", "problems", "bind", "puccini"} {
		get := func(goja.FunctionCall) goja.Value { return l.export(globalsModule, name) }
		set := func(call goja.FunctionCall) goja.Value {
			_ = global.DefineDataProperty(name, call.Argument(0), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
			return goja.Undefined()
		}
		_ = global.DefineAccessorProperty(name, l.VM.ToValue(get), l.VM.ToValue(set), goja.FLAG_TRUE, goja.FLAG_FALSE)
	}
}

// Receiver returns the prototype of the `this` of a function that does
// not use the host API. Its vertexes and edges are those of Puccini's graph API.
func (l *Layer) Receiver() *goja.Object {
	if l.receiver == nil {
		l.receiver = l.VM.NewObject()
		for _, name := range []string{"site", "source", "target"} {
			get := func(call goja.FunctionCall) goja.Value {
				return l.call(graphModule, "placeOf", call.This).ToObject(l.VM).Get(name)
			}
			_ = l.receiver.DefineAccessorProperty(name, l.VM.ToValue(get), nil, goja.FLAG_TRUE, goja.FLAG_TRUE)
		}
	}
	return l.receiver
}

// Finish takes over the output of a script that has ended and, unless it made them through the host API, its changes.
func (l *Layer) Finish(usesHostAPI bool) {
	l.call(globalsModule, "finish", l.VM.ToValue(!usesHostAPI))
}

func (l *Layer) logLine(line string) {
	if l.logged++; l.logged <= maxLogLines {
		l.log = append(l.log, diag.Note{Message: line})
	}
}

// Log makes one problem of what a script logged, so that its lines keep their order.
func (l *Layer) Log(script string) diag.Problems {
	notes := l.log
	if more := l.logged - len(notes); more > 0 {
		notes = append(notes, diag.Note{Message: fmt.Sprintf("and %d more lines", more)})
	}
	if len(notes) == 0 {
		return nil
	}
	return diag.Problems{{Severity: diag.Warning, Code: diag.CodeScriptLog, Message: fmt.Sprintf("the log of script %q", script), Notes: notes}}
}
