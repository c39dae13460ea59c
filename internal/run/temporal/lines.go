package temporal

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"go.temporal.io/sdk/converter"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

// This file shows what operations print while they run. Heartbeats carry the latest lines, which keeps
// them out of the history. A worker knows only its operation's secrets, so the client masks them.

// excerpt is the end of what one execution of a step has printed so far.
type excerpt struct {
	Execution string `json:"execution"`
	Step      int    `json:"step"`
	// Lines begin after Skipped bytes.
	Skipped int    `json:"skipped,omitempty"`
	Lines   string `json:"lines"`
}

// printed is an operation's excerpt on its worker.
type printed struct {
	mutex sync.Mutex
	excerpt
	limit int
}

func (p *printed) open(t task) {
	p.Execution, p.Step, p.limit = rand.Text(), t.Step, t.Inline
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

// overhear sends the excerpts of a run's operations from time to time. It lets errors pass, as the lines also come with an attempt's end.
func (s *server) overhear(ctx context.Context, run runName, beats chan<- []excerpt) {
	for ticks := time.Tick(longestBeat); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		var excerpts []excerpt
		described, _ := s.describe(ctx, run.workflowID())
		for _, pending := range described.GetPendingActivities() {
			var queue string
			var sealed []byte
			var e excerpt
			if converter.GetDefaultDataConverter().FromPayloads(pending.GetHeartbeatDetails(), &queue, &sealed) != nil {
				continue
			}
			if text, err := s.keys.open(sealed, ""); err == nil && json.Unmarshal(text, &e) == nil {
				excerpts = append(excerpts, e)
			}
		}
		select {
		case beats <- excerpts:
		case <-ctx.Done():
		}
	}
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
