package host

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/script/view"
)

// Assignment shares data, so a few assignments can make a vast result.
const maxValues = 200_000_000

// checkSize throws if datum, which must not change afterwards, is too deep or too large to be written.
func (h *host) checkSize(datum any) {
	(&sizer{host: h}).measure(datum, 0)
}

// sizer counts shared data each time, as a writer would write it.
type sizer struct {
	*host
	values int
}

// size is how many values a map holds, and a depth at which it is not too deep.
type size struct{ values, depth int }

func (s *sizer) count(values int) {
	if s.values += values; s.values > maxValues {
		s.throw("data holds more than %d values", maxValues)
	}
}

func (s *sizer) measure(datum any, depth int) {
	if s.count(1); depth > view.MaxDepth {
		s.throw("data is nested more than %d deep", view.MaxDepth)
	}
	switch datum := datum.(type) {
	case *data.Map:
		if known, ok := s.sizes.Lookup(datum); ok && depth <= known.depth {
			s.count(known.values)
			return
		}
		before := s.values
		for i := range datum.Len() {
			_, value := datum.At(i)
			s.measure(value, depth+1)
		}
		s.sizes.Store(datum, size{s.values - before, depth})
	case []any:
		for _, item := range datum {
			s.measure(item, depth+1)
		}
	}
}
