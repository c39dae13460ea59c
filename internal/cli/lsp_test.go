package cli_test

import (
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

type published struct {
	Version     int
	Diagnostics []struct{ Code, Message string }
}

// startServer runs tosca lsp as an editor does, and returns the problems that it publishes.
func startServer(t *testing.T, stderr io.Writer, arguments ...string) (*exec.Cmd, jsonrpc2.Conn, <-chan published) {
	server := exec.CommandContext(t.Context(), "tosca", append([]string{"lsp"}, arguments...)...)
	server.Stderr = stderr
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	reports := make(chan published, 100)
	conn.Go(t.Context(), func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		var report published
		if err := json.Unmarshal(request.Params(), &report); err != nil || request.Method() != protocol.MethodTextDocumentPublishDiagnostics {
			t.Errorf("unexpected %s: %s", request.Method(), request.Params())
		}
		reports <- report
		return nil, nil
	})
	return server, conn, reports
}

func TestLanguageServerOutlivesATemplatesScripts(t *testing.T) {
	for _, c := range []struct{ name, body, timeout, want string }{
		{"loop", "for (;;);", "1", `^script-timeout: .*did not finish within 1s`},
		{"recursion", "const f = () => 1 + f(); return f();", "120", `^script-error: .*nests its calls more than 4000 deep`},
		{"allocation", "for (const all = []; ; ) all.push(new ArrayBuffer(2 ** 28));", "120", `^script-error: .*limit of \d+ MiB of memory`},
		{"built-in", "const a = []; a[0] = a; return a.flat(Infinity);", "120", `^script-error: .*limit of nesting`},
		{"source", "return f" + strings.Repeat("()", 3_000_000), "120", `^script-error: .*limit of nesting`},
		{"pattern", "return /^(?=(a+)+b)/.test(String(1).padStart(99, String.fromCharCode(97)));", "1", `^script-timeout: .*did not finish within 1s`},
	} {
		t.Run(c.name, func(t *testing.T) { checkServerOutlives(t, c.body, c.timeout, regexp.MustCompile(c.want)) })
	}
}

func checkServerOutlives(t *testing.T, body, timeout string, want *regexp.Regexp) {
	type object = map[string]any
	var stderr strings.Builder
	server, conn, reports := startServer(t, &stderr, "--timeout", timeout)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	call := func(method string, params any) (result jsonrpc2.RawMessage) {
		t.Helper()
		_, err := conn.Call(t.Context(), method, params, &result)
		must(err)
		return result
	}
	problemsOf := func(version int) (problems []string) {
		t.Helper()
		for {
			select {
			case report := <-reports:
				if report.Version != version {
					continue
				}
				for _, d := range report.Diagnostics {
					problems = append(problems, d.Code+": "+d.Message)
				}
				return problems
			case <-time.After(3 * time.Minute):
				t.Fatalf("no problems were published for version %d", version)
			}
		}
	}
	const template = `tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  outputs: {value: {value: {mine: []}}}
metadata:
  puccini.scriptlet:tosca.function.mine: |
    exports.evaluate = () => { `
	file := uri.File(filepath.Join(t.TempDir(), "app.yaml"))

	call("initialize", object{})
	must(conn.Notify(t.Context(), "textDocument/didOpen", object{"textDocument": object{"uri": file, "version": 1, "text": template + body + " };\n"}}))
	if problems := problemsOf(1); len(problems) != 1 || !want.MatchString(problems[0]) || strings.Contains(problems[0], "goroutine") {
		t.Errorf("the problems are %q, want one that matches %s", problems, want)
	}
	hover := call("textDocument/hover", object{"textDocument": object{"uri": file}, "position": object{"line": 2, "character": 3}})
	if !strings.Contains(string(hover), "key outputs") {
		t.Errorf("the hover is %s", hover)
	}
	must(conn.Notify(t.Context(), "textDocument/didChange", object{
		"textDocument": object{"uri": file, "version": 2}, "contentChanges": []object{{"text": strings.Replace(template, "{mine: []}", "1", 1) + "};\n"}},
	}))
	if problems := problemsOf(2); problems != nil {
		t.Errorf("the mended template has the problems %q", problems)
	}
	call("shutdown", nil)
	must(conn.Notify(t.Context(), "exit", nil))
	if err := server.Wait(); err != nil || stderr.Len() > 0 {
		t.Errorf("the server ended with %v, and wrote %q", err, &stderr)
	}
}
