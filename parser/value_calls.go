package parser

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/values"
)

// simpleFunctions are the functions of TOSCA 1.x. A call looks like any map
// there, so the names that 2.0 adds (length, sum, …) stay data.
func simpleFunctions() []string {
	return []string{
		"get_input", "get_property", "get_attribute", "get_operation_output", "get_nodes_of_type", "get_artifact",
		"concat", "join", "token", "opentosca_parameter",
	}
}

// callName returns the node that names the function, if n is a call.
func (f *file) callName(n *node) *node {
	name := n
	if n.Kind == yamltree.Map && n.Len() == 1 {
		name = n.Items[0]
	}
	switch {
	case name.Kind != yamltree.String:
		return nil
	case f.dialect.dollarCalls:
		if !isDollarName(name.Text) {
			return nil
		}
	case name == n:
		return nil
	case name.Text == "token" && n.Items[1].Kind != yamltree.List:
		// A Credential may have nothing but its token.
		return nil
	case !slices.Contains(simpleFunctions(), name.Text) && !f.hasScript(values.FunctionPrefix, name.Text):
		return nil
	}
	return name
}

// isDollarName tells $concat from the escaped $$concat, and from text such as "$HOME/bin" or "$5".
func isDollarName(text string) bool {
	name, ok := strings.CutPrefix(text, "$")
	if !ok || name == "" || !unicode.IsLetter([]rune(name)[0]) && name[0] != '_' {
		return false
	}
	return !strings.ContainsFunc(name, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-.:$", c)
	})
}

// functionName drops the $ and the suffix that lets one map have a call as a key twice.
func (f *file) functionName(name *node) string {
	if !f.dialect.dollarCalls {
		return name.Text
	}
	bare, _, _ := strings.Cut(name.Text[1:], "$")
	return bare
}

func argumentsOf(call *node) []*node {
	if call.Kind != yamltree.Map || call.Len() != 1 {
		return nil
	}
	switch arguments := call.Items[1]; arguments.Kind {
	case yamltree.List:
		return arguments.Items
	case yamltree.Null:
		return nil
	default:
		return call.Items[1:]
	}
}

// call reads n if it is a function call, and returns nil if it is data.
func (f valueReader) call(n *node) *values.Value {
	at := f.callName(n)
	if at == nil {
		f.checkNearCall(n)
		return f.malformedCall(n)
	}
	name, arguments := f.functionName(at), argumentsOf(n)
	if fn := f.findFunction(name); fn != nil && fn.name != "" {
		return f.callDefined(fn, at, arguments)
	}
	f.noteReading(name, arguments)
	read := f.readArguments(name, arguments)
	switch {
	case !eval.IsFunction(name) && f.isStrayFunction(name):
		f.warnf(at, diag.CodeNonStandard, "the function %q is in another namespace", name).Hint = "write its prefix after the $"
	case f.hasScript(values.FunctionPrefix, name):
	case eval.IsFunction(name):
		isText := func(n *node) bool { return n.Kind == yamltree.String && f.callName(n) == nil }
		if slices.Contains([]string{"sum", "difference", "product", "quotient", "remainder"}, name) && slices.ContainsFunc(arguments, isText) {
			f.computesWithText = true
		}
		return f.builtinCall(values.FunctionPrefix, name, read, at)
	case !f.incomplete && !f.isUserConstraint(name):
		problem := f.warnf(at, diag.CodeUnknownFunction, "the function %q has no definition, so it cannot be evaluated", name)
		if problem.Hint = f.hint(name, f.functionNames); problem.Hint == "" && at == n {
			problem.Hint = fmt.Sprintf("for text, write %q", "$"+at.Text)
		}
	}
	return values.NewCall(values.FunctionPrefix+name, read, f.rangeOf(at))
}

func (r *run) isStrayFunction(name string) bool {
	return slices.ContainsFunc(r.files, func(f *file) bool {
		return slices.ContainsFunc(f.functions, func(fn *function) bool { return fn.name == name })
	})
}

// malformedCall reports a 2.0 map that has a function's name among other keys, and returns nil for any other data.
func (f valueReader) malformedCall(n *node) *values.Value {
	if n.Kind != yamltree.Map || !f.dialect.dollarCalls {
		return nil
	}
	for key := range n.Entries() {
		if key.Kind == yamltree.String && isDollarName(key.Text) {
			f.errorf(key, diag.CodeInvalidValue, "%q starts a function call, so it must be the only key of its map", key.Text).
				Hint = fmt.Sprintf("for text, write %q", "$"+key.Text)
			return values.Invalid
		}
	}
	return nil
}

// noteReading notes the names that a call may read, since a member that is left out for a fault is missed there.
func (f valueReader) noteReading(function string, arguments []*node) {
	switch {
	case function == "get_input" && (f.isSDC() || f.isETSI()) && len(arguments) > 0 && isPlainName(arguments[0]):
		f.inputCalls = append(f.inputCalls, inputCall{arguments[0], f.reach.current})
	case (function == "get_property" || function == "get_attribute") && len(f.files) > 1 && len(arguments) > 1:
		for _, step := range arguments[1:] {
			f.needReaders(step.Text)
		}
	}
}

// builtinCall checks the arguments of a call, and returns it.
func (f valueReader) builtinCall(prefix, name string, arguments []*values.Value, at *node) *values.Value {
	if slices.Contains(arguments, values.Invalid) {
		return values.Invalid
	}
	name = prefix + name
	if err := eval.CheckCall(name, arguments); err != nil {
		f.errorf(at, diag.CodeInvalidArgument, "%v", err)
		return values.Invalid
	}
	return values.NewCall(name, arguments, f.rangeOf(at))
}

func (f valueReader) readArguments(name string, arguments []*node) []*values.Value {
	read, what := make([]*values.Value, len(arguments)), "an argument of "+name
	for i, argument := range arguments {
		switch {
		case name == "get_nodes_of_type" && argument.IsScalar() && f.callName(argument) == nil:
			read[i] = values.Invalid
			if t := f.typeNamed(nodeFamily, argument); t != nil {
				read[i] = values.NewPrimitive(t.cloutName())
			}
		case name == "get_input" && i > 0 && argument.Kind == yamltree.String && argument.Text == "INDEX" && f.countsInstances(arguments[0]):
			read[i] = values.NewCall(values.FunctionPrefix+"node_index", nil, f.rangeOf(argument))
		case (name == "concat" || name == "join") && argument.Kind == yamltree.Float:
			// 1.10 must not lose its zero on the way into a string.
			read[i] = values.NewPrimitive(argument.Text)
		case name == "join" && argument.Kind == yamltree.List:
			read[i] = values.NewList(f.readArguments(name, argument.Items))
		default:
			read[i] = f.read(argument, nil, what)
		}
	}
	return read
}

// countsInstances reports whether INDEX in an input is the instance's. Before 1.3 that is so only in a list.
func (f valueReader) countsInstances(input *node) bool {
	d := f.topology.input(input.Text)
	return f.dialect.version == v13 || f.dialect.lenient && d != nil && d.Type != nil && d.Type.Kind == values.List
}

// checkNearCall warns of data that was most likely meant as a call.
func (f valueReader) checkNearCall(n *node) {
	if n.Kind != yamltree.Map || n.Len() != 1 {
		return
	}
	key := n.Items[0]
	bare, hasDollar := strings.CutPrefix(key.Text, "$")
	if owner := ownerOfFunction(key.Text); owner != "" {
		f.warnf(key, diag.CodeUnknownFunction, "%q is a function of %s and not of TOSCA, so it is read as data", key.Text, owner).
			Hint = "declare an input for the value, and read that"
		return
	}
	if !hasDollar && !strings.HasPrefix(bare, "ge") {
		return
	}
	meant := bare
	if !slices.Contains(simpleFunctions(), bare) {
		meant = spell.Nearest(bare, simpleFunctions())
	}
	if meant == "" || hasDollar && f.dialect.dollarCalls {
		return
	}
	if f.dialect.dollarCalls {
		meant = "$" + meant
	}
	f.warnf(key, diag.CodeUnknownFunction, "%q is not a function in %s, and is read as data", key.Text, f.dialect.version).
		Hint = fmt.Sprintf("did you mean %q?", meant)
}

func (f *file) functionNames() []string {
	return append(slices.Sorted(maps.Keys(f.home.functions)), eval.FunctionNames()...)
}

// ownerOfFunction names the language that has a function which TOSCA lacks, or returns "".
func ownerOfFunction(name string) string {
	switch name {
	case "get_env", "eval", "has_env":
		return "Unfurl"
	case "get_secret", "get_capability", "get_sys", "get_label":
		return "Cloudify"
	case "get_param", "get_attr", "get_resource", "get_file", "str_replace", "list_join":
		return "HOT"
	case "get_inputs_artifact":
		return "Alien4Cloud"
	}
	return ""
}
