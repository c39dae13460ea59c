package cli

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/js"
)

const compositionDocument = "composition"

func (s *session) mergeCommand() *cobra.Command {
	var (
		script           scriptFlags
		output           outputFlags
		suggest, resolve bool
	)
	command := &cobra.Command{
		Use:   "merge [NAME=]FILE...",
		Short: "Join several Clouts into one",
		Long: `Join several Clouts into one. Each is a part, named after its file unless NAME
says otherwise, and its nodes, inputs, outputs and workflows become PART/NAME.

A requirement that its own part cannot satisfy is connected to another part if
exactly one node there fits. A composition states the other connections.`,
		Example: `  clout merge php.clout mysql.clout -o lamp.clout
  clout merge php.clout a=mysql.clout b=mysql.clout --suggest > composition.yaml
  clout merge php.clout a=mysql.clout b=mysql.clout --with composition=composition.yaml`,
		RunE: s.action(func(ctx context.Context, args []string) error {
			documents, err := s.readParts(args, script.documents)
			if err != nil {
				return err
			}
			empty, problems := emptyClout(ctx)
			if empty == nil {
				return s.report(problems)
			}
			result, problems := js.Run(ctx, empty, "tosca.merge", js.Options{
				Arguments: map[string]string{"suggest": strconv.FormatBool(suggest), "resolve": strconv.FormatBool(resolve)},
				Documents: documents,
				Allow:     s.allowed,
				Timeout:   time.Duration(script.timeout),
			})
			if err := s.report(problems); err != nil {
				return err
			}
			return s.writeResult(ctx, output, clout.YAML, result)
		}),
	}
	script.documents.register(command, "with", "", "composition=FILE", "state connections and choreographies")
	command.Flags().BoolVar(&suggest, "suggest", false, "print the possible connections as a composition, and no Clout")
	command.Flags().BoolVar(&resolve, "resolve", true, "resolve the result")
	script.registerTimeout(command)
	output.register(command, orYAML)
	s.problemFlags(command)
	return command
}

// emptyClout returns a Clout that has nothing but this program's scripts.
func emptyClout(ctx context.Context) (*clout.Clout, diag.Problems) {
	nothing := strings.NewReader("tosca_definitions_version: tosca_2_0\nservice_template: {node_templates: {}}")
	return compiler.Compile(ctx, standardStream, compiler.Options{Stdin: nothing, Unresolved: true})
}

func (s *session) readParts(args []string, with pairs) ([]js.Document, error) {
	if len(args) == 0 {
		return nil, wrongCall("missing FILE; name the Clouts to merge")
	}
	var names, files []string
	taken := map[string]bool{}
	for _, argument := range args {
		name, file := partName(argument)
		switch {
		case name == compositionDocument && argument == file:
			return nil, wrongCallf("%q cannot be the name of a part; write --with composition=%s, or NAME=%[2]s if it is a Clout", name, file)
		case name == "" || name == compositionDocument || strings.Contains(name, "/"):
			return nil, wrongCallf("%q cannot be the name of a part; write NAME=%s", name, file)
		case taken[name]:
			return nil, wrongCallf("two parts have the name %q; write NAME=%s", name, file)
		}
		taken[name], names, files = true, append(names, name), append(files, file)
	}
	for _, given := range with.list {
		if given.name != compositionDocument || taken[given.name] {
			return nil, wrongCall("--with takes one composition=FILE")
		}
		taken[given.name], names, files = true, append(names, given.name), append(files, given.value)
	}

	documents := make([]js.Document, len(files))
	for i, file := range files {
		var err error
		if documents[i], err = s.readDocument(file); err != nil {
			return nil, err
		}
		documents[i].Name = names[i]
	}
	return documents, nil
}

// partName splits [NAME=]FILE. A file's own name may have "=" too.
func partName(argument string) (name, file string) {
	if name, file, ok := strings.Cut(argument, "="); ok {
		if _, err := os.Stat(argument); err != nil {
			return name, file
		}
	}
	if argument == standardStream {
		return "stdin", argument
	}
	name = filepath.Base(argument)
	name = strings.TrimSuffix(name, filepath.Ext(name))
	return strings.TrimSuffix(name, ".clout"), argument
}
