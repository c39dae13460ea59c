package compiler_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const generatedTypes = `tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Server:
    derived_from: tosca.nodes.Compute
    properties:
      zone: {type: string}
  Service:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      label: {type: string}
      serial: {type: integer}
      weight: {type: float}
      memory: {type: scalar-unit.size, default: 1.5 GiB}
      tags: {type: map, entry_schema: string, required: false}
`

var (
	zones          = []string{"north", "south", "no"}
	awkwardTexts   = []string{`"no"`, `"1.10"`, `"a: b, [c]"`, `" x\n\ty\n"`, `"one\ntwo\n"`, `"Grüße 🛒\u2028"`, `""`, `"inf"`, `"~"`}
	awkwardSerials = []string{"0", "1", "-1", "9007199254740993", "9223372036854775807", "-9223372036854775808"}
	awkwardWeights = []string{"1.0", "-0.0", "0.1", "1.0e+21", "5.0e-324", ".inf", "-.inf", ".nan"}
)

// topology generates a template whose relationships depend on its inputs, and values for those.
type topology struct {
	*rand.Rand
}

func newTopology(seed uint64) topology {
	return topology{rand.New(rand.NewPCG(seed, 2))}
}

func (g topology) pick(choices ...string) string {
	return choices[g.IntN(len(choices))]
}

func (g topology) inputs() map[string]string {
	return map[string]string{
		"zone":   g.pick(zones...),
		"cpus":   g.pick("1", "2", "4", "8"),
		"serial": g.pick(awkwardSerials...),
		// Every secret has "hush" in it.
		"db_password": g.pick("hush", "hush 'a' \"b\"\n", "hush: Grüße 🛒 "),
	}
}

func (g topology) files() map[string]string {
	var nodes []string
	// Every zone has a server that is large enough for any input.
	servers := len(zones) + g.IntN(5)
	for i := range servers {
		cpus := "8"
		if i >= len(zones) {
			cpus = g.pick("1", "2", "4", "{get_input: cpus}")
		}
		nodes = append(nodes, fmt.Sprintf(`
    server%d:
      type: Server
      properties: {zone: %q}
      capabilities: {host: {properties: {num_cpus: %s}}}`, i, zones[i%len(zones)], cpus))
	}
	for i := range 1 + g.IntN(8) {
		nodes = append(nodes, g.service(i, servers))
	}
	g.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	return map[string]string{
		"types/all.yaml":    generatedTypes,
		"scripts/create.sh": "#!/bin/sh\n\techo created\n",
		"app.yaml": `tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types/all.yaml]
topology_template:
  inputs:
    zone: {type: string, default: north}
    cpus: {type: integer, default: 2}
    serial: {type: integer, default: 7}
    db_password: {type: string, default: none}
  outputs:
    zone: {value: {get_property: [service0, host, zone]}}
    serial: {value: {get_input: serial}}
    login: {value: {concat: ["root:", {get_input: db_password}]}}
  node_templates:` + strings.Join(nodes, "") + "\n",
	}
}

func (g topology) service(i, servers int) string {
	const byZone = "properties: [zone: {equal: {get_input: zone}}]"
	const bySize = "capabilities: [host: {properties: [num_cpus: {greater_or_equal: {get_input: cpus}}]}]"
	host := "{node: Server, node_filter: {" + g.pick(byZone, byZone+", "+bySize) + "}}"
	requirements := "host: " + host
	// The first service always follows the zone.
	if i > 0 {
		requirements = "host: " + g.pick(host, "{node_filter: {"+bySize+"}}", fmt.Sprint("server", g.IntN(servers)))
		requirements += g.pick("", fmt.Sprint(", dependency: service", g.IntN(i)))
	}
	return fmt.Sprintf(`
    service%d:
      type: Service
      properties:
        label: %s
        serial: %s
        weight: %s
        tags: {%s: %s}
      requirements: [%s]
      interfaces: {Standard: {operations: {create: {implementation: scripts/create.sh, inputs: {word: {get_input: db_password}}}}}}`,
		i, g.pick(g.pick(awkwardTexts...), "{concat: [in-, {get_property: [HOST, zone]}]}"),
		g.pick(g.pick(awkwardSerials...), "{get_input: serial}"), g.pick(awkwardWeights...),
		g.pick(g.pick(awkwardTexts...), "$float"), g.pick(awkwardTexts...), requirements)
}
