package temporal

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

const (
	// keptDeciders is how many runs a worker keeps in memory. Any other is read from the server again.
	keptDeciders = 16
	// maxPieces bounds a journal's list of parcels, which is one payload.
	maxPieces = 100
	maxLabel  = 120
)

// decider is a run in a worker's memory, as it stands after one turn.
type decider struct {
	name runName
	turn string

	brief  *brief
	run    *deployment.Run
	store  *state.Store
	teller *progress.Teller
	ledger *engine.Ledger

	// unsaved has the commits since the last checkpoint.
	unsaved []byte
	events  []progress.Event
}

// deciders are those at rest, the oldest first.
type deciders struct {
	mutex sync.Mutex
	kept  []*decider
}

// take returns nil unless the run's decider has seen exactly what the workflow
// has. It has not if another worker has had a turn, or the server has not
// recorded one of this worker's.
func (ds *deciders) take(t turn) *decider {
	ds.mutex.Lock()
	defer ds.mutex.Unlock()
	i := slices.IndexFunc(ds.kept, func(d *decider) bool { return d.name == t.runName })
	if i < 0 {
		return nil
	}
	d := ds.kept[i]
	if ds.kept = slices.Delete(ds.kept, i, i+1); d.turn != t.Turn {
		return nil
	}
	return d
}

func (ds *deciders) keep(d *decider) {
	ds.mutex.Lock()
	defer ds.mutex.Unlock()
	if ds.kept = append(ds.kept, d); len(ds.kept) > keptDeciders {
		ds.kept = slices.Delete(ds.kept, 0, 1)
	}
}

// decide is the local activity that takes a turn.
func (w *worker) decide(ctx context.Context, t turn) (result decision, err error) {
	d := w.deciders.take(t)
	var work []deployment.Work
	if d == nil {
		if d, work, err = w.loadDecider(ctx, t); err != nil {
			return result, err
		}
	}
	var e entry
	for _, r := range t.Reports {
		e.Reported = append(e.Reported, r.Step)
		if err := w.enter(ctx, d, r); err != nil {
			return result, err
		}
	}
	if work, err = d.advance(t, work); err != nil {
		return result, err
	}
	result = decision{Turn: rand.Text(), Status: d.run.State.Run.Status}
	if result.Orders, err = w.orders(ctx, d, t, work); err != nil {
		return result, err
	}
	e.Commits, e.Events = d.store.TakeCommits(), d.events
	d.turn, d.unsaved, d.events = result.Turn, append(d.unsaved, e.Commits...), nil
	if result.Entry, err = w.packJSON(ctx, t.runName, e, maxInline); err != nil {
		return result, err
	}
	hasEnded := result.Status != deployment.Running
	if hasEnded || t.IsIdle && t.IsDraining {
		if result.Journal, err = w.checkpoint(ctx, d, t, hasEnded); err != nil {
			return result, err
		}
	}
	if hasEnded {
		return result, w.startSweep(ctx, t.runName, d.brief.Queue)
	}
	w.deciders.keep(d)
	return result, nil
}

// loadDecider also returns the work that an earlier run left in flight.
func (w *worker) loadDecider(ctx context.Context, t turn) (d *decider, work []deployment.Work, err error) {
	journal, err := w.readJournal(ctx, t.Journal)
	if err != nil {
		return nil, nil, err
	}
	d = &decider{name: t.runName}
	for _, packed := range t.Entries {
		var e entry
		if err := w.unpackJSON(ctx, packed, &e); err != nil {
			return nil, nil, err
		}
		d.unsaved = append(d.unsaved, e.Commits...)
	}
	if d.store, err = state.InMemory(append(journal, d.unsaved...)); err != nil {
		return nil, nil, err
	}
	// The run outlives this activity.
	if d.run, d.brief, err = w.openRun(context.WithoutCancel(ctx), d.store, t.Brief); err != nil {
		return nil, nil, err
	}
	d.teller = progress.NewTeller(d.run, func(event progress.Event) { d.events = append(d.events, event) })
	d.ledger = engine.NewLedger(d.run, d.store, d.teller, t.Options)
	if work = d.run.InFlight(); t.Turn == "" {
		return d, work, w.closeGap(ctx, t)
	}
	// That work has its orders, and its notices have been told.
	err = d.ledger.Commit()
	d.events = slices.DeleteFunc(d.events, func(event progress.Event) bool { return event.Kind == progress.Notice })
	return d, nil, err
}

// closeGap moves the head past runs that were terminated before a checkpoint.
// Clients find a run by counting up from the head, which fails once those expire.
func (w *worker) closeGap(ctx context.Context, t turn) error {
	h, err := w.getHead(ctx, t.Deployment)
	if err != nil || h.Number >= t.Number-1 {
		return err
	}
	return w.putHead(ctx, t.Deployment, head{Number: t.Number, Journal: t.Journal})
}

func (w *worker) enter(ctx context.Context, d *decider, r report) error {
	switch {
	case d.run.State.Record.Status(r.Step) != flow.Running:
		// Its inputs could not be evaluated again when the run was loaded, and it has failed for that.
		return nil
	case r.WasLost:
		d.teller.Tell(r.Step, progress.Event{Kind: progress.Notice, Message: "it was in flight when its worker stopped, and runs again"})
		e, _ := w.keys.openExcerpt(r.Excerpt)
		return e.addTo(d.store, d.run, cutShort)
	case r.Sealed != nil:
		if err := w.unpackJSON(ctx, *r.Sealed, &r.Result); err != nil {
			return err
		}
	}
	// Nobody may have seen the lines of a lost execution, as it is repeated unasked.
	if lost, _ := d.store.Log(d.run.Plan.Steps[r.Step].ID); lost.IsPart {
		r.Result.Log = executor.LogEnd(lost.Text + r.Result.Log)
	}
	d.ledger.Enter(r.Attempt)
	return nil
}

func (d *decider) advance(t turn, work []deployment.Work) ([]deployment.Work, error) {
	if t.IsStopping {
		work = nil
	} else {
		work = append(work, d.run.Advance(t.Slots-len(work))...)
	}
	switch now := time.Now().UTC(); {
	case t.IsIdle && t.IsStopping:
		d.ledger.Interrupt(now)
	case t.IsIdle && !t.IsDraining && len(work)+len(t.Waiting) == 0:
		d.run.Conclude(now)
	}
	return work, d.ledger.Commit()
}

func (w *worker) orders(ctx context.Context, d *decider, t turn, work []deployment.Work) (orders []order, err error) {
	for _, item := range work {
		id := d.run.Plan.Steps[item.Step].ID
		o := order{Step: item.Step, Label: strings.ToValidUTF8(id[:min(len(id), maxLabel)], ""), Queue: d.brief.queueOf(item.Request.Host), Patience: item.Patience}
		item.Request.Timeout = cmp.Or(item.Request.Timeout, t.Timeout)
		if o.Request, err = w.packJSON(ctx, t.runName, item.Request, inlineLimit(max(t.Parallel, len(work)))); err != nil {
			return nil, err
		}
		orders = append(orders, o)
		d.teller.Tell(item.Step, progress.Event{Kind: progress.StepStarted})
	}
	return orders, nil
}

// checkpoint puts the state where it no longer needs this history.
func (w *worker) checkpoint(ctx context.Context, d *decider, t turn, isFinal bool) ([]parcel, error) {
	journal, piece := slices.Clone(t.Journal), d.unsaved
	if len(journal) >= maxPieces {
		journal, piece = nil, d.store.Snapshot()
	}
	packed, err := w.pack(ctx, t.runName, bytes.NewReader(piece), inlineLimit(2*maxPieces))
	if err != nil {
		return nil, err
	}
	journal, d.unsaved = append(journal, packed), nil
	return journal, w.putHead(ctx, t.Deployment, head{Number: t.Number, Journal: journal, IsFinal: isFinal})
}

func (s *server) readJournal(ctx context.Context, pieces []parcel) ([]byte, error) {
	var journal bytes.Buffer
	for _, piece := range pieces {
		if err := s.unpack(ctx, piece, &journal); err != nil {
			return nil, err
		}
	}
	return journal.Bytes(), nil
}
