package resolution_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/js"
)

const cargoTypes = `tosca_definitions_version: tosca_2_0
capability_types: {Slot: {properties: {cpus: {type: float}, disks: {type: integer}}}}
relationship_types: {Uses: {}}
node_types:
  Host: {properties: {zone: {type: integer}}, capabilities: {slot: Slot}}
  App: {requirements: [runs_on: {capability: Slot, relationship: Uses}]}
service_template:
  node_templates:
`

// A load is a host's capacity or an app's allocation. CPUs are written in tenths, whose sums are inexact.
type load struct{ tenths, disks int }

func (l load) String() string {
	return fmt.Sprintf("{cpus: %d.%d, disks: %d}", l.tenths/10, l.tenths%10, l.disks)
}

// A parcel needs copies on distinct hosts, in one zone or in any.
type parcel struct {
	load
	copies, zone int
}

// A cargo has hosts in the zones 0 and 1 by turns.
type cargo struct {
	hosts   []load
	parcels []parcel
}

// tightCargo cuts each host into three parcels, each with between a quarter and a half of its CPUs.
func tightCargo(random *rand.Rand, hosts []load) cargo {
	c := cargo{hosts: hosts}
	for _, host := range hosts {
		part := func() int { return host.tenths/4 + 1 + random.IntN(host.tenths/4-1) }
		a, b := part(), part()
		for 4*(host.tenths-a-b) <= host.tenths {
			a, b = part(), part()
		}
		disks := random.IntN(host.disks + 1)
		for _, l := range []load{{a, disks}, {b, host.disks - disks}, {host.tenths - a - b, 0}} {
			c.parcels = append(c.parcels, parcel{l, 1, absent})
		}
	}
	random.Shuffle(len(c.parcels), func(i, j int) { c.parcels[i], c.parcels[j] = c.parcels[j], c.parcels[i] })
	return c
}

func (c cargo) write(w *strings.Builder, _ int) {
	w.WriteString(cargoTypes)
	repeat(w, len(c.hosts), func(i int) string {
		return fmt.Sprintf("host%d: {type: Host, properties: {zone: %d}, capabilities: {slot: {properties: %v}}}", i, i%2, c.hosts[i])
	})
	repeat(w, len(c.parcels), func(i int) string {
		p, filter := c.parcels[i], ""
		if p.zone != absent {
			filter = fmt.Sprintf(", node_filter: {$equal: [$get_property: [SELF, TARGET, zone], %d]}", p.zone)
		}
		return fmt.Sprintf("app%d: {type: App, requirements: [runs_on: {count: %d, allocation: %v%s}]}", i, p.copies, p.load, filter)
	})
}

// after returns the room that a copy leaves on a host, and whether it may go there.
func (p parcel) after(room []load, host int) ([]load, bool) {
	room = slices.Clone(room)
	room[host] = load{room[host].tenths - p.tenths, room[host].disks - p.disks}
	return room, room[host].tenths >= 0 && room[host].disks >= 0 && (p.zone == absent || p.zone == host%2)
}

// canPack tries everything. Some copies of the first parcel are placed, on hosts before from.
func canPack(room []load, parcels []parcel, placed, from int) bool {
	if len(parcels) == 0 {
		return true
	}
	if placed == parcels[0].copies {
		return canPack(room, parcels[1:], 0, 0)
	}
	for host := from; host < len(room); host++ {
		if left, ok := parcels[0].after(room, host); ok && canPack(left, parcels, placed+1, host+1) {
			return true
		}
	}
	return false
}

// resolve checks the answer, or returns the first error if there is none.
func (c cargo) resolve(t *testing.T, budget string) *diag.Problem {
	t.Helper()
	result, reported := js.Run(t.Context(), unresolved(t, c.write, 0), "tosca.resolve", js.Options{Arguments: map[string]string{"budget": budget}})
	if result == nil {
		return &reported[0]
	}
	room := c.hosts
	for app, p := range c.parcels {
		hosts := map[int]bool{}
		for edge := range graph.Edges(graph.Vertex((*data.Map)(result.Clout), graph.NodeID(fmt.Sprint("app", app))), graph.Relationship) {
			var host int
			_, err := fmt.Sscanf(graph.TargetID(edge), "node:host%d", &host)
			var ok bool
			if room, ok = p.after(room, host); err != nil || !ok {
				t.Fatalf("app%d cannot be on %s in %v", app, graph.TargetID(edge), c)
			}
			hosts[host] = true
		}
		if len(hosts) != p.copies {
			t.Fatalf("app%d has %d hosts in %v", app, len(hosts), c)
		}
	}
	return nil
}

// The budget is a small part of the default, as the searches that come first use up all that they get.
func TestFillsTwelveHostsExactly(t *testing.T) {
	t.Parallel()
	for name, hosts := range map[string][]load{
		"small":          slices.Repeat([]load{{100, 0}}, 12),
		"large":          slices.Repeat([]load{{1000, 0}}, 12),
		"two properties": slices.Repeat([]load{{100, 8}}, 12),
		"three kinds":    slices.Repeat([]load{{64, 0}, {96, 0}, {128, 0}}, 4),
	} {
		if problem := tightCargo(rand.New(rand.NewPCG(1, 8)), hosts).resolve(t, "15000"); problem != nil {
			t.Errorf("%s: %v", name, problem)
		}
	}
}

const noArrangement = "fit into their candidates in no arrangement"

func TestEvenAllocationsFillNoOddHost(t *testing.T) {
	t.Parallel()
	c := tightCargo(rand.New(rand.NewPCG(1, 9)), slices.Repeat([]load{{50, 0}}, 12))
	for i := range c.parcels {
		c.parcels[i].tenths *= 2
	}
	c.hosts = slices.Repeat([]load{{99, 0}, {101, 0}}, 6)
	problem := c.resolve(t, "15000")
	if problem == nil || problem.Code != "capacity-exceeded" || !strings.HasSuffix(problem.Message, "the allocations of 36 requirements "+noArrangement) {
		t.Fatal(problem)
	}
	if got, want := problem.Notes[len(problem.Notes)-2].Message, `capability "slot" of node "host5" has cpus 10.1 and disks 0`; got != want {
		t.Errorf("got the note %q, not %q", got, want)
	}
}

// With so few steps, most of these are left to the packer.
func TestThePackerAgreesWithExhaustiveSearch(t *testing.T) {
	t.Parallel()
	solved, refuted, total := 0, 0, *problems/16
	for seed := range total {
		random := rand.New(rand.NewPCG(uint64(seed), 10))
		c := tightCargo(random, []load{{80, 2}, {80, 2}, {80, 2}, {80 + 4*random.IntN(2), 2}})
		c.hosts[0].tenths += random.IntN(2)
		c.parcels[3].tenths++
		c.parcels[4].tenths--
		c.parcels[0].zone, c.parcels[1].zone = random.IntN(3)-1, random.IntN(3)-1
		if random.IntN(2) == 0 {
			c.parcels[2].load = load{(c.parcels[2].tenths + c.parcels[11].tenths) / 2, (c.parcels[2].disks + c.parcels[11].disks) / 2}
			c.parcels[2].copies, c.parcels = 2, c.parcels[:11]
		}
		problem := c.resolve(t, "600")
		switch {
		case problem == nil:
			solved++
		case problem.Code == "undecided":
		case canPack(c.hosts, c.parcels, 0, 0):
			t.Fatalf("seed %d is solvable, but the resolver says: %v\n%v", seed, problem, c)
		case strings.HasSuffix(problem.Message, noArrangement):
			refuted++
		}
	}
	if t.Logf("of %d, %d are solved, and the packer refutes %d", total, solved, refuted); min(solved, refuted) < total/5 {
		t.Error("too few are decided to prove much")
	}
}
