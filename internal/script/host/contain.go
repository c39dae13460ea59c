package host

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/secret"
)

// The engine cannot limit memory or stop a built-in function, and a Go stack
// that overflows ends the process. So a program has every script that is not
// the library's own run in a child process, which is the same program again.
// Scripts have no effects but their result, so a run that meets such a script
// halfway simply starts over in the child.

// The child's own limit of time gives the script's stack, so it gets a moment to do that.
const graceToReport = 500 * time.Millisecond

// containing is set once, before any script runs.
var containing bool

// Contain is the first call of a program that runs scripts. In the program it
// makes strangers' scripts run in a child process. In that child it serves
// them, and does not return.
func Contain() {
	if os.Getenv(childVariable) != "" {
		os.Exit(serveParent(os.Stdin, os.Stdout))
	}
	containing = true
}

// errForeign ends a run in this process at its first script that is not the library's.
var errForeign = errors.New("the script must run in a child process")

// child is a process that holds one Clout and runs scripts on it.
type child struct {
	process  *exec.Cmd
	requests *gob.Encoder
	replies  *gob.Decoder
	crash    *headBuffer
	// limit is that of its memory, in bytes.
	limit int64
}

// headBuffer keeps the start of what a crashing process prints, which names the cause.
type headBuffer struct{ head []byte }

func (b *headBuffer) Write(p []byte) (int, error) {
	b.head = append(b.head, p[:min(len(p), 4096-len(b.head))]...)
	return len(p), nil
}

func startChild(ctx context.Context, root *data.Map, options Options) (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	first := opening{Options: options, HasSource: options.Source != nil, Keys: secret.KeyText(), Opened: secret.Opened{}}
	first.Opened.Add(root)
	if first.Root, err = pack(root); err != nil {
		return nil, err
	}
	c := &child{process: exec.CommandContext(ctx, program), crash: &headBuffer{}, limit: memoryLimit(first)}
	c.process.Args[0] = os.Args[0]
	c.process.Env = []string{childVariable + "=1"}
	c.process.Stderr = c.crash
	in, inErr := c.process.StdinPipe()
	out, outErr := c.process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := c.process.Start(); err != nil {
		return nil, err
	}
	c.requests, c.replies = gob.NewEncoder(in), gob.NewDecoder(out)
	if err = c.requests.Encode(first); err == nil {
		err = c.replies.Decode(&reply{})
	}
	if err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

func (c *child) stop() {
	_ = c.process.Process.Kill()
	_ = c.process.Wait()
}

// ask returns the child's reply, or why there is none. After that the child is gone.
func (c *child) ask(ctx context.Context, r request, timeout time.Duration) (reply, *diag.Problem) {
	deadline := time.AfterFunc(timeout+graceToReport, func() { _ = c.process.Process.Kill() })
	var answer reply
	err := c.requests.Encode(r)
	if err == nil {
		err = c.replies.Decode(&answer)
	}
	inTime := deadline.Stop()
	if err == nil && inTime {
		return answer, nil
	}
	c.stop()
	crash := string(c.crash.head)
	failure := func(format string, args ...any) *diag.Problem {
		return &diag.Problem{Code: diag.CodeScriptError, Message: fmt.Sprintf("script %q ", r.Script) + fmt.Sprintf(format, args...)}
	}
	switch {
	case ctx.Err() != nil:
		return reply{}, stopped(r.Script, context.Cause(ctx))
	case !inTime:
		return reply{}, stopped(r.Script, timedOut{timeout})
	case strings.Contains(crash, "stack overflow") || strings.Contains(crash, "stack exceeds"):
		return reply{}, failure("passes the limit of nesting in a built-in function, or in its source")
	case strings.Contains(crash, "memory") || strings.Contains(crash, "out of range"):
		return reply{}, failure("needs more than the limit of %d MiB of memory", c.limit>>20)
	}
	return reply{}, failure("ended the process that ran it: %s", c.process.ProcessState)
}

func cannotContain(script string, err error) *diag.Problem {
	return &diag.Problem{Code: diag.CodeScriptError, Message: fmt.Sprintf("script %q cannot be given a process of its own: %v", script, err)}
}

// runInChild is Run, in a child process.
func (h *host) runInChild(script string) (*Result, diag.Problems) {
	options := h.options
	options.Timeout = h.timeout()
	if options.Inputs.given(h.initial) {
		// The child cannot make a key, so this does if one is needed. The child reports any fault.
		_, _ = options.Inputs.bind(eval.Allow(h.initial, options.Allow), nil)
	}
	c, err := startChild(h.ctx, h.initial, options)
	if err != nil {
		return nil, diag.Problems{*cannotContain(script, err)}
	}
	answer, problem := c.ask(h.ctx, request{Script: script}, options.Timeout)
	if problem != nil {
		return nil, diag.Problems{*problem}
	}
	c.stop()
	if answer.Problems.HasErrors() {
		return nil, answer.Problems
	}
	result, err := answer.result()
	if err != nil {
		return nil, diag.Problems{*cannotContain(script, err)}
	}
	return result, answer.Problems
}

// containedScripts has users' functions called in one child, which starts at the first call.
type containedScripts struct {
	*host
	child *child
	// failure is why the child is gone. It answers all further calls, so that
	// a function that loops costs one time-out and not one for each value.
	failure *diag.Problem
}

func (s *containedScripts) Call(script, function string, site eval.Site, arguments []any) (any, error) {
	if s.child == nil && s.failure == nil {
		var err error
		if s.child, err = startChild(s.ctx, s.initial, s.options); err != nil {
			s.failure = cannotContain(script, err)
		} else {
			runtime.AddCleanup(s, (*child).stop, s.child)
		}
	}
	if s.failure != nil {
		return nil, *s.failure
	}
	call, err := packCall(site, arguments)
	if err != nil {
		return nil, err
	}
	var answer reply
	if answer, s.failure = s.child.ask(s.ctx, request{Script: script, Function: function, Call: call}, s.timeout()); s.failure != nil {
		return nil, *s.failure
	}
	runtime.KeepAlive(s)
	if len(answer.Problems) > 0 {
		if answer.Problems[0].Code == diag.CodeScriptTimeout {
			s.failure = &answer.Problems[0]
		}
		return nil, answer.Problems[0]
	}
	return unpack(answer.Data)
}
