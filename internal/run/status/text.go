package status

import (
	"fmt"
	"io"
	"strings"

	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/progress"
)

// WriteText writes what Describe returns for people. It leaves out the steps that only set a state or synchronize.
func WriteText(w io.Writer, report *data.Map) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s (started %s)\n", report.Get("workflow"), report.Get("status"), report.Get("started"))
	writeValues(&out, "  ", data.MapAt(report, "outcomes"))
	out.WriteString("\nNodes\n")
	for _, item := range data.ListAt(report, "nodes") {
		writeNode(&out, item.(*data.Map))
	}
	out.WriteString("\nSteps\n")
	for _, item := range data.ListAt(report, "steps") {
		if step := item.(*data.Map); step.Has("host") || step.Has("cause") {
			writeStep(&out, step)
		}
	}
	if report.Has("outputs") {
		out.WriteString("\nOutputs\n")
		writeValues(&out, "  ", data.MapAt(report, "outputs"))
	}
	_, err := io.WriteString(w, progress.Printable(out.String()))
	return err
}

func writeNode(out *strings.Builder, node *data.Map) {
	instance, _ := data.IntAt(node, "instance")
	name := deployment.Entity{Vertex: ":" + data.StringAt(node, "node"), Instance: instance, Installation: data.StringAt(node, "installation")}
	fmt.Fprintf(out, "  %-11s %s\n", node.Get("state"), name)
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

func writeStep(out *strings.Builder, step *data.Map) {
	fmt.Fprintf(out, "  %-11s %s", step.Get("status"), step.Get("id"))
	if step.Has("host") {
		fmt.Fprintf(out, " on %s", step.Get("host"))
	}
	if seconds, ok := step.Get("seconds").(float64); ok {
		fmt.Fprintf(out, " (%s)", progress.Duration(seconds))
	}
	if step.Has("cause") {
		fmt.Fprintf(out, ": %s", step.Get("cause"))
	}
	out.WriteString("\n")
	for line := range strings.Lines(data.StringAt(step, "log")) {
		out.WriteString(strings.TrimRight(detail+"| "+line, " \r\n") + "\n")
	}
}

func writeValues(out *strings.Builder, prefix string, values *data.Map) {
	for name, value := range values.All() {
		text, isText := value.(string)
		if !isText || strings.Contains(text, "\n") {
			text = deployment.JSON(value)
		}
		fmt.Fprintf(out, "%s%s: %s\n", prefix, name, text)
	}
}
