package resolution_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const (
	machines1 = `tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Slot: {properties: {memory: {type: scalar-unit.size, required: false}, cpus: {type: integer}}}
node_types:
  Host: {properties: {zone: {type: string}}, capabilities: {slot: {type: Slot, occurrences: [0, %s]}}}
  App: {requirements: [runs_on: {capability: Slot}]}
topology_template:
  node_templates:
`
	machines2 = `tosca_definitions_version: tosca_2_0
data_types:
  Size: {derived_from: scalar, data_type: integer, units: {B: 1, kB: 1000, MB: 1000000}}
capability_types:
  Slot: {properties: {memory: {type: Size, required: false}, cpus: {type: integer}}}
relationship_types: {Uses: {}}
node_types:
  Host: {properties: {zone: {type: string}}, capabilities: {slot: Slot}}
  App: {requirements: [runs_on: {capability: Slot, relationship: Uses}]}
service_template:
  node_templates:
`
)

type machine struct{ zone, megabytes, cpus int }

// A wish asks for a zone, for memory from least to under most, and for some CPUs.
type wish struct{ zone, least, most, cpus int }

func (w wish) accepts(m machine) bool {
	return m.zone == w.zone && m.megabytes >= w.least && m.megabytes < w.most && m.cpus >= w.cpus
}

func (w wish) asProperties() string {
	return fmt.Sprintf("{properties: [zone: {equal: z%d}], capabilities: [slot: {properties: "+
		"[memory: [greater_or_equal: %d000 kB, less_than: %d MB], cpus: {in_range: [%d, UNBOUNDED]}]}]}", w.zone, w.least, w.most, w.cpus)
}

func (w wish) asConditions() string {
	return fmt.Sprintf("{$and: [$equal: [$get_property: [SELF, TARGET, zone], z%d], "+
		"$greater_or_equal: [$get_property: [SELF, TARGET, CAPABILITY, slot, memory], %d000 kB], "+
		"$greater_than: [%d MB, $get_property: [SELF, CAPABILITY, memory]], "+
		"$greater_than: [$get_property: [SELF, CAPABILITY, cpus], %d]]}", w.zone, w.least, w.most, w.cpus-1)
}

// fleet returns machines, and for each a wish that it meets.
func fleet(n int) (machines []machine, wishes []wish) {
	random := rand.New(rand.NewPCG(1, 7))
	for range n {
		m := machine{random.IntN(2), 50 + random.IntN(100), 9 + random.IntN(16)}
		machines = append(machines, m)
		wishes = append(wishes, wish{m.zone, m.megabytes - random.IntN(50), m.megabytes + 1 + random.IntN(50), m.cpus - random.IntN(8)})
	}
	random.Shuffle(n, func(i, j int) { wishes[i], wishes[j] = wishes[j], wishes[i] })
	return machines, wishes
}

// placed returns the machine that each wish gets. The first host, which has no memory, is none of them.
func placed(t *testing.T, types string, machines []machine, wishes []wish, spell func(wish) string) []int {
	t.Helper()
	root := resolved(t, unresolved(t, func(w *strings.Builder, n int) {
		w.WriteString(types + "    bare: {type: Host, properties: {zone: z0}, capabilities: {slot: {properties: {cpus: 99}}}}\n")
		repeat(w, n, func(i int) string {
			m := machines[i]
			return fmt.Sprintf("host%d: {type: Host, properties: {zone: z%d}, capabilities: {slot: {properties: {memory: %d MB, cpus: %d}}}}", i, m.zone, m.megabytes, m.cpus)
		})
		repeat(w, n, func(i int) string {
			return fmt.Sprintf("app%d: {type: App, requirements: [runs_on: {node_filter: %s}]}", i, spell(wishes[i]))
		})
	}, len(machines)))
	hosts := make([]int, len(wishes))
	for app := range hosts {
		if _, err := fmt.Sscanf(targetOf(root, fmt.Sprint("app", app), "runs_on"), "host%d", &hosts[app]); err != nil {
			t.Fatalf("app%d: %v", app, err)
		}
	}
	return hosts
}

func TestSeveralBoundsChooseTheFirstHostWithinAll(t *testing.T) {
	t.Parallel()
	machines, wishes := fleet(120)
	for spelling, hosts := range map[string][]int{
		"properties": placed(t, fmt.Sprintf(machines1, "UNBOUNDED"), machines, wishes, wish.asProperties),
		"conditions": placed(t, machines2, machines, wishes, wish.asConditions),
	} {
		for app, w := range wishes {
			if want := slices.IndexFunc(machines, w.accepts); hosts[app] != want {
				t.Errorf("as %s, app%d is on host%d, not host%d", spelling, app, hosts[app], want)
			}
		}
	}
}

func TestSeveralBoundsShareOutEverySlot(t *testing.T) {
	t.Parallel()
	machines, wishes := fleet(120)
	hosts := placed(t, fmt.Sprintf(machines1, "1"), machines, wishes, wish.asProperties)
	for app, host := range hosts {
		if !wishes[app].accepts(machines[host]) || slices.Index(hosts, host) != app {
			t.Errorf("app%d cannot be on host%d", app, host)
		}
	}
}
