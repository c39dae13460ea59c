package parser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/values"
)

// function is a TOSCA 2.0 function definition.
type function struct {
	file      *file
	key, body *node
	unit      *unit
	// name is the name in the Clout. It is empty where the definition only
	// describes a built-in function.
	name string
	// inService is set on a definition in the service template, which may refine another.
	inService  bool
	refinement *function
	completed  bool
	signatures []*signature
}

type signature struct {
	// runs names the script of a signature that does not share the function's.
	runs               string
	required, optional []*values.Schema
	variadic, isRead   bool
	result             *values.Schema
	// script names the implementation, relative to scriptIn, where that is JavaScript.
	script   *node
	scriptIn *file
	// foreign names an implementation in another language.
	foreign *node
}

// placeServiceFunctions makes each function of the service template a refinement, or a new function.
func (f *file) placeServiceFunctions() {
	f.functions = slices.DeleteFunc(f.functions, func(fn *function) bool {
		if !fn.inService {
			return false
		}
		refined := f.findFunction(fn.key.Text)
		if refined == nil {
			f.home.functions[fn.key.Text] = fn
			return false
		}
		refined.refinement = fn
		return true
	})
}

func (r *run) nameFunctions() {
	r.files[0].placeServiceFunctions()
	taken := map[string]bool{}
	isTaken := func(name string) bool { return taken[name] || eval.IsFunction(name) }
	for _, f := range r.files {
		for _, fn := range f.functions {
			if name := fn.key.Text; !eval.IsFunction(name) || anyText(fn.body, isJavaScript) {
				fn.name = uniqueName(name, f.home.path+name, isTaken)
				taken[fn.name] = true
			}
		}
	}
}

// anyText reports whether a key or a scalar in n passes a test.
func anyText(n *node, test func(string) bool) bool {
	return test(n.Text) || slices.ContainsFunc(n.Items, func(item *node) bool { return anyText(item, test) })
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
	defer fn.file.enter(fn.file.enter(fn.unit))
	fn.signatures = fn.readSignatures(nil)
	if fn.refinement != nil {
		fn.file.enter(nil)
		fn.signatures = fn.refinement.readSignatures(fn.signatures)
	}
	fn.embedScripts()
}

// embedScripts gives a script the function's name if all signatures share it, and else NAME~POSITION.
func (fn *function) embedScripts() {
	for i, s := range fn.signatures {
		if s.script == nil {
			continue
		}
		shares := func(other *signature) bool {
			return other.script != nil && other.script.Text == s.script.Text && other.scriptIn == s.scriptIn
		}
		first := slices.IndexFunc(fn.signatures, shares)
		if !every(fn.signatures, shares) {
			s.runs = fmt.Sprintf("%s~%d", fn.name, first+1)
		}
		if first < i {
			continue
		}
		if text, ok := s.scriptIn.scriptFile(s.script); ok {
			s.scriptIn.addScript(values.FunctionPrefix+cmp.Or(s.runs, fn.name), text, s.script)
		}
	}
}

// readSignatures reads each signature on top of the one that signatures has in its place.
func (fn *function) readSignatures(signatures []*signature) []*signature {
	f := fn.file.forValues()
	m := f.fields(fn.body, named("function", fn.key.Text))
	list := m.need("signatures", all, fn.key)
	for i, n := range f.list(list, m.section("signatures")) {
		if i == len(signatures) {
			signatures = append(signatures, &signature{})
		} else if isEmpty(n) {
			continue
		}
		f.readSignature(signatures[i], n, fmt.Sprintf("signature %d of %s", i+1, m.what))
	}
	if list != nil && list.Kind == yamltree.List && signatures == nil {
		f.errorf(list, diag.CodeEmptySection, "%s needs at least one signature", m.what)
	}
	m.done()
	return signatures
}

func (f valueReader) readSignature(s *signature, n *node, what string) {
	m := f.fields(n, what)
	schemas := func(key string, inherited []*values.Schema) (list []*values.Schema) {
		for _, item := range f.list(m.part(key, all)) {
			list = append(list, f.refineSchema(nil, item, "an entry of "+m.section(key)))
		}
		if list == nil {
			return inherited
		}
		return list
	}
	before := *s
	defer func() {
		if before.isRead && !before.takesSame(s) {
			f.errorf(n, diag.CodeBadRefinement, "%s may change only its implementation", what).Hint = "write {} here, and add the new signature at the end"
		}
	}()
	s.isRead = true
	s.required, s.optional = schemas("arguments", s.required), schemas("optional_arguments", s.optional)
	if variadic, ok := f.flag(m.part("variadic", all)); ok {
		s.variadic = variadic
	}
	if result := m.get("result", all); result != nil {
		s.result = f.refineSchema(nil, result, m.section("result"))
	}
	if implementation := f.forTypes().readImplementation(m.get("implementation", all), what); implementation != nil {
		switch s.script, s.foreign = nil, nil; {
		case implementation.primary == nil:
		case isJavaScript(implementation.primary.name.Text):
			s.script, s.scriptIn = implementation.primary.name, f.file
		default:
			s.foreign = implementation.primary.name
		}
	}
	m.done()
}

// takesSame reports whether two signatures have the same types in the same places.
func (s *signature) takesSame(other *signature) bool {
	same := func(a, b *values.Schema) bool { return a == b || a != nil && b != nil && a.Type == b.Type }
	return s.variadic == other.variadic && same(s.result, other.result) &&
		slices.EqualFunc(s.required, other.required, same) && slices.EqualFunc(s.optional, other.optional, same)
}

// schemaOf returns the schema of the argument at position i of count, or false if count does not fit.
func (s *signature) schemaOf(i, count int) (*values.Schema, bool) {
	declared := slices.Concat(s.required, s.optional)
	if count < len(s.required) || count > len(declared) && !s.variadic {
		return nil, false
	}
	if len(declared) == 0 {
		return nil, true
	}
	return declared[min(i, len(declared)-1)], true
}

// callDefined reads a call by the first signature that its literal arguments fit.
// Evaluation chooses again, once it has the values of the others.
func (f valueReader) callDefined(fn *function, at *node, arguments []*node) *values.Value {
	fn.complete()
	f.need(fn.unit)
	if s := f.signatureFor(fn.signatures, arguments); s != nil {
		if s.foreign != nil && !f.hasScript(values.FunctionPrefix, fn.name) {
			f.warnf(at, diag.CodeUnknownFunction, "%s cannot be evaluated: its implementation is %q, and only JavaScript can be run", at.Text, s.foreign.Text).
				Hint = "name a .js file that exports evaluate(...arguments)"
		}
		read := make([]*values.Value, len(arguments))
		for i, argument := range arguments {
			schema, _ := s.schemaOf(i, len(arguments))
			read[i] = f.read(argument, schema, fmt.Sprintf("argument %d of %s", i+1, at.Text))
		}
		return values.NewCall(values.FunctionPrefix+fn.name, read, f.rangeOf(at))
	}
	if len(fn.signatures) > 0 {
		problem := f.errorf(at, diag.CodeInvalidArgument, "no signature of %s takes these arguments", named("function", fn.key.Text))
		note(problem, fn.key.Range(), "it is defined here")
	}
	return values.Invalid
}

// signatureFor reads an integer as a float only if no signature takes it as it is.
func (f valueReader) signatureFor(signatures []*signature, arguments []*node) *signature {
	for _, widens := range []bool{false, true} {
		for _, s := range signatures {
			if _, fits := s.schemaOf(0, len(arguments)); fits && (len(signatures) == 1 || f.argumentsFit(s, arguments, widens)) {
				return s
			}
		}
	}
	return nil
}

func (f valueReader) argumentsFit(s *signature, arguments []*node, widens bool) bool {
	for i, argument := range arguments {
		schema, _ := s.schemaOf(i, len(arguments))
		isWidened := argument.Kind == yamltree.Int && schema != nil && schema.Type != nil && schema.Type.Kind == values.Float
		if isWidened && !widens || !isWidened && f.tryWith(f.callReader, argument, schema) == nil {
			return false
		}
	}
	return true
}
