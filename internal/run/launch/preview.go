package launch

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
)

// Preview returns the plan with its secrets masked. A step that will not run again only keeps its place in the order.
func (l *Launch) Preview() *data.Map {
	plan, steps := l.Run.Plan.Data.Clone(), []any{}
	for i, step := range l.Run.Plan.Steps {
		switch {
		case l.Mode == Finished:
		case l.Run.State.Record.IsDone(i):
			steps = append(steps, data.NewMap(graph.IDKey, step.ID, graph.AfterKey, step.Data.Get(graph.AfterKey)))
		default:
			steps = append(steps, step.Data)
		}
	}
	plan.Set(graph.StepsKey, steps)
	plan.Delete(graph.PreviousKey)
	plan.Delete(graph.OptionsKey)
	return l.withResources(secret.Plan(plan, func() *secret.Masker { return l.Run.Masker }))
}
