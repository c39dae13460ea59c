package opentosca

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// standard is the name of the lifecycle interface in YAML, and configure that of a relationship's.
const (
	standard  = "Standard"
	configure = "Configure"
)

// operation is an operation that a type declares.
type operation struct {
	// interfaceName and name are as the XML has them.
	interfaceName, name string
	element             *element
	// end is SOURCE or TARGET for that of a relationship type.
	end string
}

func isLifecycle(interfaceName string) bool {
	return interfaceName == standard || strings.HasSuffix(strings.ToLower(strings.TrimSuffix(interfaceName, "/")), "lifecycle") ||
		strings.HasSuffix(interfaceName, ".lifecycle.Standard")
}

// lifecycleNames gives each operation of a lifecycle interface its name in Standard.
var lifecycleNames = map[string]string{
	"install": "create", "create": "create", "configure": "configure", "start": "start", "stop": "stop", "uninstall": "delete", "delete": "delete",
}

// place returns the interface and the name that the operation has in YAML.
func (op *operation) place() (interfaceName, name string) {
	if name, ok := lifecycleNames[op.name]; ok && op.end == "" && isLifecycle(op.interfaceName) {
		return standard, name
	}
	if op.interfaceName == standard {
		// YAML's interface of that name has a fixed set of operations.
		return "opentosca." + standard, op.name
	}
	return op.interfaceName, op.name
}

func (op *operation) key() string {
	interfaceName, name := op.place()
	return interfaceName + "." + name
}

// fit says how closely an ImplementationArtifact names the operation, and is 0 if it does not.
func (op *operation) fit(artifact *element) int {
	interfaceName, name := artifact.Attribute("interfaceName"), artifact.Attribute("operationName")
	isOwn := interfaceName == op.interfaceName || isLifecycle(interfaceName) && isLifecycle(op.interfaceName)
	switch {
	case interfaceName != "" && !isOwn || name != "" && name != op.name:
		return 0
	case name != "":
		return 3
	case interfaceName != "":
		return 2
	}
	return 1
}

func (op *operation) inputs() []*element {
	return namedOnce(slices.Collect(op.element.All("InputParameters", "InputParameter")))
}

func (op *operation) outputs() []*element {
	return namedOnce(slices.Collect(op.element.All("OutputParameters", "OutputParameter")))
}

func namedOnce(parameters []*element) []*element {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(parameters, func(parameter *element) bool {
		name := parameter.Attribute("name")
		isRepeat := seen[name]
		seen[name] = true
		return isRepeat
	})
}

func isRequired(parameter *element) bool {
	return !slices.Contains([]string{"no", "false"}, parameter.Attribute("required"))
}

func (t *translator) readInterfaces(e *entityType) {
	seen := map[string]bool{}
	for _, list := range [][2]string{{"Interfaces", ""}, {"SourceInterfaces", "SOURCE"}, {"TargetInterfaces", "TARGET"}} {
		for declared := range e.element.All(list[0], "Interface") {
			for element := range declared.All("Operation") {
				op := &operation{declared.Attribute("name"), element.Attribute("name"), element, list[1]}
				if e.kind == "RelationshipType" && op.end == "" {
					op.end = "SOURCE"
				}
				if op.interfaceName == "" || op.name == "" || seen[op.key()+op.end] {
					t.Warnf(element, diag.CodeNoEffect, "this operation has no name, or that of an earlier one, and is left out")
					continue
				}
				seen[op.key()+op.end] = true
				e.declare(op)
			}
		}
	}
}

func (e *entityType) declare(op *operation) {
	interfaceName, _ := op.place()
	if op.end != "" {
		// The operations of a relationship type all take a place in Configure.
		interfaceName = standard
	}
	e.interfaces.Set(interfaceName, append(e.interfaces.Get(interfaceName), op))
	for _, output := range op.outputs() {
		e.outputs.Set(output.Attribute("name"), output)
	}
}

// operations returns the nearest declaration of each operation.
func (e *entityType) operations() *data.Ordered[*operation] {
	all := &data.Ordered[*operation]{}
	for ancestor := range e.ancestry() {
		for _, operations := range ancestor.interfaces.All() {
			for _, op := range operations {
				if !all.Has(op.key() + op.end) {
					all.Set(op.key()+op.end, op)
				}
			}
		}
	}
	return all
}

func (e *entityType) operationNamed(name string) *operation {
	for _, op := range e.operations().All() {
		if op.name == name {
			return op
		}
	}
	return nil
}

// interfaceType names the type of one of its interfaces. TOSCA 1.0 has none, so each node type makes its own.
func (e *entityType) interfaceType(name string) string {
	return e.cloutName + "/" + name
}

func (e *entityType) writeInterface(name string) *node {
	parent := "tosca.interfaces.Root"
	for ancestor := range e.parent.ancestry() {
		if ancestor.interfaces.Has(name) {
			parent = ancestor.interfaceType(name)
			break
		}
	}
	operations := mapOf()
	for _, op := range e.interfaces.Get(name) {
		inputs := mapOf()
		for _, parameter := range op.inputs() {
			add(inputs, textAt(parameter.Attribute("name"), parameter, "name"), mapOf("required", false))
		}
		add(operations, textAt(op.name, op.element, "name"), mapOf("description", documentation(op.element), "inputs", inputs))
	}
	return mapOf("derived_from", parent, "operations", operations)
}
