package temporal

import (
	"fmt"
	"testing"

	"github.com/partitura/partitura/internal/run/temporaltest"
)

// BenchmarkRun times the whole command, with a shell script for each operation.
func BenchmarkRun(b *testing.B) {
	const operations = 10_000
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			r := newRig(b, temporaltest.Options{})
			r.compile(`echo made=yes >"$TOSCA_OUTPUTS"`, operations, 100)
			for i := range workers {
				r.worker(fmt.Sprint(i), "--local")
			}
			for i := 0; b.Loop(); i++ {
				client := r.start(fmt.Sprintf("clout run install app.clout --engine temporal --parallel 64 --deployment bench%d", i))
				<-client.exited
				client.wait(0).says(fmt.Sprintf("[%d/%[1]d]", operations))
			}
			b.ReportMetric(float64(operations*b.N)/b.Elapsed().Seconds(), "operations/s")
		})
	}
}
