package launch

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/script/host"
)

const inventoryDocument = "inventory"

func (l *launcher) givenInventory() (host.Document, bool) {
	at := slices.IndexFunc(l.Script.Documents, func(d host.Document) bool { return d.Name == inventoryDocument })
	if at < 0 {
		return host.Document{}, false
	}
	return l.Script.Documents[at], true
}

// bindHosts takes the command's inventory, or else the remembered one. A deployed host that neither lists stays where it is.
func (l *launcher) bindHosts() bool {
	hosts := &l.state.Hosts
	given, isGiven := l.givenInventory()
	switch {
	case isGiven:
		file, _ := filepath.Abs(given.File)
		hosts.File, hosts.Text, hosts.Local = file, string(given.Data), l.Local
	case l.Local && len(l.state.Facts.Deployed()) == 0:
		hosts.File, hosts.Text, hosts.Local = "", "", true
	case l.Local:
		hosts.Local = true
	}
	if !isGiven && hosts.File != "" {
		given = host.Document{Name: inventoryDocument, File: hosts.File, Data: []byte(hosts.Text)}
		l.Script.Documents = append(slices.Clip(l.Script.Documents), given)
	}
	bound := &inventory.Inventory{}
	if given.Name != "" {
		var problems diag.Problems
		if bound, problems = inventory.Read(given.File, given.Data); !l.report(problems...) || isGiven && !l.checkNames(given) {
			return false
		}
	}
	bound.Local, l.launch.Inventory = hosts.Local, bound
	// Of two machines that a host has while it moves, the later one counts.
	deployed := l.state.Facts.Deployed()
	slices.SortStableFunc(deployed, func(a, b deployment.Fact) int { return b.Deployed.Made - a.Deployed.Made })
	for _, fact := range deployed {
		if _, isMade := l.state.Facts.MadeMachine(fact.Deployed.Host); !isMade {
			bound.Remember(fact.Deployed.Host, fact.Deployed.Machine)
		}
	}
	return l.bindMakers(bound.Makers, isGiven)
}

// checkNames refuses an entry for no node: with --local, such a slip would run a host's operations on this machine.
func (l *launcher) checkNames(document host.Document) bool {
	known := append(nodesOf(l.Root), l.deployedNodes()...)
	isKnown := map[string]bool{}
	for _, name := range known {
		isKnown[name] = true
	}
	root, _ := yamltree.Parse(document.File, document.Data)
	l.checkMakerNames(root, known)
	for key := range root.Get("computes").Entries() {
		provider := key.Text[:max(0, strings.LastIndexByte(key.Text, '/'))]
		if !isKnown[key.Text] && (!isKnown[provider] || root.Get("providers").Get(provider) == nil) {
			l.report(diag.Problem{
				Code: diag.CodeInvalidInventory, Message: fmt.Sprintf("the inventory binds %q, which is not a node of the Clout or of the deployment", key.Text),
				Range: key.Range(), Hint: spell.Hint(key.Text, known),
			})
		}
	}
	return l.report()
}

// machineOf returns where a host is bound now. On Temporal, only the workers know.
func (l *launcher) machineOf(h inventory.Host) inventory.Machine {
	switch made, isMade := l.state.Facts.MadeMachine(h); {
	case isMade:
		return made
	case l.Sites != nil:
		return l.Sites(l.launch.Inventory, h)
	case l.Elsewhere:
		return inventory.Machine{}
	}
	return l.launch.Inventory.Machine(h)
}

func (l *launcher) namesAllocatedHost(name string) bool {
	return slices.ContainsFunc(l.state.Facts.Deployed(), func(fact deployment.Fact) bool {
		return fact.Deployed.Host.Provider != "" && fact.Deployed.Host.String() == name
	})
}

// orderOn returns what the operator has said about the host of an instance, or else about the instance.
func (l *launcher) orderOn(fact deployment.Fact) string {
	h := fact.Deployed.Host
	names := []string{h.String(), h.Name, fmt.Sprintf("%s[%d]", h.Name, h.Instance)}
	if h.Provider != "" {
		names = names[:1]
	}
	isNamed := func(name string) bool { return slices.Contains(names, name) }
	switch {
	case slices.ContainsFunc(l.Replace, isNamed):
		return Replace
	case slices.ContainsFunc(l.Keep, isNamed):
		return Keep
	}
	return l.orders[fact.Of].Action
}

// followBindings deals with each instance whose host is now bound to another machine.
func (l *launcher) followBindings() bool {
	facts := &l.state.Facts
	for _, fact := range facts.Deployed() {
		record := fact.Deployed
		bound, order := l.machineOf(record.Host), l.orderOn(fact)
		switch {
		case record.Host.Name == "":
		case !bound.IsReachable() || record.Machine.Is(bound):
			if bound.IsReachable() {
				facts.Edit(fact.Of).Machine = bound
			}
			if order == Replace && l.orders[fact.Of].Action == "" && record.Host.Provider != "" {
				l.orders[fact.Of] = Order{Action: Replace, Reason: "--replace names its host"}
			}
		case order == Keep:
			if record.Machine.PublicName() != bound.PublicName() {
				facts.Readdress(fact.Of, bound.PublicName())
			}
			facts.Edit(fact.Of).Machine = bound
		case order == Replace && l.Workflow == deployment.Update:
			l.orderMove(fact, bound)
		}
	}
	return l.report(CheckBindings(l.state, l.machineOf, l.launch.Moves, l.hostName)...)
}

func (l *launcher) orderMove(fact deployment.Fact, bound inventory.Machine) {
	record := fact.Deployed
	switch {
	case !record.Machine.IsReachable():
		l.refuse("run an update with the earlier inventory first, so that the state learns it", "the state does not know how the earlier machine of host %q is reached", l.hostName(record.Host))
	case l.Elsewhere && record.Machine.Queue == bound.Queue && !record.Machine.SameDestination(bound):
		l.refuse("route the new machine to another task queue", "the workers of one queue cannot reach both the earlier and the new machine of host %q", l.hostName(record.Host))
	}
	former := record.Host
	former.Former = record.Machine.String()
	l.launch.Inventory.Remember(former, record.Machine)
	l.orders[fact.Of] = Order{Action: Replace, Reason: fmt.Sprintf("its machine changes from %s to %s", record.Machine, bound)}
}

// CheckBindings reports the deployed hosts that are bound to other machines, but for the instances that move.
func CheckBindings(state *deployment.State, machineOf func(inventory.Host) inventory.Machine, moves func(deployment.Entity) bool, nameOf func(inventory.Host) string) (problems diag.Problems) {
	found := map[string]diag.Problem{}
	for _, fact := range state.Facts.Deployed() {
		record := fact.Deployed
		if _, isMade := state.Facts.MadeMachine(record.Host); isMade {
			continue
		}
		if bound := machineOf(record.Host); record.Host.Name != "" && bound.IsReachable() && !record.Machine.Is(bound) && !moves(fact.Of) {
			name := nameOf(record.Host)
			found[name] = diag.Problem{
				Code:    diag.CodeStateConflict,
				Message: fmt.Sprintf("host %q is deployed on %s, and this run binds it to %s", name, record.Machine, bound),
				Hint:    fmt.Sprintf("add --keep '%s' if that is the same machine, or run update with --replace '%[1]s' to move what is on it", name),
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		problems = append(problems, found[name])
	}
	return problems[:min(len(problems), hostsShown)]
}
