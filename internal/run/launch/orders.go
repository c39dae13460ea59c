package launch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
)

// Orders are what the operator says about the deployed nodes.
type Orders struct {
	// Moved has OLD=NEW, where * stands for the rest of a name. The others have NODE or NODE[INDEX].
	Moved, Keep, Replace []string
}

// words returns them as on a command line.
func (o Orders) words() (words []string) {
	for i, values := range [][]string{o.Moved, o.Keep, o.Replace} {
		for _, value := range values {
			words = append(words, []string{"--moved", "--keep", "--replace"}[i]+" "+value)
		}
	}
	return words
}

func (l *launcher) wrongName(name string, known []string, format string, arguments ...any) bool {
	return l.report(diag.Problem{Code: diag.CodeUnknownNode, Message: fmt.Sprintf(format, arguments...), Hint: spell.Hint(name, known)})
}

func (l *launcher) deployedNodes() []string {
	names := map[string]bool{}
	for _, fact := range l.state.Facts.Deployed() {
		names[fact.Of.Name()] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func nodesOf(root *data.Map) (names []string) {
	for id := range graph.AllVertexes(root).All() {
		if name, isNode := strings.CutPrefix(id, graph.NodeID("")); isNode {
			names = append(names, name)
		}
	}
	return names
}

func hasNode(root *data.Map, name string) bool {
	return graph.Vertex(root, graph.NodeID(name)) != nil
}

func indexed(e deployment.Entity) string {
	return fmt.Sprintf("%s[%d]", e.Name(), e.Instance)
}

func standsFor(name string, e deployment.Entity) bool {
	return name == e.Name() || name == indexed(e)
}

// namesAbandoned lets a command be repeated whose --keep has taken effect.
func (l *launcher) namesAbandoned(name string) bool {
	isAbandoned := func(fact deployment.Fact) bool { return fact.Abandoned && standsFor(name, fact.Of) }
	return l.instancesNamed(name) == nil && slices.ContainsFunc(l.state.Facts.All(), isAbandoned)
}

// instancesNamed returns the deployed instances that NODE or NODE[INDEX] stands for.
func (l *launcher) instancesNamed(name string) (instances []deployment.Entity) {
	for _, fact := range l.state.Facts.Deployed() {
		if standsFor(name, fact.Of) {
			instances = append(instances, fact.Of)
		}
	}
	return instances
}

func (l *launcher) named(flag, name string) []deployment.Entity {
	instances := l.instancesNamed(name)
	if instances == nil {
		known := l.deployedNodes()
		for _, fact := range l.state.Facts.Deployed() {
			known = append(known, indexed(fact.Of))
		}
		l.wrongName(name, known, "%s names %q, which is not deployed", flag, name)
	}
	return instances
}

// readOrders takes --keep and --replace to the instances. One that names a host may be meant for its binding alone.
func (l *launcher) readOrders() bool {
	for i, names := range [][]string{l.Keep, l.Replace} {
		action := []string{Keep, Replace}[i]
		for _, name := range names {
			if l.namesAllocatedHost(name) || action == Keep && l.namesAbandoned(name) {
				continue
			}
			for _, e := range l.named("--"+action, name) {
				if l.orders[e].Action == Keep && action == Replace {
					return l.refuse("", "both --keep and --replace name %q", e.Name())
				}
				l.orders[e] = Order{Action: action, Reason: "--" + action + " names it"}
			}
		}
	}
	return l.report()
}

// abandonKept forgets what --keep names and the Clout lacks. An instance that is scaled in must be named by its index.
func (l *launcher) abandonKept() bool {
	if len(l.Keep) > 0 && !l.resolve() {
		return false
	}
	for _, name := range l.Keep {
		for _, e := range l.instancesNamed(name) {
			if hasNode(l.Root, e.Name()) && (name == e.Name() || e.IsIn(l.Root) || l.state.Facts.Instance(e).Spare != nil) {
				continue
			}
			kept := l.dependent(e)
			l.abandoned = append(l.abandoned, kept)
			if w := l.state.Facts.Workspace(e); w != nil {
				l.launch.Notices = append(l.launch.Notices, fmt.Sprintf("the resources of %s stay, and their OpenTofu state is the workspace %s", kept.name, w.ID))
			}
			l.launch.Notices = append(l.launch.Notices, kept.name+" is left as it is, and is no longer part of the deployment")
			l.state.Facts.Abandon(e)
		}
	}
	return l.report()
}

// moved returns the name that OLD=NEW gives to another, if it applies.
func moved(move, name string) (string, bool) {
	old, renamed, _ := strings.Cut(move, "=")
	start, isPattern := strings.CutSuffix(old, "*")
	if rest, fits := strings.CutPrefix(name, start); isPattern {
		return strings.Replace(renamed, "*", rest, 1), fits
	}
	return renamed, name == old
}

// moveInputs lets the remembered inputs follow a pattern of --moved, as a merge renames them with the nodes.
func (l *launcher) moveInputs() {
	declared := graph.Inputs(graph.Topology(l.Root))
	inputs := l.state.Inputs.Clone()
	for _, move := range l.Moved {
		for name, given := range l.state.Inputs.All() {
			if renamed, fits := moved(move, name); fits && strings.Contains(move, "*") && !declared.Has(name) && declared.Has(renamed) && !inputs.Has(renamed) {
				inputs.Set(renamed, given)
			}
		}
	}
	l.state.Inputs.Map = inputs
}

// suggestMerge explains the first error by a merge, which renames the inputs and the hosts that the state remembers.
func (l *launcher) suggestMerge() {
	deployed := l.deployedNodes()
	first := slices.IndexFunc(l.problems, func(p diag.Problem) bool { return p.Severity == diag.Error })
	if l.Workflow != deployment.Update || len(l.Moved) > 0 || len(deployed) == 0 || first < 0 || hasNode(l.Root, deployed[0]) {
		return
	}
	for _, node := range nodesOf(l.Root) {
		part, fits := strings.CutSuffix(node, "/"+deployed[0])
		if fits && !slices.ContainsFunc(deployed, func(name string) bool { return !hasNode(l.Root, part+"/"+name) }) {
			l.problems[first].Hint = fmt.Sprintf("if the part %q is what is deployed, add --moved '*=%[1]s/*', which keeps its inputs and hosts", part)
			return
		}
	}
}

// renaming leaves out what is renamed already, so that a command can be repeated.
func (l *launcher) renaming() deployment.Renaming {
	deployed, renaming := l.deployedNodes(), deployment.Renaming{}
	for _, move := range l.Moved {
		old, wanted, _ := strings.Cut(move, "=")
		isPattern, applies := strings.HasSuffix(old, "*"), false
		for _, name := range deployed {
			_, isDone := moved(wanted+"=", name)
			renamed, fits := moved(move, name)
			switch applies = applies || isDone; {
			case !fits || renaming[name] != "" || isPattern && (hasNode(l.Root, name) || !hasNode(l.Root, renamed)):
			case !hasNode(l.Root, renamed):
				applies = true
				l.wrongName(renamed, nodesOf(l.Root), "--moved %s: the Clout has no node %q", move, renamed)
			default:
				renaming[name], applies = renamed, true
			}
		}
		if !applies {
			l.wrongName(old, deployed, "--moved %s renames no node that is deployed to one that the Clout has", move)
		}
	}
	holders := map[string]string{}
	for _, name := range deployed {
		if other, isTaken := holders[renaming.Name(name)]; isTaken {
			l.refuse("remove one of them first", "--moved gives the deployed nodes %q and %q one name", other, name)
		}
		holders[renaming.Name(name)] = name
	}
	return renaming
}

// move renames in the record, in its Clouts, and in the remembered inventory.
func (l *launcher) move() bool {
	renaming := l.renaming()
	if len(renaming) == 0 || !l.report() {
		return l.report()
	}
	digests := map[string]string{}
	for _, digest := range l.state.RecordedClouts() {
		root := l.stored(digest)
		if root == nil {
			return false
		}
		// A node that is not deployed must not keep a name that another takes.
		for _, name := range slices.Collect(maps.Values(renaming)) {
			if hasNode(root, name) && renaming[name] == "" {
				renaming[name] = name + " (before --moved)"
				defer delete(renaming, name)
			}
		}
		digests[digest] = l.keep(deployment.EncodeClout(renaming.Clout(root)))
	}
	l.state.Rename(renaming, digests)
	for _, old := range slices.Sorted(maps.Keys(renaming)) {
		if slices.Contains(l.deployedNodes(), renaming[old]) {
			l.launch.Notices = append(l.launch.Notices, fmt.Sprintf("node %q is now %q", old, renaming[old]))
		}
	}
	l.moveHosts(renaming)
	return l.report()
}

func (l *launcher) moveHosts(renaming deployment.Renaming) {
	hosts := &l.state.Hosts
	datum, _, err := codec.ReadString(hosts.File, hosts.Text)
	document, isMap := datum.(*data.Map)
	if err != nil || !isMap {
		return
	}
	for section, entries := range document.All() {
		if byNode, ok := entries.(*data.Map); ok {
			document = data.With(document, []string{section}, renaming.Keys(byNode))
		}
		names, _ := entries.([]any)
		for i, name := range names {
			names[i] = renaming.Name(fmt.Sprint(name))
		}
	}
	hosts.Text = deployment.JSON(document)
}
