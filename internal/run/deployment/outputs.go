package deployment

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
)

// outputsOf joins what a playbook gave to set_stats with the file of outputs, which wins.
func outputsOf(result executor.Result) (*data.Map, error) {
	outputs, statsErr := parseOutputs(result.Stats)
	written, err := parseOutputs(result.Outputs)
	for name, value := range written.All() {
		outputs.Set(name, value)
	}
	return outputs, cmp.Or(statsErr, err)
}

// parseOutputs reads the file TOSCA_OUTPUTS. With an error it still returns
// what it has read, and it quotes nothing, as outputs may be secrets.
func parseOutputs(text string) (*data.Map, error) {
	outputs := &data.Map{}
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		datum, _, err := codec.ReadString("", text)
		if object, ok := datum.(*data.Map); ok && err == nil && json.Valid([]byte(text)) {
			return object, nil
		}
		return outputs, errors.New("its outputs start as a JSON object, and are not one")
	}
	lines := strings.Split(text, "\n")
	for at := 0; at < len(lines); at++ {
		line := strings.TrimSuffix(lines[at], "\r")
		name, value, isPair := strings.Cut(line, "=")
		if blockName, end, isBlock := strings.Cut(line, "<<"); isBlock && len(blockName) < len(name) {
			length := slices.Index(lines[at+1:], end)
			if length < 0 {
				return outputs, fmt.Errorf("the block that starts on line %d of its outputs has no end", at+1)
			}
			name, value, isPair = blockName, strings.Join(lines[at+1:at+1+length], "\n"), true
			at += length + 1
		}
		switch {
		case isPair && name != "" && !strings.ContainsAny(name, " \t"):
			outputs.Set(name, value)
		case strings.TrimSpace(line) != "":
			return outputs, fmt.Errorf("line %d of its outputs is not NAME=VALUE", at+1)
		}
	}
	return outputs, nil
}

// storeOutputs stores all of an operation's outputs, or none. Ansible may turn
// text into numbers or lists, so those of a playbook are also tried as text.
func (r *Run) storeOutputs(i int, outputs *data.Map, areStats bool) error {
	step := r.Plan.Steps[i].Data
	t := r.topologyOf(step)
	o, site := t.operationOf(step), t.focus(step, nil)
	mappings := graph.Outputs(o.data)
	for name := range mappings.All() {
		if outputs.Has(name) {
			continue
		}
		if value := t.evaluator.OutputDefault(site, o.interfaceName, o.name, name); value != nil {
			outputs = outputs.Clone()
			outputs.Set(name, value)
		} else {
			r.notice(i, "it has not written its output %q", name)
		}
	}
	var assignments []eval.Assignment
	for name, output := range outputs.All() {
		path := data.ListAt(mappings, name)
		if len(path) == 0 && name == "state" {
			continue
		}
		if len(path) == 0 {
			path = []any{"SELF", name}
		}
		assign := func(output any) (eval.Assignment, error) {
			assignment, err := t.evaluator.Assign(path, site, output)
			return assignment, cmp.Or(err, t.evaluator.CheckOutput(output, site, o.interfaceName, o.name, name))
		}
		assignment, err := assign(output)
		if _, isText := output.(string); err != nil && areStats && !isText {
			if asText, textErr := assign(JSON(output)); textErr == nil {
				assignment, err = asText, nil
			}
		}
		if err != nil {
			return fmt.Errorf("output %q: %w", name, err)
		}
		assignments = append(assignments, assignment)
	}
	if err := joinParts(assignments); err != nil {
		return err
	}
	for _, assignment := range assignments {
		r.noteAssignment(step, t.entity(assignment.Of), assignment)
		r.watchAssignment(t.entity(assignment.Of), assignment)
		r.setAttribute(t.entity(assignment.Of), assignment.Name, assignment.Value)
	}
	if step.Has(graph.TaskKey) {
		// No instance has run it, so only the attributes keep its outputs.
		for _, assignment := range assignments {
			r.noteSecretOutputs(t, t.entity(assignment.Of), outputs, assignments)
		}
		return nil
	}
	self, key := t.entity(eval.Entity{Vertex: site.Vertex, Index: site.Index, Edge: site.Edge}), o.interfaceName+"."+o.name
	r.noteSecretOutputs(t, self, outputs, assignments)
	r.watchOutputs(self, key, outputs)
	for _, e := range []Entity{self, self.anywhere()} {
		if earlier, _ := r.State.Facts.Get(e); outputs.Len() > 0 || earlier.Outputs.Has(key) {
			r.State.Facts.edit(e).Outputs.set(key, outputs)
		}
	}
	return nil
}

// joinParts makes each assignment that of a whole attribute, with the parts that those before it have set.
func joinParts(assignments []eval.Assignment) (err error) {
	type attribute struct {
		of   eval.Entity
		name string
	}
	wholes := map[attribute]any{}
	for i, a := range assignments {
		whole, isSet := wholes[attribute{a.Of, a.Name}]
		if !isSet {
			whole = a.Before
		}
		if assignments[i].Value, err = a.Into(whole); err != nil {
			return err
		}
		wholes[attribute{a.Of, a.Name}] = assignments[i].Value
	}
	return nil
}
