package state

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
)

// How many earlier runs are kept. Checks and calls are counted apart, so that frequent ones do not push out what --to can go back to.
const (
	keptChanges = 20
	keptOthers  = 30
)

// pastRun is a run that a later one has followed.
type pastRun struct {
	Summary deployment.Summary `json:"summary"`
	Record  *flow.Record       `json:"record"`
	Logs    map[string]Log     `json:"logs,omitempty"`
}

func pastKey(number int) string {
	return fmt.Sprintf("%s%09d", pastPrefix, number)
}

// History returns the runs that are kept, oldest first. The last is the latest.
func (s *Store) History() (runs []deployment.Summary) {
	for _, key := range slices.Sorted(maps.Keys(s.table.entries)) {
		var past struct {
			Summary deployment.Summary `json:"summary"`
		}
		if strings.HasPrefix(key, pastPrefix) && json.Unmarshal(s.table.entries[key], &past) == nil {
			runs = append(runs, past.Summary)
		}
	}
	if s.State.Record != nil {
		runs = append(runs, s.State.Run)
	}
	return runs
}

// Past returns the state with an earlier run in the place of the latest, and that run's logs.
func (s *Store) Past(number int) (state *deployment.State, logOf func(id string) (Log, bool), ok bool) {
	var past pastRun
	if json.Unmarshal(s.table.entries[pastKey(number)], &past) != nil || past.Record == nil {
		return nil, nil, false
	}
	state = &deployment.State{Header: s.State.Header, Record: past.Record, Facts: s.State.Facts}
	state.Run = past.Summary
	return state, func(id string) (Log, bool) {
		log, ok := past.Logs[shortened(id)]
		return log, ok
	}, true
}

// Suspended returns the state with the latest run that was no check, if checks have followed it and it has not succeeded.
func (s *Store) Suspended() *deployment.State {
	isCheck := func(run deployment.Summary) bool { return run.Subject != "" && run.Workflow == deployment.Check }
	if !isCheck(s.State.Run) {
		return nil
	}
	runs := slices.DeleteFunc(s.History(), isCheck)
	if len(runs) == 0 || runs[len(runs)-1].Status == deployment.Succeeded {
		return nil
	}
	state, _, _ := s.Past(runs[len(runs)-1].Number)
	return state
}

// archive moves the stored run into the history if a new one begins, and returns the earlier runs that stay.
func (s *Store) archive(b *batch) []deployment.Summary {
	runs := s.History()
	runs = runs[:len(runs)-1]
	if stored, err := s.decode(); err == nil && stored.Record != nil && stored.Run.Number != s.State.Run.Number {
		past := pastRun{Summary: stored.Run, Record: stored.Record, Logs: map[string]Log{}}
		if past.Summary.Status == deployment.Running {
			past.Summary.Status = deployment.Interrupted
		}
		for key := range s.table.entries {
			if id, isLog := strings.CutPrefix(key, logPrefix); isLog && !strings.Contains(id, "\n") {
				past.Logs[id], _ = s.Log(id)
			}
		}
		b.put(pastKey(past.Summary.Number), past)
		runs = append(runs, past.Summary)
	}
	room := map[bool]int{true: keptChanges, false: keptOthers}
	room[s.State.Run.IsLifecycle()]--
	var kept []deployment.Summary
	for _, run := range slices.Backward(runs) {
		if room[run.IsLifecycle()]--; room[run.IsLifecycle()] < 0 {
			b.entries[pastKey(run.Number)] = nil
		} else {
			kept = append(kept, run)
		}
	}
	return kept
}
