package status

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/progress"
)

// WriteText writes what Describe returns for people. It leaves out the steps that only set a state or synchronize.
func WriteText(w io.Writer, report *data.Map) error {
	out := bufio.NewWriter(w)
	writeLine(out, "%s: %s (started %s)", report.Get("workflow"), report.Get("status"), report.Get("started"))
	writeValues(out, "  ", data.MapAt(report, "outcomes"))
	fmt.Fprint(out, "\nNodes\n")
	for _, item := range data.ListAt(report, "nodes") {
		writeNode(out, item.(*data.Map))
	}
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

func writeNode(out *bufio.Writer, node *data.Map) {
	instance, _ := data.IntAt(node, "instance")
	name := deployment.Entity{Vertex: ":" + data.StringAt(node, "node"), Instance: instance, Installation: data.StringAt(node, "installation")}
	writeLine(out, "  %-11s %s", node.Get("state"), name)
	writeValues(out, detail, data.MapAt(node, "attributes"))
	for _, item := range data.ListAt(node, "capabilities") {
		capability := item.(*data.Map)
		writeValues(out, detail+data.StringAt(capability, "capability")+".", data.MapAt(capability, "attributes"))
	}
	for _, item := range data.ListAt(node, "relationships") {
		relationship := item.(*data.Map)
		writeValues(out, fmt.Sprintf("%s%s(%s).", detail, relationship.Get("requirement"), relationship.Get("target")), data.MapAt(relationship, "attributes"))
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
		text, isText := value.(string)
		if !isText || strings.Contains(text, "\n") {
			text = deployment.JSON(value)
		}
		writeLine(out, "%s%s: %s", prefix, name, text)
	}
}
