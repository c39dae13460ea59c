// Package allocation_test tests the script tosca.allocate on random selectors and inventories.
package allocation_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

const template = `tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types.yaml]
topology_template:
  node_templates:
    cloud: {type: Provider, properties: {can_provision: true}}
    web:
      type: Application
      requirements:
        - host: {relationship: {properties: {selector: %s, host_count: %d, installations_per_host: %d, provision: %t}}}
`

type host struct {
	Name       string         `json:"name"`
	Attributes map[string]any `json:"attributes"`
	Limit      *int           `json:"limit,omitempty"`
}

// In this order of truth values, `and` is the least, `or` the greatest and `not` the negative.
const no, unknown, yes = -1, 0, 1

type selector struct {
	text  string
	truth func(host) int
}

func randomSelector(r *rand.Rand, depth int) selector {
	if depth == 0 {
		return randomComparison(r)
	}
	a, b := randomSelector(r, r.IntN(depth)), randomSelector(r, r.IntN(depth))
	return []selector{
		{"{not: " + a.text + "}", func(h host) int { return -a.truth(h) }},
		{"{and: [" + a.text + ", " + b.text + "]}", func(h host) int { return min(a.truth(h), b.truth(h)) }},
		{"{or: [" + a.text + ", " + b.text + "]}", func(h host) int { return max(a.truth(h), b.truth(h)) }},
	}[r.IntN(3)]
}

// The last two are in one order as UTF-8, and in the other as UTF-16.
var vendors = []string{"ACME", "acme", "\uff21", "\U0001f600"}

func randomComparison(r *rand.Rand) selector {
	operator := []struct {
		name   string
		orders []int
	}{{"equal", []int{0}}, {"less_than", []int{-1}}, {"less_or_equal", []int{-1, 0}}, {"greater_than", []int{1}}, {"greater_or_equal", []int{0, 1}}}[r.IntN(5)]
	cores, vendor := r.IntN(4), vendors[r.IntN(len(vendors))]
	attribute, literal := "core_count", fmt.Sprint("integer: ", cores)
	compare := func(value any) int { return cmp.Compare(value.(int), cores) }
	if r.IntN(2) == 0 {
		attribute, literal = "vendor", "string: "+vendor
		compare = func(value any) int { return strings.Compare(value.(string), vendor) }
	}
	return selector{fmt.Sprintf("{%s: {attribute: [host, %s], %s}}", operator.name, attribute, literal), func(h host) int {
		switch value, known := h.Attributes[attribute]; {
		case !known:
			return unknown
		case slices.Contains(operator.orders, compare(value)):
			return yes
		}
		return no
	}}
}

func randomHosts(r *rand.Rand, prefix string, n int) []host {
	hosts := make([]host, n)
	for i := range hosts {
		hosts[i] = host{Name: fmt.Sprint(prefix, i), Attributes: map[string]any{"core_count": r.IntN(4), "vendor": vendors[r.IntN(len(vendors))]}}
		delete(hosts[i].Attributes, []string{"core_count", "vendor", "", "", ""}[r.IntN(5)])
	}
	return hosts
}

// expected returns the first hosts that match, and then new ones, whose names end in "+".
func expected(s selector, hosts, offerings []host) (names []string) {
	for _, h := range hosts {
		if s.truth(h) == yes {
			names = append(names, h.Name)
		}
	}
	for _, offering := range offerings {
		for i := 0; s.truth(offering) == yes && i < *offering.Limit; i++ {
			names = append(names, fmt.Sprintf("%s-%d+", offering.Name, i+1))
		}
	}
	return names
}

func TestRandomAllocations(t *testing.T) {
	succeeded := 0
	const rounds = 150
	for seed := range rounds {
		r := rand.New(rand.NewPCG(uint64(seed), 6))
		s, wanted, copies, provision := randomSelector(r, r.IntN(4)), r.IntN(6), 1+r.IntN(3), r.IntN(3) > 0
		hosts, offerings := randomHosts(r, "h", r.IntN(9)), randomHosts(r, "kind", 3)
		for i := range offerings {
			offerings[i].Limit = new(r.IntN(3))
		}
		available := expected(s, hosts, nil)
		if provision {
			available = expected(s, hosts, offerings)
		}

		c := compile(t, fmt.Sprintf(template, s.text, wanted, copies, provision))
		got, text := allocate(t, c, hosts, offerings)
		if (got != nil) != (len(available) >= wanted) {
			t.Fatalf("seed %d: %d hosts are wanted and %v available, but got %s", seed, wanted, available, text)
		}
		r.Shuffle(len(hosts), func(i, j int) { hosts[i], hosts[j] = hosts[j], hosts[i] })
		if _, shuffled := allocate(t, c, hosts, offerings); shuffled != text {
			t.Fatalf("seed %d: the order of the hosts matters", seed)
		}
		if got == nil {
			continue
		}
		succeeded++
		var want []string
		for _, name := range available[:wanted] {
			want = append(want, slices.Repeat([]string{name}, copies)...)
		}
		if installed := installations(got); !slices.Equal(installed, want) {
			t.Fatalf("seed %d: %s gives %v, not %v", seed, s.text, installed, want)
		}
	}
	if succeeded < rounds/4 || succeeded > rounds*3/4 {
		t.Errorf("%d of %d succeed: the generator is too one-sided to prove much", succeeded, rounds)
	}
}

func compile(t *testing.T, source string) *clout.Clout {
	t.Helper()
	c, problems := compiler.Compile(t.Context(), "-", compiler.Options{Stdin: strings.NewReader(source), Paths: []string{"../../../../examples/allocation"}})
	if c == nil {
		t.Fatal(problems)
	}
	return c
}

// allocate returns the result and its bytes, or nil and the shortfall.
func allocate(t *testing.T, c *clout.Clout, hosts, offerings []host) (*data.Map, string) {
	t.Helper()
	inventory, err := json.Marshal(map[string]any{"providers": map[string]any{"cloud": map[string]any{"hosts": hosts, "offerings": offerings}}})
	if err != nil {
		t.Fatal(err)
	}
	result, problems := js.Run(t.Context(), c, "tosca.allocate", js.Options{Documents: []js.Document{{Name: "inventory", File: "inventory.json", Data: inventory}}})
	if result == nil {
		if len(problems) != 1 || problems[0].Code != "too-few-hosts" {
			t.Fatal(problems)
		}
		return nil, problems.Error()
	}
	var text bytes.Buffer
	if err := result.Write(&text, clout.CBOR); err != nil {
		t.Fatal(err)
	}
	return (*data.Map)(result.Clout), text.String()
}

func installations(root *data.Map) (names []string) {
	for edge := range graph.Edges(graph.Vertex(root, graph.NodeID("web")), "Installation") {
		properties := graph.Properties(graph.Vertex(root, graph.TargetID(edge)))
		name := data.StringAt(properties, "name")
		if data.BoolAt(properties, "provision") {
			name += "+"
		}
		names = append(names, name)
	}
	return names
}
