package host

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/secret"
)

const (
	childVariable = "PARTITURA_SCRIPT_PROCESS"

	baseMemory = 1 << 30
	// Planning a graph takes some tens of times its size as CBOR.
	memoryPerByte = 100
	// A reply unpacks to several times its size, in a parent that has no limit.
	replyShare  = 8
	deepestGo   = 256 << 20
	memoryCheck = 10 * time.Millisecond
)

func memoryLimit(first opening) int64 {
	size := len(first.Root)
	for _, document := range first.Options.Documents {
		size += len(document.Data)
	}
	return baseMemory + memoryPerByte*int64(size)
}

// serveParent answers requests until the parent closes in, and returns the exit status.
func serveParent(in io.Reader, out io.Writer) int {
	// Ctrl-C is for the parent, which may still need a function while it stops.
	signal.Ignore(os.Interrupt)
	requests, replies := gob.NewDecoder(in), gob.NewEncoder(out)
	var first opening
	if requests.Decode(&first) != nil {
		return 1
	}
	root, err := unpackMap(first.Root)
	first.Opened.Adopt()
	if err != nil || os.Setenv(secret.KeyVariable, first.Keys) != nil || replies.Encode(reply{}) != nil {
		return 1
	}
	if first.HasSource && first.Options.Source == nil {
		first.Options.Source = []byte{}
	}
	limit := memoryLimit(first)
	debug.SetMaxStack(deepestGo)
	debug.SetMemoryLimit(limit / 4 * 3)
	go watchMemory(limit)

	// Reading goes on beside the script, so that the child ends with its parent.
	queue := make(chan request)
	go func() {
		for {
			var next request
			if requests.Decode(&next) != nil {
				os.Exit(0)
			}
			queue <- next
		}
	}()
	functions := newHost(context.Background(), root, first.Options)
	for {
		answer := functions.answer(<-queue)
		if answer.size() > limit/replyShare {
			outOfMemory()
		}
		if replies.Encode(answer) != nil {
			return 1
		}
	}
}

func (r reply) size() int64 {
	size := len(r.Data)
	for _, file := range r.Files {
		size += len(file.Data)
	}
	for _, problem := range r.Problems {
		size += len(problem.Message) + len(problem.Hint)
	}
	return int64(size)
}

func (h *host) answer(r request) (answer reply) {
	if r.OnlyParse {
		if problem := checkSyntax(r.Script, string(h.options.Source)); problem != nil {
			answer.Problems = diag.Problems{*problem}
		}
		return answer
	}
	var err error
	if r.Function == "" {
		var result *Result
		if result, answer.Problems = Run(h.ctx, h.initial, r.Script, h.options); result != nil {
			answer.Files = result.Files
			answer.Data, err = packResult(result)
		}
	} else {
		answer.Data, err = callPacked(h, r)
	}
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		answer.Problems = append(answer.Problems, problem)
	} else if err != nil {
		answer.Problems = append(answer.Problems, diag.Problem{Code: diag.CodeScriptError, Message: fmt.Sprintf("script %q: %v", r.Script, err)})
	}
	return answer
}

func callPacked(scripts eval.Scripts, r request) ([]byte, error) {
	site, arguments, err := unpackCall(r.Call)
	if err != nil {
		return nil, err
	}
	value, err := scripts.Call(r.Script, r.Function, site, arguments)
	if err != nil {
		return nil, err
	}
	return pack(value)
}

// watchMemory counts what Go has asked for, which a huge allocation passes before it is filled.
func watchMemory(limit int64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(memoryCheck) {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > uint64(limit) {
			outOfMemory()
		}
	}
}

// outOfMemory ends the child in the words of Go's runtime, which the parent knows.
func outOfMemory() {
	fmt.Fprintln(os.Stderr, "out of memory")
	os.Exit(1)
}
