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
		commands := [][]string{b.command("tosca compile " + entry), b.command("floor " + entry)}
		if b.puccini != "" {
			commands = append(commands, []string{b.puccini, "compile", "--timeout", "600", entry})
		}
		var samples [3]sample
		for range b.passes {
			for i, command := range commands {
				if samples[i], err = b.measure(dir, command, samples[i]); err != nil {
					return err
				}
			}
		}
		ours, floor, theirs := samples[0], samples[1], samples[2]
		cells := []string{name, showTime(ours.wall), showTime(ours.cpu), showBytes(ours.peak), showBytes(ours.output), showTime(floor.wall), showRatio(ours.wall, floor.wall)}
		if b.puccini == "" {
			printRow(append(cells, "", "", "")...)
			continue
		}
		cost := showTime(theirs.wall) + ", " + showBytes(theirs.peak) + ", " + showBytes(theirs.output) + " of output"
		printRow(append(cells, cost, showRatio(theirs.wall, ours.wall), showRatio(theirs.peak, ours.peak))...)
	}
	return nil
}
