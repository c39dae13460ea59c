package tofu

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/run/child"
)

// lockTimeout is for the lock of a module's own backend.
const lockTimeout = "-lock-timeout=10m"

// supervisor runs OpenTofu, and interrupts it once, as Ctrl-C would, unless its standard input says that it has
// ended. So it also stops in its own way when the runner is killed: what it prints passes a relay that goes on
// reading, and the workspace stays locked, on descriptor 3, until it has saved its state.
const supervisor = `unfinished=$1; shift
exec 4<&0 6>&1 </dev/null
status=$({ {
  sh -c '(read -r word <&4; [ "$word" = ended ] || kill -s INT $$) >/dev/null 2>&1 & exec "$@" 4<&-' sh "$@" 2>&1 3>&- 5>&- 6>&-
  echo $? >&5
} | { cat; cat >/dev/null; } >&6 2>/dev/null; } 5>&1)
case $2.$status in apply.0 | apply.1 | apply.130) rm -f "$unfinished" ;; esac
exit "${status:-1}"
`

// environment keeps the user's settings and credentials, but for those that would move the state.
func (s *session) environment() []string {
	variables := slices.DeleteFunc(child.Environment(), func(variable string) bool {
		return strings.HasPrefix(variable, "TF_DATA_DIR=") || strings.HasPrefix(variable, "TF_WORKSPACE=")
	})
	var defaults []string
	if cache := source.CacheFolder("providers"); cache != "" && os.MkdirAll(cache, 0o700) == nil {
		defaults = append(defaults, "TF_PLUGIN_CACHE_DIR="+cache)
	}
	if s.wanted.Files[path.Join(s.wanted.Folder, lockFile)] == nil {
		// With no lock file to check the cache against, each instance would download its providers again.
		defaults = append(defaults, "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE=1")
	}
	return slices.Concat(defaults, variables, []string{"TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1"})
}

// ask runs a command that only reads, and prints JSON.
func (s *session) ask(ctx context.Context, answer any, arguments ...string) error {
	var messages bytes.Buffer
	command := exec.CommandContext(ctx, s.program, append([]string{arguments[0], "-no-color"}, arguments[1:]...)...)
	command.Dir, command.Env, command.Stderr = s.result.Folder, s.environment(), &messages
	child.Detach(command)
	printed, err := command.Output()
	if err == nil {
		err = json.Unmarshal(printed, answer)
	}
	if err != nil {
		s.log(messages.String())
		return fmt.Errorf("tofu %s has failed: %w", arguments[0], err)
	}
	return nil
}

// stream runs a command under the supervisor, and tells what it prints.
func (s *session) stream(name string, arguments ...string) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	orders, ordering, err := os.Pipe()
	if err != nil {
		return err
	}
	defer orders.Close()
	defer ordering.Close()
	command := exec.Command("sh", append([]string{"-c", supervisor, "sh", s.workspace.path(unfinishedFile), s.program, name}, arguments...)...)
	command.Dir, command.Env, command.Stdin = s.result.Folder, s.environment(), orders
	child.Detach(command)
	shareLock(command, s.lock)
	printed, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	defer context.AfterFunc(s.ctx, func() { ordering.Close() })()
	var cause string
	for lines := bufio.NewReader(printed); err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		cause = cmp.Or(cause, s.tell(strings.TrimRight(line, "\r\n"), cause != ""))
	}
	_, _ = ordering.WriteString("ended\n")
	if err = command.Wait(); err != nil {
		return errors.New("tofu " + name + " has failed: " + cmp.Or(cause, err.Error()))
	}
	return nil
}

// message is a line that OpenTofu prints with -json.
type message struct {
	Text       string `json:"@message"`
	Type       string
	Hook       struct{ Resource struct{ Addr string } }
	Diagnostic struct {
		Severity, Summary, Detail string
		Range                     struct {
			Filename string
			Start    struct{ Line int }
		}
	}
}

// tell passes on a line, and returns its summary if it is an error.
func (s *session) tell(line string, hasFailed bool) (cause string) {
	var m message
	if json.Unmarshal([]byte(line), &m) != nil {
		// Of what init prints, only the downloads and the errors matter.
		summary, isError := strings.CutPrefix(line, "Error: ")
		if line != "" && (hasFailed || isError || strings.HasPrefix(line, "- Install")) {
			s.say(line)
		}
		if isError {
			return summary
		}
		return ""
	}
	switch d := m.Diagnostic; {
	case slices.Contains([]string{"version", "outputs", "refresh_complete", "planned_change"}, m.Type), strings.Contains(d.Summary, "for undeclared variable"):
		return ""
	case m.Type == "diagnostic":
		if d.Range.Filename != "" {
			d.Summary = fmt.Sprintf("%s:%d: %s", d.Range.Filename, d.Range.Start.Line, d.Summary)
		}
		if m.Text = strings.TrimSpace(d.Severity + ": " + d.Summary + "\n" + d.Detail); d.Severity == "error" {
			cause = d.Summary
		}
	}
	s.log(m.Text)
	if !s.isDiscreet {
		s.live(m.Text)
	} else if stage, ok := strings.CutPrefix(m.Type, "apply_"); ok {
		s.live(m.Hook.Resource.Addr + ": " + stage)
	}
	return cause
}
