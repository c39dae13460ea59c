package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/model/graph"
)

func (s *session) schemaCommand() *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a Clout",
		Long: `Print the JSON Schema of a Clout, for editors and for programs that read or
write Clouts. It has every key and its shape. "clout convert" checks those too,
and also that each name refers to something.`,
		Example: `  clout schema -o clout.schema.json`,
		Args:    arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			format := string(s.formatOf(output, clout.JSON))
			return s.writeWith(ctx, output, func(w io.Writer) error { return codec.Write(w, graph.Schema(), format) })
		}),
	}
	output.register(command, codec.JSON)
	return command
}
