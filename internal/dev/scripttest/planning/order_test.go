package planning

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/js"
)

type joinStep struct {
	ID      string   `json:"id"`
	After   []string `json:"after"`
	AtLeast int      `json:"atLeast,omitempty"`
	before  []int
}

// randomJoins makes steps with few links, some wide joins and forks, and some quorums.
func randomJoins(random *rand.Rand, count int) []joinStep {
	steps := make([]joinStep, count)
	fork := 0
	for at := range steps {
		s := joinStep{ID: fmt.Sprint("s", at), After: []string{}}
		s.before = random.Perm(at)[:min(at, []int{0, 1, 1, 1, 2, 3, 12}[random.IntN(7)])]
		if len(s.before) == 1 && random.IntN(2) == 0 {
			s.before[0] = fork
		}
		if len(s.before) > 1 && random.IntN(3) == 0 {
			s.AtLeast = 1 + random.IntN(len(s.before))
		}
		if random.IntN(15) == 0 {
			fork = at
		}
		for _, earlier := range s.before {
			s.After = append(s.After, steps[earlier].ID)
		}
		steps[at] = s
	}
	return steps
}

// heldBack tells which steps cannot start while one does not end.
func heldBack(steps []joinStep, stuck int, countsQuorums bool) []bool {
	held := make([]bool, len(steps))
	for at, s := range steps {
		free, needed := 0, len(s.before)
		for _, earlier := range s.before {
			if earlier != stuck && !held[earlier] {
				free++
			}
		}
		if countsQuorums && s.AtLeast > 0 {
			needed = s.AtLeast
		}
		held[at] = free < needed
	}
	return held
}

const askOrder = `
const { args, output } = require('partitura');
const { Order } = require('tosca.planning.order');
const order = new Order(JSON.parse(args.steps));
output(JSON.parse(args.pairs).map(([a, b]) => Number(order.leadsTo(a, b)) + Number(order.precedes(a, b))).join(''));
`

func TestOrderKnowsWhatHoldsEachStepBack(t *testing.T) {
	const count = 60
	c := compile(t, topology{{name: "n"}}.source())
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		steps := randomJoins(random, count)
		var pairs [][2]int
		for _, pair := range random.Perm(count * count) {
			pairs = append(pairs, [2]int{pair / count, pair % count})
		}
		encodedSteps, _ := json.Marshal(steps)
		encodedPairs, _ := json.Marshal(pairs)
		given := arguments{"steps": string(encodedSteps), "pairs": string(encodedPairs)}
		result, problems := js.Run(t.Context(), c, "ask.js", js.Options{Source: []byte(askOrder), Arguments: given})
		if result == nil {
			t.Fatal(problems)
		}
		var written bytes.Buffer
		if err := result.Write(&written, clout.JSON); err != nil {
			t.Fatal(err)
		}
		answers := written.Bytes()
		for i, pair := range pairs {
			want := byte('0')
			for _, countsQuorums := range []bool{false, true} {
				if heldBack(steps, pair[0], countsQuorums)[pair[1]] {
					want++
				}
			}
			if answers[i] != want {
				t.Fatalf("seed %d: steps %v are ordered %c, want %c (0 not, 1 by links, 2 surely)\n%s", seed, pair, answers[i], want, encodedSteps)
			}
		}
	}
}
