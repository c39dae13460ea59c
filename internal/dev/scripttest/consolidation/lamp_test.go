package consolidation_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/tools/bpel4chor"
	"github.com/partitura/partitura/js"
)

const lamp = "../../../../examples/lamp/"

func document(t testing.TB, name string, c *clout.Clout) js.Document {
	t.Helper()
	var text strings.Builder
	if err := c.Write(&text, clout.JSON); err != nil {
		t.Fatal(err)
	}
	return js.Document{Name: name, File: name, Data: []byte(text.String())}
}

func mergedLAMP(t *testing.T) *clout.Clout {
	composition, err := os.ReadFile(lamp + "composition.yaml")
	if err != nil {
		t.Fatal(err)
	}
	documents := []js.Document{{Name: "composition", File: "composition.yaml", Data: composition}}
	for _, part := range []string{"php", "mysql"} {
		documents = append(documents, document(t, part, compile(t, lamp+part+".yaml", compiler.Options{Unresolved: true})))
	}
	return run(t, emptyClout(t), "tosca.merge", js.Options{Documents: documents})
}

func importedLAMP(t *testing.T) *clout.Clout {
	bundle, err := bpel4chor.ReadFolder(lamp + "bpel4chor")
	if err != nil {
		t.Fatal(err)
	}
	return imported(t, emptyClout(t), bundle, nil)
}

// managementTask leaves out the receive that triggers the whole plan from outside.
func managementTask(step *data.Map) string {
	if name := taskName(step); name != "" && name != "Start" {
		return data.StringAt(step, "id")
	}
	return ""
}

// The figures are those of the paper's example: two chains of five tasks, and one task after both.
func TestLAMP(t *testing.T) {
	for _, example := range []struct {
		name                string
		clout               *clout.Clout
		webServer, outcomes string
	}{
		{"install", mergedLAMP(t), "php/apache.Standard.create", "| mysql completed, php faulted, wire blocked"},
		{"lamp", importedLAMP(t), "InstallWebserver", "| coordination blocked, mysql completed, php faulted, wire blocked"},
	} {
		for _, cleanUp := range []bool{false, true} {
			plan := consolidated(t, example.clout, example.name, cleanUp)
			tasks := slices.DeleteFunc(stepsOf(plan), func(step *data.Map) bool { return managementTask(step) == "" })
			// Here `after` alone shows the order.
			pairs := orderOf(plan, managementTask, "after")
			if len(tasks) != 11 || len(pairs) != 30 || directPairs(pairs) != 10 {
				t.Errorf("%s: %d tasks, %d ordered pairs and %d direct ones, want 11, 30 and 10", example.name, len(tasks), len(pairs), directPairs(pairs))
			}
			all := play(t, plan, scenario{byParticipant: true})
			if len(all) != 252 || strings.Contains(strings.Join(all, ""), "blocked") {
				t.Errorf("%s: %d traces such as %q, want 252 that complete", example.name, len(all), all[0])
			}
			for _, trace := range play(t, plan, scenario{byParticipant: true, example.webServer: true}) {
				if strings.Count(trace, "mysql:") != 5 || strings.Count(trace, "php:") != 3 || strings.Contains(trace, "wire:") || !strings.HasSuffix(trace, example.outcomes) {
					t.Fatalf("%s: when the web server fails: %s", example.name, trace)
				}
			}
		}
	}
}

func directPairs(pairs []string) (count int) {
	for _, pair := range pairs {
		first, last, _ := strings.Cut(pair, "<")
		if !slices.ContainsFunc(pairs, func(other string) bool {
			middle, fromFirst := strings.CutPrefix(other, first+"<")
			return fromFirst && slices.Contains(pairs, middle+"<"+last)
		}) {
			count++
		}
	}
	return count
}

func TestLAMPBeforeCleanUp(t *testing.T) {
	plan := consolidated(t, importedLAMP(t), "lamp", false)
	var spheres, synchronizing, waits int
	for _, scope := range data.ListAt(plan, "scopes") {
		if scope.(*data.Map).Has("participant") {
			spheres++
		}
	}
	for _, step := range stepsOf(plan) {
		if waits += len(data.ListAt(step, "wait")); !step.Has("task") {
			synchronizing++
		}
	}
	if spheres != 4 || synchronizing != 12 || waits != 6 {
		t.Errorf("%d spheres, %d synchronizing steps and %d wait links, want 4, 12 and 6", spheres, synchronizing, waits)
	}
	if trace := play(t, plan, scenario{})[0]; !strings.Contains(trace, "InvokeSetDBOperation(CreateDBInstance)") {
		t.Errorf("the database's endpoint does not reach the application: %s", trace)
	}
}
