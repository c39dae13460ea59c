package planning

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

var (
	nodeOperations   = []string{"create", "configure", "start", "stop", "delete"}
	sourceOperations = []string{"pre_configure_source", "post_configure_source", "add_target", "remove_target", "target_changed"}
	targetOperations = []string{"pre_configure_target", "post_configure_target", "add_source", "remove_source"}
)

type linkSpec struct {
	requirement, target string
	operations          []string
}

type nodeSpec struct {
	name      string
	isCompute bool
	// count is 0 for a node that has none.
	count int
	// release goes into create, or is a compute's size. setting goes into configure.
	release, setting int
	operations       []string
	links            []linkSpec
}

// topology lists targets before their sources, so it has no loops.
type topology []nodeSpec

func (t topology) node(name string) nodeSpec {
	return t[slices.IndexFunc(t, func(n nodeSpec) bool { return n.name == name })]
}

type generator struct {
	*rand.Rand
	// density is the share of operations that have an implementation.
	density float64
	names   int
}

func newGenerator(seed uint64, density float64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 5)), density: density}
}

func (g *generator) some(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(string) bool { return g.Float64() >= g.density })
}

func (g *generator) link(requirement string, target nodeSpec) linkSpec {
	operations := g.some(slices.Concat(sourceOperations, targetOperations))
	if target.isCompute {
		operations = slices.DeleteFunc(operations, func(name string) bool { return strings.HasSuffix(name, "configure_target") })
	}
	return linkSpec{requirement, target.name, operations}
}

func (g *generator) node(earlier topology) nodeSpec {
	g.names++
	n := nodeSpec{name: fmt.Sprintf("n%02d_", g.names), isCompute: len(earlier) == 0 || g.IntN(4) == 0}
	if g.IntN(3) == 0 {
		n.count = 1 + g.IntN(4)
	}
	if n.isCompute {
		return n
	}
	n.operations = g.some(nodeOperations)
	for _, requirement := range []string{"host", "connects", "uses", "dependency"} {
		if requirement == "host" && g.IntN(8) > 0 || g.IntN(3) == 0 {
			n.links = append(n.links, g.link(requirement, earlier[g.IntN(len(earlier))]))
		}
	}
	return n
}

func (g *generator) topology() (t topology) {
	for range 2 + g.IntN(6) {
		t = append(t, g.node(t))
	}
	return t
}

// changed returns the topology after a few edits.
func (g *generator) changed(old topology) topology {
	t := slices.Clone(old)
	for range 1 + g.IntN(3) {
		at := g.IntN(len(t))
		n := &t[at]
		switch edit := g.IntN(7); {
		case edit == 0:
			t = append(t, g.node(t))
		case edit == 1 && at > 0:
			name := n.name
			t = slices.Delete(t, at, at+1)
			for i := range t {
				t[i].links = slices.DeleteFunc(slices.Clone(t[i].links), func(l linkSpec) bool { return l.target == name })
			}
		case edit == 2:
			n.release++
		case edit == 3 && !n.isCompute:
			n.setting++
		case edit == 4 && len(n.links) > 0:
			n.links = slices.Clone(n.links)
			moved := &n.links[g.IntN(len(n.links))]
			*moved = g.link(moved.requirement, t[g.IntN(at)])
		default:
			n.count = g.IntN(5)
		}
	}
	return t
}

const types = `tosca_definitions_version: tosca_simple_yaml_1_3
relationship_types:
  Uses: {derived_from: tosca.relationships.Root}
node_types:
  Part:
    derived_from: tosca.nodes.Root
    capabilities:
      host: tosca.capabilities.Compute
      endpoint: tosca.capabilities.Endpoint
    requirements:
      - host: {capability: tosca.capabilities.Compute, relationship: tosca.relationships.HostedOn, occurrences: [0, 1]}
      - connects: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.ConnectsTo, occurrences: [0, UNBOUNDED]}
      - uses: {capability: tosca.capabilities.Node, relationship: Uses, occurrences: [0, UNBOUNDED]}
topology_template:
  node_templates:
`

func implementations(names []string, inputs map[string]int) string {
	var entries []string
	for _, name := range names {
		entries = append(entries, fmt.Sprintf("%s: {implementation: op.sh, inputs: {value: %d}}", name, inputs[name]))
	}
	return "{operations: {" + strings.Join(entries, ", ") + "}}"
}

func (t topology) source() string {
	var b strings.Builder
	b.WriteString(types)
	for _, n := range t {
		fmt.Fprintf(&b, "    %s:\n", n.name)
		if n.count > 0 {
			fmt.Fprintf(&b, "      instance_count: %d\n", n.count)
		}
		if n.isCompute {
			fmt.Fprintf(&b, "      type: tosca.nodes.Compute\n      capabilities: {host: {properties: {num_cpus: %d}}}\n", 1+n.release)
			continue
		}
		inputs := map[string]int{"create": n.release, "configure": n.setting}
		fmt.Fprintf(&b, "      type: Part\n      interfaces: {Standard: %s}\n      requirements: [", implementations(n.operations, inputs))
		for _, l := range n.links {
			fmt.Fprintf(&b, "{%s: {node: %s, relationship: {interfaces: {Configure: %s}}}}, ", l.requirement, l.target, implementations(l.operations, nil))
		}
		b.WriteString("]\n")
	}
	return b.String()
}

// link is a relationship between two instances.
type link struct {
	linkSpec
	source, to unit
	edge       int
}

// deployment is a topology with the instances and relationships that resolution gave it.
type deployment struct {
	topology
	units  []unit
	links  []link
	hostOf map[unit]unit
}

func deploy(t topology, c *clout.Clout) deployment {
	d := deployment{topology: t, hostOf: map[unit]unit{}}
	for _, n := range t {
		for index := range max(1, n.count) {
			d.units = append(d.units, unit{n.name, index})
		}
		for position, item := range data.ListAt(graph.Vertex((*data.Map)(c), graph.NodeID(n.name)), "edgesOut") {
			properties := graph.Properties(item.(*data.Map))
			number := func(key string) int {
				value, _ := data.IntAt(properties, key)
				return value
			}
			spec := n.links[number("requirement")]
			l := link{spec, unit{n.name, number("sourceIndex")}, unit{spec.target, number("targetIndex")}, position}
			if d.links = append(d.links, l); spec.requirement == "host" {
				d.hostOf[l.source] = l.to
			}
		}
	}
	return d
}

func (d deployment) machineOf(u unit) unit {
	if host, ok := d.hostOf[u]; ok {
		return d.machineOf(host)
	}
	return u
}
