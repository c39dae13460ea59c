//go:build unix

package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

// chains compiles so many operations, in chains of one length. Each reads an output of the one before.
func chains(tb testing.TB, operations, length int) *data.Map {
	var template strings.Builder
	template.WriteString(`tosca_definitions_version: tosca_simple_yaml_1_3
node_types: {Link: {derived_from: tosca.nodes.Root, attributes: {mark: {type: string, default: none}}}}
topology_template:
  node_templates:
`)
	for i := range operations {
		requirements, before := "", `""`
		if i%length > 0 {
			requirements, before = fmt.Sprintf("dependency: n%d", i-1), fmt.Sprintf("{get_attribute: [n%d, mark]}", i-1)
		}
		fmt.Fprintf(&template, "    n%d: {type: Link, requirements: [%s], interfaces: {Standard: {operations: {create: {implementation: op.sh, inputs: {before: %s}}}}}}\n", i, requirements, before)
	}
	files := fstest.MapFS{"app.yaml": {Data: []byte(template.String())}, "op.sh": {Data: []byte("#!/bin/sh\n")}}
	c, problems := compiler.Compile(tb.Context(), "app.yaml", compiler.Options{FS: files})
	if len(problems) > 0 {
		tb.Fatal(problems)
	}
	return (*data.Map)(c)
}

var here = &inventory.Inventory{Local: true}

func prepare(tb testing.TB, root *data.Map) (*launch.Launch, *state.Store) {
	store, err := state.Open(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(store.Close)
	l, problems := launch.Prepare(tb.Context(), launch.Command{Workflow: "install", Root: root, Local: true}, store.State, store.Clout, time.Time{})
	if len(problems) > 0 {
		tb.Fatal(problems)
	}
	return l, store
}

func run(tb testing.TB, l *launch.Launch, store *state.Store, options engine.Options) {
	if err := engine.Run(tb.Context(), l, store, progress.NewTeller(l.Run, progress.Lines(io.Discard, false)), options); err != nil {
		tb.Fatal(err)
	}
	if status := store.State.Run.Status; status != deployment.Succeeded {
		tb.Fatalf("the run has %s", status)
	}
}

func TestParallel(t *testing.T) {
	for _, parallel := range []int{1, 4} {
		l, store := prepare(t, chains(t, 24, 3))
		var started, running atomic.Int32
		full := make(chan struct{})
		run(t, l, store, engine.Options{Parallel: parallel, Execute: func(context.Context, executor.Request) executor.Result {
			defer running.Add(-1)
			if now := running.Add(1); int(now) > parallel {
				t.Errorf("%d are running, and the limit is %d", now, parallel)
			}
			// The first go on only when as many run as may.
			if int(started.Add(1)) == parallel {
				close(full)
			}
			<-full
			return executor.Result{}
		}})
		if started.Load() != 24 {
			t.Errorf("%d have started", started.Load())
		}
	}
}

// Another engine may drop a run between any two calls, and go on from the JSON of its state.
func TestStateAloneResumes(t *testing.T) {
	root := chains(t, 6, 3)
	play := func(rebuild bool) (requests []executor.Request, last []byte) {
		l, _ := prepare(t, root)
		planned, err := l.Run.Options().Clouts.Planned(l.Run.State.Run)
		if err != nil {
			t.Fatal(err)
		}
		r := l.Run
		for work := append(r.InFlight(), r.Advance(1)...); len(work) > 0; work = r.Advance(1) {
			if rebuild {
				stored, _ := json.Marshal(r.State)
				var restored deployment.State
				if err := json.Unmarshal(stored, &restored); err != nil {
					t.Fatal(err)
				}
				if r, err = deployment.NewRun(t.Context(), planned, &restored, l.Run.Options()); err != nil {
					t.Fatal(err)
				}
				work = r.InFlight()
			}
			requests = append(requests, work[0].Request)
			r.Finish(work[0].Step, executor.Result{Outputs: "mark=" + work[0].Request.Inputs[0].Text + "+"})
		}
		last, _ = json.Marshal(r.State)
		// A step that begins again takes a later moment.
		return requests, regexp.MustCompile(`"(made|read|up)":\d+`).ReplaceAll(last, nil)
	}
	requests, last := play(false)
	if again, resumed := play(true); !reflect.DeepEqual(requests, again) || string(last) != string(resumed) || !strings.Contains(string(last), `"mark":"+++"`) {
		t.Errorf("got  %v\n%s\nwant %v\n%s", again, resumed, requests, last)
	}
}

// BenchmarkRun runs plans of so many operations, each of which comes with six
// steps that set a state. "engine" executes nothing, and "scripts" an empty script.
func BenchmarkRun(b *testing.B) {
	for _, shape := range []struct {
		name          string
		length, small int
	}{{"engine/wide", 10, 1000}, {"engine/chain", 1 << 30, 1000}, {"scripts/wide", 10, 143}} {
		for _, operations := range []int{shape.small, 10 * shape.small} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, operations), func(b *testing.B) {
				root := chains(b, operations, shape.length)
				var spent time.Duration
				for b.Loop() {
					b.StopTimer()
					l, store := prepare(b, root)
					options := engine.Options{Parallel: 8, Execute: func(context.Context, executor.Request) executor.Result { return executor.Result{} }}
					if strings.HasPrefix(shape.name, "scripts") {
						options.Execute = executor.New(&l.Run.Files, here).Run
					}
					b.StartTimer()
					before := processorTime()
					run(b, l, store, options)
					spent += processorTime() - before
				}
				b.ReportMetric(spent.Seconds()/float64(b.N), "cpu-s/op")
			})
		}
	}
}

// processorTime is that of this process and of the operations that it has run.
func processorTime() (sum time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if syscall.Getrusage(who, &usage) == nil {
			sum += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
	}
	return sum
}
