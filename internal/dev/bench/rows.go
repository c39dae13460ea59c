//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// row is one line of the table.
type row struct {
	work, aim string
	measure   func() (figure, error)
}

type figure struct {
	text   string
	isMiss bool
}

// In these command lines, OLD is a workload's Clout, and NEW the same after an edit to one node.
const (
	plan      = "clout plan install OLD"
	diff      = "clout diff OLD NEW"
	merge     = "clout merge a=OLD b=OLD"
	bpmn      = "clout exec tosca.bpmn OLD"
	visualize = "clout exec tosca.visualize OLD"
)

func (b *bench) rows() []row {
	inCompiles := func(work, line string, most float64) row {
		return row{work, fmt.Sprint(most, " compiles"), func() (figure, error) { return b.inCompiles(line, most) }}
	}
	return []row{
		{"`tosca compile`, `stacks 5`", "6 times faster than Puccini", func() (figure, error) { return b.againstPuccini(5, 6, 0) }},
		{"`tosca compile`, `stacks 1000`", "300 times, in a twentieth of its memory", func() (figure, error) { return b.againstPuccini(1000, 300, 20) }},
		inCompiles("`clout plan install`, `stacks 10000`", plan, 2),
		inCompiles("`clout diff`, after an edit to one node", diff, 2),
		inCompiles("`clout merge` of two copies", merge, 2.5),
		inCompiles("`tosca.bpmn`", bpmn, 5),
		inCompiles("`tosca.visualize`", visualize, 5),
		{"Peak memory of those five, `stacks 100000`", "2.5 GB", b.peakMemory},
		{"CPU time for `bounds` 100, 1,000 and 10,000", "15 times at each step", b.twoBounds},
		{"From `depth 200` to `depth 2000`", "no more than the output", b.depthOfTypes},
		{"`packing`, 20 seeds", "19 decided within 10 s", b.packings},
		{"A keystroke in the language server", "half a cold `validate`", b.keystroke},
	}
}

func (b *bench) compile(template string) []string {
	return b.command("tosca compile " + template)
}

// onClouts returns the command of a line, after compiling the Clouts that it names.
func (b *bench) onClouts(line string, w workload, size int) ([]string, error) {
	for name, version := range map[string]workload{"OLD": w, "NEW": w.edited()} {
		if !strings.Contains(line, name) {
			continue
		}
		template, err := b.write(version, size)
		if err != nil {
			return nil, err
		}
		clout := template + ".cbor"
		if _, err := os.Stat(filepath.Join(b.dir, clout)); err != nil {
			if _, err := b.once(context.Background(), b.compile(template+" -o "+clout)); err != nil {
				return nil, err
			}
		}
		line = strings.ReplaceAll(line, name, clout)
	}
	return b.command(line), nil
}

func (b *bench) againstPuccini(size int, faster, smaller float64) (figure, error) {
	template, err := b.write(stacks, size)
	if err != nil {
		return figure{}, err
	}
	// On the large template, Puccini gets one or two turns before patience runs out.
	turnsOfOurs := 1 + size/100
	commands := slices.Repeat([][]string{b.compile(template)}, turnsOfOurs)
	if b.puccini != "" {
		commands = append(commands, []string{b.puccini, "compile", "--timeout", "600", template})
	}
	samples, err := b.race(context.Background(), commands...)
	if err != nil {
		return figure{}, err
	}
	ours := slices.MinFunc(samples[:turnsOfOurs], func(a, b sample) int { return int(a.wall - b.wall) })
	if b.puccini == "" {
		return figure{text: showTime(ours.wall) + " and " + showBytes(ours.peak)}, nil
	}
	theirs := samples[turnsOfOurs]
	speed, memory := ratio(theirs.wall, ours.wall), ratio(theirs.peak, ours.peak)
	return figure{
		fmt.Sprintf("%.1f times: %s and %s, against %s and %s", speed, showTime(ours.wall), showBytes(ours.peak), showTime(theirs.wall), showBytes(theirs.peak)),
		speed < faster || memory < smaller,
	}, nil
}

func (b *bench) inCompiles(line string, most float64) (figure, error) {
	const size = 10_000
	command, err := b.onClouts(line, stacks, size)
	if err != nil {
		return figure{}, err
	}
	samples, err := b.race(context.Background(), command, b.compile(stacks.file(size)))
	if err != nil {
		return figure{}, err
	}
	compiles := ratio(samples[0].wall, samples[1].wall)
	return figure{fmt.Sprintf("%.1f compiles: %s against %s", compiles, showTime(samples[0].wall), showTime(samples[1].wall)), compiles > most}, nil
}

func (b *bench) peakMemory() (figure, error) {
	var peaks []string
	var highest int64
	for _, line := range []string{plan, diff, merge, bpmn, visualize} {
		command, err := b.onClouts(line, stacks, 100_000)
		if err != nil {
			return figure{}, err
		}
		s, err := b.once(context.Background(), command)
		if err != nil {
			return figure{}, err
		}
		peaks, highest = append(peaks, showBytes(s.peak)), max(highest, s.peak)
	}
	return figure{strings.Join(peaks, ", "), highest > 2.5e9}, nil
}

func (b *bench) twoBounds() (result figure, _ error) {
	const limit = time.Minute
	var before time.Duration
	for _, hosts := range []int{100, 1000, 10_000} {
		template, err := b.write(bounds, hosts)
		if err != nil {
			return figure{}, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), b.patience+limit)
		samples, err := b.race(ctx, b.compile(template))
		isLate := ctx.Err() != nil
		cancel()
		switch {
		case isLate:
			return figure{result.text + ", over a minute", true}, nil
		case err != nil:
			return figure{}, err
		case before == 0:
			result.text = showTime(samples[0].cpu)
		default:
			growth := ratio(samples[0].cpu, before)
			result = figure{fmt.Sprintf("%s, %s (%.1f times)", result.text, showTime(samples[0].cpu), growth), result.isMiss || growth > 15}
		}
		before = samples[0].cpu
	}
	return result, nil
}

func (b *bench) depthOfTypes() (figure, error) {
	var commands [][]string
	for _, size := range []int{200, 2000} {
		comparing, err := b.onClouts(diff, depth, size)
		if err != nil {
			return figure{}, err
		}
		commands = append(commands, b.compile(depth.file(size)), comparing)
	}
	s, err := b.race(context.Background(), commands...)
	if err != nil {
		return figure{}, err
	}
	compiling, comparing, output := ratio(s[2].wall, s[0].wall), ratio(s[3].wall, s[1].wall), ratio(s[2].output, s[0].output)
	return figure{fmt.Sprintf("compile %.0f times, diff %.0f times, the Clout %.0f times", compiling, comparing, output), max(compiling, comparing) > output}, nil
}

// packings counts an answer only, as each seed has one.
func (b *bench) packings() (figure, error) {
	var times []time.Duration
	for seed := range 20 {
		template, err := b.write(packing, seed)
		if err != nil {
			return figure{}, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		s, err := b.once(ctx, b.compile(template))
		isLate := ctx.Err() != nil
		cancel()
		if err == nil {
			times = append(times, s.wall)
		} else if !isLate && !strings.Contains(err.Error(), "undecided") {
			return figure{}, err
		}
	}
	if times == nil {
		return figure{"none decided", true}, nil
	}
	return figure{fmt.Sprintf("%d decided, the slowest in %s", len(times), showTime(slices.Max(times))), len(times) < 19}, nil
}
