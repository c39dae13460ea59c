package plantext

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/wording"
	"github.com/partitura/partitura/internal/script/planner"
)

// WriteChanges writes the output of tosca.diff.
func WriteChanges(w io.Writer, changes *data.Map) error {
	out := bufio.NewWriter(w)
	signs := map[string]string{"add": "+", "remove": "-", "replace": "!", "reconfigure": "~", "rewire": "~", "finish": "+", "change": "~", "keep": "="}
	counts := map[string]int{}
	if !planner.Differs(changes) {
		fmt.Fprint(out, "no changes\n")
		return out.Flush()
	}
	for difference := range wording.MapsAt(changes, graph.InputsKey) {
		fmt.Fprintf(out, "~ input %s\n", showDifference(difference))
	}
	for change := range wording.MapsAt(changes, graph.NodesKey) {
		action := data.StringAt(change, graph.ActionKey)
		counts[action]++
		fmt.Fprintf(out, "%s %s %s", signs[action], action, wording.Terminal.Subject(change))
		if change.Has(graph.ReasonKey) {
			fmt.Fprint(out, ": "+wording.Printable(data.StringAt(change, graph.ReasonKey)))
		} else if action == "add" || action == "remove" {
			fmt.Fprint(out, " ("+wording.Printable(graph.TypeName(change))+")")
		}
		if change.Has(graph.ResemblesKey) {
			fmt.Fprint(out, ", which looks like the new "+wording.Printable(data.StringAt(change, graph.ResemblesKey)))
		}
		fmt.Fprint(out, "\n")
		for difference := range wording.MapsAt(change, graph.ValuesKey) {
			fmt.Fprintf(out, "    %s\n", showDifference(difference))
			for file := range wording.MapsAt(difference, graph.FilesKey) {
				writeFileDiff(out, file)
			}
		}
		writeLinks(out, change)
	}
	for resource := range wording.MapsAt(changes, graph.ResourcesKey) {
		action := data.StringAt(resource, graph.ActionKey)
		sign := map[string]string{"create": "+", "update": "~", "replace": "!", "destroy": "-", "forget": "="}[action]
		fmt.Fprintf(out, "%s resource %s of %s: %s\n", sign, wording.Printable(data.StringAt(resource, graph.AddressKey)), wording.Printable(data.StringAt(resource, graph.OfKey)), action)
		for attribute := range wording.MapsAt(resource, graph.AttributesKey) {
			text := wording.Printable(graph.Name(attribute))
			if attribute.Has(graph.NewKey) {
				text += ": " + wording.Terminal.Value(attribute.Get(graph.OldKey)) + " -> " + wording.Terminal.Value(attribute.Get(graph.NewKey))
			}
			fmt.Fprintf(out, "    %s\n", text)
		}
	}
	for difference := range wording.MapsAt(changes, graph.OutputsKey) {
		fmt.Fprintf(out, "~ output %s\n", showDifference(difference))
	}
	for other := range wording.MapsAt(changes, graph.OthersKey) {
		fmt.Fprintf(out, "%s %s %s\n", signs[data.StringAt(other, graph.ActionKey)], data.StringAt(other, graph.KindKey), wording.Printable(graph.Name(other)))
	}

	var parts []string
	for _, action := range []string{"add", "finish", "remove", "replace", "reconfigure", "rewire"} {
		if counts[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", counts[action], action))
		}
	}
	if resources := len(data.ListAt(changes, graph.ResourcesKey)); resources > 0 {
		parts = append(parts, counted(resources, "resource")+" to change")
	}
	if parts == nil {
		parts = []string{"nothing to do"}
	}
	fmt.Fprintf(out, "\n%s\n", strings.Join(parts, ", "))
	return out.Flush()
}

func writeFileDiff(out *bufio.Writer, file *data.Map) {
	name := graph.Name(file)
	unified := diff.Diff("deployed/"+name, []byte(data.StringAt(file, graph.OldKey)), "new/"+name, []byte(data.StringAt(file, graph.NewKey)))
	_, hunks, _ := strings.Cut(string(unified), "\n")
	for line := range strings.Lines(hunks) {
		fmt.Fprintf(out, "      %s\n", diag.Printable(strings.TrimSuffix(line, "\n")))
	}
}

func writeLinks(out *bufio.Writer, change *data.Map) {
	coming := map[string]int{}
	for link := range wording.MapsAt(change, graph.ConnectsKey) {
		coming[wording.Terminal.Link(link)]++
	}
	for link := range wording.MapsAt(change, graph.DisconnectsKey) {
		verb, name := "disconnect", wording.Terminal.Link(link)
		if coming[name] > 0 {
			coming[name]--
			verb = "reconnect"
		}
		fmt.Fprintf(out, "    %s %s\n", verb, name)
	}
	for link := range wording.MapsAt(change, graph.ConnectsKey) {
		if name := wording.Terminal.Link(link); coming[name] > 0 {
			coming[name]--
			fmt.Fprintf(out, "    connect %s\n", name)
		}
	}
}

func showDifference(difference *data.Map) string {
	path := wording.Printable(data.StringAt(difference, graph.PathKey))
	if difference.Has(graph.ReadsKey) {
		return path + ": reads an attribute of " + wording.Printable(data.StringAt(difference, graph.ReadsKey))
	}
	side := func(key string) string {
		if !difference.Has(key) {
			return "(not set)"
		}
		return wording.Terminal.Value(difference.Get(key))
	}
	return path + ": " + side(graph.OldKey) + " -> " + side(graph.NewKey)
}
