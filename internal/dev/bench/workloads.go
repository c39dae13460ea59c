//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

type printf func(format string, args ...any)

// workload prints a template of the given size.
type workload struct {
	name  string
	print func(p printf, size int)
}

var (
	stacks  = workload{"stacks", printStacks}
	bounds  = workload{"bounds", printBounds}
	depth   = workload{"depth", printDepth}
	packing = workload{"packing", printPacking}
)

func (w workload) file(size int) string {
	return fmt.Sprint(w.name, size, ".yaml")
}

// edited is the workload after its author has changed the first port.
func (w workload) edited() workload {
	return workload{w.name + "-edited", func(p printf, size int) {
		isDone := false
		w.print(func(format string, args ...any) {
			before, after, found := strings.Cut(format, "{get_input: port}")
			if found && !isDone {
				format, isDone = before+"6000"+after, true
			}
			p(format, args...)
		}, size)
	}}
}

// write returns the name of a workload's file. It holds no file in memory: Linux counts a parent's peak towards that of its children.
func (b *bench) write(w workload, size int) (string, error) {
	file, err := os.Create(filepath.Join(b.dir, w.file(size)))
	if err != nil {
		return "", err
	}
	buffer := bufio.NewWriter(file)
	// Flush returns the error of any write.
	w.print(func(format string, args ...any) { _, _ = fmt.Fprintf(buffer, format+"\n", args...) }, size)
	return w.file(size), errors.Join(buffer.Flush(), file.Close())
}

const version13 = "tosca_definitions_version: tosca_simple_yaml_1_3"

func startTopology(p printf) {
	p("topology_template:\n  inputs:")
	p("    port: {type: integer, default: 3306}")
	p("    cores: {type: integer, default: 4, constraints: [{in_range: [1, 128]}]}")
	p("  node_templates:")
}

// printStacks prints web applications of five nodes each, wired by name, with functions.
func printStacks(p printf, size int) {
	p(version13)
	p("node_types:\n  Site:\n    derived_from: tosca.nodes.WebApplication")
	p("    properties:\n      store_url: {type: string}\n    requirements:")
	p("      - store: {capability: tosca.capabilities.Endpoint.Database, relationship: tosca.relationships.ConnectsTo}")
	startTopology(p)
	for i := range size / 5 {
		p("    server%d:\n      type: tosca.nodes.Compute\n      capabilities:\n        host:", i)
		p("          properties: {num_cpus: {get_input: cores}, mem_size: %d GB, disk_size: 80 GB}", 1+i%8)
		p("        os:\n          properties: {type: linux, distribution: ubuntu}")
		p("    engine%d:\n      type: tosca.nodes.DBMS\n      properties: {port: {get_input: port}}", i)
		p("      requirements: [{host: server%d}]", i)
		p("    store%d:\n      type: tosca.nodes.Database", i)
		p("      properties: {name: site%d, port: {get_property: [engine%[1]d, port]}}", i)
		p("      requirements: [{host: engine%d}]", i)
		p("    httpd%d:\n      type: tosca.nodes.WebServer\n      requirements: [{host: server%[1]d}]", i)
		p("    site%d:\n      type: Site\n      properties:", i)
		p(`        store_url: {concat: ["sql://", {get_property: [store%d, name]}, ":", {get_property: [store%[1]d, port]}]}`, i)
		p("      requirements: [{host: httpd%d}, {store: store%[1]d}]", i)
	}
	p("  outputs:\n    url: {value: {get_property: [site0, store_url]}}")
}

// printBounds prints hosts, and as many programs that each ask for some memory and some CPUs.
func printBounds(p printf, hosts int) {
	p(version13)
	startTopology(p)
	for i := range hosts {
		p("    host%d: {type: tosca.nodes.Compute, capabilities: {host: {properties: {mem_size: %d MB, num_cpus: %d}}}}", i, i+1, 1+i*7%64)
	}
	for i := range hosts {
		p("    program%d:\n      type: tosca.nodes.SoftwareComponent\n      requirements:\n        - host:\n            node_filter:", i)
		p("              capabilities: [{host: {properties: [{mem_size: {greater_or_equal: %d MB}}, {num_cpus: {greater_or_equal: %d}}]}}]", i/2+1, 1+i%8)
	}
}

// printDepth prints nodes, and a tenth as many types in one line, each of which adds a property.
func printDepth(p printf, size int) {
	p(version13)
	p("node_types:\n  Part0: {derived_from: tosca.nodes.Root, properties: {port: {type: integer}}}")
	for i := 1; i < size/10; i++ {
		p("  Part%d: {derived_from: Part%d, properties: {label%[1]d: {type: string, default: part}}}", i, i-1)
	}
	startTopology(p)
	for i := range size {
		p("    part%d: {type: Part%d, properties: {port: {get_input: port}}}", i, i/10)
	}
}

// printPacking cuts each of 12 hosts into three allocations, and shuffles those.
func printPacking(p printf, seed int) {
	const hosts, capacity = 12, 100
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	p("tosca_definitions_version: tosca_2_0\nrelationship_types: {Uses: {}}")
	p("capability_types:\n  Slot: {properties: {cpus: {type: integer, default: %d}}}", capacity)
	p("node_types:\n  Host: {capabilities: {slot: Slot}}\n  App: {requirements: [{runs_on: {capability: Slot, relationship: Uses}}]}")
	p("service_template:\n  node_templates:")
	var sizes []int
	for i := range hosts {
		p("    host%d: {type: Host}", i)
		first, second := 20+random.IntN(21), 20+random.IntN(21)
		sizes = append(sizes, first, second, capacity-first-second)
	}
	for i, at := range random.Perm(len(sizes)) {
		p("    app%d: {type: App, requirements: [{runs_on: {allocation: {cpus: %d}}}]}", i, sizes[at])
	}
}
