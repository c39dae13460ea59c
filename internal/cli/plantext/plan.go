// Package plantext writes plans, and the changes between two Clouts, for people to read.
package plantext

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/wording"
)

const (
	arrow = " > "
	// A longer name pushes its own row out, and not all the others.
	widestColumn = 40
	longestChain = 24
)

// WritePlan writes a plan as a table of stages. Its secrets must be masked already.
func WritePlan(w io.Writer, plan *data.Map) error {
	out := bufio.NewWriter(w)
	rows := rowsOf(plan)
	name := wording.Printable(graph.Name(plan))
	chain := markLongestChain(rows)
	rows = slices.DeleteFunc(rows, func(r *row) bool { return len(r.actions) == 0 })
	if len(rows) == 0 {
		fmt.Fprintf(out, "%s: nothing to do\n", name)
		return out.Flush()
	}
	slices.SortStableFunc(rows, func(a, b *row) int { return a.stage - b.stage })
	fmt.Fprintf(out, "%s: %s\n", name, summary(plan, rows[len(rows)-1].stage))
	writeTerms(out, plan)
	fmt.Fprint(out, "\n")
	writeTable(out, rows)
	fmt.Fprintf(out, "\nRows of one stage can run side by side.\nLongest chain (*): %s\n", showChain(chain))
	return out.Flush()
}

func summary(plan *data.Map, stages int) string {
	counts, hosts := map[string]int{}, map[string]bool{}
	for step := range wording.MapsAt(plan, graph.StepsKey) {
		for _, kind := range []string{graph.OperationKey, graph.DelegateKey, graph.TaskKey} {
			if step.Has(kind) {
				counts[kind]++
			}
		}
		if step.Has(graph.OperationKey) && step.Has(graph.HostKey) {
			hosts[wording.Terminal.Host(step)] = true
		}
	}
	parts := []string{counted(counts[graph.OperationKey], "operation")}
	if len(hosts) > 0 {
		parts[0] += " on " + counted(len(hosts), "host")
	}
	if counts[graph.DelegateKey] > 0 {
		parts = append(parts, counted(counts[graph.DelegateKey], "delegated step"))
	}
	if counts[graph.TaskKey] > 0 {
		parts = append(parts, counted(counts[graph.TaskKey], "task"))
	}
	return strings.Join(append(parts, counted(stages, "stage")), ", ")
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// writeTerms writes what a run of the plan takes, needs and gives.
func writeTerms(out *bufio.Writer, plan *data.Map) {
	for name, item := range graph.Inputs(plan).All() {
		definition, _ := item.(*data.Map)
		fmt.Fprintf(out, "  input %s: %s", wording.Printable(name), wording.Printable(cmp.Or(graph.TypeName(definition), "any")))
		if definition.Has(graph.DefaultKey) {
			fmt.Fprint(out, ", by default "+wording.Terminal.Value(definition.Get(graph.DefaultKey)))
		}
		fmt.Fprint(out, "\n")
	}
	for test := range wording.MapsAt(plan, graph.PreconditionsKey) {
		fmt.Fprintf(out, "  only if %s\n", wording.Terminal.Test(test, ""))
	}
	for spare := range wording.MapsAt(plan, graph.SparesKey) {
		fmt.Fprintf(out, "  spare %s, removed at the end\n", wording.Terminal.Subject(spare))
	}
	for name, value := range graph.Outputs(plan).All() {
		fmt.Fprintf(out, "  output %s: %s\n", wording.Printable(name), wording.Terminal.Value(value))
	}
}

func writeTable(out *bufio.Writer, rows []*row) {
	table := append(make([][3]string, 0, 1+len(rows)), [3]string{"STAGE", "HOST", "NODE"})
	for i, r := range rows {
		stage := ""
		if i == 0 || rows[i-1].stage != r.stage {
			stage = strconv.Itoa(r.stage)
		}
		table = append(table, [3]string{stage, cmp.Or(r.host, "-"), cmp.Or(r.subject, "-")})
	}
	var widths [3]int
	for _, cells := range table {
		for i, cell := range cells {
			widths[i] = max(widths[i], min(widestColumn, utf8.RuneCountInString(cell)))
		}
	}
	for i, cells := range table {
		for column, cell := range cells {
			fmt.Fprintf(out, "%-*s  ", widths[column], cell)
		}
		if i == 0 {
			fmt.Fprint(out, "  STEPS\n")
			continue
		}
		r := rows[i-1]
		mark := "  "
		if r.isOnChain {
			mark = "* "
		}
		fmt.Fprint(out, mark+strings.Join(r.actions, arrow))
		if len(r.notes) > 0 {
			fmt.Fprint(out, "  ("+strings.Join(r.notes, "; ")+")")
		}
		fmt.Fprint(out, "\n")
	}
}

// markLongestChain finds the path with the most work, and among those the most rows.
func markLongestChain(rows []*row) (chain []*row) {
	var last *row
	for _, r := range rows {
		if !r.isRecovery && (last == nil || r.length.exceeds(last.length)) {
			last = r
		}
	}
	// The rows of a damaged plan can form a loop.
	for r := last; r != nil && !r.isOnChain; r = r.previous {
		if r.isOnChain = true; len(r.actions) > 0 {
			chain = append(chain, r)
		}
	}
	slices.Reverse(chain)
	return chain
}

func showChain(chain []*row) string {
	var names []string
	for _, r := range chain {
		names = append(names, cmp.Or(r.subject, r.actions[0]))
	}
	if names = slices.Compact(names); len(names) > longestChain {
		names = slices.Concat(names[:longestChain/2], []string{"..."}, names[len(names)-longestChain/2:])
	}
	return counted(len(chain), "row") + ", through " + strings.Join(names, arrow)
}
