package status

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/progress"
)

// WriteText writes what Describe returns for people. It leaves out the steps that only set a state or synchronize.
func WriteText(w io.Writer, report *data.Map) error {
	out := bufio.NewWriter(w)
	writeLine(out, "%s: %s (run %d, started %s)", titleOf(report), report.Get("status"), report.Get("number"), report.Get("started"))
	if unfinished := data.StringAt(report, "unfinished"); unfinished != "" && unfinished != report.Get("workflow") {
		writeLine(out, "The latest %s has not finished.", unfinished)
	}
	writeValues(out, "  ", data.MapAt(report, "outcomes"))
	if !report.Has("nodes") {
		writeValues(out, "  -i ", data.MapAt(report, "inputs"))
	}
	writeSection(out, "Inputs", data.ListAt(report, "topologyInputs"), writeInput)
	writeSection(out, "Hosts", data.ListAt(report, "hosts"), func(out *bufio.Writer, host *data.Map) {
		writeLine(out, "  %s: %s", host.Get("host"), cmp.Or(data.StringAt(host, "machine"), "not known"))
	})
	writeSection(out, "Nodes", data.ListAt(report, "nodes"), writeNode)
	writeSection(out, "Changes", data.ListAt(report, "changes"), func(out *bufio.Writer, change *data.Map) {
		writeLine(out, "  %-11s %s", change.Get("action"), strings.TrimSuffix(fmt.Sprintf("%s: %s", change.Get("instance"), data.StringAt(change, "reason")), ": "))
	})
	fmt.Fprint(out, "\nSteps\n")
	for _, item := range data.ListAt(report, "steps") {
		if step := item.(*data.Map); step.Has("host") || step.Has("cause") {
			writeStep(out, step)
		}
	}
	if report.Has("outputs") {
		fmt.Fprint(out, "\nOutputs\n")
		writeValues(out, "  ", data.MapAt(report, "outputs"))
	}
	return out.Flush()
}

func writeSection(out *bufio.Writer, title string, items []any, write func(*bufio.Writer, *data.Map)) {
	if len(items) > 0 {
		fmt.Fprintf(out, "\n%s\n", title)
	}
	for _, item := range items {
		write(out, item.(*data.Map))
	}
}

func writeInput(out *bufio.Writer, input *data.Map) {
	source := map[any]string{"default": "the default", "clout": "from the Clout"}[input.Get("source")]
	writeLine(out, "  %s: %s (%s)", input.Get("name"), oneLine(input.Get("value")), cmp.Or(source, fmt.Sprint("given to run ", input.Get("run"))))
}

func writeNode(out *bufio.Writer, node *data.Map) {
	text := data.StringAt(node, "name")
	if host := data.StringAt(node, "host"); host != "" && host != text {
		text += " on " + host
	}
	if node.Has("failed") {
		text += fmt.Sprintf(": its %s has failed", node.Get("failed"))
	}
	writeLine(out, "  %-11s %s", node.Get("state"), text)
	writeValues(out, detail, data.MapAt(node, "attributes"))
	for _, item := range data.ListAt(node, "capabilities") {
		capability := item.(*data.Map)
		writeValues(out, detail+data.StringAt(capability, "capability")+".", data.MapAt(capability, "attributes"))
	}
	for _, item := range data.ListAt(node, "relationships") {
		relationship := item.(*data.Map)
		writeValues(out, fmt.Sprintf("%s%s(%s).", detail, relationship.Get("requirement"), relationship.Get("targetName")), data.MapAt(relationship, "attributes"))
	}
}

const detail = "                "

func writeStep(out *bufio.Writer, step *data.Map) {
	text := data.StringAt(step, "id")
	if step.Has("host") {
		text += " on " + data.StringAt(step, "host")
	}
	if seconds, ok := step.Get("seconds").(float64); ok {
		text += " (" + progress.Duration(seconds) + ")"
	}
	if step.Has("cause") {
		text += ": " + data.StringAt(step, "cause")
	}
	writeLine(out, "  %-11s %s", step.Get("status"), text)
	for line := range strings.Lines(data.StringAt(step, "log")) {
		writeLine(out, "%s", strings.TrimRight(detail+"| "+line, " \r\n"))
	}
}

func writeLine(out *bufio.Writer, format string, arguments ...any) {
	fmt.Fprintln(out, diag.Printable(fmt.Sprintf(format, arguments...)))
}

func writeValues(out *bufio.Writer, prefix string, values *data.Map) {
	for name, value := range values.All() {
		writeLine(out, "%s%s: %s", prefix, name, oneLine(value))
	}
}

func oneLine(value any) string {
	if text, isText := value.(string); isText && !strings.Contains(text, "\n") {
		return text
	}
	return deployment.JSON(value)
}

// writeTable writes rows in aligned columns.
func writeTable(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = diag.Printable(strings.Join(strings.Fields(cell), " "))
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}
