package temporal

import (
	"fmt"
	"os"
	"testing"

	"github.com/partitura/partitura/internal/dev/temporaltest"
)

// BenchmarkRun times the whole command, with a shell script for each operation.
func BenchmarkRun(b *testing.B) {
	for _, operations := range []int{1000, 10_000} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("operations=%d/workers=%d", operations, workers), func(b *testing.B) { benchmarkRun(b, operations, workers) })
		}
	}
}

func benchmarkRun(b *testing.B, operations, workers int) {
	r := newRig(b, temporaltest.Options{})
	r.compile(`echo made=yes >"$TOSCA_OUTPUTS"`, operations, 100)
	var ours []*process
	for i := range workers {
		ours = append(ours, r.worker(fmt.Sprint(i), "--local"))
	}
	for i := 0; b.Loop(); i++ {
		client := r.start(fmt.Sprintf("clout run install app.clout --engine temporal --parallel 64 --deployment bench%d", i))
		<-client.exited
		ours = append(ours, client.wait(0).says(fmt.Sprintf("[%d/%[1]d]", operations)))
	}
	b.ReportMetric(float64(operations*b.N)/b.Elapsed().Seconds(), "operations/s")
	perOperation := func(usage *os.ProcessState) float64 {
		return 1000 * (usage.UserTime() + usage.SystemTime()).Seconds() / float64(operations*b.N)
	}
	var spent float64
	for _, p := range ours {
		p.kill()
		spent += perOperation(p.command.ProcessState)
	}
	r.Kill()
	b.ReportMetric(spent, "our-cpu-ms/operation")
	b.ReportMetric(perOperation(r.Usage()), "server-cpu-ms/operation")
}
