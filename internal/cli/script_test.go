package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/cli"
	"github.com/partitura/partitura/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"clout": func() {
			if os.Getenv(withWorkerVariable) != "" && len(os.Args) > 1 && slices.Contains([]string{"run", "call", "check", "notify"}, os.Args[1]) {
				os.Exit(runWithWorker())
			}
			os.Exit(cli.Clout())
		},
		"tosca": func() { os.Exit(cli.Tosca()) },
	})
}

// TestScript runs testdata/script/AREA/*.txtar. testdata/script/README.md says how to write one.
func TestScript(t *testing.T) {
	areas, err := os.ReadDir(filepath.Join(testenv.Root(t), "testdata", "script"))
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		if !area.IsDir() {
			continue
		}
		t.Run(area.Name(), func(t *testing.T) {
			testscript.Run(t, scriptParams(t, area.Name(), "embedded"))
		})
	}
}

func scriptParams(t *testing.T, area, engine string) testscript.Params {
	root := testenv.Root(t)
	return testscript.Params{
		Dir:                filepath.Join(root, "testdata", "script", area),
		UpdateScripts:      os.Getenv("UPDATE_GOLDEN") != "",
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", filepath.Join(root, "examples"))
			env.Setenv("TESTDATA", filepath.Join(root, "testdata"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("PARTITURA_KEY", testenv.Key)
			env.Values[testKey{}] = env.T()
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "embedded" && name != "temporal" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return name == engine, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"json":     assertJSON,
			"status":   assertStatus,
			"requires": requirePrograms,
			"serve":    serveFolder,
		},
	}
}

type testKey struct{}

func assertJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 && len(args) != 3 {
		ts.Fatalf("usage: json FILE PATH [VALUE]")
	}
	src := ts.ReadFile(args[0])
	root, format, err := codec.ReadString(args[0], src)
	ts.Check(err)
	if format == codec.JSON && !json.Valid([]byte(src)) {
		ts.Fatalf("%s is not valid JSON", args[0])
	}
	got, found := follow(root, args[1])
	holds := found
	if len(args) == 3 {
		if !found {
			ts.Fatalf("%s has nothing at %s", args[0], args[1])
		}
		want, _, err := codec.ReadString("VALUE", args[2])
		ts.Check(err)
		holds = data.Equal(got, want)
	}
	switch {
	case holds != negated:
	case found:
		var shown bytes.Buffer
		ts.Check(codec.Write(&shown, got, codec.JSON))
		ts.Fatalf("%s is %s", args[1], &shown)
	default:
		ts.Fatalf("%s has nothing at %s", args[0], args[1])
	}
}

// follow walks a path whose steps are parted by dots. A key may hold dots
// itself, and the step # is a collection's length.
func follow(datum any, path string) (any, bool) {
	if path == "" || path == "." {
		return datum, true
	}
	step, rest, _ := strings.Cut(path, ".")
	switch v := datum.(type) {
	case []any:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v) {
			return follow(v[i], rest)
		}
		return int64(len(v)), path == "#"
	case *data.Map:
		for key, value := range v.All() {
			if rest, ok := strings.CutPrefix(path+".", key+"."); ok {
				if found, ok := follow(value, strings.TrimSuffix(rest, ".")); ok {
					return found, true
				}
			}
		}
		return int64(v.Len()), path == "#"
	}
	return nil, false
}

func assertStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status NUMBER PROGRAM [ARGUMENT]...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

func requirePrograms(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err == nil {
			continue
		}
		if testenv.ProgramsRequired() {
			ts.Fatalf("%s is not installed, and .ci/run should have installed it", program)
		}
		ts.Value(testKey{}).(testscript.T).Skip(program + " is not installed")
	}
}
