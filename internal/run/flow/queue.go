package flow

import "container/heap"

// queue is a set of positions that gives up the lowest first. Steps are listed
// in an order that can be run, so each is looked at after all that it waits for.
type queue struct {
	heap   positions
	queued []bool
}

func newQueue(size int) queue {
	return queue{queued: make([]bool, size)}
}

func (q *queue) add(position int) {
	if !q.queued[position] {
		q.queued[position] = true
		heap.Push(&q.heap, position)
	}
}

func (q *queue) take() (int, bool) {
	if len(q.heap) == 0 {
		return None, false
	}
	position := heap.Pop(&q.heap).(int)
	q.queued[position] = false
	return position, true
}

func (q *queue) takeAll() []int {
	all := make([]int, len(q.heap))
	for i := range all {
		all[i], _ = q.take()
	}
	return all
}

type positions []int

func (p positions) Len() int           { return len(p) }
func (p positions) Less(i, j int) bool { return p[i] < p[j] }
func (p positions) Swap(i, j int)      { p[i], p[j] = p[j], p[i] }
func (p *positions) Push(position any) { *p = append(*p, position.(int)) }

func (p *positions) Pop() any {
	last := (*p)[len(*p)-1]
	*p = (*p)[:len(*p)-1]
	return last
}
