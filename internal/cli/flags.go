package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	puccini "github.com/partitura/partitura/internal/puccini/flags"
)

// This file holds the kinds of flag that pflag lacks.

// choiceFlag adds a flag that takes one of a few words.
func choiceFlag(command *cobra.Command, target *string, name, letter, usage string, words ...string) {
	command.Flags().VarP(&choice{target, words}, name, letter, usage)
}

type choice struct {
	target *string
	words  []string
}

func (c *choice) String() string { return *c.target }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("expected one of %s%s", strings.Join(c.words, ", "), puccini.FormatAdvice(word, c.words))
	}
	*c.target = word
	return nil
}

// pairs is a repeatable flag of the form NAME=VALUE. The value is all that
// follows the first "=", commas too.
type pairs struct {
	form string
	list []pair
}

type pair struct {
	name, value string
}

func (p *pairs) register(command *cobra.Command, name, letter, form, usage string) {
	p.form = form
	command.Flags().VarP(p, name, letter, usage+" (repeatable)")
}

func (p *pairs) String() string { return "" }
func (p *pairs) Type() string   { return p.form }

func (p *pairs) Set(text string) error {
	name, value, found := strings.Cut(text, "=")
	if !found || name == "" {
		return fmt.Errorf("expected %s", p.form)
	}
	p.list = append(p.list, pair{name, value})
	return nil
}

// byName returns the last value of each name.
func (p *pairs) byName() map[string]string {
	values := make(map[string]string, len(p.list))
	for _, pair := range p.list {
		values[pair.name] = pair.value
	}
	return values
}

// seconds is a flag for a time limit. Zero means that it was not given.
type seconds time.Duration

func (s *seconds) String() string { return "" }
func (s *seconds) Type() string   { return "SECONDS" }

func (s *seconds) Set(text string) error {
	const century = 100 * 365 * 24 * 60 * 60
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !(number > 0) {
		return errors.New("expected a number of seconds above 0")
	}
	*s = seconds(max(min(number, century)*float64(time.Second), 1))
	return nil
}

func (s *session) puccini() puccini.Globals {
	return puccini.Globals{Quiet: &s.quiet, Colorize: &choice{&s.colorize, []string{"true", "false", "force"}}}
}
