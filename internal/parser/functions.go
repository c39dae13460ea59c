package parser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/eval"
	"github.com/partitura/partitura/internal/values"
	"github.com/partitura/partitura/internal/yamltree"
)

// function is a TOSCA 2.0 function definition.
type function struct {
	file      *file
	key, body *node
	// name is the name in the Clout. It is empty where the definition only
	// describes a built-in function.
	name       string
	completed  bool
	signatures []*signature
}

type signature struct {
	// name is that of the script. It is the function's, unless this signature has a script of its own.
	name               string
	required, optional []*values.Schema
	variadic           bool
	result             *values.Schema
}

func (f *file) declareFunctions(n *node) {
	for name, body := range f.entries(n, `"functions"`) {
		f.functions = append(f.functions, &function{file: f, key: name, body: body})
	}
}

func (r *run) nameFunctions() {
	taken := map[string]bool{}
	isTaken := func(name string) bool { return taken[name] || eval.IsFunction(name) }
	for _, f := range r.files {
		for _, fn := range f.functions {
			if name := fn.key.Text; !eval.IsFunction(name) || namesJavaScript(fn.body) {
				fn.name = uniqueName(name, f.home.path+name, isTaken)
				taken[fn.name] = true
			}
		}
	}
}

func namesJavaScript(n *node) bool {
	return isJavaScript(n.Text) || slices.ContainsFunc(n.Items, namesJavaScript)
}

func isJavaScript(name string) bool {
	return strings.HasSuffix(name, ".js") && !strings.ContainsAny(name, " \n")
}

func (f *file) findFunction(name string) *function {
	return lookUp(f.home, name, func(ns *namespace) map[string]*function { return ns.functions })
}

func (fn *function) complete() {
	if fn.completed {
		return
	}
	fn.completed = true
	f := fn.file
	m := f.fields(fn.body, named("function", fn.key.Text))
	m.description(all)
	m.metadata(all)
	scripts := map[string]string{}
	for i, n := range f.list(m.need("signatures", all, fn.key), m.section("signatures")) {
		s, script := f.readSignature(n, fmt.Sprintf("signature %d of %s", i+1, m.what))
		s.name = fn.name
		if script != nil {
			s.name = fn.embed(script, i, scripts)
		}
		fn.signatures = append(fn.signatures, s)
	}
	m.done()
}

// embed adds a signature's script, once, and returns the name to call it by.
func (fn *function) embed(script *node, signature int, embedded map[string]string) string {
	if name, ok := embedded[script.Text]; ok {
		return name
	}
	name := fn.name
	if len(embedded) > 0 {
		name = fmt.Sprintf("%s~%d", fn.name, signature+1)
	}
	embedded[script.Text] = name
	if text, ok := fn.file.scriptFile(script); ok {
		fn.file.addScript(values.FunctionPrefix+name, text, script)
	}
	return name
}

// readSignature also returns the name of the implementation's file, if that is JavaScript.
func (f *file) readSignature(n *node, what string) (*signature, *node) {
	m := f.fields(n, what)
	schemas := func(key string) (list []*values.Schema) {
		for _, item := range f.list(m.get(key, all), m.section(key)) {
			list = append(list, f.refineSchema(nil, item, "an entry of "+m.section(key)))
		}
		return list
	}
	s := &signature{required: schemas("arguments"), optional: schemas("optional_arguments")}
	s.variadic, _ = f.flag(m.get("variadic", all), m.section("variadic"))
	if result := m.get("result", all); result != nil {
		s.result = f.refineSchema(nil, result, m.section("result"))
	}
	implementation := f.readImplementation(m.get("implementation", all), what)
	m.done()
	if implementation == nil || implementation.primary == nil {
		return s, nil
	}
	script := implementation.primary.name
	if script == nil || !isJavaScript(script.Text) {
		return s, nil
	}
	return s, script
}

// schemaOf returns the schema of the argument at position i of count, or false if count does not fit.
func (s *signature) schemaOf(i, count int) (*values.Schema, bool) {
	declared := slices.Concat(s.required, s.optional)
	least := len(s.required)
	if s.variadic && len(s.optional) == 0 {
		// The last argument repeats any number of times, which includes none.
		least--
	}
	if count < least || count > len(declared) && (!s.variadic || len(declared) == 0) {
		return nil, false
	}
	if len(declared) == 0 {
		return nil, true
	}
	return declared[min(i, len(declared)-1)], true
}

// callDefined reads a call by the first signature that its arguments fit.
func (f *file) callDefined(fn *function, at *node, arguments []*node) *values.Value {
	fn.complete()
	for _, s := range fn.signatures {
		if _, fits := s.schemaOf(0, len(arguments)); !fits || len(fn.signatures) > 1 && !f.argumentsFit(s, arguments) {
			continue
		}
		read := make([]*values.Value, len(arguments))
		for i, argument := range arguments {
			schema, _ := s.schemaOf(i, len(arguments))
			read[i] = f.read(argument, schema, fmt.Sprintf("argument %d of %s", i+1, at.Text))
		}
		return values.NewCall(values.FunctionPrefix+s.name, read, f.rangeOf(at))
	}
	if len(fn.signatures) > 0 {
		problem := f.errorf(at, "invalid-call", "no signature of %s takes these arguments", named("function", fn.key.Text))
		note(problem, fn.key.Range(), "it is defined here")
	}
	return values.Invalid
}

func (f *file) argumentsFit(s *signature, arguments []*node) bool {
	for i, argument := range arguments {
		schema, _ := s.schemaOf(i, len(arguments))
		isWidened := argument.Kind == yamltree.Int && schema.Type != nil && schema.Type.Kind == values.Float
		if f.try(argument, schema) == nil && !isWidened {
			return false
		}
	}
	return true
}
