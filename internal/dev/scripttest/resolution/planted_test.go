package resolution_test

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// planted returns a problem too large to exhaust, made around a random answer that fills every capability.
func (g generator) planted() problem {
	p := make(problem, 9)
	for i := range p {
		p[i] = node{count: g.sometimes(50, 2, 4), zone: g.IntN(2), size: g.IntN(5), capabilities: []capability{{}}}
		for range g.IntN(4) {
			p[i].requirements = append(p[i].requirements, requirement{
				name: "p", count: 1 + g.IntN(2), optional: g.IntN(5) == 0, target: absent, index: absent,
				zone: g.sometimes(40, 0, 1), size: g.sometimes(50, 0, 3), spelling: g.IntN(4), load: absent,
			})
		}
	}
	var a answer
	places := p.places()
	for _, source := range p.instances() {
		for position := range p[source.node].requirements {
			r := &p[source.node].requirements[position]
			g.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
			made := 0
			for _, at := range places {
				l := relationship{source, position, at}
				repeats := slices.ContainsFunc(a, func(other relationship) bool { return other.source == source && other.target == at })
				if made < r.count && p.suits(l) && !repeats {
					a, made = append(a, l), made+1
				}
			}
			r.optional = r.optional || made < r.count
		}
	}
	for i := range p {
		c := &p[i].capabilities[0]
		c.least = len(a)
		for index := range p[i].instances() {
			load := count(a, func(l relationship) bool { return l.target.instance == instance{i, index} })
			c.least, c.most = min(c.least, load), max(c.most, load)
		}
		c.least *= g.IntN(2)
	}
	return p
}

func TestFindsAPlantedAnswer(t *testing.T) {
	t.Parallel()
	for seed := range *problems / 10 {
		p := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 5))}.planted()
		result, reported := p.resolve(t)
		if result == nil {
			t.Fatalf("seed %d: %v\n%+v", seed, reported, p)
		}
		if _, err := p.judge(answerOf(result.Clout)); err != nil {
			t.Fatalf("seed %d: %v\n%+v", seed, err, p)
		}
	}
}
