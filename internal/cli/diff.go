package cli

import (
	"bytes"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/codec"
	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/graph"
	"github.com/partitura/partitura/internal/plantext"
	"github.com/partitura/partitura/js"
)

func (s *session) diffCommand() *cobra.Command {
	const diffScript = "tosca.diff"
	var (
		inputs inputFlags
		script scriptFlags
		output reportFlags
	)
	command := &cobra.Command{
		Use:   "diff OLD [NEW]",
		Short: "Show what differs between two Clouts",
		Long: `Show the inputs, nodes, relationships and outputs that differ between two Clouts,
and what an update does about each. Values are compared after evaluation, and
secrets are masked. -i and -n apply to NEW. The exit status is 0 whether or not
they differ.`,
		Example: `  clout diff old.clout new.clout
  clout diff app.clout app.clout -i replicas=5 -f json`,
		Args: arguments(1, "OLD"),
		RunE: s.action(func(ctx context.Context, args []string) error {
			options, err := script.read(s, diffScript)
			if err != nil {
				return err
			}
			if options.Inputs, err = inputs.read(s); err != nil {
				return err
			}
			c, _, err := s.readClout(args[1:])
			if err != nil {
				return err
			}
			result, err := s.runAgainst(ctx, c, diffScript, options, args[0])
			if err != nil {
				return err
			}
			var encoded bytes.Buffer
			if err := result.Write(&encoded, clout.CBOR); err != nil {
				return err
			}
			datum, _, err := codec.Read(diffScript, encoded.Bytes())
			if err != nil {
				return err
			}
			changes, _ := datum.(*data.Map)
			return s.writeReport(ctx, output, changes, plantext.WriteChanges)
		}),
	}
	inputs.register(command)
	script.registerTimeout(command)
	script.registerBuiltin(command)
	output.register(command)
	s.problemFlags(command)
	return command
}

// runAgainst runs a script with the Clout in the file old, if one is named, as the document "old".
func (s *session) runAgainst(ctx context.Context, c *clout.Clout, script string, options js.Options, old string) (*js.Result, error) {
	if old == "" {
		result, problems := js.Run(ctx, c, script, options)
		return result, s.report(problems)
	}
	document, err := s.readDocument(old)
	if err != nil {
		return nil, err
	}
	document.Name = "old"
	options.Documents = append(options.Documents, document)
	result, problems := js.Run(ctx, c, script, options)
	// Most old Clouts are ready, and are then read only once.
	if slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.Code == "unusable-old" }) {
		if options.Documents[len(options.Documents)-1].Data, err = s.resolved(ctx, document, options); err != nil {
			return nil, err
		}
		result, problems = js.Run(ctx, c, script, options)
	}
	return result, s.report(problems)
}

// resolved returns a Clout after resolving it, and replaying its allocation if it has one.
func (s *session) resolved(ctx context.Context, document js.Document, options js.Options) ([]byte, error) {
	c, _, err := clout.Read(bytes.NewReader(document.Data), document.File)
	if err != nil {
		return nil, err
	}
	script := "tosca.resolve"
	if graph.Topology((*data.Map)(c)).Has("allocation") {
		script = "tosca.allocate"
	}
	result, problems := js.Run(ctx, c, script, js.Options{Builtin: options.Builtin, Timeout: options.Timeout})
	if err := s.report(problems); err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = result.Clout.Write(&encoded, clout.CBOR)
	return encoded.Bytes(), err
}
