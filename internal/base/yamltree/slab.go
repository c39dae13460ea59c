package yamltree

// A slab hands out small slices of larger ones, which saves an allocation
// for each node. The larger ones grow, so that a small file stays cheap.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) take(count int) []T {
	const smallest, largest = 32, 4096
	if count > len(s.free) {
		s.size = min(max(smallest, 2*s.size), largest)
		if count > s.size/4 {
			return make([]T, count)
		}
		s.free = make([]T, s.size)
	}
	taken := s.free[:count:count]
	s.free = s.free[count:]
	return taken
}
