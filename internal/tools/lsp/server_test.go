package lsp_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/tools/lsp"
)

func TestProblemsFollowTheBuffer(t *testing.T) {
	e := start(t, compiler.Options{}, library())
	e.edit("app.yaml", topology+"    🛒: {type: Shopp}")
	e.await("app.yaml", "8:15-20 error[unknown-type] unknown node type \"Shopp\"\nhint: did you mean \"Shop\"?")
	e.edit("app.yaml", topology+"    a: {type: Shop")
	e.await("app.yaml", "error[syntax]")
	e.edit("app.yaml", topology+"    a: {type: Shop, requirements: [supply: other]}")
	e.await("app.yaml", "error[invalid-target]")
	e.edit("app.yaml", topology+"    a: {type: Shop}\n    a: {type: Shop}")
	e.await("app.yaml", "9:4-5 error[duplicate-key] duplicate key \"a\"\nhint: --allow duplicate-key makes this a warning @app.yaml:8:4-5")
	e.close("app.yaml")
	e.await("app.yaml")

	e.edit("untitled:Untitled-1", v13+"node_types:")
	e.await("untitled:Untitled-1", "warning[empty-section]")
}

func TestProblemsFollowImports(t *testing.T) {
	e := start(t, compiler.Options{}, library())
	e.edit("app.yaml", shop)
	e.await("app.yaml")
	e.edit("lib/types.yaml", strings.Replace(types, "Outlet", "Kiosk", 1))
	e.await("app.yaml", `unknown node type "Outlet"`)
	e.close("lib/types.yaml")
	e.await("app.yaml")

	e.write("lib/types.yaml", types+"    properties: red\n")
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
	e.await("lib/types.yaml", "28:16-19 error[wrong-shape]")
	e.await("app.yaml", `0:0-48 error[wrong-shape] the imported file "types.yaml" has errors @lib/types.yaml:28:16-19`)
	e.edit("second.yaml", shop+"      size: 1")
	e.await("second.yaml", "has errors", "unknown-key")
	e.await("lib/types.yaml", "wrong-shape")
	e.close("second.yaml")

	e.edit("app.yaml", v13+"imports: [new.yaml]")
	e.await("app.yaml", "cannot find the file")
	e.await("lib/types.yaml")
	e.edit("new.yaml", v13)
	e.await("app.yaml")
}

func TestAnImportIsReadAsPartOfItsImporter(t *testing.T) {
	e := start(t, compiler.Options{}, library())
	const part = v13 + "node_types: {Stall: {derived_from: Sh‸op}}"
	e.edit("part.yaml", part)
	e.await("part.yaml", "unknown-type")
	e.edit("app.yaml", v13+"imports: [lib/types.yaml, part.yaml]")
	e.await("part.yaml")
	if got, want := e.definition("part.yaml", part), "lib/types.yaml:15:2-6"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOtherYAMLIsLeftAlone(t *testing.T) {
	e := start(t, compiler.Options{}, nil)
	e.edit("pod.yaml", "kind: Pod\nnote: no tosca_definitions_version here\n")
	e.await("pod.yaml")
	if got := e.complete("pod.yaml", "kind: Pod\n‸").texts(); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestOptionsApply(t *testing.T) {
	e := start(t, compiler.Options{Strict: true}, nil)
	e.edit("app.yaml", v13+"node_types:")
	e.await("app.yaml", "error[empty-section]")
}

func TestURLsAreFetchedOnOpenAndSaveAlone(t *testing.T) {
	t.Setenv("PARTITURA_CACHE", t.TempDir())
	var mutex sync.Mutex
	var fetched []string
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if fetched = append(fetched, r.URL.Path); r.URL.Path != "/types.yaml" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, types+"    colour: red\n")
	}))
	defer web.Close()
	e := start(t, compiler.Options{}, nil)
	e.edit("app.yaml", v13+"imports: ['"+web.URL+"/types.yaml']")
	e.await("app.yaml", "0:0-48 warning[unknown-key] "+web.URL+"/types.yaml:29:5: unknown key")
	e.edit("app.yaml", v13+"imports: ['"+web.URL+"/ty']")
	e.await("app.yaml", "it has not been downloaded yet")
	e.edit("app.yaml", v13+"imports: ['"+web.URL+"/typo.yaml']")
	e.notify("textDocument/didSave", object{"textDocument": e.document("app.yaml")})
	e.await("app.yaml", "404")
	mutex.Lock()
	defer mutex.Unlock()
	if want := []string{"/types.yaml", "/typo.yaml"}; !slices.Equal(fetched, want) {
		t.Errorf("fetched %q, want %q", fetched, want)
	}
}

const endless = v13 + `metadata:
  puccini.scriptlet:tosca.function.spin: "exports.evaluate = function () { for (;;) {} };"
topology_template:
  node_templates:
    a:
      type: Compute
      capabilities: {host: {properties: {num_cpus: {spin: []}}}}
`

func TestAnEndlessScriptTimesOut(t *testing.T) {
	e := start(t, compiler.Options{Timeout: 300 * time.Millisecond}, nil)
	e.edit("app.yaml", endless)
	e.await("app.yaml", "script-timeout")
}

func TestAnEditCancelsTheCheck(t *testing.T) {
	e := start(t, compiler.Options{Timeout: time.Hour}, nil)
	e.edit("app.yaml", endless)
	time.Sleep(200 * time.Millisecond)
	if got := e.hover("app.yaml", v13+"node_ty‸pes:"); got == "" {
		t.Error("no hover while a check runs")
	}
	e.await("app.yaml", "empty-section")
}

func codeOf(err error) jsonrpc2.Code {
	if failure, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return failure.Code
	}
	return 0
}

func TestCancelledRequest(t *testing.T) {
	e := start(t, compiler.Options{}, library())
	params := e.edit("app.yaml", manyNodes(20_000))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		// The request's number follows that of "initialize".
		for ctx.Err() == nil {
			_ = e.conn.Notify(context.Background(), "$/cancelRequest", object{"id": 2})
		}
	}()
	if _, err := e.conn.Call(ctx, "textDocument/completion", params, nil); codeOf(err) != -32800 {
		t.Errorf("got %v, want RequestCancelled", err)
	}
}

func TestLifecycle(t *testing.T) {
	e := connect(t, compiler.Options{}, nil)
	refuses := func(method string, params any, want jsonrpc2.Code) {
		t.Helper()
		if _, err := e.conn.Call(t.Context(), method, params, nil); codeOf(err) != want {
			t.Errorf("%s: got %v, want code %d", method, err, want)
		}
	}
	refuses("textDocument/hover", object{}, jsonrpc2.ServerNotInitialized)
	e.call("initialize", object{}, nil)
	refuses("textDocument/rename", object{}, jsonrpc2.MethodNotFound)
	refuses("textDocument/hover", object{"position": "here"}, jsonrpc2.InvalidParams)
	e.notify("textDocument/didOpen", object{"textDocument": 1})
	e.notify("$/cancelRequest", object{})
	e.notify("$/unheardOf", nil)
	params := e.edit("app.yaml", v13)
	params["position"] = object{"line": 99, "character": 99}
	e.call("textDocument/completion", params, nil)
	e.call("shutdown", nil, nil)
	refuses("textDocument/hover", params, jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	if err := <-e.served; err != nil {
		t.Error(err)
	}

	e = start(t, compiler.Options{}, nil)
	e.notify("exit", nil)
	if err := <-e.served; !errors.Is(err, lsp.ErrNoShutdown) {
		t.Errorf("got %v after an exit without shutdown", err)
	}
}
