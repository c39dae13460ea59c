package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/remote"
	"github.com/partitura/partitura/internal/run/state"
)

const (
	embeddedEngine  = "embedded"
	temporalEngine  = "temporal"
	temporalProgram = "clout-temporal"
)

// engineFlags say where a deployment's state is, and so which engine runs it.
type engineFlags struct {
	state, name, deployment string
	// isOnTemporal is set by onTemporal.
	isOnTemporal bool
}

func (f *engineFlags) register(command *cobra.Command, stateUsage string) {
	command.Flags().StringVar(&f.state, "state", "", stateUsage)
	choiceFlag(command, &f.name, "engine", "", "what runs the plan (default: the one that the state has, or else embedded)", embeddedEngine, temporalEngine)
	command.Flags().StringVar(&f.deployment, "deployment", "", "the deployment's `NAME` on Temporal, in place of --state")
}

func (f *engineFlags) namesState() bool {
	return f.state != "" || f.deployment != ""
}

func (f *engineFlags) conflict(hint, format string, arguments ...any) error {
	return diag.Problems{{Code: diag.CodeStateConflict, Message: fmt.Sprintf(format, arguments...), Range: diag.Range{File: f.state}, Hint: hint}}
}

// onTemporal reports whether a command is for Temporal. In clout, it then
// replaces the process, so it must come before any input is read.
func (s *session) onTemporal(f *engineFlags) (bool, error) {
	isLinked := remote.IsLinked(f.state)
	switch {
	case f.deployment != "" && f.name == embeddedEngine:
		return false, wrongCall("--deployment is for --engine temporal")
	case f.deployment != "" && !remote.IsName(f.deployment):
		return false, wrongCall(`--deployment takes up to 100 letters, digits, ".", "-" and "_"`)
	case isLinked && f.name == embeddedEngine:
		return false, f.conflict("leave out --engine", "this deployment's state is on Temporal")
	case f.name == embeddedEngine, f.name == "" && f.deployment == "" && !isLinked && s.temporal == nil:
		return false, nil
	case f.state != "" && !isLinked && state.Exists(f.state):
		return false, f.conflict("a deployment keeps its engine; run it with --engine embedded", "this is the state of the embedded engine")
	case s.temporal != nil:
		f.isOnTemporal = true
		return true, nil
	}
	program, err := findTemporalProgram()
	if err == nil {
		err = handOver(program)
	}
	return false, diag.Problems{{
		Code: diag.CodeTemporal, Message: fmt.Sprintf("the Temporal engine needs the program %s: %v", temporalProgram, err),
		Hint: `install it with "go install github.com/partitura/partitura/cmd/clout-temporal@latest", or in a checkout with "go install ./cmd/clout-temporal"`,
	}}
}

// findTemporalProgram prefers the one beside this program, which is most likely of the same release.
func findTemporalProgram() (string, error) {
	if self, err := os.Executable(); err == nil {
		if program, err := exec.LookPath(filepath.Join(filepath.Dir(self), temporalProgram)); err == nil {
			return program, nil
		}
	}
	program, err := exec.LookPath(temporalProgram)
	if errors.Is(err, exec.ErrNotFound) {
		err = errors.New("it is neither beside clout nor on PATH")
	}
	return program, err
}

// link returns the deployment that the flags name. It has no name if it is new.
func (f *engineFlags) link() (remote.Link, error) {
	if !remote.IsLinked(f.state) {
		return remote.Link{Deployment: f.deployment}, nil
	}
	link, err := remote.ReadLink(f.state)
	if err == nil && f.deployment != "" && f.deployment != link.Deployment {
		err = f.conflict("", "this state belongs to the deployment %q, not %q", link.Deployment, f.deployment)
	}
	return link, err
}
