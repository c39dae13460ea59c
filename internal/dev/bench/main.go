//go:build unix

// Command bench measures the programs as whole processes, and prints the
// table of docs/performance.md. Run it from the root of the repository.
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
	"strings"
	"time"
)

// bench is one run, with its workloads in dir.
type bench struct {
	dir, programs     string
	puccini, turandot string
	patience          time.Duration
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.puccini, "puccini", "", "the `path` of a puccini-tosca to compare with")
	flag.StringVar(&b.turandot, "turandot", "", "a `folder` with Turandot's repository, for the language server's row")
	flag.StringVar(&b.programs, "programs", "", "measure the tosca and clout in this `folder`, and build none")
	flag.DurationVar(&b.patience, "patience", 15*time.Second, "the time after which the commands of a row get no further turn")
	only := flag.String("only", "", "measure only the rows that match this `regexp`, such as 'plan|diff'")
	pgo := flag.Bool("pgo", false, "measure nothing, and write the programs' default.pgo")
	flag.Parse()
	if err := b.run(*only, *pgo); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only string, pgo bool) (err error) {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	for _, path := range []*string{&b.puccini, &b.turandot, &b.programs} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	if b.dir, err = os.MkdirTemp("", "partitura-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if pgo {
		return b.writeProfiles()
	}
	if b.programs == "" {
		b.programs = b.dir
		if err := goBuild("-o", b.dir, "./cmd/tosca", "./cmd/clout"); err != nil {
			return err
		}
	}
	return b.printTable(wanted)
}

func (b *bench) printTable(wanted *regexp.Regexp) error {
	fmt.Println("| Work | Measured | Aim |\n|---|---|---|")
	for _, r := range b.rows() {
		if !wanted.MatchString(r.work) {
			continue
		}
		measured, err := r.measure()
		if err != nil {
			return fmt.Errorf("%s: %w", r.work, err)
		}
		if measured.isMiss {
			measured.text += " **(missed)**"
		}
		fmt.Printf("| %s | %s | %s |\n", r.work, measured.text, r.aim)
	}
	return nil
}

func goBuild(arguments ...string) error {
	if output, err := exec.Command("go", append([]string{"build"}, arguments...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the programs: %w\n%s", err, output)
	}
	return nil
}

// command turns a command line that starts with one of our programs into its words.
func (b *bench) command(line string) []string {
	words := strings.Fields(line)
	words[0] = filepath.Join(b.programs, words[0])
	return words
}

func showTime(d time.Duration) string {
	switch {
	case d < 100*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < 10*time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func showBytes(n int64) string {
	if n < 1e9 {
		return fmt.Sprintf("%.0f MB", float64(n)/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(n)/1e9)
}

func ratio[T ~int64](a, b T) float64 {
	return float64(a) / float64(b)
}
