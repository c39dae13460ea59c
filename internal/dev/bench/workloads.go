//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	entry        = "app.yaml"
	servicesName = "services"
)

// workload writes a template of the given size into a folder. Each has the input "port".
type workload struct {
	name  string
	write func(dir string, size int) error
}

func workloads() []workload {
	return []workload{
		{"stacks", oneFile(stacks)},
		{"filters", oneFile(filters)},
		{"types", oneFile(catalogue)},
		{"chain", oneFile(chain)},
		{"hub", oneFile(hub)},
		{"inheritance", oneFile(inheritance)},
		{"imports", imports},
		{servicesName, services},
	}
}

type printf func(format string, args ...any)

// writeFile holds no file in memory: Linux counts a parent's peak towards that of its children.
func writeFile(path string, write func(printf)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	// Flush returns the error of any write.
	p := func(format string, args ...any) { _, _ = fmt.Fprintf(buffer, format+"\n", args...) }
	p("tosca_definitions_version: tosca_simple_yaml_1_3")
	write(p)
	return errors.Join(buffer.Flush(), file.Close())
}

func oneFile(write func(p printf, size int)) func(string, int) error {
	return func(dir string, size int) error {
		return writeFile(filepath.Join(dir, entry), func(p printf) { write(p, size) })
	}
}

func startTopology(p printf) {
	p("topology_template:\n  inputs:")
	p("    port: {type: integer, default: 3306}")
	p("    cores: {type: integer, default: 4, constraints: [{in_range: [1, 128]}]}")
	p("  node_templates:")
}

// stacks is web applications of five nodes each, wired by name, with functions.
func stacks(p printf, size int) {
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

// filters is jobs that choose machines by node filter, where every slot is needed.
func filters(p printf, size int) {
	p("capability_types:\n  Seat: {}\nnode_types:\n  Machine:\n    properties:")
	p("      region: {type: string}\n      cpus: {type: integer}")
	p("    capabilities:\n      seat: {type: Seat, occurrences: [0, 4]}")
	p("  Job:\n    requirements:\n      - seat: {capability: Seat}")
	startTopology(p)
	machines := size / 5
	for i := range machines {
		p("    machine%06d:\n      type: Machine\n      properties: {region: r%d, cpus: %d}", i, i%10, 2+i/10%16)
		p("      capabilities: {seat: {occurrences: [0, 4]}}")
	}
	for i := range machines * 4 {
		p("    job%06d:\n      type: Job\n      requirements:\n        - seat:\n            node_filter:\n              properties:", i)
		p("                - region: {equal: r%d}\n                - cpus: {greater_or_equal: %d}", i/4%10, 2+i/40%16)
	}
}

func parentOf(prefix string, i, depth int, root string) string {
	if i%depth == 0 {
		return root
	}
	return fmt.Sprint(prefix, i-1)
}

// catalogue is size node types and as many data types, five deep, with ten nodes.
func catalogue(p printf, size int) {
	p("data_types:")
	for i := range size {
		p("  Conf%d:\n    derived_from: %s\n    properties:", i, parentOf("Conf", i, 5, "tosca.datatypes.Root"))
		for field := range 4 {
			p("      value%d_%d: {type: integer, default: %[2]d, constraints: [{greater_or_equal: 0}]}", i, field)
		}
	}
	p("node_types:")
	for i := range size {
		p("  Part%d:\n    derived_from: %s", i, parentOf("Part", i, 5, "tosca.nodes.Root"))
		p("    description: Entry %d of a large product list.\n    properties:", i)
		p("      label%d: {type: string, default: part}\n      conf%[1]d: {type: Conf%[1]d, required: false}", i)
	}
	tenNodes(p, size)
}

func tenNodes(p printf, types int) {
	startTopology(p)
	for i := range 10 {
		p("    part%d:\n      type: Part%d", i, i*types/10)
	}
}

// inheritance is one line of size node types, each adding a property and refining another, and ten nodes.
func inheritance(p printf, size int) {
	p("node_types:")
	for i := range size {
		p("  Part%d:\n    derived_from: %s", i, parentOf("Part", i, size, "tosca.nodes.Root"))
		p("    properties:\n      label%d: {type: string, default: part}\n      level: {type: integer, default: %[1]d}", i)
	}
	tenNodes(p, size)
}

func declareService(p printf, name string) {
	p("node_types:\n  %s:\n    derived_from: tosca.nodes.Root\n    properties:\n      port: {type: integer}", name)
	p("    interfaces: {Standard: {operations: {start: start.sh}}}")
}

// dependents is nodes that each depend on, and read a value from, the one that target picks.
func dependents(p printf, size int, typeOf func(i int) string, target func(i int) int) {
	startTopology(p)
	p("    node0: {type: %s, properties: {port: {get_input: port}}}", typeOf(0))
	for i := 1; i < size; i++ {
		p("    node%d:\n      type: %s\n      properties: {port: {get_property: [node%d, port]}}", i, typeOf(i), target(i))
		p("      requirements: [{dependency: node%d}]", target(i))
	}
}

func service(int) string { return "Service" }

func chain(p printf, size int) {
	declareService(p, "Service")
	dependents(p, size, service, func(i int) int { return i - 1 })
}

func hub(p printf, size int) {
	declareService(p, "Service")
	dependents(p, size, service, func(int) int { return 0 })
}

// imports is size nodes whose types come from a tenth as many files, or from 1,000 at most.
func imports(dir string, size int) error {
	count := max(1, min(size/10, 1000))
	for i := range count {
		err := writeFile(filepath.Join(dir, fmt.Sprintf("service%d.yaml", i)), func(p printf) { declareService(p, fmt.Sprint("Service", i)) })
		if err != nil {
			return err
		}
	}
	return writeFile(filepath.Join(dir, entry), func(p printf) {
		p("imports:")
		for i := range count {
			p("  - service%d.yaml", i)
		}
		dependents(p, size, func(i int) string { return fmt.Sprint("Service", i%count) }, func(i int) int { return i / 2 })
	})
}

// services is a line of machines, each with a program that calls the one before.
func services(dir string, size int) error {
	if err := os.WriteFile(filepath.Join(dir, "start.sh"), []byte("#!/bin/sh\nexec sleep 9999\n"), 0o644); err != nil {
		return err
	}
	return writeFile(filepath.Join(dir, entry), func(p printf) {
		p("node_types:\n  Service:\n    derived_from: tosca.nodes.SoftwareComponent")
		p("    capabilities: {api: tosca.capabilities.Endpoint}\n    requirements:")
		p("      - peer: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.ConnectsTo, occurrences: [0, 1]}")
		startTopology(p)
		for i := range size / 2 {
			p("    server%d: {type: tosca.nodes.Compute}", i)
			p("    service%d:\n      type: Service\n      capabilities: {api: {properties: {port: {get_input: port}}}}", i)
			p("      interfaces: {Standard: {operations: {start: {implementation: start.sh, inputs: {PEER: %s}}}}}",
				fmt.Sprintf("{get_attribute: [server%d, private_address]}", max(i-1, 0)))
			p("      requirements:\n        - host: server%d", i)
			if i > 0 {
				p("        - peer: service%d", i-1)
			}
		}
	})
}
