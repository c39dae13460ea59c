package opentosca

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/lazy"
	"github.com/partitura/partitura/internal/model/graph"
)

// implemented is an operation of a node or a relationship, with what runs for it.
type implemented struct {
	declared *operation
	*program
	// interfaceName and name are those in YAML.
	interfaceName, name string
	// host is its operation_host. On a relationship it is the end whose script it is.
	host string
}

func (op *implemented) addTo(operations *data.Ordered[*implemented]) {
	operations.Set(op.interfaceName+"."+op.name, op)
}

// guestOperations are those by which a host creates and deletes what is hosted on it.
var guestOperations = map[string]string{"createVM": "create", "startContainer": "create", "terminateVM": "delete", "removeContainer": "delete"}

// forGuest returns the place in a guest's lifecycle that a host's operation takes, or "".
func (op *operation) forGuest() string {
	if strings.HasSuffix(op.interfaceName, "/pattern/container") {
		return map[string]string{"create": "create", "terminate": "delete"}[op.name]
	}
	return guestOperations[op.name]
}

// isLikeAMachine reports whether OpenTOSCA runs scripts on the node, or makes it as a machine.
func (n *nodeTemplate) isLikeAMachine() bool {
	isSystem := func(e *entityType) bool { return e.name.Local == "OperatingSystem" }
	if n.typ.has(isSystem) || n.typ.operationNamed("runScript") != nil {
		return true
	}
	return n.host != nil && (n.host.typ.operationNamed("createVM") != nil || n.host.typ.operationNamed("startContainer") != nil && len(n.artifacts) > 0)
}

func (n *nodeTemplate) isMachine() bool {
	return n.typ.top().base == machineType
}

// isDelegated reports whether the inventory stands in for the node's lifecycle.
func (n *nodeTemplate) isDelegated() bool {
	return n.isMachine() && !slices.ContainsFunc(n.operations.Keys(), func(key string) bool { return strings.HasPrefix(key, standard+".") })
}

// runningKey is a property that Winery gives to a node of any type.
const runningKey = "State"

// isRunning reports whether the template says that the node exists already.
func (n *nodeTemplate) isRunning() bool {
	return strings.EqualFold(n.values.Get(runningKey).value.Content(), "running")
}

func (t *translator) chooseOperations() {
	for _, n := range t.nodes.All() {
		t.chooseOwnOperations(n)
		if n.host != nil && !n.isRunning() {
			t.chooseHostsOperations(n)
		}
		for _, op := range n.operations.All() {
			for _, output := range op.declared.outputs() {
				n.written[output.Attribute("name")] = true
			}
		}
		n.bindAddress()
	}
	for _, r := range t.relations {
		if r.typ.top().base == connectsTo {
			t.chooseConnection(r, "SOURCE", r.source, r.target)
			t.chooseConnection(r, "TARGET", r.target, r.source)
		}
		t.chooseRelationshipOperations(r)
	}
}

func (t *translator) chooseOwnOperations(n *nodeTemplate) {
	for _, declared := range n.typ.operations().All() {
		op := &implemented{declared: declared, program: t.programFor(n.typ, declared)}
		op.interfaceName, op.name = declared.place()
		if op.program == nil || op.interfaceName == standard && n.isRunning() {
			continue
		}
		if op.interfaceName == standard && n.isMachine() {
			if op.kind == graph.OpenTOSCAService {
				n.createdBy = fmt.Sprintf("operation %q of node %q", declared.name, n.id)
				continue
			}
			op.host = "SELF"
		}
		op.addTo(&n.operations)
	}
}

func (t *translator) chooseHostsOperations(n *nodeTemplate) {
	for _, declared := range n.host.typ.operations().All() {
		name := declared.forGuest()
		if name == "" || n.operations.Has(standard+"."+name) {
			continue
		}
		found := t.programFor(n.host.typ, declared)
		switch {
		case found == nil:
		case found.kind != graph.OpenTOSCAService || !n.isMachine():
			(&implemented{declared: declared, program: found, interfaceName: standard, name: name}).addTo(&n.operations)
			for _, output := range declared.outputs() {
				n.typ.outputs.Set(output.Attribute("name"), output)
			}
		case name == "create":
			n.createdBy = fmt.Sprintf("operation %q of node %q", declared.name, n.host.id)
		}
	}
}

// oneEnd matches an interface that is only for one end of a connection, and perhaps one type at the other.
var oneEnd = lazy.Regexp(`/(source|target)(?:/([^/]+))?$`)

func (op *operation) connects(end string, other *nodeTemplate) bool {
	match := oneEnd().FindStringSubmatch(op.interfaceName)
	if op.name != "connectTo" || match == nil {
		return op.name == "connectTo"
	}
	return strings.EqualFold(match[1], end) && (match[2] == "" || other == nil || strings.HasPrefix(other.typ.name.Local, match[2]))
}

// chooseConnection gives a relationship the first connectTo of one of its ends whose parameters can all be bound.
func (t *translator) chooseConnection(r *relation, end string, own, other *nodeTemplate) {
	if own == nil {
		return
	}
	var lacking *element
	for _, op := range own.operations.All() {
		if !op.declared.connects(end, other) {
			continue
		}
		s := subject{relation: r, end: end}
		isUnbound := func(parameter *element) bool { return isRequired(parameter) && !s.has(parameter.Attribute("name")) }
		if at := slices.IndexFunc(op.declared.inputs(), isUnbound); at >= 0 {
			lacking = op.declared.inputs()[at]
			continue
		}
		(&implemented{op.declared, op.program, configure, own.placeOfConnection(op.declared, end), end}).addTo(&r.operations)
		return
	}
	if lacking != nil && end == "SOURCE" {
		t.Warnf(r.element, diag.CodeMissingInput, "the connectTo of node %q is not called for this relationship, as neither end has a property %q", own.id, lacking.Attribute("name"))
	}
}

// placeOfConnection returns the operation of Configure that a connectTo becomes. OpenTOSCA stops a
// node for it and starts it again, where it can. Connecting it before its start has that effect.
func (n *nodeTemplate) placeOfConnection(op *operation, end string) string {
	isRestarted := n.operations.Has(standard+".start") && n.operations.Has(standard+".stop") && !strings.HasSuffix(op.interfaceName, "/nonInterruptive")
	switch {
	case isRestarted:
		return "post_configure_" + strings.ToLower(end)
	case end == "SOURCE":
		return "add_target"
	}
	return "add_source"
}

var capital = lazy.Regexp(`[A-Z]`)

func (t *translator) chooseRelationshipOperations(r *relation) {
	for _, declared := range r.typ.operations().All() {
		found := t.programFor(r.typ, declared)
		if found == nil {
			continue
		}
		name, end := strings.ToLower(capital().ReplaceAllString(declared.name, "_$0")), declared.end
		if name == "connect_to" {
			name = map[string]string{"SOURCE": "add_target", "TARGET": "add_source"}[end]
		} else if strings.HasSuffix(name, "_configure_target") {
			end = "TARGET"
		}
		if !hasPrefix(name, "pre_configure_", "post_configure_", "add_", "remove_") || !strings.HasSuffix(name, "_source") && !strings.HasSuffix(name, "_target") || r.operations.Has(configure+"."+name) {
			t.Warnf(declared.element, diag.CodeUncalledOperation, "the operation %q of relationship type %q has no place in a lifecycle, and is never called", declared.name, r.typ.name.Local)
			continue
		}
		(&implemented{declared, found, configure, name, end}).addTo(&r.operations)
	}
}

func (t *translator) writeOperations(operations *data.Ordered[*implemented], s subject) *node {
	byInterface := &data.Ordered[*node]{}
	for _, op := range operations.All() {
		if !byInterface.Has(op.interfaceName) {
			byInterface.Set(op.interfaceName, mapOf())
		}
		if s.relation != nil {
			s.end = op.host
		} else if op.kind == graph.OpenTOSCAService {
			op.host = "ORCHESTRATOR"
		}
		m := mapOf("implementation", op.write(op.host), "inputs", t.writeParameters(op, s), "outputs", s.writeOutputs(op))
		add(byInterface.Get(op.interfaceName), textAt(op.name, op.declared.element, "name"), m)
	}
	interfaces := mapOf()
	for name, operations := range byInterface.All() {
		add(interfaces, name, mapOf("operations", operations))
	}
	return interfaces
}
