package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/script/host"
)

// inputsOfEnvironment returns the variables that give inputs, without their prefix.
func inputsOfEnvironment() map[string]string {
	inputs := map[string]string{}
	for _, variable := range os.Environ() {
		if rest, isInput := strings.CutPrefix(variable, host.InputPrefix); isInput {
			name, value, _ := strings.Cut(rest, "=")
			inputs[name] = value
		}
	}
	return inputs
}

// secretsOf returns a Masker that knows the values of a Clout's secrets.
func secretsOf(ctx context.Context, c *clout.Clout) *secret.Masker {
	root, masker := (*data.Map)(c), &secret.Masker{}
	masker.AddClout(root, eval.New(root, eval.Options{Scripts: host.NewScripts(ctx, root, 0)}))
	return masker
}

// modeFor returns the mode of a new file that has a secret in it or not.
func modeFor(hasSecret bool) fs.FileMode {
	if hasSecret {
		return disk.Private
	}
	return disk.Plain
}

// tell says what a command has done beside its result. That is no fault, so
// it becomes a warning only where standard error is one document.
func (s *session) tell(code, format string, arguments ...any) {
	message := fmt.Sprintf(format, arguments...)
	switch {
	case s.problemsFormat == "json" || s.problemsFormat == "sarif":
		s.warn(diag.Problems{{Severity: diag.Warning, Code: code, Message: message}})
	case !s.quiet:
		fmt.Fprintln(s.stderr, message)
	}
}

func (s *session) tellOfNewKey() {
	if path := secret.MadeKeyFile(); path != "" {
		s.tell(diag.CodeNewKey, "made the key %s to seal secret inputs; keep a copy, and set %s to it elsewhere", path, secret.KeyVariable)
	}
}
