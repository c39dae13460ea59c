//go:build unix

// Command bench measures the programs as whole processes, and prints the
// tables of docs/performance.md. Run it from the root of the repository.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// bench is one run, with the programs built into dir.
type bench struct {
	dir, puccini string
	passes, runs int
	patience     time.Duration
	only         *regexp.Regexp
	sizes        []int
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.puccini, "puccini", "", "the `path` of a puccini-tosca to compare with")
	flag.IntVar(&b.passes, "passes", 3, "how often each command is taken up, so that a slow minute of the machine spoils no figure")
	flag.IntVar(&b.runs, "runs", 5, "the most turns that a command gets in one pass")
	flag.DurationVar(&b.patience, "patience", time.Second, "the time after which a command gets no further turn in a pass")
	only := flag.String("only", "", "measure only the rows that match this `regexp`, such as '^stacks (compile|plan)'")
	sizes := flag.String("sizes", "1000,10000,100000", "the sizes for the table of growth; empty leaves it out")
	flag.Parse()
	if err := b.run(*only, *sizes); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only, sizes string) (err error) {
	if b.passes < 1 {
		return errors.New("-passes must be at least 1")
	}
	if b.only, err = regexp.Compile(only); err != nil {
		return err
	}
	for field := range strings.FieldsFuncSeq(sizes, func(c rune) bool { return c == ',' }) {
		size, err := strconv.Atoi(field)
		if err != nil || size < 5 {
			return fmt.Errorf("%q is no size: give numbers from 5 up", field)
		}
		b.sizes = append(b.sizes, size)
	}
	if strings.ContainsRune(b.puccini, filepath.Separator) {
		if b.puccini, err = filepath.Abs(b.puccini); err != nil {
			return err
		}
	}
	if b.dir, err = os.MkdirTemp("", "partitura-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	build := exec.Command("go", "build", "-o", b.dir, "./cmd/tosca", "./cmd/clout", "./internal/dev/bench/floor")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the programs: %w\n%s", err, output)
	}
	if err := b.compare(); err != nil {
		return err
	}
	return b.growth()
}

// write puts a workload into a folder of its own, and returns that.
func (b *bench) write(w workload, size int) (string, error) {
	dir := filepath.Join(b.dir, fmt.Sprint(w.name, size))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return dir, w.write(dir, size)
}

// command turns a command line that starts with one of our programs into its words.
func (b *bench) command(line string) []string {
	words := strings.Fields(line)
	words[0] = filepath.Join(b.dir, words[0])
	return words
}

func printRow(cells ...string) {
	fmt.Println("| " + strings.Join(cells, " | ") + " |")
}

func printHead(cells ...string) {
	fmt.Println()
	printRow(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func showTime(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	}
	if d < 10*time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func showBytes(n int64) string {
	if n < 10e6 {
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	}
	if n < 1e9 {
		return fmt.Sprintf("%.0f MB", float64(n)/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(n)/1e9)
}

func showRatio[T ~int64](a, b T) string {
	return fmt.Sprintf("%.1f", float64(a)/float64(b))
}
