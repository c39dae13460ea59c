package executor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

func (j *job) runLocally(ctx context.Context) (Result, error) {
	folder, err := os.MkdirTemp("", "clout.")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(folder)
	return j.runIn(ctx, folder)
}

func (j *job) runIn(ctx context.Context, folder string) (Result, error) {
	if err := j.unpack(folder); err != nil {
		return Result{}, err
	}
	command := exec.CommandContext(ctx, "sh", "./run")
	command.Dir = folder
	stdout, stderr, ended := supervise(command, nil)
	result, err := j.readReport(stdout)
	if errors.Is(err, errNoReport) {
		if command.Process != nil {
			killGroup(command.Process)
		}
		err = fmt.Errorf("%w: %s", err, explain(stderr, ended))
	}
	return result, err
}

// supervise runs a command that leads to the wrapper, sends it what send
// writes, and closes its standard input when the command's context ends.
func supervise(command *exec.Cmd, send func(io.Writer) error) (stdout, stderr string, err error) {
	stdin, err := command.StdinPipe()
	if err != nil {
		return "", "", err
	}
	out, messages := &tail{limit: 2 * (MaxLog + MaxOutputs)}, &tail{limit: MaxLog}
	command.Stdout, command.Stderr = out, messages
	command.Cancel, command.WaitDelay = stdin.Close, grace+2*time.Second
	detach(command)
	if err := command.Start(); err != nil {
		return "", "", err
	}
	if send != nil && send(stdin) != nil {
		stdin.Close()
	}
	err = command.Wait()
	return string(out.kept), string(messages.kept), err
}

// explain returns the last lines that a program printed, or else how it ended.
func explain(stderr string, ended error) string {
	lines := strings.FieldsFunc(strings.ToValidUTF8(stderr, "?"), func(r rune) bool { return r == '\n' || r == '\r' })
	switch {
	case len(lines) > 0:
		return strings.Join(lines[max(0, len(lines)-2):], " ")
	case ended != nil:
		return ended.Error()
	}
	return "no reason was given"
}

// tail keeps at least the last limit bytes that are written to it.
type tail struct {
	kept  []byte
	limit int
}

func (t *tail) Write(p []byte) (int, error) {
	if t.kept = append(t.kept, p...); len(t.kept) > 2*t.limit {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-t.limit:]...)
	}
	return len(p), nil
}
