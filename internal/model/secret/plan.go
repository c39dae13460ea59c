package secret

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Plan returns a plan with the secrets in its values masked. Names and IDs
// stay as they are. masker is called only if the plan has a value.
func Plan(plan *data.Map, masker func() *Masker) *data.Map {
	masked, _ := maskValues(plan, masker).(*data.Map)
	return masked
}

// maskValues copies only what it changes.
func maskValues(datum any, masker func() *Masker) any {
	switch datum := datum.(type) {
	case []any:
		if len(datum) == 0 {
			return datum
		}
		if _, isMap := datum[0].(*data.Map); !isMap {
			return datum
		}
		masked := make([]any, len(datum))
		for i, item := range datum {
			masked[i] = maskValues(item, masker)
		}
		return masked
	case *data.Map:
		masked := datum
		for key, item := range datum.All() {
			switch key {
			case graph.InputsKey, graph.OutputsKey, graph.WorkflowInputsKey:
				item = masker().Section(key, asMap(item))
			case graph.ConditionKey:
				item = masker().Written(item)
			case graph.ValueKey:
				item = masker().Named(data.StringAt(datum, graph.ToKey), item)
			case graph.StepsKey, graph.PreconditionsKey, graph.FilterKey, graph.CopyKey:
				item = maskValues(item, masker)
			case graph.WhenKey:
				tests := data.MapAt(datum, key).Clone()
				for id, list := range data.MapAt(datum, key).All() {
					tests.Set(id, maskValues(list, masker))
				}
				item = tests
			default:
				continue
			}
			if masked == datum {
				masked = datum.Clone()
			}
			masked.Set(key, item)
		}
		return masked
	}
	return datum
}
