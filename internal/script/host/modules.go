package host

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/puccini/scriptlets"
	"github.com/partitura/partitura/library"
)

const (
	apiModule = "partitura"
	// The wrapper shares the first line, so that line numbers stay true. It
	// declares undefined, which goja would seek among the globals at each use.
	moduleStart = "{ const undefined = void 0; (function (exports, require, module) {"
	moduleEnd   = "\n}) }"
)

// module is a script's source, and where it came from.
type module struct {
	name, source          string
	fromLibrary, fromFile bool
}

// find returns the script of a dotted name.
func (h *host) find(name string) (module, bool) {
	if h.options.Builtin {
		if found, ok := libraryModule(name); ok {
			return found, true
		}
	}
	if source, ok := graph.Script(h.current(), name); ok {
		return module{name: name, source: source}, true
	}
	return libraryModule(name)
}

func libraryModule(name string) (module, bool) {
	source, ok := library.Script(name)
	return module{name: name, source: source, fromLibrary: true}, ok
}

// entry returns the script that a run starts with.
func (h *host) entry(name string) (module, *diag.Problem) {
	if h.options.Source != nil {
		return module{name: name, source: string(h.options.Source), fromFile: isFileName(name)}, nil
	}
	found, ok := h.find(name)
	if !ok {
		return found, new(h.unknownScript(name))
	}
	return found, nil
}

func (h *host) unknownScript(name string) diag.Problem {
	names := append(graph.ScriptNames(h.current()), library.ScriptNames()...)
	return diag.Problem{
		Code:    diag.CodeUnknownScript,
		Message: fmt.Sprintf("there is no script %q in the Clout or the library", name),
		Hint:    cmp.Or(spell.Hint(name, names), prefixHint(name, names)),
	}
}

func prefixHint(name string, names []string) string {
	if full := "tosca." + name; slices.Contains(names, full) {
		return fmt.Sprintf("did you mean %q?", full)
	}
	return ""
}

// session is one run of one script, with the modules that it has loaded.
type session struct {
	*host
	arguments *data.Map
	api       *goja.Object
	loaded    map[moduleKey]*goja.Object
	// usesAPI holds the modules that required the host API, and so were not written for Puccini.
	usesAPI map[string]bool
}

type moduleKey struct {
	name        string
	fromLibrary bool
}

func (h *host) newSession(arguments *data.Map) *session {
	return &session{host: h, arguments: arguments, loaded: map[moduleKey]*goja.Object{}, usesAPI: map[string]bool{}}
}

// load runs a module unless it has run, and returns its exports.
func (s *session) load(m module) goja.Value {
	if m.fromLibrary && strings.HasPrefix(m.name, scriptlets.Modules) {
		if s.layerSession == nil {
			s.layerSession = s.newSession(sortedArguments(s.options.Arguments))
		}
		s = s.layerSession
	}
	key := moduleKey{m.name, m.fromLibrary}
	if object, ok := s.loaded[key]; ok {
		return object.Get("exports")
	}
	program := s.program(m)
	object := s.vm.NewObject()
	s.loaded[key] = object
	finished := false
	defer func() {
		if !finished {
			delete(s.loaded, key)
		}
	}()
	s.execute(program, object, s.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		return s.require(m, s.text(call.Argument(0), "require", "name"))
	}))
	finished = true
	return object.Get("exports")
}

func (h *host) execute(program *goja.Program, module *goja.Object, require goja.Value) {
	wrapper, err := h.vm.RunProgram(program)
	if err != nil {
		panic(err)
	}
	body, ok := goja.AssertFunction(wrapper)
	if !ok {
		h.throw("the script has unbalanced braces")
	}
	exports := h.vm.NewObject()
	_ = module.Set("exports", exports)
	if _, err := body(exports, exports, require, module); err != nil {
		panic(err)
	}
}

func (s *session) require(from module, reference string) goja.Value {
	if reference == scriptlets.HelpersModule && s == s.layerSession {
		return s.puccini().Helpers()
	}
	if reference == apiModule {
		s.usesAPI[from.name] = true
		if s.api == nil {
			s.api = s.newAPI()
		}
		return s.api
	}
	name, find := reference, s.find
	if strings.HasPrefix(reference, "./") || strings.HasPrefix(reference, "../") {
		if from.fromFile {
			s.throwProblem(diag.Problem{
				Code:    diag.CodeUnknownScript,
				Message: fmt.Sprintf("cannot require %q: scripts do not read files", reference),
				Hint:    "put that script into the Clout, and require its dotted name",
			})
		}
		name = relativeName(from.name, reference)
		// The library's scripts were written against each other, not against a Clout's older copies.
		if from.fromLibrary {
			find = libraryModule
		}
	}
	found, ok := find(name)
	if !ok {
		s.throwProblem(s.unknownScript(name))
	}
	return s.load(found)
}

func (h *host) program(m module) *goja.Program {
	h.sources[m.name] = m.source
	if program, ok := h.programs[m]; ok {
		return program
	}
	if original, ok := library.Script(m.name); ok && original == m.source {
		program, err := libraryProgram(m.name)
		if err != nil {
			h.throwProblem(syntaxProblem(m.name, m.source, err))
		}
		return program
	}
	if containing {
		h.metForeign = true
		panic(errForeign)
	}
	program, err := compile(m.name, m.source)
	if err != nil {
		h.throwProblem(syntaxProblem(m.name, m.source, err))
	}
	h.programs[m] = program
	h.puccini().OfferGlobals()
	return program
}

// relativeName returns the dotted name that a path means in the script from.
func relativeName(from, reference string) string {
	folder := path.Dir(strings.ReplaceAll(from, ".", "/"))
	return strings.ReplaceAll(path.Join(folder, strings.TrimSuffix(reference, ".js")), "/", ".")
}

func compile(name, source string) (*goja.Program, error) {
	source = strings.TrimPrefix(source, "\uFEFF")
	if rest, ok := strings.CutPrefix(source, "#!"); ok {
		source = "//" + rest
	}
	tree, err := goja.Parse(name, moduleStart+source+moduleEnd, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	return goja.CompileAST(tree, false)
}

func syntaxProblem(name, source string, err error) diag.Problem {
	message, at := err.Error(), diag.Range{File: name}
	if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && syntax.File != nil {
		position := syntax.File.Position(syntax.Offset)
		message, at = syntax.Message, sourceRange(name, position.Line, position.Column)
	}
	if lines := strings.Count(source, "\n") + 1; at.Line > lines {
		message, at = "Unexpected end of input", diag.Range{File: name, Line: strings.Count(strings.TrimSpace(source), "\n") + 1}
	}
	return diag.Problem{
		Code: diag.CodeScriptError, Message: fmt.Sprintf("script %q is not valid JavaScript: %s", name, message),
		Range: at, Excerpt: sourceLine(source, at.Line),
	}
}

// puccini returns the layer for Puccini's scripts, joined to the runtime.
func (h *host) puccini() *scriptlets.Layer {
	l := &h.layer
	if l.VM != nil {
		return l
	}
	l.VM, l.Writes = h.vm, h.root.Writes
	l.Load = func(name string) goja.Value {
		found, _ := libraryModule(name)
		return (&session{host: h}).load(found) // A module of the layer picks its own session.
	}
	l.List = func(argument goja.Value, function, name string) []any {
		list := h.list(argument, function, name)
		h.checkSize(list)
		return list
	}
	l.Value = func(datum any) goja.Value { return h.realm.Value(datum, nil) }
	l.Output = func(parts []any) { h.result.Output, h.result.HasOutput = Sequence(parts), true }
	return l
}
