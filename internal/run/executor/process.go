package executor

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/partitura/partitura/internal/run/child"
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
	command.Dir, command.Env = folder, child.Environment()
	s := j.supervise(command, nil)
	if errors.Is(s.err, errNoReport) {
		if command.Process != nil {
			child.KillGroup(command.Process)
		}
		s.err = fmt.Errorf("%w: %s", s.err, explain(s.messages, s.ended))
	}
	return s.Result, s.err
}

// session is what came of a command that leads to the wrapper.
type session struct {
	Result
	err error
	// hasBegun is false if the operation is sure not to have run.
	hasBegun bool
	// messages and ended explain a missing report.
	messages string
	ended    error
}

// supervise runs a command that leads to the wrapper, sends it what send
// writes, and closes its standard input when the command's context ends.
func (j *job) supervise(command *exec.Cmd, send func(io.Writer) error) (s session) {
	command.WaitDelay = grace + 2*time.Second
	child.Detach(command)
	stdin, stdout, stderr, err := startPiped(command)
	if err != nil {
		return session{err: errNoReport, ended: err}
	}
	release := sync.OnceFunc(func() {
		stdout.Close()
		stderr.Close()
	})
	defer release()
	report, log := &tail{limit: 2 * MaxOutputs}, newTranscript(j.watch)
	var reading sync.WaitGroup
	reading.Go(func() {
		if send != nil && send(stdin) != nil {
			stdin.Close()
		}
		printed := bufio.NewReaderSize(stdout, 32<<10)
		if s.hasBegun = copyUntil(io.Discard, printed, j.marker); s.hasBegun {
			_, _ = io.WriteString(stdin, "\n")
			copyUntil(log, printed, j.marker)
		}
	})
	reading.Go(func() {
		messages := bufio.NewReader(stderr)
		for i := 0; i < reportMarkers && copyUntil(report, messages, j.marker); i++ {
			_, _ = io.WriteString(report, j.marker)
		}
	})
	ended := make(chan error)
	go func() {
		err := command.Wait()
		// What is left of an operation whose wrapper was killed could hold the pipes for ever.
		timer := time.AfterFunc(4*grace, release)
		defer timer.Stop()
		ended <- err
	}()
	reading.Wait()
	s.Log, s.messages = log.end(), string(report.kept)
	if s.Outputs, s.err = j.readReport(s.messages); !errors.Is(s.err, errNoReport) {
		// ssh would wait for a server that the operation has left running.
		_ = command.Process.Kill()
	}
	s.ended = <-ended
	return s
}

// startPiped starts a command whose output can still be read when it has ended.
func startPiped(command *exec.Cmd) (stdin io.WriteCloser, stdout, stderr *os.File, err error) {
	stdin, stdinErr := command.StdinPipe()
	stdout, outEnd, stdoutErr := os.Pipe()
	defer outEnd.Close()
	stderr, errEnd, stderrErr := os.Pipe()
	defer errEnd.Close()
	if err = errors.Join(stdinErr, stdoutErr, stderrErr); err == nil {
		command.Stdout, command.Stderr, command.Cancel = outEnd, errEnd, stdin.Close
		err = command.Start()
	}
	if err != nil {
		stdout.Close()
		stderr.Close()
	}
	return stdin, stdout, stderr, err
}

// copyUntil copies what comes before a marker as it arrives, and reports whether the marker came.
func copyUntil(w io.Writer, r *bufio.Reader, marker string) bool {
	for held := 0; ; {
		_, err := r.Peek(held + 1)
		arrived, _ := r.Peek(r.Buffered())
		if at := bytes.Index(arrived, []byte(marker)); at >= 0 {
			_, _ = w.Write(arrived[:at])
			_, _ = r.Discard(at + len(marker))
			return true
		}
		// The end may be the start of the marker.
		held = min(len(arrived), len(marker)-1)
		for held > 0 && (err != nil || !strings.HasPrefix(marker, string(arrived[len(arrived)-held:]))) {
			held--
		}
		_, _ = w.Write(arrived[:len(arrived)-held])
		if _, _ = r.Discard(len(arrived) - held); err != nil {
			return false
		}
	}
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
