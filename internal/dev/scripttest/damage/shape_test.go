package damage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// These lists are written from the manual, and not taken from the description that they test.
var (
	// nameHolders are the keys of maps whose own keys are names that users choose.
	nameHolders = strings.Fields(`vertexes properties attributes inputs outputs types capabilities requirements interfaces operations
		notifications artifacts workflows files data nodes relationships groups policies functions multipliers triggers available when
		nodeTemplatePropertyValidators capabilityPropertyValidators allocation providers parts choreographies participants sets variables
		options workflowInputs`)
	ourMetadata = []any{"puccini", "partitura"}
)

// isUsersData reports whether anything may stand at a path.
func isUsersData(path codec.Path) bool {
	for i, step := range path {
		switch rest := path[i+1:]; {
		case step == "$primitive",
			step == "metadata" && len(rest) > 0 && !slices.Contains(ourMetadata, rest[0]),
			step == "attributes" && len(rest) > 0 && (path[2] == "allocation" || strings.HasPrefix(fmt.Sprint(path[1]), "host:")),
			step == "outputs" && len(rest) > 1 && slices.Contains(path, "operations") && path[0] == "vertexes":
			return true
		}
	}
	return false
}

func isName(path codec.Path) bool {
	if len(path) < 2 {
		return false
	}
	holder, _ := path[len(path)-2].(string)
	isElement := holder == "properties" && (len(path) == 2 || len(path) == 4 || path[len(path)-4] == "edgesOut")
	return slices.Contains(nameHolders, holder) && !isElement || slices.Contains(path[:len(path)-1], "capabilityPropertyValidators") && len(holder) > 0
}

func misspelt(root *data.Map, path codec.Path) any {
	key, holder := path[len(path)-1].(string), at(root, path[:len(path)-1]).(*data.Map).Clone()
	holder.Set(key+"z", holder.Get(key))
	holder.Delete(key)
	return change(root, path[:len(path)-1], holder)
}

// resultOf returns what a Clout plans and outputs, or "" if that fails.
func resultOf(t *testing.T, root *data.Map, workflow string) string {
	var text strings.Builder
	for _, script := range []string{"outputs", "bpmn"} {
		result, _ := runScript(t, root, script, workflow)
		if result == nil || result.Write(&text, clout.JSON) != nil {
			return ""
		}
	}
	return text.String()
}

// A value of the right shape makes another Clout, which no reader can tell from a sound one. All else must show.
func TestAWrongShapeOrKeyIsRefusedOrChangesNothing(t *testing.T) {
	tried := map[string]bool{}
	for _, s := range samples(t) {
		// Its values are plain data.
		if graph.IsCoerced(s.root) {
			continue
		}
		for _, group := range s.places {
			path := group[0]
			key, isKey := path[len(path)-1].(string)
			place := fmt.Sprint(len(path), path[0], path[max(len(path)-2, 0):])
			if tried[place] || isUsersData(path) {
				continue
			}
			tried[place] = true
			damaged := map[string]any{}
			if isKey && !isName(path) {
				damaged[key+"z"] = misspelt(s.root, path)
			}
			for _, oddity := range []any{nil, "x", int64(7), []any{true}, data.NewMap("x", 1.5)} {
				if kind := graph.Describe(oddity); kind != graph.Describe(at(s.root, path)) {
					damaged[kind] = change(s.root, path, oddity)
				}
			}
			for how, root := range damaged {
				if graph.Check(root.(*data.Map)) != nil {
					continue
				}
				t.Logf("%s: %s at %s passes the check", s.name, how, path)
				if got := resultOf(t, root.(*data.Map), s.workflow); got != "" && got != resultOf(t, s.root, s.workflow) {
					t.Errorf("%s with %s at %s succeeds with another result", s.name, how, path)
				}
			}
		}
	}
	if len(tried) < 500 {
		t.Errorf("only %d places were tried", len(tried))
	}
}
