package cli

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/script/host"
	"github.com/partitura/partitura/js"
)

// inputFlags are -i and -n.
type inputFlags struct {
	values pairs
	files  []string
}

func (f *inputFlags) register(command *cobra.Command) {
	f.values.register(command, "input", "i", "NAME=VALUE", "set an input, read by its declared type; $PARTITURA_INPUT_NAME does too")
	command.Flags().StringArrayVarP(&f.files, "inputs", "n", nil, "set inputs from a YAML or JSON `FILE`; -i wins (repeatable)")
}

func (f *inputFlags) read(s *session) (js.Inputs, error) {
	inputs := js.Inputs{Values: f.values.byName(), Environment: inputsOfEnvironment()}
	for _, file := range f.files {
		document, err := s.readDocument(file)
		if err != nil {
			return js.Inputs{}, err
		}
		inputs.Files = append(inputs.Files, document)
	}
	return inputs, nil
}

// scriptFlags are what a run of a script takes besides inputs.
type scriptFlags struct {
	arguments pairs
	documents pairs
	builtin   bool
	timeout   seconds
}

// register adds -a, --with and --timeout.
func (f *scriptFlags) register(command *cobra.Command) {
	f.arguments.register(command, "argument", "a", "KEY=VALUE", "give the script an argument")
	f.documents.register(command, "with", "", "NAME=FILE", "give the script a document: YAML, JSON or a Clout")
	f.registerTimeout(command)
}

func (f *scriptFlags) registerTimeout(command *cobra.Command) {
	command.Flags().Var(&f.timeout, "timeout", "stop a script after this long (default: 60, and 0.01 for each vertex)")
}

func (f *scriptFlags) registerBuiltin(command *cobra.Command) {
	command.Flags().BoolVar(&f.builtin, "builtin", false, "run this program's copy of the library scripts, not the Clout's")
}

// read returns the options for a run of script, which is a name or a file.
func (f *scriptFlags) read(s *session, script string) (js.Options, error) {
	options := js.Options{Arguments: f.arguments.byName(), Builtin: f.builtin, Allow: s.allowed, Timeout: time.Duration(f.timeout)}
	host.Preload(script)
	if isScriptFile(script) {
		document, err := s.readDocument(script)
		if err != nil {
			return js.Options{}, err
		}
		options.Source = document.Data
	}
	for _, with := range f.documents.list {
		if slices.ContainsFunc(options.Documents, func(d js.Document) bool { return d.Name == with.name }) {
			return js.Options{}, wrongCallf("--with names %q twice", with.name)
		}
		document, err := s.readDocument(with.value)
		if err != nil {
			return js.Options{}, err
		}
		document.Name = with.name
		options.Documents = append(options.Documents, document)
	}
	return options, nil
}

// readWith is read for a command that also takes inputs.
func (f *scriptFlags) readWith(s *session, script string, inputs *inputFlags) (js.Options, error) {
	options, err := f.read(s, script)
	if err == nil {
		options.Inputs, err = inputs.read(s)
	}
	return options, err
}

func isScriptFile(script string) bool {
	return strings.ContainsAny(script, "/"+string(os.PathSeparator)) || strings.HasSuffix(script, ".js")
}
