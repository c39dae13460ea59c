//go:build unix

package engine_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
)

// part is a node of a random template. Each names only parts before it.
type part struct {
	name, host string
	// count is 0 for a node that has none.
	count int
	// build is an input of create, and setting one of configure.
	build, setting int
	// uses is the target of a relationship with operations, and reads the node whose attributes it is configured with.
	uses, reads string
}

type design []part

const partNames = "abcde"

// changed returns a design that differs from d in about so many of its parts.
func (d design) changed(random *rand.Rand, share float64) (next design) {
	for _, letter := range partNames {
		p := part{name: string(letter)}
		at := slices.IndexFunc(d, func(other part) bool { return other.name == p.name })
		if at >= 0 {
			p = d[at]
		}
		single, all := []string{""}, []string{""}
		for _, earlier := range next {
			if all = append(all, earlier.name); earlier.count == 0 {
				single = append(single, earlier.name)
			}
		}
		// The later of two draws makes it rare to have none.
		pick := func(names []string) string { return names[max(random.IntN(len(names)), random.IntN(len(names)))] }
		hosts := append(slices.Clone(single[1:]), "vm0", "vm1")
		switch isChanged, change := random.Float64() < share, random.IntN(9); {
		case at < 0 && isChanged:
			p.host, p.uses, p.reads, p.count = pick(hosts), pick(all), pick(single), max(0, random.IntN(7)-3)
		case at < 0, isChanged && change == 0:
			continue
		case !isChanged:
		case change == 1:
			p.host = pick(hosts)
		case change == 2:
			p.count = random.IntN(4)
		case change == 3:
			p.uses = pick(all)
		case change == 4:
			p.reads = pick(single)
		case change < 7:
			p.build++
		default:
			p.setting++
		}
		keep := func(name *string, names []string) {
			if !slices.Contains(names, *name) {
				*name = pick(names)
			}
		}
		keep(&p.host, hosts)
		keep(&p.uses, all)
		keep(&p.reads, single)
		next = append(next, p)
	}
	return next
}

func (d design) template() string {
	text := `tosca_definitions_version: tosca_simple_yaml_1_3
interface_types:
  Health: {derived_from: tosca.interfaces.Root, operations: {check: {}}}
relationship_types:
  Uses:
    derived_from: tosca.relationships.DependsOn
    interfaces:
      Configure:
        operations:
          add_target: {implementation: op.sh, inputs: {serial: {type: string, default: {get_attribute: [TARGET, serial]}}}}
          remove_target: op.sh
node_types:
  Part:
    derived_from: tosca.nodes.Root
    attributes: {serial: {type: string}, port: {type: string}}
    capabilities: {host: tosca.capabilities.Compute}
    requirements:
      - host: {capability: tosca.capabilities.Compute, relationship: tosca.relationships.HostedOn}
      - uses: {capability: tosca.capabilities.Node, relationship: Uses, occurrences: [0, UNBOUNDED]}
    interfaces:
      Health: {type: Health, operations: {check: op.sh}}
      Standard:
        operations:
          create: {implementation: op.sh, outputs: {serial: [SELF, serial]}}
          configure: op.sh
          start: {implementation: op.sh, outputs: {port: [SELF, port]}}
          stop: op.sh
          delete: op.sh
topology_template:
  node_templates:
    vm0: {type: Compute}
    vm1: {type: Compute}
`
	for _, p := range d {
		requirements, count, peer := "host: "+p.host, "", `""`
		if p.uses != "" {
			requirements += ", uses: " + p.uses
		}
		if p.reads != "" {
			requirements += ", dependency: " + p.reads
			peer = fmt.Sprintf("{concat: [{get_attribute: [%s, serial]}, ':', {get_attribute: [%[1]s, port]}]}", p.reads)
		}
		if p.count > 0 {
			count = fmt.Sprintf("instance_count: %d, ", p.count)
		}
		text += fmt.Sprintf("    %s: {type: Part, %srequirements: [%s], interfaces: {Standard: {operations: "+
			"{create: {inputs: {build: %d, inside: %s}}, configure: {inputs: {setting: %d, peer: %s}}}}}}\n", p.name, count, requirements, p.build, p.host, p.setting, peer)
	}
	return text
}

// program is an instance on a simulated host.
type program struct {
	machine, inside, build, serial string
	// written is its configuration, and loaded the one that it runs with, if it has a port.
	written, loaded, port string
	// links has the serial of each target that it has been given.
	links map[string]string
}

// hosts simulates operations that can be repeated, and refuses those that make no sense.
type hosts struct {
	programs map[string]*program
	numbers  int
}

func idOf(node string, instance any) string {
	return fmt.Sprintf("%s_%v", node, instance)
}

func (h *hosts) fresh() string {
	h.numbers++
	return strconv.Itoa(h.numbers)
}

// describe returns a request's operation, the ID of its instance, and its inputs.
func describe(request executor.Request) (operation, id string, inputs map[string]string) {
	inputs = map[string]string{}
	for _, input := range request.Inputs {
		inputs[input.Name] = input.Text
	}
	if target := inputs["TARGET"]; target != "" && !strings.Contains(target, "_") {
		inputs["TARGET"] = idOf(target, 0)
	}
	return strings.TrimPrefix(path.Ext(inputs["TOSCA_OPERATION"]), "."), idOf(inputs["TOSCA_NODE"], inputs["TOSCA_INSTANCE"]), inputs
}

func (h *hosts) execute(request executor.Request) (result executor.Result, nonsense error) {
	operation, id, inputs := describe(request)
	p := h.programs[id]
	switch {
	case operation == "":
		return executor.Result{Address: "127.0.0.1"}, nil
	case p != nil && p.machine != request.Host.Name:
		return result, fmt.Errorf("it runs on %s, and the instance is on %s", request.Host.Name, p.machine)
	case operation == "create":
		return h.create(id, request.Host.Name, inputs)
	case operation == "check":
		if p == nil || p.port == "" {
			result.Failure = "it is down"
		}
	case p == nil && (operation == "delete" || operation == "stop" || operation == "remove_target"):
	case p == nil:
		return result, errors.New("the instance does not exist")
	case operation == "configure":
		p.written = inputs["setting"] + " " + inputs["peer"]
	case operation == "start":
		if p.port == "" {
			p.loaded, p.port = p.written, h.fresh()
		}
		result.Outputs = "port=" + p.port
	case operation == "stop":
		p.port = ""
	case operation == "add_target":
		p.links[inputs["TARGET"]] = inputs["serial"]
	case operation == "remove_target":
		delete(p.links, inputs["TARGET"])
	case operation == "delete":
		return result, h.delete(id)
	}
	return result, nil
}

func (h *hosts) create(id, machine string, inputs map[string]string) (executor.Result, error) {
	p, inside := h.programs[id], idOf(inputs["inside"], 0)
	switch {
	case p != nil && (p.build != inputs["build"] || p.inside != inside || p.port != ""):
		return executor.Result{}, fmt.Errorf("it is created over %+v", *p)
	case !strings.HasPrefix(inside, "vm") && h.programs[inside] == nil:
		return executor.Result{}, errors.New("its host does not exist")
	}
	h.programs[id] = &program{machine: machine, inside: inside, build: inputs["build"], serial: h.fresh(), links: map[string]string{}}
	return executor.Result{Outputs: "serial=" + h.programs[id].serial}, nil
}

func (h *hosts) delete(id string) error {
	if h.programs[id].port != "" {
		return errors.New("it is still running")
	}
	for guest, p := range h.programs {
		if p.inside == id {
			return errors.New("it still hosts " + guest)
		}
	}
	delete(h.programs, id)
	return nil
}

// differences compares the hosts with a design. Its resolved Clout says which instances are related.
func (h *hosts) differences(d design, root *data.Map) (faults []string) {
	left := maps.Clone(h.programs)
	for _, p := range d {
		for index := range max(p.count, 1) {
			id := idOf(p.name, index)
			got := h.programs[id]
			if delete(left, id); got == nil || got.port == "" {
				faults = append(faults, id+" is not running")
				continue
			}
			want := program{machine: p.host, inside: idOf(p.host, 0), build: strconv.Itoa(p.build), serial: got.serial, port: got.port, links: map[string]string{}}
			if host := h.programs[want.inside]; host != nil {
				want.machine = host.machine
			}
			want.written = strconv.Itoa(p.setting) + " "
			if peer := h.programs[idOf(p.reads, 0)]; peer != nil {
				want.written += peer.serial + ":" + peer.port
			}
			for edge := range graph.Edges(graph.Vertex(root, graph.NodeID(p.name)), graph.Relationship) {
				source, _ := data.IntAt(graph.Properties(edge), graph.SourceIndexKey)
				target, _ := data.IntAt(graph.Properties(edge), graph.TargetIndexKey)
				if other := h.programs[idOf(p.uses, target)]; graph.Name(graph.Properties(edge)) == "uses" && source == index && other != nil {
					want.links[idOf(p.uses, target)] = other.serial
				}
			}
			if want.loaded = want.written; !reflect.DeepEqual(*got, want) {
				faults = append(faults, fmt.Sprintf("%s is %+v, want %+v", id, *got, want))
			}
		}
	}
	for id := range left {
		faults = append(faults, id+" is left over")
	}
	return faults
}
