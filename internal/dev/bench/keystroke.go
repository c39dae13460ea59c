//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

type object = map[string]any

// keystroke times the way from a change to its problems, in a file that imports a profile of all Kubernetes.
func (b *bench) keystroke() (figure, error) {
	if b.turandot == "" {
		return figure{text: "not measured without -turandot"}, nil
	}
	file := filepath.Join(b.turandot, "examples", "hello-world", "hello-world.yaml")
	reading := []string{"--offline", "--path", filepath.Join(b.turandot, "assets", "tosca")}
	cold, err := b.race(context.Background(), slices.Concat(b.command("tosca validate"), reading, []string{file}))
	if err != nil {
		return figure{}, err
	}
	warm, err := typeInto(file, append(b.command("tosca lsp"), reading...))
	share := ratio(warm, cold[0].wall)
	return figure{fmt.Sprintf("%.2f of it: %s against %s", share, showTime(warm), showTime(cold[0].wall)), share > 0.5}, err
}

// typeInto returns the median wait, since a server that stays up collects garbage during some keystrokes.
func typeInto(file string, server []string) (time.Duration, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	e, err := startEditor(ctx, server)
	if err != nil {
		return 0, err
	}
	defer e.stop()
	document := object{"uri": uri.File(file), "languageId": "tosca", "version": 0, "text": string(text)}
	err = e.send(ctx, protocol.MethodTextDocumentDidOpen, object{"textDocument": document}, 0)
	var waits []time.Duration
	for version := 1; version <= 41 && err == nil; version++ {
		start := time.Now()
		err = e.send(ctx, protocol.MethodTextDocumentDidChange, object{
			"textDocument":   object{"uri": uri.File(file), "version": version},
			"contentChanges": []object{{"text": string(text) + "\ndescription: " + strings.Repeat("x", version)}},
		}, version)
		waits = append(waits, time.Since(start))
	}
	if err != nil {
		return 0, err
	}
	slices.Sort(waits)
	return waits[len(waits)/2], nil
}

// editor is a client of a language server that it has started.
type editor struct {
	process *exec.Cmd
	conn    jsonrpc2.Conn
	// checked has the version of each document whose problems have come.
	checked chan int
}

func startEditor(ctx context.Context, server []string) (*editor, error) {
	e := &editor{process: exec.CommandContext(ctx, server[0], server[1:]...), checked: make(chan int, mostTurns)}
	in, inErr := e.process.StdinPipe()
	out, outErr := e.process.StdoutPipe()
	if err := errors.Join(inErr, outErr, e.process.Start()); err != nil {
		return nil, err
	}
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	e.conn.Go(ctx, func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		var params struct{ Version *int }
		err := json.Unmarshal(request.Params(), &params)
		if params.Version != nil {
			e.checked <- *params.Version
		}
		return nil, err
	})
	_, err := e.conn.Call(ctx, protocol.MethodInitialize, object{}, nil)
	return e, err
}

// send notifies the server, and waits for the problems of that version.
func (e *editor) send(ctx context.Context, method string, params object, version int) error {
	if err := e.conn.Notify(ctx, method, params); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case checked := <-e.checked:
			if checked == version {
				return nil
			}
		}
	}
}

// stop ends the server by closing its input. The figures are taken by then.
func (e *editor) stop() {
	_ = e.conn.Close()
	_ = e.process.Wait()
}
