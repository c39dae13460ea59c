package damage_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
)

// rewire keeps the kind of all that is in a sample, and breaks what refers to something else.
func (s sample) rewire(random *rand.Rand) (codec.Path, any) {
	for {
		group := pick(random, s.places)
		path := pick(random, group)
		// Most places are maps or definitions, and few of those refer to anything.
		_, isMap := at(s.root, path).(*data.Map)
		isDull := isMap || slices.Contains(path, "definitions")
		if slices.Contains(path, "location") || slices.Contains(path, "description") || isDull && random.IntN(8) > 0 {
			continue
		}
		like := at(s.root, pick(random, group))
		if rewired := s.rewired(random, at(s.root, path), like); !data.Equal(rewired, at(s.root, path)) {
			return path, rewired
		}
	}
}

// rewired may return the datum itself. like stands in a like place.
func (s sample) rewired(random *rand.Rand, datum, like any) any {
	switch datum := datum.(type) {
	case string:
		if text, ok := like.(string); ok && text != datum {
			return text
		}
		return s.anyName(random)
	case int64:
		return pick(random, []int64{0, 1, datum + 1, 99})
	case bool:
		return !datum
	case []any:
		if len(datum) == 0 {
			return datum
		}
		list, i := slices.Clone(datum), random.IntN(len(datum))
		return pick(random, [][]any{append(slices.Clone(list), list[i]), slices.Concat(list[i:], list[:i]), slices.Delete(list, i, i+1)})
	case *data.Map:
		if datum.Len() == 0 {
			return datum
		}
		key, value := datum.At(random.IntN(datum.Len()))
		renamed := datum.Clone()
		renamed.Delete(key)
		renamed.Set(s.anyName(random), value)
		return renamed
	}
	return datum
}

// anyName returns the ID of a vertex, the name of one, or a name that nothing has.
func (s sample) anyName(random *rand.Rand) string {
	vertexes := data.MapAt(s.root, "vertexes")
	id := pick(random, vertexes.Keys())
	return pick(random, []string{id, data.StringAt(data.MapAt(vertexes, id, "properties"), "name"), "unknown"})
}

func FuzzReferences(f *testing.F) {
	// With today's examples, this breaks a pointer to a requirement.
	fuzzClout(f, sample.rewire, 1538)
}
