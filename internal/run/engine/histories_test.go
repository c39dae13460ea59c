//go:build unix

package engine_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

// history is the life of one deployment on simulated hosts.
type history struct {
	*testing.T
	random *rand.Rand
	hosts  hosts
	// journal is the state, as a killed process leaves it.
	journal []byte
	designs []design
	clouts  []*data.Map
	diary   []string
}

// order is a command, with the position of its design.
type order struct {
	launch.Command
	design int
}

func (h *history) note(format string, arguments ...any) {
	h.diary = append(h.diary, fmt.Sprintf(format, arguments...))
}

func (h *history) fail(format string, arguments ...any) {
	h.Helper()
	h.Fatalf("%s\n%s", strings.Join(h.diary, "\n"), fmt.Sprintf(format, arguments...))
}

func (h *history) check(err error) {
	h.Helper()
	if err != nil {
		h.fail("%v", err)
	}
}

func (h *history) add(d design) int {
	files := fstest.MapFS{"app.yaml": {Data: []byte(d.template())}, "op.sh": {Data: []byte("#!/bin/sh\n")}}
	c, problems := compiler.Compile(h.Context(), "app.yaml", compiler.Options{FS: files})
	if problems.HasErrors() {
		h.fail("%v\n%s", problems, d.template())
	}
	h.designs, h.clouts = append(h.designs, d), append(h.clouts, (*data.Map)(c))
	return len(h.designs) - 1
}

func (h *history) open() *state.Store {
	store, err := state.InMemory(h.journal)
	h.check(err)
	return store
}

// run makes each operation fail, or the process die, with a chance. It returns the status, or the code of a refusal.
func (h *history) run(o order, chance float64) string {
	store := h.open()
	if o.Local, o.Suspended = true, store.Suspended(); o.Subject == nil {
		o.Root = h.clouts[o.design]
		h.note("%s %v %v %+v", o.Workflow, o.Script.Arguments, o.Replace, h.designs[o.design])
	} else {
		h.note("%s %v", o.Workflow, o.Subject)
	}
	l, problems := launch.Prepare(h.Context(), o.Command, store.State, store.Clout, time.Time{})
	if problems.HasErrors() {
		h.note("  refused: %v", problems)
		return problems[0].Code
	} else if l.Mode == launch.Finished {
		return string(deployment.Succeeded)
	}
	// Law 7: these may not be deleted, as the operator is not asked about them.
	unasked := map[string]bool{}
	for _, fact := range store.State.Facts.Deployed() {
		isAsked := slices.ContainsFunc(l.Deletions, func(d deployment.Deletion) bool { return d.Of == fact.Of })
		unasked[idOf(fact.Of.Name(), fact.Of.Instance)] = !isAsked && fact.Deployed.Spare == nil && l.Mode == launch.Fresh && o.Workflow != deployment.Uninstall
	}
	h.check(store.Begin(l.Clouts, l.Mode == launch.Resumed))
	h.journal = store.Snapshot()
	wasHurt := h.execute(l.Run, store, chance, unasked)
	status := store.State.Run.Status
	// A check may find a dead instance, and a call may need the attribute of a deleted one.
	if h.note("  %s", status); !wasHurt && status != deployment.Succeeded && o.Subject == nil {
		h.fail("the run has not succeeded, with no failure injected: %v", progress.Failures(l.Run, func(string) string { return "" }))
	}
	if l.Run.Unread() != nil {
		return h.run(order{o.Sequel(), o.design}, chance)
	}
	return string(status)
}

// execute is an engine that lets any of the operations in flight end next.
func (h *history) execute(run *deployment.Run, store *state.Store, chance float64, unasked map[string]bool) (wasHurt bool) {
	ledger := engine.NewLedger(run, store, progress.NewTeller(run, func(progress.Event) {}), engine.Options{})
	for flying := run.InFlight(); ; {
		if flying = append(flying, run.Advance(3-len(flying))...); len(flying) == 0 {
			run.Conclude(time.Time{})
		}
		h.check(ledger.Commit())
		if h.journal = append(h.journal, store.TakeCommits()...); len(flying) == 0 {
			return wasHurt
		}
		at := h.random.IntN(len(flying))
		work, isHurt := flying[at], h.random.Float64() < chance
		flying, wasHurt = slices.Delete(flying, at, at+1), wasHurt || isHurt
		var result executor.Result
		// An operation that fails may have had its effect.
		if !isHurt || h.random.IntN(2) == 0 {
			result = h.apply(run, work, unasked)
		}
		if isHurt && h.random.IntN(3) == 0 {
			for _, other := range flying[:h.random.IntN(len(flying)+1)] {
				h.apply(run, other, unasked)
			}
			h.note("    killed in %s", run.Plan.Steps[work.Step].ID)
			return true
		} else if isHurt {
			h.note("    %s fails", run.Plan.Steps[work.Step].ID)
			result = executor.Result{Failure: "injected"}
		}
		ledger.Enter(engine.Attempt{Step: work.Step, Number: 1, Result: result, IsLast: true})
	}
}

func (h *history) apply(run *deployment.Run, work deployment.Work, unasked map[string]bool) executor.Result {
	h.note("    %s", run.Plan.Steps[work.Step].ID)
	if operation, id, _ := describe(work.Request); operation == "delete" && unasked[id] {
		h.fail("%s is deleted unasked", id)
	}
	result, nonsense := h.hosts.execute(work.Request)
	h.check(nonsense)
	return result
}

// lead runs an install, an update or an uninstall. Law 6: if it succeeds, the hosts are as its Clout says.
func (h *history) lead(o order, chance float64) {
	status := h.run(o, chance)
	isDeployed := h.open().State.IsDeployed()
	switch {
	case status == diag.CodeCannotRoll:
		o.Script.Arguments = nil
		h.lead(o, chance)
	case status == diag.CodeStateConflict && o.Workflow == deployment.Install && isDeployed:
		o.Workflow = deployment.Update
		h.lead(o, chance)
	case status == string(deployment.Succeeded):
		var wanted design
		var root *data.Map
		if store := h.open(); o.Workflow != deployment.Uninstall {
			wanted = h.designs[o.design]
			root, _ = deployment.Clouts(store.Clout).Root(store.State.Deployed.Clout)
		}
		if faults := h.hosts.differences(wanted, root); faults != nil {
			h.fail("%s", strings.Join(faults, "\n"))
		}
	case status != string(deployment.Failed) && status != string(deployment.Running):
		h.fail("the command is refused")
	}
}

// meddle stops an instance by a call, or lets it die and a check find that.
func (h *history) meddle(chance float64) {
	ids := slices.Sorted(maps.Keys(h.hosts.programs))
	if len(ids) == 0 {
		return
	}
	id := ids[h.random.IntN(len(ids))]
	subject := &launch.Subject{Names: []string{strings.Replace(id, "_", "[", 1) + "]"}}
	if h.random.IntN(2) == 0 {
		h.note("%s dies", id)
		h.hosts.programs[id].port = ""
		h.run(order{Command: launch.Command{Workflow: deployment.Check, Subject: subject}}, 0)
		return
	}
	for range 2 {
		subject.Operation = "Standard." + []string{"stop", "stop", "start", "configure"}[h.random.IntN(4)]
		h.run(order{Command: launch.Command{Workflow: deployment.Call, Subject: subject}}, chance)
	}
}

func (h *history) next(last order) order {
	o := order{launch.Command{Workflow: deployment.Update}, last.design}
	switch choice := h.random.IntN(10); {
	case !h.open().State.IsDeployed():
		o.Workflow = deployment.Install
		return o
	case choice < 2 && h.open().State.Unfinished != "":
		last.Replace = nil
		return last
	case 1 < choice && choice < 4:
		o.design = h.random.IntN(len(h.designs))
	case choice == 4:
		return order{launch.Command{Workflow: deployment.Uninstall}, h.random.IntN(len(h.designs))}
	case choice == 5:
		for _, id := range slices.Sorted(maps.Keys(h.hosts.programs)) {
			if h.random.IntN(3) == 0 {
				o.Replace = []string{id[:1]}
			}
		}
	default:
		o.design = h.add(h.designs[last.design].changed(h.random, 0.5))
	}
	o.Script.Arguments = []map[string]string{nil, nil, {"batch": "1"}, {"surge": "1"}}[h.random.IntN(4)]
	return o
}

// HISTORIES=N tries more of them.
func TestRandomHistories(t *testing.T) {
	count, _ := strconv.Atoi(cmp.Or(os.Getenv("HISTORIES"), "20"))
	for seed := range count {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{T: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), hosts: hosts{programs: map[string]*program{}}}
			o := order{design: h.add(design{}.changed(h.random, 0.9))}
			for range 8 {
				chance := []float64{0, 0.02, 0.1}[h.random.IntN(3)]
				o = h.next(o)
				if h.lead(o, chance); h.random.IntN(5) == 0 {
					h.meddle(chance)
				}
			}
			if h.open().State.IsDeployed() {
				h.lead(order{launch.Command{Workflow: deployment.Update}, h.random.IntN(len(h.designs))}, 0)
				h.lead(order{launch.Command{Workflow: deployment.Uninstall}, h.random.IntN(len(h.designs))}, 0)
			}
		})
	}
}

func TestHistoryIsBounded(t *testing.T) {
	h := &history{T: t, random: rand.New(rand.NewPCG(0, 0)), hosts: hosts{programs: map[string]*program{}}}
	var first string
	for setting := range 22 {
		workflow := map[bool]string{true: deployment.Install, false: deployment.Update}[setting == 0]
		h.lead(order{launch.Command{Workflow: workflow}, h.add(design{{name: "a", host: "vm0", setting: setting}})}, 0)
		first = cmp.Or(first, h.open().State.Run.Clout)
	}
	for range 32 {
		h.run(order{Command: launch.Command{Workflow: deployment.Check, Subject: &launch.Subject{Names: []string{"a"}}}}, 0)
	}
	store := h.open()
	runs := store.History()
	if len(runs) != 50 || runs[0].Number != 3 || runs[19].Number != 22 || runs[20].Number != 25 || store.Clout(first) != nil {
		t.Fatalf("it keeps %d runs from number %d, and %d bytes of the first Clout", len(runs), runs[0].Number, len(store.Clout(first)))
	}
	for _, run := range runs {
		_, err := deployment.Clouts(store.Clout).Planned(run)
		h.check(err)
	}
}

// Random histories seldom come here: a reader goes on running while an earlier run sets anew what it has read.
func TestReadersCatchUp(t *testing.T) {
	for _, operations := range []string{"stop start", "stop delete create configure start"} {
		h := &history{T: t, random: rand.New(rand.NewPCG(0, 0)), hosts: hosts{programs: map[string]*program{}}}
		h.lead(order{launch.Command{Workflow: deployment.Install}, h.add(design{{name: "a", host: "vm0"}, {name: "b", host: "vm1", reads: "a", uses: "a"}})}, 0)
		for operation := range strings.FieldsSeq(operations) {
			subject := &launch.Subject{Names: []string{"a"}, Operation: "Standard." + operation}
			if status := h.run(order{Command: launch.Command{Workflow: deployment.Call, Subject: subject}}, 0); status != string(deployment.Succeeded) {
				h.fail("the call ends as %s", status)
			}
		}
		h.lead(order{Command: launch.Command{Workflow: deployment.Update}}, 0)
	}
}
