package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/model/graph"
)

// version returns what the go command stamped: the module's version, or one
// made from the commit that was built.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (s *session) versionCommand(program string) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show the version, and the newest Clout format that it reads",
		Example: "  " + program + " version",
		Args:    arguments(0),
		RunE: s.action(func(ctx context.Context, _ []string) error {
			return s.writeText(ctx, outputFlags{}, fmt.Sprintf("%s %s (Clout format %d, %s, %s/%s)\n",
				program, version(), graph.Format, runtime.Version(), runtime.GOOS, runtime.GOARCH))
		}),
	}
}
