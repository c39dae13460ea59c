package deployment

import (
	"github.com/partitura/partitura/internal/model/graph"
)

// A deleted instance keeps its attributes, for the operations that let go of it. This file keeps them from all else.

// IsGone reports whether an instance has been deleted, or never made, so that what it once had is not to be shown.
func (r *Run) IsGone(e Entity) bool {
	if e = e.Node(); !e.isOfNode() || r.State.Facts.Instance(e) != nil {
		return false
	}
	return r.State.Facts.State(e) == string(Deleted) || r.State.Installed && !r.current.isAllocated(e)
}

// Lose forgets an instance that is gone with its machine, as if it had been deleted.
func (f *Facts) Lose(e Entity) {
	if f.Forget(e); f.Instance(e) == nil {
		f.edit(e).Attributes.set("state", string(Deleted))
	}
}

// renewIfDeleted forgets what was known of an instance that is being made anew, and of its capabilities.
func (r *Run) renewIfDeleted(e Entity) {
	facts := &r.State.Facts
	if facts.State(e) != string(Deleted) {
		return
	}
	fact := facts.edit(e)
	fact.Attributes, fact.Outputs, fact.Abandoned, fact.Samples = Map{}, Map{}, false, nil
	for _, e.Capability = range graph.Capabilities(r.current.nodeOf(e)).Keys() {
		if _, isKnown := facts.Get(e); isKnown {
			facts.edit(e).Attributes = Map{}
		}
	}
}

// followSurvivors gives an allocated instance the values of an installation that is left, if it has those of a deleted one.
func (f *Facts) followSurvivors() {
	survivors := map[Entity]string{}
	for e, fact := range f.known {
		if fact.Deployed != nil && e.Installation != "" && f.State(e.anywhere()) == string(Deleted) {
			survivors[e.anywhere()] = max(survivors[e.anywhere()], e.Installation)
		}
	}
	if len(survivors) == 0 {
		return
	}
	for _, fact := range f.All() {
		if installation, ok := survivors[fact.Of.Node().anywhere()]; ok && fact.Of.Installation == installation {
			whole := f.edit(fact.Of.anywhere())
			whole.Attributes.Map, whole.Outputs.Map = fact.Attributes.Clone(), fact.Outputs.Clone()
		}
	}
}
