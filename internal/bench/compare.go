//go:build unix

package main

import (
	"fmt"
	"sync"
)

// compare prints how tosca compile stands between the floor and Puccini.
func (b *bench) compare() error {
	startTable := sync.OnceFunc(func() {
		printHead("Workload", "Time", "CPU", "Memory", "Output", "Floor", "Times the floor", "Puccini", "Times faster", "Times less memory")
	})
	all := workloads()
	for _, row := range []struct {
		workload
		size int
	}{{all[0], 5}, {all[0], 1000}, {all[1], 1000}, {all[2], 1000}} {
		name := fmt.Sprint(row.name, " ", row.size)
		if !b.only.MatchString(name) {
			continue
		}
		startTable()
		dir, err := b.write(row.workload, row.size)
		if err != nil {
			return err
		}
		ours, err := b.measure(dir, b.command("tosca compile "+entry), 0)
		if err != nil {
			return err
		}
		floor, err := b.measure(dir, b.command("floor "+entry), 0)
		if err != nil {
			return err
		}
		cells := []string{name, showTime(ours.wall), showTime(ours.cpu), showBytes(ours.peak), showBytes(ours.output), showTime(floor.wall), showRatio(ours.wall, floor.wall)}
		if b.puccini == "" {
			printRow(append(cells, "", "", "")...)
			continue
		}
		theirs, err := b.measure(dir, []string{b.puccini, "compile", "--timeout", "600", entry}, 0)
		if err != nil {
			return err
		}
		cost := showTime(theirs.wall) + ", " + showBytes(theirs.peak) + ", " + showBytes(theirs.output) + " of output"
		printRow(append(cells, cost, showRatio(theirs.wall, ours.wall), showRatio(theirs.peak, ours.peak))...)
	}
	return nil
}
