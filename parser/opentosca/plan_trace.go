package opentosca

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/parser/bpel"
)

// trace follows a plan without running it, to find the operations that it calls, their order and their
// inputs. Most of a plan keeps records in OpenTOSCA's container, which a run does by itself.
type trace struct {
	*translator
	plan *element
	// obstacle is the first thing that steps cannot say, and reason says why.
	obstacle *element
	reason   string

	declared  map[*element]map[string]*element
	variables map[variable]*term
	// client is the partner link that starts the plan. awaited has the answer that is due on each other one.
	client  string
	awaited map[string]*term

	steps []*step
	// inputs has the plan's own that something reads, and outputs the values that it answers with.
	inputs  data.Ordered[*element]
	outputs data.Ordered[*node]
}

// step is a call of an operation or, with none, a place where many others meet.
type step struct {
	name    string
	element *element
	node    *nodeTemplate
	op      *implemented
	inputs  *node
	next    []*node
}

// givenInput names a parameter that a plan gives to an operation.
type givenInput struct {
	node *nodeTemplate
	op   *implemented
	name string
}

// A point that waits for more steps than this becomes a step, so that links do not multiply.
const widestPoint = 8

func (t *translator) tracePlan(plan, process *element) *trace {
	tr := &trace{translator: t, plan: plan, declared: map[*element]map[string]*element{}, variables: map[variable]*term{}, awaited: map[string]*term{}}
	names := map[string]int{}
	for _, p := range tr.pointsOf(process) {
		seen := map[*step]bool{}
		for _, earlier := range p.before {
			for _, s := range earlier.steps {
				if !seen[s] {
					seen[s], p.steps = true, append(p.steps, s)
				}
			}
		}
		s := tr.follow(p.activity)
		if s == nil && len(p.steps) > widestPoint {
			s = &step{name: "join"}
		}
		if s == nil {
			continue
		}
		if names[s.name]++; names[s.name] > 1 {
			s.name += fmt.Sprintf("~%d", names[s.name])
		}
		for _, earlier := range p.steps {
			earlier.next = append(earlier.next, text(s.name))
		}
		tr.steps, p.steps = append(tr.steps, s), []*step{s}
	}
	for _, parameter := range parametersOf(plan, "OutputParameter") {
		// A plan that is written by hand may keep a result in a variable of its name.
		if name := parameter.Attribute("name"); !tr.outputs.Has(name) && tr.variables[tr.variableNamed(process, name)] != nil {
			tr.answerWith(process, name, tr.read(process, name))
		}
	}
	return tr
}

func (tr *trace) refuse(at *element, format string, arguments ...any) {
	if tr.obstacle == nil {
		tr.obstacle, tr.reason = at, fmt.Sprintf(format, arguments...)
	}
}

// follow takes one activity into account, and returns its step if it has one.
func (tr *trace) follow(e *element) *step {
	if e == nil || tr.obstacle != nil {
		return nil
	}
	tr.checkHandlers(e)
	partner := e.Attribute("partnerLink")
	switch kind := e.Name.Local; {
	case slices.Contains([]string{"process", "scope", "sequence", "empty"}, kind):
	case kind == "assign":
		tr.followAssign(e)
	case kind == "extensionActivity":
		tr.followRequest(e)
	case kind == "if":
		tr.checkBookkeeping(e, tr.testsAnAnswer(e))
	case kind == "receive" && e.Attribute("createInstance") == "yes":
		tr.client = partner
		tr.set(e, e.Attribute("variable"), &term{kind: parameters})
	case kind == "receive" && tr.awaited[partner] != nil:
		tr.set(e, e.Attribute("variable"), tr.awaited[partner])
		delete(tr.awaited, partner)
	case tr.isAnswer(e):
		for name, value := range tr.read(e, cmp.Or(e.Attribute("variable"), e.Attribute("inputVariable"))).fields.All() {
			tr.answerWith(e, name, value)
		}
	case kind == "invoke":
		return tr.followInvoke(e)
	default:
		tr.refuse(e, "this %s is not a call of a node's operation", kind)
	}
	return nil
}

func (tr *trace) isAnswer(e *element) bool {
	return e.Name.Local == "reply" || e.Name.Local == "invoke" && tr.client != "" && e.Attribute("partnerLink") == tr.client
}

func (tr *trace) answerWith(e *element, name string, value *term) {
	switch {
	case slices.Contains(containersOwn, name):
	case value.kind == known:
		tr.outputs.Set(name, tr.use(value))
	default:
		tr.refuse(e, "the output %q is computed in a way that TOSCA's functions cannot express", name)
	}
}

// followRequest passes over a request to the container.
func (tr *trace) followRequest(e *element) {
	call := bpel.RESTCall(e)
	if call == nil {
		tr.refuse(e, "this extension is not known")
		return
	}
	reads, writes := bpel.RESTVariables(call)
	if !strings.HasPrefix(call.Attribute("uri"), "$bpelvar[") || tr.held(e, reads[0]).kind != containers {
		tr.refuse(e, "this request does not go to OpenTOSCA's container")
	}
	for _, name := range writes {
		tr.set(e, name, &term{kind: containers})
	}
}

// testsAnAnswer reports whether a condition looks at what an operation answered, as plans do to learn of its failure.
func (tr *trace) testsAnAnswer(e *element) bool {
	condition := e.First("condition").Content()
	match := variableInPath().FindStringSubmatch(condition)
	return match != nil && tr.held(e, match[1]).kind == answer && strings.Contains(strings.ToLower(condition), "fault")
}

// checkBookkeeping refuses what may or may not run, unless it only keeps the container's records.
func (tr *trace) checkBookkeeping(holder *element, mayThrow bool) (throws bool) {
	inner := bpel.ActivitiesIn(holder)
	for _, name := range []string{"elseif", "else"} {
		inner = slices.AppendSeq(inner, holder.All(name))
	}
	for _, e := range inner {
		switch kind := e.Name.Local; {
		case e.First("sources") != nil || e.First("targets") != nil:
			tr.refuse(e, "a link crosses a condition or a handler")
		case slices.Contains([]string{"sequence", "flow", "scope", "if", "elseif", "else"}, kind):
			throws = tr.checkBookkeeping(e, mayThrow) || throws
		case kind == "assign":
			tr.doubt(e)
		case kind == "extensionActivity":
			tr.followRequest(e)
		case mayThrow && slices.Contains([]string{"throw", "rethrow", "exit"}, kind):
			throws = true
		case kind == "empty" || kind == "compensate" || tr.isAnswer(e):
		default:
			tr.refuse(e, "this %s depends on a condition, or is in a handler", kind)
		}
	}
	return throws
}

// checkHandlers lets those pass that record a failure and leave it one.
func (tr *trace) checkHandlers(e *element) {
	for _, holder := range append([]*element{e}, e.First("faultHandlers"), e.First("eventHandlers")) {
		for _, kind := range []string{"catch", "catchAll", "compensationHandler", "terminationHandler", "onEvent", "onAlarm"} {
			for handler := range holder.All(kind) {
				// What a handler writes is not there on the way that succeeds.
				before := tr.variables
				tr.variables = maps.Clone(before)
				if throws := tr.checkBookkeeping(handler, true); strings.HasPrefix(kind, "catch") && !throws && e.Name.Local != "process" {
					tr.refuse(handler, "this handler lets the plan go on after a failure")
				}
				tr.variables = before
			}
		}
	}
}

// followInvoke reads a call through OpenTOSCA's invoker, or of a partner link that has a node's ID.
func (tr *trace) followInvoke(e *element) *step {
	request := tr.read(e, e.Attribute("inputVariable"))
	id, interfaceName, name := e.Attribute("partnerLink"), "", e.Attribute("operation")
	if request.kind == invocation {
		literal := request.element
		id, interfaceName, name = literal.First("NodeTemplateID").Content(), literal.First("InterfaceName").Content(), literal.First("OperationName").Content()
	}
	n := tr.nodes.Get(id)
	if n.isRemoteControl(interfaceName, name) {
		s := tr.followRemoteControl(e, n, name, request)
		tr.expectAnswer(e, s)
		return s
	}
	s, isUnderstood := tr.stepFor(e, n, interfaceName, name)
	if !isUnderstood {
		tr.refuse(e, "this invoke calls %q on %q, which is not an operation that a node implements", name, id)
		return nil
	}
	tr.expectAnswer(e, s)
	if s == nil || s.op.kind == graph.OpenTOSCAService {
		return s
	}
	if request.kind == known {
		tr.refuse(e, "the input of this invoke has no named parts")
	}
	for input, value := range request.fields.All() {
		if value.kind != known {
			tr.refuse(e, "the input %q is computed in a way that TOSCA's functions cannot express", input)
			return nil
		}
		add(s.inputs, input, tr.use(value))
		tr.isGivenByAPlan[givenInput{s.node, s.op, input}] = true
	}
	return s
}

// expectAnswer notes where the answer of an invoke arrives. s may be nil.
func (tr *trace) expectAnswer(e *element, s *step) {
	result := &term{kind: answer, step: s}
	if e.Attribute("outputVariable") == "" {
		tr.awaited[e.Attribute("partnerLink")] = result
	}
	tr.set(e, e.Attribute("outputVariable"), result)
}

func newStep(e *element, n *nodeTemplate, name string, op *implemented) *step {
	return &step{name: n.id + "." + name, element: e, node: n, op: op, inputs: mapOf()}
}

// stepFor returns no step for what the inventory stands in for: making a machine, and waiting for it.
func (tr *trace) stepFor(e *element, n *nodeTemplate, interfaceName, name string) (s *step, isUnderstood bool) {
	if n == nil {
		return nil, false
	}
	wanted := &operation{interfaceName: interfaceName, name: name}
	op := n.implementedAs(interfaceName, name)
	switch place := wanted.forGuest(); {
	case place != "":
		if n = tr.guestOf(n, e); n == nil || n.isDelegated() {
			return nil, n != nil
		}
		op = n.operations.Get(standard + "." + place)
	case n.isMachine() && (name == "waitForAvailability" || name == "start") && (op == nil || op.kind == graph.OpenTOSCAService):
		return nil, true
	}
	if op == nil {
		return nil, false
	}
	return newStep(e, n, name, op), true
}

// guestOf returns the node that a host's operation is about: the one that a scope around it is named after, or its only one.
func (tr *trace) guestOf(host *nodeTemplate, e *element) (guest *nodeTemplate) {
	var guests []*nodeTemplate
	for _, n := range tr.nodes.All() {
		if n.host == host {
			guests = append(guests, n)
		}
	}
	for scope := e; scope != nil && guest == nil; scope = scope.Parent {
		for _, n := range guests {
			if strings.HasPrefix(scope.Attribute("name"), asVariable(n.id)+"_") && (guest == nil || len(n.id) > len(guest.id)) {
				guest = n
			}
		}
	}
	if len(guests) == 1 {
		return guests[0]
	}
	return guest
}

// implementedAs returns a node's operation by the names that the XML has for it, or nil.
func (n *nodeTemplate) implementedAs(interfaceName, name string) *implemented {
	for _, op := range n.operations.All() {
		own := op.declared.interfaceName
		if op.declared.name == name && (interfaceName == "" || interfaceName == own || isLifecycle(interfaceName) && isLifecycle(own)) {
			return op
		}
	}
	return nil
}
