package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/js"
)

type compileFlags struct {
	source  sourceFlags
	script  scriptFlags
	output  outputFlags
	resolve bool
	coerce  bool
	exec    string
}

func (s *session) compileCommand() *cobra.Command {
	var f compileFlags
	command := &cobra.Command{
		Use:   "compile [FILE]",
		Short: "Compile a template or a CSAR to a Clout",
		Long: `Compile a TOSCA template or a CSAR, given as a path or a URL, to a Clout, and
resolve its requirements. An input may stay unbound until something needs its
value; "clout exec -i" can bind or change it later. For a template whose
requirements another one meets, use --resolve=false and then "clout merge".`,
		Example: `  tosca compile app.yaml > app.clout
  tosca compile app.csar -i db_port=6000 -o app.cbor
  tosca compile app.yaml -n production.yaml -e tosca.outputs -f json`,
		Args: arguments(1),
		RunE: s.action(func(ctx context.Context, args []string) error { return s.compile(ctx, &f, args) }),
	}
	f.source.register(command)
	f.script.register(command)
	f.output.register(command, orYAML)
	s.problemFlags(command)
	s.verboseFlag(command)
	flags := command.Flags()
	flags.BoolVarP(&f.resolve, "resolve", "r", true, "resolve requirements; --resolve=false leaves that for later")
	flags.BoolVarP(&f.coerce, "coerce", "c", false, "replace each value with plain data")
	flags.StringVarP(&f.exec, "exec", "e", "", "run `SCRIPT` on the Clout and write its result, as clout exec does")
	return command
}

func (s *session) compile(ctx context.Context, f *compileFlags, args []string) error {
	if f.exec == "" && len(f.script.arguments.list)+len(f.script.documents.list) > 0 {
		return wrongCall("--argument and --with are for a script; name one with --exec")
	}
	entry, err := s.fileArgument(args)
	if err != nil {
		return err
	}
	if err := s.claim(entry); err != nil {
		return err
	}
	scriptOptions, err := f.script.read(s, f.exec)
	if err != nil {
		return err
	}
	options, err := f.source.read(s, f.script.timeout)
	if err != nil {
		return err
	}
	options.Unresolved, options.Coerce = !f.resolve, f.coerce

	c, problems := compiler.Compile(ctx, entry, options)
	if err := s.report(problems); err != nil {
		return err
	}
	if f.exec == "" {
		return s.write(ctx, f.output, clout.YAML, c)
	}
	result, problems := js.Run(ctx, c, f.exec, scriptOptions)
	if err := s.report(problems); err != nil {
		return err
	}
	return s.writeResult(ctx, f.output, clout.YAML, result)
}
