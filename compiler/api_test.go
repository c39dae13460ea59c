package compiler_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/js"
)

// The goroutines share options, a file system and a Clout. Run it with -race.
func TestConcurrentUse(t *testing.T) {
	options := compiler.Options{FS: os.DirFS("../testdata/puccini"), Quirks: []string{"onap"}}
	shared, problems := compiler.Compile(t.Context(), "kiosk.yaml", options)
	if shared == nil {
		t.Fatal(problems)
	}
	run := func(c *clout.Clout, port int) string {
		inputs := js.Inputs{Values: map[string]string{"port": strconv.Itoa(port)}}
		var text bytes.Buffer
		for _, script := range []string{"tosca.outputs", "tosca.workflows", "tosca.coerce"} {
			result, problems := js.Run(t.Context(), c, script, js.Options{Inputs: inputs})
			if result == nil || result.Write(&text, clout.JSON) != nil {
				t.Errorf("%s: %v", script, problems)
			}
		}
		return text.String()
	}
	var group sync.WaitGroup
	for i := range 4 {
		group.Go(func() {
			port := 8000 + 2*i
			own, problems := compiler.Compile(t.Context(), "kiosk.yaml", options)
			var stored bytes.Buffer
			if own == nil || shared.Write(&stored, clout.CBOR) != nil {
				t.Error("cannot compile or write:", problems)
				return
			}
			reread, _, err := clout.Read(&stored, "kiosk.cbor")
			got := run(shared, port)
			if err != nil || got != run(own, port) || got != run(reread, port) {
				t.Errorf("port %d: the results differ (%v)", port, err)
			}
			if want := fmt.Sprintf(`"north:%d"`, port); !bytes.Contains([]byte(got), []byte(want)) {
				t.Errorf("the outputs lack %s", want)
			}
		})
	}
	group.Wait()
}

func TestAnEndedContextStopsTheCompiler(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, unresolved := range []bool{false, true} {
		c, problems := compiler.Compile(ctx, "kiosk.yaml", compiler.Options{FS: os.DirFS("../testdata/puccini"), Unresolved: unresolved})
		if c != nil || len(problems) != 1 || problems[0].Code != "canceled" {
			t.Errorf("unresolved %t: got %v", unresolved, problems)
		}
	}
}

func TestNothingOutsideTheFileSystemIsRead(t *testing.T) {
	outside := t.TempDir() + "/types.yaml"
	if err := os.WriteFile(outside, []byte("tosca_definitions_version: tosca_2_0"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, reference := range []string{outside, "file://" + outside, "../../../../../.." + outside} {
		files := fstest.MapFS{"app.yaml": {Data: fmt.Appendf(nil, "tosca_definitions_version: tosca_2_0\nimports: [%q]", reference)}}
		if problems := compiler.Validate(t.Context(), "app.yaml", compiler.Options{FS: files}); !problems.HasErrors() {
			t.Errorf("%s was read", reference)
		}
	}
}
