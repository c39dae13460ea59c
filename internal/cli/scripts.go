package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/js"
)

func (s *session) scriptsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "scripts",
		Short: "List, read and replace the scripts in a Clout",
		Example: `  clout scripts get tosca.resolve app.clout -o resolve.js
  clout scripts put tosca.resolve resolve.js app.clout -o app.clout`,
	}
	command.AddCommand(s.scriptsListCommand(), s.scriptsGetCommand(), s.scriptsPutCommand())
	return command
}

func (s *session) scriptsListCommand() *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:     "list [FILE]",
		Short:   "List the names of a Clout's scripts",
		Example: "  clout scripts list app.clout",
		Args:    arguments(1),
		RunE: s.action(func(ctx context.Context, args []string) error {
			c, _, err := s.readClout(args)
			if err != nil {
				return err
			}
			return s.writeText(ctx, output, strings.Join(append(js.Scripts(c), ""), "\n"))
		}),
	}
	output.registerPath(command)
	s.problemFlags(command)
	return command
}

func (s *session) scriptsGetCommand() *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:               "get NAME [FILE]",
		Short:             "Write the source of one of a Clout's scripts",
		Example:           "  clout scripts get tosca.resolve app.clout",
		Args:              arguments(1, "NAME"),
		ValidArgsFunction: completeScript,
		RunE: s.action(func(ctx context.Context, args []string) error {
			c, _, err := s.readClout(args[1:])
			if err != nil {
				return err
			}
			source, found := js.Script(c, args[0])
			if !found {
				return diag.Problems{{
					Code:    diag.CodeUnknownScript,
					Message: fmt.Sprintf("the Clout has no script %q", args[0]),
					Hint:    spell.Hint(args[0], js.Scripts(c)),
				}}
			}
			return s.writeText(ctx, output, source)
		}),
	}
	output.registerPath(command)
	s.problemFlags(command)
	return command
}

func (s *session) scriptsPutCommand() *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:   "put NAME SOURCE [FILE]",
		Short: "Write a Clout with a script added or replaced",
		Long: `Write the Clout with the JavaScript in the file SOURCE as its script NAME. FILE
itself changes only if -o names it.`,
		Example:           "  clout scripts put acme.report report.js app.clout -o app.clout",
		Args:              arguments(1, "NAME", "SOURCE"),
		ValidArgsFunction: completeScript,
		RunE: s.action(func(ctx context.Context, args []string) error {
			source, err := s.readDocument(args[1])
			if err != nil {
				return err
			}
			c, format, err := s.readClout(args[2:])
			if err != nil {
				return err
			}
			if c, err = js.PutScript(c, args[0], string(source.Data)); err != nil {
				return err
			}
			return s.write(ctx, output, format, c)
		}),
	}
	output.register(command, orFormatRead)
	s.problemFlags(command)
	return command
}
