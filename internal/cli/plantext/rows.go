package plantext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/model/wording"
)

// row is a piece of work with the states around it, or a run of states.
type row struct {
	subject, host       string
	actions, notes      []string
	hasWork, isRecovery bool
	// isFollowed says that another row comes after one of its steps.
	isFollowed bool
	// last is the position of its last step.
	last int

	stage     int
	length    length
	previous  *row
	isOnChain bool
}

// length measures the longest path that ends in a row.
type length struct{ work, rows int }

func (l length) exceeds(other length) bool {
	return l.work > other.work || l.work == other.work && l.rows > other.rows
}

// follow places r after an earlier row.
func (r *row) follow(earlier *row) {
	if earlier == nil || earlier == r {
		return
	}
	r.stage, earlier.isFollowed = max(r.stage, earlier.stage), true
	if !earlier.isRecovery && (r.previous == nil || earlier.length.exceeds(r.previous.length)) {
		r.previous = earlier
	}
}

// layout puts a plan's steps into rows.
type layout struct {
	steps      []*data.Map
	positions  map[string]int
	before     [][]int
	successors []int
	// announces is set on a state that leads straight to work on its node.
	announces []bool
	scopes    map[string]*data.Map
	// ended holds the scope that each end step waits for, and latest each scope's latest row.
	ended  map[string]string
	latest map[string]*row
	rowOf  []*row
	rows   []*row
}

func rowsOf(plan *data.Map) []*row {
	l := &layout{
		steps:  slices.Collect(wording.MapsAt(plan, graph.StepsKey)),
		scopes: map[string]*data.Map{}, ended: map[string]string{}, latest: map[string]*row{},
	}
	for scope := range wording.MapsAt(plan, graph.ScopesKey) {
		l.scopes[graph.ID(scope)] = scope
		if scope.Has(graph.EndKey) {
			l.ended[data.StringAt(scope, graph.EndKey)] = graph.ID(scope)
		}
	}
	l.link()
	l.findAnnouncements()
	l.rowOf = make([]*row, len(l.steps))
	for at := range l.steps {
		l.place(at)
	}
	return l.rows
}

func (l *layout) link() {
	l.positions = make(map[string]int, len(l.steps))
	l.before, l.successors = make([][]int, len(l.steps)), make([]int, len(l.steps))
	// Most steps have one link, and all share one array for them.
	links := make([]int, 0, len(l.steps))
	for at, step := range l.steps {
		first := len(links)
		for _, key := range []string{graph.AfterKey, graph.AfterFailureKey, graph.WaitKey} {
			for _, id := range data.ListAt(step, key) {
				text, _ := id.(string)
				if earlier, ok := l.positions[text]; ok {
					links = append(links, earlier)
					l.successors[earlier]++
				}
			}
		}
		l.before[at], l.positions[graph.ID(step)] = links[first:], at
	}
}

func isWork(step *data.Map) bool {
	return step.Has(graph.OperationKey) || step.Has(graph.DelegateKey) || step.Has(graph.TaskKey)
}

func (l *layout) findAnnouncements() {
	l.announces = make([]bool, len(l.steps))
	for at, step := range slices.Backward(l.steps) {
		if !isWork(step) && !l.announces[at] {
			continue
		}
		for _, earlier := range l.before[at] {
			other := l.steps[earlier]
			if other.Has(graph.StateKey) && l.successors[earlier] == 1 && !step.Has(graph.RequirementKey) && wording.Terminal.Subject(other) == wording.Terminal.Subject(step) {
				l.announces[earlier] = true
			}
		}
	}
}

// rowToJoin returns the row that a step continues, if there is one. Work joins
// the states that lead to it alone, and a state joins whatever it alone follows,
// unless it announces further work.
func (l *layout) rowToJoin(at int, subject string, isWork bool) *row {
	state := data.StringAt(l.steps[at], graph.StateKey)
	if subject == "" || !isWork && (state == "" || len(l.before[at]) != 1) {
		return nil
	}
	for _, earlier := range l.before[at] {
		r := l.rowOf[earlier]
		if r.subject != subject || r.last != earlier || len(r.actions) == 0 || l.steps[earlier].Has(graph.OldKey) != l.steps[at].Has(graph.OldKey) {
			continue
		}
		// Such a row must not come to wait for others, which may be those that follow it.
		if r.isFollowed && len(l.before[at]) > 1 {
			continue
		}
		isOnlyWay := l.successors[earlier] == 1
		closes := !isWork && (!strings.HasSuffix(state, "ing") || isOnlyWay && !l.announces[at])
		if closes || !r.hasWork && isOnlyWay {
			return r
		}
	}
	return nil
}

func (l *layout) place(at int) {
	step := l.steps[at]
	subject, notes := l.subjectOf(step), l.notesOn(step)
	isWork := isWork(step)
	var r *row
	if len(notes) == 0 {
		r = l.rowToJoin(at, subject, isWork)
	}
	if r == nil {
		r = &row{subject: subject, notes: notes}
		if step.Has(graph.FilteredWithKey) {
			r.notes = append(r.notes, "unless filtered out earlier")
		}
		l.markRecovery(r, at)
		l.rows = append(l.rows, r)
	} else {
		r.stage--
	}
	if action := wording.Terminal.Action(step, len(notes) > 0); action != "" {
		r.actions = append(r.actions, action)
	}
	if isWork {
		r.hasWork, r.host = true, wording.Terminal.Host(step)
	}
	for _, earlier := range l.before[at] {
		r.follow(l.rowOf[earlier])
	}
	r.follow(l.latest[l.ended[graph.ID(step)]])
	for scope := range l.scopesAround(step) {
		if start, ok := l.positions[data.StringAt(scope, graph.StartKey)]; ok && start < at {
			r.follow(l.rowOf[start])
		}
		r.follow(l.latest[data.StringAt(scope, graph.HandlesKey)])
	}
	l.rowOf[at], r.last = r, at
	r.measure()
	for scope := range l.scopesAround(step) {
		if id := graph.ID(scope); l.latest[id] == nil || l.latest[id].stage <= r.stage {
			l.latest[id] = r
		}
	}
}

// markRecovery tells the rows that run only after a failure.
func (l *layout) markRecovery(r *row, at int) {
	step, recovering := l.steps[at], 0
	for _, earlier := range l.before[at] {
		if l.rowOf[earlier].isRecovery {
			recovering++
		}
	}
	needed, isQuorum := data.IntAt(step, graph.AtLeastKey)
	switch {
	case step.Has(graph.AfterFailureKey):
		r.isRecovery = len(data.ListAt(step, graph.AfterKey)) == 0
	case recovering > 0 && (!isQuorum || len(l.before[at])-recovering < needed):
		r.isRecovery = true
		r.notes = append([]string{"after a failure"}, r.notes...)
	}
}

// measure adds the row itself to the stage and the length of what it follows.
func (r *row) measure() {
	r.length = length{}
	if r.previous != nil {
		r.length = r.previous.length
	}
	if r.hasWork {
		r.length.work++
	}
	if len(r.actions) > 0 {
		r.stage++
		r.length.rows++
	}
}

func (l *layout) scopesAround(step *data.Map) func(func(*data.Map) bool) {
	return func(yield func(*data.Map) bool) {
		scope := l.scopes[data.StringAt(step, graph.ScopeKey)]
		// The bound ends a loop of parents in a damaged plan.
		for range len(l.scopes) {
			if scope == nil || !yield(scope) {
				return
			}
			scope = l.scopes[data.StringAt(scope, graph.ParentKey)]
		}
	}
}

// subjectOf names a step's node or, for a task, its participant.
func (l *layout) subjectOf(step *data.Map) string {
	if step.Has(graph.NodeKey) {
		return wording.Terminal.Subject(step)
	}
	for scope := range l.scopesAround(step) {
		if scope.Has(graph.ParticipantKey) {
			return wording.Printable(data.StringAt(scope, graph.ParticipantKey))
		}
	}
	return ""
}

// notesOn says when a step runs, where that is not simply after the others.
func (l *layout) notesOn(step *data.Map) (notes []string) {
	if step.Has(graph.AfterFailureKey) {
		var names []string
		for _, id := range data.ListAt(step, graph.AfterFailureKey) {
			names = append(names, wording.Terminal.StepName(l.steps[l.positions[values.Text(id)]]))
		}
		notes = append(notes, "if "+strings.Join(slices.Compact(names), " or ")+" fails")
	} else if step.Has(graph.OriginKey) && len(data.ListAt(step, graph.AfterKey)) == 0 && step.Get(graph.JoinKey) == false {
		notes = append(notes, "never")
	}
	if needed, ok := data.IntAt(step, graph.AtLeastKey); ok {
		notes = append(notes, fmt.Sprintf("after %d of %d", needed, len(data.ListAt(step, graph.AfterKey))))
	}
	for id := range data.MapAt(step, graph.WhenKey).All() {
		for test := range wording.MapsAt(data.MapAt(step, graph.WhenKey), id) {
			notes = append(notes, "if "+wording.Terminal.Test(test, wording.Terminal.Subject(step)))
		}
	}
	for test := range wording.MapsAt(step, graph.FilterKey) {
		notes = append(notes, "if "+wording.Terminal.Test(test, wording.Terminal.Subject(step)))
	}
	if step.Has(graph.RaceKey) {
		notes = append(notes, "if it is first")
	}
	if scope := l.scopes[data.StringAt(step, graph.ScopeKey)]; scope.Has(graph.HandlesKey) {
		notes = append(notes, "on the fault "+wording.Printable(cmp.Or(data.StringAt(scope, graph.FaultKey), "*")))
	}
	if step.Has(graph.GroupKey) {
		notes = append(notes, "for group "+wording.Printable(data.StringAt(step, graph.GroupKey)))
	}
	return notes
}
