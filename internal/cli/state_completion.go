package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/state"
)

// Completion reads only a state on this machine, and reports nothing.

// deployedClout returns nil if there is none.
func (f *engineFlags) deployedClout() *data.Map {
	store, err := state.Read(f.state)
	if err != nil || !store.State.IsDeployed() {
		return nil
	}
	defer store.Close()
	root, _ := deployment.Clouts(store.Clout).Root(store.State.RecordedClouts()[0])
	return root
}

func (f *engineFlags) completeNodes(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	if store, err := state.Read(f.state); err == nil {
		defer store.Close()
		for _, fact := range store.State.Facts.Deployed() {
			names = append(names, fact.Of.Name())
		}
	}
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}

// completeNodeThen offers a node, and then its operations or its notifications with the events of triggers.
func (f *engineFlags) completeNodeThen(section string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
		switch len(args) {
		case 0:
			return f.completeNodes(command, args, typed)
		case 1:
			root := f.deployedClout()
			node := graph.Vertex(root, graph.NodeID(args[0]))
			if at := strings.LastIndexByte(args[0], '['); node == nil && at > 0 {
				node = graph.Vertex(root, graph.NodeID(args[0][:at]))
			}
			if names = membersOf(graph.Properties(node), section); section == graph.NotificationsKey {
				names = append(names, eventsOf(root)...)
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(names))), cobra.ShellCompDirectiveNoFileComp
	}
}

func membersOf(node *data.Map, section string) (names []string) {
	interfaces := data.MapAt(node, graph.InterfacesKey)
	for owner := range interfaces.All() {
		members := data.MapAt(interfaces, owner, section)
		for name := range members.All() {
			if section == graph.NotificationsKey || data.MapAt(members, name).Has(graph.ImplementationKey) {
				names = append(names, owner+"."+name)
			}
		}
	}
	return names
}

func eventsOf(root *data.Map) (events []string) {
	for _, policy := range graph.Vertexes(root, graph.Policy) {
		triggers := data.MapAt(graph.Properties(policy), graph.TriggersKey)
		for name := range triggers.All() {
			events = append(events, data.StringAt(data.MapAt(triggers, name), graph.EventKey))
		}
	}
	return events
}

func (f *engineFlags) completeOutputs(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return graph.Outputs(graph.Topology(f.deployedClout())).Keys(), cobra.ShellCompDirectiveNoFileComp
}
