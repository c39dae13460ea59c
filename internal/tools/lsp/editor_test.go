package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/tools/lsp"
)

// cursor marks a place in the texts of these tests.
const cursor = "‸"

type object = map[string]any

// editor is a client of a server of its own, with a folder of files.
type editor struct {
	testing.TB
	folder string
	conn   jsonrpc2.Conn
	served chan error

	mutex    sync.Mutex
	problems map[string][]string
	logged   []string
	versions map[string]int
}

func connect(tb testing.TB, options compiler.Options, files map[string]string) *editor {
	e := &editor{TB: tb, folder: tb.TempDir(), served: make(chan error, 1), problems: map[string][]string{}, versions: map[string]int{}}
	for name, text := range files {
		e.write(name, text)
	}
	ours, theirs := net.Pipe()
	go func() { e.served <- lsp.Serve(tb.Context(), theirs, "test", options) }()
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(ours))
	e.conn.Go(context.Background(), e.hear)
	tb.Cleanup(func() {
		_ = ours.Close()
		e.mutex.Lock()
		defer e.mutex.Unlock()
		for _, message := range e.logged {
			if strings.Contains(message, "internal error") {
				tb.Error(message)
			}
		}
	})
	return e
}

func start(tb testing.TB, options compiler.Options, files map[string]string) *editor {
	e := connect(tb, options, files)
	e.call("initialize", object{}, nil)
	return e
}

func (e *editor) hear(_ context.Context, request *jsonrpc2.Request) (any, error) {
	var params struct {
		URI         uri.URI
		Message     string
		Diagnostics []struct {
			Range              protocol.Range
			Severity           int
			Code, Message      string
			RelatedInformation []struct{ Location protocol.Location }
		}
	}
	if err := json.Unmarshal(request.Params(), &params); err != nil {
		return nil, err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if request.Method() == "window/logMessage" {
		e.logged = append(e.logged, params.Message)
		return nil, nil
	}
	shown := []string{}
	for _, d := range params.Diagnostics {
		text := fmt.Sprintf("%s %s[%s] %s", showRange(d.Range), []string{1: "error", "warning"}[d.Severity], d.Code, d.Message)
		for _, related := range d.RelatedInformation {
			text += " @" + e.show(related.Location)
		}
		shown = append(shown, text)
	}
	e.problems[e.nameOf(params.URI)] = shown
	return nil, nil
}

func showRange(r protocol.Range) string {
	return fmt.Sprintf("%d:%d-%d", r.Start.Line, r.Start.Character, r.End.Character)
}

func (e *editor) show(at protocol.Location) string {
	return e.nameOf(at.URI) + ":" + showRange(at.Range)
}

func (e *editor) nameOf(u uri.URI) string {
	if !u.IsFile() {
		return string(u)
	}
	name, _ := filepath.Rel(e.folder, u.FsPath())
	return filepath.ToSlash(name)
}

func (e *editor) document(name string) object {
	if strings.HasPrefix(name, "untitled:") {
		return object{"uri": name, "version": e.versions[name]}
	}
	return object{"uri": uri.File(filepath.Join(e.folder, name)), "version": e.versions[name]}
}

func (e *editor) write(name, text string) {
	path := filepath.Join(e.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		e.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) call(method string, params, result any) {
	e.Helper()
	var raw jsonrpc2.RawMessage
	if _, err := e.conn.Call(e.Context(), method, params, &raw); err != nil {
		e.Fatalf("%s: %v", method, err)
	}
	if result != nil && len(raw) > 0 {
		if err := json.Unmarshal(raw, result); err != nil {
			e.Fatalf("%s: %v in %s", method, err, raw)
		}
	}
}

func (e *editor) notify(method string, params any) {
	e.Helper()
	if err := e.conn.Notify(e.Context(), method, params); err != nil {
		e.Fatalf("%s: %v", method, err)
	}
}

// edit opens or changes a buffer, and returns the parameters of a request at its cursor.
func (e *editor) edit(name, marked string) object {
	e.versions[name]++
	before, after, _ := strings.Cut(marked, cursor)
	document := e.document(name)
	if e.versions[name] == 1 {
		document["languageId"], document["text"] = "yaml", before+after
		e.notify("textDocument/didOpen", object{"textDocument": document})
	} else {
		e.notify("textDocument/didChange", object{"textDocument": document, "contentChanges": []object{{"text": before + after}}})
	}
	line := []rune(before[strings.LastIndex(before, "\n")+1:])
	return object{"textDocument": e.document(name), "position": object{"line": strings.Count(before, "\n"), "character": len(utf16.Encode(line))}}
}

func (e *editor) close(name string) {
	e.notify("textDocument/didClose", object{"textDocument": e.document(name)})
	delete(e.versions, name)
}

// await waits until a file has as many problems as are wanted, each holding its text.
func (e *editor) await(name string, want ...string) {
	e.Helper()
	var got []string
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		e.mutex.Lock()
		got = e.problems[name]
		e.mutex.Unlock()
		if got != nil && slices.EqualFunc(got, want, strings.Contains) {
			return
		}
	}
	e.Fatalf("the problems of %s are %q, want %q", name, got, want)
}

type completions struct {
	IsIncomplete bool
	Items        []struct {
		Label, Detail, Documentation string
		TextEdit                     protocol.TextEdit
	}
}

func (e *editor) complete(name, marked string) (list completions) {
	e.Helper()
	e.call("textDocument/completion", e.edit(name, marked), &list)
	return list
}

func (list completions) texts() (texts []string) {
	for _, item := range list.Items {
		texts = append(texts, item.TextEdit.NewText)
	}
	return texts
}

func (e *editor) hover(name, marked string) string {
	e.Helper()
	var hover struct{ Contents struct{ Value string } }
	e.call("textDocument/hover", e.edit(name, marked), &hover)
	return hover.Contents.Value
}

func (e *editor) definition(name, marked string) string {
	e.Helper()
	var at *protocol.Location
	if e.call("textDocument/definition", e.edit(name, marked), &at); at == nil {
		return ""
	}
	return e.show(*at)
}
