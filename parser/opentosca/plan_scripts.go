package opentosca

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/lazy"
	"github.com/partitura/partitura/internal/model/graph"
)

// OpenTOSCA's plans bring a node's files to its machine through that machine's runScript and transferFile,
// and the older ones start its scripts that way too. Both are WARs, and a run does their work by itself.

var (
	makesAFolder = lazy.Regexp(`^(sleep \d+ && )?mkdir -p ~/\S+$`)
	runsAFile    = lazy.Regexp(`^(?:chmod \+x \S+ && )?(?:sudo )?(?:-E )?(?:(?:ba)?sh )?(~/\S+)$`)
)

// isRemoteControl reports whether a call is of those two operations, and only the container could do it.
func (n *nodeTemplate) isRemoteControl(interfaceName, name string) bool {
	if n == nil || name != "runScript" && name != "transferFile" {
		return false
	}
	op := n.implementedAs(interfaceName, name)
	return op == nil || op.kind == graph.OpenTOSCAService
}

// fieldStarting returns the first field whose name starts so in any case, as the names differ between releases.
func (message *term) fieldStarting(prefix string) *term {
	for name, value := range message.fields.All() {
		if strings.HasPrefix(strings.ToLower(name), prefix) {
			return value
		}
	}
	return &term{}
}

// followRemoteControl returns the step of the operation whose script is started, or nil.
func (tr *trace) followRemoteControl(e *element, machine *nodeTemplate, name string, request *term) *step {
	if name == "transferFile" {
		if request.fieldStarting("source").kind != containers {
			tr.refuse(e, "this transferFile takes a file that is not in the archive")
		}
		return nil
	}
	var command string
	if script := request.fieldStarting("script"); script.kind == known {
		command = strings.Join(strings.Fields(script.value.Text), " ")
	}
	if makesAFolder().MatchString(command) {
		return nil
	}
	var steps []*step
	if match := runsAFile().FindStringSubmatch(command); match != nil {
		steps = tr.stepsRunning(e, machine, match[1])
	}
	if len(steps) > 1 {
		steps = slices.DeleteFunc(steps, func(s *step) bool { return !isInScopeOf(s.node, e) })
	}
	if len(steps) != 1 {
		tr.refuse(e, "this runScript runs a command that is not the script of one operation on %q", machine.id)
		return nil
	}
	return steps[0]
}

// stepsRunning returns one for each operation on a machine whose script is the file at a path there.
func (tr *trace) stepsRunning(e *element, machine *nodeTemplate, path string) (steps []*step) {
	for _, n := range tr.nodes.All() {
		for _, op := range n.operations.All() {
			file := "/" + op.files[0].Text
			if op.isScript() && (strings.HasSuffix(path, file) || strings.HasSuffix(unescaped(path), file)) && slices.Contains(slices.Collect(n.stack()), machine) {
				steps = append(steps, newStep(e, n, op.declared.name, op))
			}
		}
	}
	return steps
}

// isInScopeOf reports whether an activity lies in the scope that the plan builder makes for a node.
func isInScopeOf(n *nodeTemplate, e *element) bool {
	for ; e != nil; e = e.Parent {
		if e.Attribute("name") == asVariable(n.id)+"_scope" {
			return true
		}
	}
	return false
}
