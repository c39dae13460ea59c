//go:build unix

package consolidation_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/js"
)

// A shape says who sends a message to participant i.
var shapes = []struct {
	name    string
	senders func(i, n int) []int
}{
	{"chain", func(i, _ int) []int { return inOrder(i)[max(0, i-1):] }},
	{"star", func(i, n int) []int {
		if i == n-1 {
			return inOrder(i)
		}
		return inOrder(min(i, 1))
	}},
}

// processes has five tasks for each participant, between its receives and its sends.
func processes(n int, senders func(i, n int) []int) *choreography {
	g := generator{Rand: newRandom(0)}
	var bodies []*activity
	for i := range n {
		p := g.add(nil, "process")
		p.name, p.owner = fmt.Sprintf("p%d", i), p
		body := g.add(p, "sequence")
		g.processes, bodies = append(g.processes, p), append(bodies, body)
		for _, sender := range senders(i, n) {
			g.connect(g.add(bodies[sender], "send"), g.add(body, "receive"), nil)
		}
		for range 5 {
			task := g.add(body, "task")
			task.reads, task.writes = "", g.oneOf("v", "w")
		}
	}
	return &g.choreography
}

const part = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: {type: Compute}
    app:
      type: SoftwareComponent
      requirements: [{host: vm}]
      interfaces: {Standard: {operations: {create: create.sh, start: start.sh}}}
`

// merged joins n parts, by messages or else by connections.
func merged(b *testing.B, n int, senders func(i, n int) []int, isWritten bool) *clout.Clout {
	// A merge takes no scripts from its parts, and reading them a thousand times is slow.
	root := (*data.Map)(compile(b, "-", compiler.Options{Stdin: strings.NewReader(part)})).Clone()
	root.Set("metadata", data.NewMap("partitura", data.MapAt(root, "metadata", "partitura"), "puccini", data.NewMap("version", "1.0")))
	one := document(b, "", (*clout.Clout)(root))
	var documents []js.Document
	var participants, messages, connections string
	for i := range n {
		documents = append(documents, js.Document{Name: fmt.Sprintf("p%d", i), File: "part", Data: one.Data})
		participants += fmt.Sprintf("p%d: p%[1]d/install, ", i)
		for _, sender := range senders(i, n) {
			messages += fmt.Sprintf("{from: p%d, to: p%d}, ", sender, i)
			connections += fmt.Sprintf("{source: p%d/app, requirement: dependency, target: p%d/app}, ", i, sender)
		}
	}
	composition := fmt.Sprintf("connections: [%s]\n", connections)
	if isWritten {
		composition += fmt.Sprintf("choreographies: {install: {participants: {%s}, messages: [%s]}}", participants, messages)
	}
	documents = append(documents, js.Document{Name: "composition", File: "composition", Data: []byte(composition)})
	return run(b, emptyClout(b), "tosca.merge", js.Options{Documents: documents})
}

// cpuTime is steadier than the clock on a busy machine.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkConsolidate(b *testing.B) {
	for _, source := range []string{"imported", "written", "derived"} {
		for _, shape := range shapes {
			for _, n := range []int{100, 1000} {
				b.Run(fmt.Sprintf("%s/%s/%d", source, shape.name, n), func(b *testing.B) {
					var c *clout.Clout
					name := "install"
					if source == "imported" {
						bundle, _ := processes(n, shape.senders).bundle(inOrder)
						c, name = imported(b, emptyClout(b), bundle, nil), "random"
					} else {
						c = merged(b, n, shape.senders, source == "written")
					}
					start := cpuTime(b)
					for b.Loop() {
						consolidated(b, c, name, true)
					}
					b.ReportMetric(float64((cpuTime(b)-start).Milliseconds())/float64(b.N), "cpu-ms/op")
				})
			}
		}
	}
}
