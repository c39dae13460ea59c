//go:build unix

package main

import (
	"fmt"
	"os"
	"slices"
)

// compare prints how tosca compile stands between the floor and Puccini.
func (b *bench) compare() error {
	printHead("Workload", "Time", "CPU", "Memory", "Output", "Floor", "Times the floor", "Puccini", "Times faster", "Times less memory")
	all := workloads()
	for _, row := range []struct {
		workload
		size int
	}{{all[0], 5}, {all[0], 1000}, {all[1], 1000}, {all[2], 1000}} {
		name := fmt.Sprint(row.name, " ", row.size)
		if !b.only.MatchString(name) {
			continue
		}
		dir, err := b.write(row.workload, row.size)
		if err != nil {
			return err
		}
		ours, err := b.measure(dir, b.command("tosca compile "+entry))
		if err != nil {
			return err
		}
		floor, err := b.measure(dir, b.command("floor "+entry))
		if err != nil {
			return err
		}
		cells := []string{name, showTime(ours.wall), showTime(ours.cpu), showBytes(ours.peak), showBytes(ours.output), showTime(floor.wall), showRatio(ours.wall, floor.wall)}
		if b.puccini == "" {
			printRow(append(cells, "", "", "")...)
			continue
		}
		theirs, err := b.measure(dir, []string{b.puccini, "compile", "--timeout", "600", entry})
		if err != nil {
			return err
		}
		cost := showTime(theirs.wall) + ", " + showBytes(theirs.peak) + ", " + showBytes(theirs.output) + " of output"
		printRow(append(cells, cost, showRatio(theirs.wall, ours.wall), showRatio(theirs.peak, ours.peak))...)
	}
	return nil
}

// job is a command to measure, on the Clouts that compiling has left.
type job struct {
	name, line string
}

func jobs() []job {
	return []job{
		{"compile", "tosca compile " + entry},
		{"resolve CBOR", "clout exec tosca.resolve app.cbor -i port=6000"},
		{"resolve YAML", "clout exec tosca.resolve app.clout -i port=6000"},
		{"coerce", "clout exec tosca.coerce app.cbor"},
		{"plan", "clout plan install app.cbor -f json"},
		{"merge", "clout merge a=app.cbor b=app.cbor"},
		{"dot", "clout exec tosca.dot app.cbor"},
		{"mermaid", "clout exec tosca.mermaid app.cbor"},
		{"bpmn", "clout exec tosca.bpmn app.cbor -a workflow=install"},
		{"bpel", "clout exec tosca.bpel app.cbor -a workflow=install"},
		{"visualize", "clout exec tosca.visualize app.cbor"},
	}
}

// growth prints the cost of each job at each size, and its ratio to the size before.
func (b *bench) growth() error {
	if len(b.sizes) == 0 {
		return nil
	}
	head := []string{"Workload and command"}
	for _, size := range b.sizes {
		head = append(head, fmt.Sprint(size))
	}
	printHead(head...)
	for _, w := range workloads() {
		chosen := slices.DeleteFunc(jobs(), func(j job) bool { return !b.only.MatchString(w.name + " " + j.name) })
		if len(chosen) == 0 {
			continue
		}
		var dirs []string
		for _, size := range b.sizes {
			dir, err := b.prepare(w, size, len(chosen) > 1 || chosen[0].name != "compile")
			if err != nil {
				return err
			}
			dirs = append(dirs, dir)
		}
		for _, j := range chosen {
			printRow(append([]string{w.name + " " + j.name}, b.grow(j, dirs)...)...)
		}
		for _, dir := range dirs {
			if err := os.RemoveAll(dir); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) prepare(w workload, size int, needsClouts bool) (string, error) {
	dir, err := b.write(w, size)
	for _, line := range []string{"tosca compile " + entry + " -o app.cbor", "clout convert app.cbor -f yaml -o app.clout"} {
		if err == nil && needsClouts {
			_, err = measureOnce(dir, b.command(line))
		}
	}
	return dir, err
}

// grow stops at the first size at which the job fails, and says why.
func (b *bench) grow(j job, dirs []string) (cells []string) {
	var before sample
	for _, dir := range dirs {
		s, err := b.measure(dir, b.command(j.line))
		if err != nil {
			return append(cells, fmt.Sprintf("%q", err))
		}
		cell := showTime(s.wall) + ", " + showBytes(s.peak)
		if before.wall > 0 {
			cell += fmt.Sprintf(" (×%s, CPU ×%s, memory ×%s)", showRatio(s.wall, before.wall), showRatio(s.cpu, before.cpu), showRatio(s.peak, before.peak))
		}
		cells, before = append(cells, cell), s
	}
	return cells
}
