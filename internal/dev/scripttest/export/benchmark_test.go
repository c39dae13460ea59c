package export_test

import (
	"fmt"
	"testing"

	"github.com/partitura/partitura/js"
)

func BenchmarkExport(b *testing.B) {
	for _, count := range []int{25, 250} {
		planned, _ := run(b, compile(b, stacks(count)), "tosca.workflows", js.Options{})
		for _, script := range []string{"bpmn", "bpel", "visualize"} {
			b.Run(fmt.Sprintf("%s/%d nodes", script, 4*count+1), func(b *testing.B) {
				for b.Loop() {
					export(b, planned.Clout, "tosca."+script)
				}
			})
		}
	}
}
