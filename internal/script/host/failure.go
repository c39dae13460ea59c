package host

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/puccini/scriptlets"
)

const (
	shownFrames    = 10
	longestExcerpt = 500
)

func (h *host) throw(format string, arguments ...any) {
	panic(h.vm.NewTypeError("%s", fmt.Sprintf(format, arguments...)))
}

// throwProblem throws an error that, if no script catches it, is reported as it is.
func (h *host) throwProblem(problem diag.Problem) {
	panic(h.vm.NewGoError(problem))
}

// failure describes the error that ended a script.
func (h *host) failure(script string, err error) *diag.Problem {
	problem := &diag.Problem{Code: diag.CodeScriptError}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		problem.Message = fmt.Sprintf("script %q nests its calls more than %d deep", script, maxCallDepth)
		return h.withStack(problem, overflow.Stack())
	}
	exception, ok := errors.AsType[*goja.Exception](err)
	if !ok {
		problem.Message = fmt.Sprintf("script %q failed: %v", script, err)
		return problem
	}
	problem.Message = fmt.Sprintf("script %q threw a value that cannot be shown", script)
	// Reading the value can run the script's code, which can throw again.
	_ = h.try(func() {
		if thrown, ok := errors.AsType[diag.Problem](exception.Unwrap()); ok {
			problem = &thrown
		} else {
			problem.Message = fmt.Sprintf("script %q failed: %s", script, exception.Value().String())
		}
	})
	if problem.Code == diag.CodeInvalidClout {
		return problem
	}
	// The calls that led to a user's function are the library's, and tell its author nothing.
	stack := exception.Stack()
	if own := len(stack) - len(h.vm.CaptureCallStack(0, nil)); own > 0 {
		stack = stack[:own]
	}
	return h.withStack(problem, stack)
}

// withStack adds the JavaScript stack, and places the problem at its top.
func (h *host) withStack(problem *diag.Problem, stack []goja.StackFrame) *diag.Problem {
	frames := 0
	for _, frame := range stack {
		position := frame.Position()
		// The layer for Puccini's scripts stands in for functions of the host.
		if position.Line == 0 || strings.HasPrefix(frame.SrcName(), scriptlets.StandIns) {
			continue
		}
		if frames++; frames > shownFrames {
			continue
		}
		at := sourceRange(frame.SrcName(), position.Line, position.Column)
		if problem.Range == (diag.Range{}) {
			problem.Range, problem.Excerpt = at, sourceLine(h.sources[at.File], at.Line)
		}
		message := "at " + at.String()
		if name := frame.FuncName(); name != "<anonymous>" {
			message = fmt.Sprintf("at %s (%s)", name, at)
		}
		problem.Notes = append(problem.Notes, diag.Note{Message: message})
	}
	if frames > shownFrames {
		problem.Notes = append(problem.Notes, diag.Note{Message: fmt.Sprintf("and %d more calls", frames-shownFrames)})
	}
	return problem
}

// sourceRange turns a place in a wrapped module into one in its source.
func sourceRange(name string, line, column int) diag.Range {
	if line == 1 {
		column = max(1, column-len(moduleStart))
	}
	return diag.Range{File: name, Line: line, Column: column, Length: 1}
}

func sourceLine(source string, number int) string {
	for line := range strings.Lines(source) {
		if number--; number == 0 && len(line) <= longestExcerpt {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}
