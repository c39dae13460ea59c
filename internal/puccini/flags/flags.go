// Package flags keeps Puccini's command lines working. The help shows none of them; docs/puccini.md does.
package flags

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/partitura/partitura/internal/base/codec"
)

// Globals are Puccini's global flags that mean something here.
type Globals struct {
	Quiet    *bool
	Colorize pflag.Value
}

// AddTo adds all of Puccini's global flags to a command and those below it.
func (g Globals) AddTo(command *cobra.Command) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.BoolVarP(g.Quiet, "quiet", "q", false, "")
	flags.VarP(g.Colorize, "colorize", "z", "")
	Ignore(flags, "verbose", "v", "true")
	Ignore(flags, "trace", "", "true")
	Ignore(flags, "pretty", "p", "true")
	// Puccini's long name for it is --strict, which is taken.
	Ignore(flags, "strict-yaml", "y", "true")
	flags.VarP(refusal("there is no log; redirect standard error, as in 2> FILE"), "log", "l", "")
	flags.Var(refusal("there is no profiler; use perf, or go test -cpuprofile"), "cpu-profile", "")
	flags.VarPF(refusal("pipe the output through base64"), "base64", "", "").NoOptDefVal = "true"
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	command.PersistentFlags().AddFlagSet(flags)
}

// Ignore adds a flag that changes nothing here. If it is a switch, alone is its value without one.
func Ignore(flags *pflag.FlagSet, name, letter, alone string) {
	flags.StringP(name, letter, "", "")
	flag := flags.Lookup(name)
	flag.Hidden, flag.NoOptDefVal = true, alone
}

// refusal is a flag that we do not offer. Its text says what to use.
type refusal string

func (r refusal) String() string   { return "" }
func (r refusal) Type() string     { return "" }
func (r refusal) Set(string) error { return errors.New("it is not offered: " + string(r)) }

func isFormat(word string) bool {
	return slices.Contains([]string{"yaml", "json", "xjson", "xml", "cbor", "messagepack", "go"}, word)
}

// FormatAdvice returns the end of the complaint about one of Puccini's formats.
func FormatAdvice(word string, offered []string) string {
	switch {
	case !isFormat(word) || !slices.Contains(offered, codec.JSON):
		return ""
	case word == "messagepack" && slices.Contains(offered, codec.CBOR):
		return "; for a binary format use cbor"
	case word == "xjson":
		return "; use json, which keeps large integers and floats as they are"
	case word == codec.YAML:
		return "; use json, which YAML's readers read too"
	}
	return "; use json, and convert that"
}

// ScriptletCommand groups our commands for scripts as Puccini does.
func (g Globals) ScriptletCommand(commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: "scriptlet", Short: "Puccini's spelling of exec and scripts", Hidden: true}
	command.AddCommand(commands...)
	for _, below := range command.Commands() {
		flags := below.Flags()
		if input := flags.Lookup("input"); input != nil {
			input.Value = inputOrFormat{input.Value}
			Ignore(flags, "input-format", "", "")
		} else {
			Ignore(flags, "input-format", "i", "")
			Ignore(flags, "timeout", "", "")
		}
		if flags.Lookup("format") == nil {
			Ignore(flags, "format", "f", "")
		}
	}
	g.AddTo(command)
	return command
}

// inputOrFormat is -i, by which Puccini names the Clout's format. We tell that from the content.
type inputOrFormat struct{ pflag.Value }

func (i inputOrFormat) Set(text string) error {
	if isFormat(text) {
		return nil
	}
	return i.Value.Set(text)
}

// ParseCommand says what to use in place of Puccini's.
func ParseCommand(wrongCall func(string) error) *cobra.Command {
	return &cobra.Command{
		Use: "parse", Hidden: true, DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error {
			return wrongCall("it is not offered: use validate to check a template, or compile --resolve=false to see all that it says")
		},
	}
}
