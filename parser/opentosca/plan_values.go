package opentosca

import (
	"cmp"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/lazy"
)

// termKind says what is known of a variable's value.
type termKind int

const (
	unknown termKind = iota
	// known is text that a TOSCA value gives.
	known
	// containers is what only OpenTOSCA's container knows, such as its own address.
	containers
	// parameters is the message that starts the plan.
	parameters
	// invocation is a request to OpenTOSCA's invoker, and answer what an operation has returned.
	invocation
	answer
)

// term is the value of a variable. It is never changed.
type term struct {
	kind  termKind
	value *node
	// size counts the parts of value, and reads has the plan's inputs in it.
	size  int
	reads []string
	// element is the literal of an invocation, and step what gave an answer, if a step did.
	element *element
	step    *step
	// fields are those that have been set in a message.
	fields *data.Ordered[*term]
}

// largestTerm keeps a plan that doubles a text again and again from making a vast value.
const largestTerm = 1000

// variable is known by its declaration, as scopes may repeat a name.
type variable struct {
	declaration *element
	name        string
}

func (tr *trace) variableNamed(at *element, name string) variable {
	for scope := at; scope != nil; scope = scope.Parent {
		if declaration := declaredIn(tr.declared, scope, "variable")[name]; declaration != nil {
			return variable{declaration, name}
		}
	}
	return variable{name: name}
}

func (tr *trace) set(at *element, name string, value *term) {
	if name != "" {
		tr.variables[tr.variableNamed(at, name)] = value
	}
}

// held returns what was last put in a variable. At first that is its own from, or the plan's input of its name.
func (tr *trace) held(at *element, name string) *term {
	v := tr.variableNamed(at, name)
	if tr.variables[v] == nil {
		tr.variables[v] = &term{}
		if from := v.declaration.First("from"); from != nil {
			tr.variables[v] = tr.source(from)
		} else if slices.ContainsFunc(parametersOf(tr.plan, "InputParameter"), func(e *element) bool { return e.Attribute("name") == name }) {
			tr.variables[v] = tr.field(&term{kind: parameters}, name, at)
		}
	}
	return tr.variables[v]
}

func asVariable(id string) string {
	return strings.ReplaceAll(id, ".", "_")
}

// read is held, but knows that the variable prop_NODE_KEY has a node's property if the container filled it.
func (tr *trace) read(at *element, name string) *term {
	value := tr.held(at, name)
	if value.kind != containers {
		return value
	}
	name = strings.TrimSuffix(name, "_toscaProperty")
	for id, n := range tr.nodes.All() {
		if _, key, isOwn := strings.Cut(name, "_"+asVariable(id)+"_"); isOwn && n.typ.property(key) != nil {
			return &term{kind: known, value: callOf("concat", at.At, n.reference(id, key, at.At)), size: 1}
		}
	}
	return value
}

// use returns a term's value, and notes the inputs that it needs.
func (tr *trace) use(value *term) *node {
	for _, name := range value.reads {
		tr.inputs.Set(name, nil)
	}
	return value.value
}

func (tr *trace) field(of *term, name string, at *element) *term {
	switch {
	case of.fields.Has(name):
		return of.fields.Get(name)
	case of.kind == containers, of.kind == parameters && slices.Contains(containersOwn, name), of.kind == answer && of.step == nil:
		return &term{kind: containers}
	case of.kind == parameters && name != "":
		return &term{kind: known, value: callOf("get_input", at.At, name), size: 1, reads: []string{name}}
	case of.kind == answer && of.step.node.written[name]:
		return &term{kind: known, value: callOf("concat", at.At, callOf("get_attribute", at.At, of.step.node.id, name)), size: 1}
	}
	return &term{}
}

var variableInPath = lazy.Regexp(`\$([\w-]+)(?:\.([\w-]+))?(.*)`)

// address is the variable that a from or a to names, and the field in it, if any.
type address struct {
	variable, field string
	isWhole         bool
	// isParameter is set where the field is picked by its key.
	isParameter bool
}

func addressIn(e *element) address {
	if e.Attribute("variable") == "" {
		return addressOf(e.Content())
	}
	if e.Attribute("header") != "" {
		return address{variable: e.Attribute("variable")}
	}
	return newAddress(e.Attribute("variable"), e.Attribute("part"), e.First("query").Content())
}

func addressOf(expression string) address {
	if match := variableInPath().FindStringSubmatch(expression); match != nil && expression[0] == '$' && (match[3] == "" || match[3][0] == '/') {
		return newAddress(match[1], match[2], match[3])
	}
	return address{}
}

func newAddress(name, part, path string) address {
	switch {
	case keyIn(path) != "":
		return address{variable: name, field: keyIn(path), isParameter: true}
	case path != "":
		return address{variable: name, field: lastStep(path)}
	case part == "" || part == "payload" || part == "parameters" || strings.HasPrefix(part, "invoke"):
		return address{variable: name, isWhole: true}
	}
	return address{variable: name, field: part}
}

func (tr *trace) valueAt(from address, at *element) *term {
	switch {
	case from.variable == "":
		return &term{}
	case from.isWhole:
		return tr.read(at, from.variable)
	}
	return tr.field(tr.held(at, from.variable), from.field, at)
}

func constant(written string, at *element) *term {
	return &term{kind: known, value: placed(text(written), at.At), size: 1}
}

func (tr *trace) source(from *element) *term {
	literal := from.First("literal")
	switch {
	case from == nil:
		return &term{}
	case from.Attribute("variable") != "":
		return tr.valueAt(addressIn(from), from)
	case literal == nil:
		return tr.evaluate(from.Content(), from, 0)
	case len(literal.Children) == 0:
		if input := inputNamed(literal); tr.translator.inputs.Has(input) {
			return tr.field(&term{kind: parameters}, input, from)
		}
		return constant(literal.Content(), literal)
	}
	message := &term{element: literal.Children[0], fields: &data.Ordered[*term]{}}
	if strings.HasPrefix(message.element.Name.Local, "invokeOperation") {
		message.kind = invocation
		for parameter := range message.element.All("Params", "Param") {
			// The plan builder writes "value" where a later copy is to put one.
			if value := parameter.First("value").Content(); value != "value" {
				message.fields.Set(parameter.First("key").Content(), constant(value, parameter))
			}
		}
		return message
	}
	for _, e := range message.element.Children {
		// And it writes a field's own name there.
		if value := e.Content(); value != "" && value != "tns:"+e.Name.Local {
			message.fields.Set(e.Name.Local, constant(value, e))
		}
	}
	return message
}

func (tr *trace) evaluate(expression string, at *element, depth int) *term {
	if literal, ok := stringLiteral(expression); ok {
		return constant(literal, at)
	}
	if expression != "" && strings.Trim(expression, "0123456789") == "" {
		return constant(expression, at)
	}
	arguments, isCall := argumentsOf("concat", expression)
	if !isCall {
		arguments, isCall = argumentsOf("string", expression)
	}
	if !isCall || depth > 20 {
		return tr.valueAt(addressOf(expression), at)
	}
	whole := &term{kind: known}
	var parts []any
	for _, argument := range arguments {
		part := tr.evaluate(argument, at, depth+1)
		switch {
		case len(arguments) == 1 || part.kind == containers:
			return part
		case part.kind != known || whole.size+part.size > largestTerm:
			whole.kind = unknown
		default:
			whole.size, whole.reads, parts = whole.size+part.size, append(whole.reads, part.reads...), append(parts, part.value)
		}
	}
	whole.value = callOf("concat", at.At, parts...)
	return whole
}

func (tr *trace) followAssign(e *element) {
	if e.First("extensionAssignOperation") != nil {
		tr.refuse(e, "this assign uses an extension")
	}
	for c := range e.All("copy") {
		tr.store(addressIn(c.First("to")), tr.source(c.First("from")), c)
	}
}

// doubt forgets what an assign that may not run would write.
func (tr *trace) doubt(e *element) {
	for c := range e.All("copy") {
		value := tr.source(c.First("from"))
		if value.kind != containers {
			value = &term{}
		}
		tr.store(addressIn(c.First("to")), value, c)
	}
}

func (tr *trace) store(to address, value *term, at *element) {
	message := *tr.held(at, to.variable)
	switch {
	case to.isWhole:
		tr.set(at, to.variable, value)
	case message.kind == invocation && slices.Contains([]string{"NodeTemplateID", "InterfaceName", "OperationName"}, to.field):
		tr.refuse(at, "this copy chooses the operation at run time")
	case message.kind == invocation && !to.isParameter, message.kind == containers, to.variable == "":
		// It says where the answer goes, or changes the container's records.
	default:
		message.fields = message.fields.Clone()
		message.fields.Set(cmp.Or(to.field, "(unnamed)"), value)
		tr.set(at, to.variable, &message)
	}
}
