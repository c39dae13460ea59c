package temporal

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/converter"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

// This file shows and keeps what operations print while they run. Heartbeats carry the latest lines, which come into
// the history only if the worker is lost. That knows only its operation's secrets, so whoever reads the lines masks them.

// cutShort ends the lines of an execution that has no result.
const cutShort = "[its worker has stopped here]\n"

// excerpt is the end of what one execution of a step has printed so far.
type excerpt struct {
	Execution string `json:"execution"`
	Step      int    `json:"step"`
	// Started and Attempt are those of the step's log.
	Started time.Time `json:"started"`
	Attempt int       `json:"attempt"`
	// Lines begin after Skipped bytes.
	Skipped int    `json:"skipped,omitempty"`
	Lines   string `json:"lines"`
}

// addTo adds the excerpt, and then an ending, to the log of its step.
func (e excerpt) addTo(store *state.Store, run *deployment.Run, ending string) error {
	if e.Lines == "" || run.State.Record.Status(e.Step) != flow.Running || run.MayReturnSecret(e.Step) {
		return nil
	}
	log := state.Log{Started: e.Started, Seconds: time.Since(e.Started).Seconds(), Attempts: e.Attempt, Text: run.Masker.Text(e.Lines) + ending, IsPart: true}
	return store.Commit(deployment.Changes{}, map[string]state.Log{run.Plan.Steps[e.Step].ID: log})
}

func (k keys) openExcerpt(sealed []byte) (e excerpt, ok bool) {
	text, err := k.open(sealed, "")
	ok = err == nil && json.Unmarshal(text, &e) == nil
	return e, ok
}

// excerptIn reads the details of a heartbeat.
func (k keys) excerptIn(details *common.Payloads) (excerpt, bool) {
	var queue string
	var sealed []byte
	// The first heartbeat has no excerpt, and then nothing opens.
	_ = converter.GetDefaultDataConverter().FromPayloads(details, &queue, &sealed)
	return k.openExcerpt(sealed)
}

// printed is an operation's excerpt on its worker.
type printed struct {
	mutex sync.Mutex
	excerpt
	limit int
}

func (p *printed) open(t task) {
	p.excerpt, p.limit = excerpt{Execution: rand.Text(), Step: t.Step, Started: t.Started, Attempt: t.Failures + 1}, t.Inline
}

func (p *printed) add(lines string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	// Only whole lines are dropped, as half of a secret would not be masked.
	for p.Lines += lines; len(p.Lines) > p.limit; {
		_, rest, _ := strings.Cut(p.Lines, "\n")
		p.Skipped, p.Lines = p.Skipped+len(p.Lines)-len(rest), rest
	}
}

func (p *printed) seal(k keys) []byte {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	// It has only text and numbers.
	text, _ := json.Marshal(p.excerpt)
	return k.seal(text, "")
}

// excerpts returns those of the operations in flight. It lets errors pass, as the lines also come with an attempt's end.
func (s *server) excerpts(ctx context.Context, run runName) (excerpts []excerpt) {
	described, _ := s.describe(ctx, run.workflowID())
	for _, pending := range described.GetPendingActivities() {
		if e, ok := s.keys.excerptIn(pending.GetHeartbeatDetails()); ok {
			excerpts = append(excerpts, e)
		}
	}
	return excerpts
}

// overhear sends the excerpts from time to time.
func (s *server) overhear(ctx context.Context, run runName, beats chan<- []excerpt) {
	for ticks := time.Tick(longestBeat); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		select {
		case beats <- s.excerpts(ctx, run):
		case <-ctx.Done():
		}
	}
}

// addLines gives the store what the server has of the attempts that no decision has dealt with.
func (h *handle) addLines(ctx context.Context) error {
	latest := maps.Clone(h.silent)
	for _, e := range h.excerpts(ctx, h.run) {
		latest[e.Step] = e
	}
	l := &listener{server: h.server, brief: h.input.Brief, journal: h.journal}
	for _, e := range latest {
		// The state must open even if the run's brief is gone.
		if l.reopen(ctx) != nil {
			break
		}
		if err := e.addTo(h.store, l.run, map[bool]string{true: cutShort}[h.isClosed]); err != nil {
			return err
		}
	}
	return nil
}

// listener tells the new lines of excerpts.
type listener struct {
	*server
	brief   parcel
	journal []byte
	// heard has how many bytes of each execution have been dealt with.
	heard map[string]int
	// run knows the secrets in the first opened bytes of the journal.
	run    *deployment.Run
	opened int
}

func (l *listener) tell(ctx context.Context, excerpts []excerpt, teller *progress.Teller) {
	if l.heard == nil {
		l.heard = map[string]int{}
	}
	excerpts = slices.DeleteFunc(excerpts, func(e excerpt) bool { return e.Skipped+len(e.Lines) <= l.heard[e.Execution] })
	if len(excerpts) == 0 || l.reopen(ctx) != nil {
		return
	}
	for _, e := range excerpts {
		if l.run.State.Record.Status(e.Step) != flow.Running {
			continue
		}
		if !l.run.MayReturnSecret(e.Step) {
			teller.Foretell(l.run.Describe(e.Step), l.run.Masker.Text(e.Lines[max(l.heard[e.Execution]-e.Skipped, 0):]))
		}
		l.heard[e.Execution] = e.Skipped + len(e.Lines)
	}
}

func (l *listener) reopen(ctx context.Context) error {
	if l.run != nil && l.opened == len(l.journal) {
		return nil
	}
	store, err := state.InMemory(slices.Clone(l.journal))
	if err == nil {
		l.run, _, err = l.openRun(ctx, store, l.brief)
	}
	if err == nil {
		// This evaluates the inputs of the steps in flight, which may hold secrets.
		l.run.InFlight()
		l.opened = len(l.journal)
	}
	return err
}
