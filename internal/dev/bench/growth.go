//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// Ten times the nodes may cost this many times as much.
const mostGrowth = 12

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
		{"kubernetes", "clout kubernetes app.cbor -o out"},
	}
}

// suits keeps Kubernetes, which takes only certain types, to the workload that was made for it.
func (j job) suits(w workload) bool {
	return j.name == "compile" || (j.name == "kubernetes") == (w.name == servicesName)
}

// series is what one job cost on one workload, at each size.
type series struct {
	samples []sample
	failed  bool
}

type cellKey struct{ workload, job string }

// growth prints how the cost of each job grows with the size of each workload.
func (b *bench) growth() error {
	if len(b.sizes) == 0 {
		return nil
	}
	cells := map[cellKey]series{}
	for _, w := range workloads() {
		if err := b.growOn(w, cells); err != nil {
			return err
		}
	}
	printMatrix(fmt.Sprint("At ", b.sizes[len(b.sizes)-1]), cells, func(samples []sample) string {
		last := samples[len(samples)-1]
		return showTime(last.wall) + ", " + showBytes(last.peak)
	})
	if len(b.sizes) > 1 {
		printMatrix("Growth of time", cells, b.showGrowth(func(s sample) float64 { return s.wall.Seconds() }))
		printMatrix("Growth of memory", cells, b.showGrowth(func(s sample) float64 { return float64(s.peak) }))
	}
	return nil
}

func (b *bench) growOn(w workload, cells map[cellKey]series) error {
	chosen := slices.DeleteFunc(jobs(), func(j job) bool { return !j.suits(w) || !b.only.MatchString(w.name+" "+j.name) })
	if len(chosen) == 0 {
		return nil
	}
	var dirs []string
	for _, size := range b.sizes {
		dir, err := b.prepare(w, size, len(chosen) > 1 || chosen[0].name != "compile")
		if err != nil {
			return err
		}
		dirs = append(dirs, dir)
	}
	for range b.passes {
		for _, j := range chosen {
			key := cellKey{w.name, j.name}
			cells[key] = b.grow(w, j, dirs, cells[key])
		}
	}
	for _, dir := range dirs {
		if err := os.RemoveAll(dir); err != nil {
			return err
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

// grow makes one pass over the sizes. It logs the best samples so far, as the whole takes many minutes.
func (b *bench) grow(w workload, j job, dirs []string, earlier series) series {
	if earlier.failed {
		return earlier
	}
	best := make([]sample, len(dirs))
	copy(best, earlier.samples)
	for i, dir := range dirs {
		// Further turns of the largest size take long, and could only lower a ratio.
		if i > 0 && i == len(dirs)-1 && best[i].wall > 0 && best[i].wall.Seconds() <= best[i-1].wall.Seconds()*b.mostRatio(i) {
			break
		}
		s, err := b.measure(dir, b.command(j.line), best[i])
		if err != nil {
			log.Printf("%s %d %s: %v", w.name, b.sizes[i], j.name, err)
			return series{failed: true}
		}
		log.Printf("%s %d %s: %s, CPU %s (system %s), %s, output %s", w.name, b.sizes[i], j.name,
			showTime(s.wall), showTime(s.cpu), showTime(s.system), showBytes(s.peak), showBytes(s.output))
		best[i] = s
	}
	return series{samples: best}
}

// mostRatio is how many times the cost of the size before it a size may have.
func (b *bench) mostRatio(index int) float64 {
	return mostGrowth * float64(b.sizes[index]) / float64(10*b.sizes[index-1])
}

// showGrowth gives the ratio of each size's cost to that of the size before, in bold if it is too high.
func (b *bench) showGrowth(cost func(sample) float64) func([]sample) string {
	return func(samples []sample) string {
		var ratios []string
		for i := 1; i < len(samples); i++ {
			ratio := cost(samples[i]) / cost(samples[i-1])
			text := fmt.Sprintf("%.1f", ratio)
			if ratio > b.mostRatio(i) {
				text = "**" + text + "**"
			}
			ratios = append(ratios, text)
		}
		return strings.Join(ratios, ", ")
	}
}

// printMatrix has a row for each job and a column for each workload that was measured.
func printMatrix(title string, cells map[cellKey]series, show func([]sample) string) {
	columns, rows := map[string]bool{}, map[string]bool{}
	for key := range cells {
		columns[key.workload], rows[key.job] = true, true
	}
	head := []string{title}
	for _, w := range workloads() {
		if columns[w.name] {
			head = append(head, w.name)
		}
	}
	printHead(head...)
	for _, j := range jobs() {
		if !rows[j.name] {
			continue
		}
		row := []string{j.name}
		for _, name := range head[1:] {
			switch cell, measured := cells[cellKey{name, j.name}]; {
			case !measured:
				row = append(row, "")
			case cell.failed:
				row = append(row, "**failed**")
			default:
				row = append(row, show(cell.samples))
			}
		}
		printRow(row...)
	}
}
