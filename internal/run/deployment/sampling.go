package deployment

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/flow"
)

// This file applies a trigger's period, evaluations and method, which are the
// inputs of the step that its condition leads to. Each notification is one evaluation.

// Sample is an evaluation that counts towards a trigger's next firing.
type Sample struct {
	At time.Time `json:"at"`
	// Numbers has the numeric attributes, if the trigger has a method.
	Numbers map[string]float64 `json:"numbers,omitempty"`
}

// statistic stands in for the numeric attributes while a condition is tested.
type statistic struct {
	method  string
	samples []Sample
}

func (r *Run) isSampled(step *flow.Step) bool {
	return r.State.Run.Subject != "" && graph.Inputs(step.Data).Has(graph.EvaluationsKey) && step.Data.Has(graph.WhenKey)
}

func (r *Run) samplingOf(step *flow.Step) (period time.Duration, evaluations int, method string) {
	plain, _ := values.Plain(data.MapAt(graph.Inputs(step.Data), graph.PeriodKey))
	seconds, _ := numberOf(plain)
	evaluations, _ = data.IntAt(data.MapAt(graph.Inputs(step.Data), graph.EvaluationsKey), graph.PrimitiveKey)
	method = data.StringAt(data.MapAt(graph.Inputs(step.Data), graph.MethodKey), graph.PrimitiveKey)
	return time.Duration(min(seconds, 1<<32) * float64(time.Second)), evaluations, method
}

// sample adds an evaluation, and reports whether the trigger fires. Then it begins anew, as its action changes what is measured.
func (r *Run) sample(step *flow.Step, tests []any) (bool, error) {
	period, evaluations, method := r.samplingOf(step)
	fact, trigger, now := r.State.Facts.edit(subjectOf(step.Data)), data.StringAt(step.Data, graph.OriginKey), r.State.Run.Started
	samples := append(slices.Clone(fact.Samples[trigger]), Sample{At: now})
	if period > 0 {
		samples = slices.DeleteFunc(samples, func(s Sample) bool { return now.Sub(s.At) > period })
	} else {
		samples = samples[max(len(samples)-evaluations, 0):]
	}
	if method != "" {
		samples[len(samples)-1].Numbers = r.numbersOf(tests)
		r.statistic = &statistic{method, samples}
		defer func() { r.statistic = nil }()
	}
	broken, err := r.firstBroken(step, tests)
	if err != nil {
		return false, err
	}
	fires := broken == nil && len(samples) >= evaluations
	if fact.Samples == nil {
		fact.Samples = map[string][]Sample{}
	}
	if fact.Samples[trigger] = samples; fires || broken != nil && method == "" {
		delete(fact.Samples, trigger)
	}
	return fires, nil
}

// Shortfall says so if the step that a trigger's condition leads to has had too few evaluations.
func (r *Run) Shortfall(i int) string {
	step := &r.Plan.Steps[i]
	fact, _ := r.State.Facts.Get(r.Subject(i))
	_, wanted, _ := r.samplingOf(step)
	if count := len(fact.Samples[data.StringAt(step.Data, graph.OriginKey)]); 0 < count && count < wanted {
		return fmt.Sprintf("it has %d of the %d evaluations that it needs", count, wanted)
	}
	return ""
}

// numbersOf returns the numeric attributes of the instances that tests are about, and of their capabilities.
func (r *Run) numbersOf(tests []any) map[string]float64 {
	numbers := map[string]float64{}
	for _, item := range tests {
		test, _ := item.(*data.Map)
		e := subjectOf(test)
		capabilities := graph.Capabilities(r.current.nodeOf(e))
		for _, e.Capability = range append(capabilities.Keys(), "") {
			fact, _ := r.State.Facts.Get(e)
			for name, value := range fact.Attributes.All() {
				if number, isNumber := numberOf(value); isNumber {
					numbers[sampleKey(e, name)] = number
				}
			}
		}
	}
	return numbers
}

func sampleKey(e Entity, attribute string) string {
	return fmt.Sprintf("%s[%d] %s %s", e.Name(), e.Instance, e.Capability, attribute)
}

// numberOf takes a quantity in its canonical unit. JSON could not store what is not finite.
func numberOf(plain any) (float64, bool) {
	switch plain := plain.(type) {
	case int64:
		return float64(plain), true
	case float64:
		return plain, !math.IsNaN(plain) && !math.IsInf(plain, 0)
	case *data.Map:
		if values.KindOf(plain) == values.Scalar {
			return numberOf(plain.Get(values.NumberKey))
		}
	}
	return 0, false
}

// of returns what a condition sees of an attribute that has this value now.
func (s *statistic) of(e Entity, name string, value any) any {
	if _, isNumber := numberOf(value); s == nil || !isNumber {
		return value
	}
	var numbers []float64
	var result float64
	for _, sample := range s.samples {
		if number, ok := sample.Numbers[sampleKey(e, name)]; ok {
			numbers, result = append(numbers, number), result+number
		}
	}
	switch {
	case numbers == nil:
		return value
	case s.method == "average":
		result /= float64(len(numbers))
	case s.method == "min":
		result = slices.Min(numbers)
	case s.method == "max":
		result = slices.Max(numbers)
	}
	if quantity, ok := value.(*data.Map); ok {
		return data.With(quantity, []string{values.NumberKey}, result)
	}
	return result
}
