package deployment

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
)

// Healing restarts an instance and leaves its readers alone. Its plan says what
// they read, and this file notes which of that the restart does change.

func (r *Run) watches(e Entity, name string) bool {
	return slices.Contains(r.watchedOf(e), any(name))
}

func (r *Run) watchedOf(e Entity) []any {
	if r.watched == nil {
		r.watched = map[Entity][]any{}
		for _, item := range data.ListAt(r.Plan.Data, graph.ChangesKey) {
			if change, _ := item.(*data.Map); change.Has(graph.WatchedKey) {
				of := subjectOf(change).anywhere()
				r.watched[of] = append(r.watched[of], data.ListAt(change, graph.WatchedKey)...)
			}
		}
	}
	return r.watched[e.Node().anywhere()]
}

func (r *Run) noteUnread(e Entity, name string) {
	if record := r.State.Facts.Edit(e.Node()); record != nil && !slices.Contains(record.Unread, name) {
		record.Unread = append(record.Unread, name)
	}
}

// watchAssignment takes an attribute before it is stored.
func (r *Run) watchAssignment(of Entity, assignment eval.Assignment) {
	if before, _ := r.State.Facts.attribute(of, assignment.Name); r.watches(of, assignment.Name) && !data.Equal(before, assignment.Value) {
		r.noteUnread(of, assignment.Name)
	}
}

// watchOutputs takes those of INTERFACE.OPERATION before they are stored.
func (r *Run) watchOutputs(of Entity, operation string, outputs *data.Map) {
	earlier, _ := r.State.Facts.Get(of)
	for _, item := range r.watchedOf(of) {
		watched, _ := item.(string)
		if name, isOutput := strings.CutPrefix(watched, operation+"."); isOutput && !data.Equal(data.MapAt(earlier.Outputs.Map, operation).Get(name), outputs.Get(name)) {
			r.noteUnread(of, watched)
		}
	}
}

// Unread returns, as INSTANCE.NAME, what an update that has succeeded leaves for another to pass on.
func (r *Run) Unread() (names []string) {
	if run := r.State.Run; run.Workflow != Update || run.Status != Succeeded {
		return nil
	}
	for _, fact := range r.State.Facts.Deployed() {
		for _, name := range fact.Deployed.Unread {
			names = append(names, r.NameOf(fact.Of)+"."+name)
		}
	}
	return names
}
