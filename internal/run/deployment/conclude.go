package deployment

import (
	"fmt"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/flow"
)

// Conclude notes in the Header that the plan has ended, and what is deployed now.
func (r *Run) Conclude(now time.Time) {
	h := &r.State.Header
	h.Run.Status, h.Run.Ended = Failed, now
	if _, succeeded := r.State.Record.Outcomes(r.Plan); !succeeded {
		return
	}
	h.Run.Status = Succeeded
	switch h.Run.Workflow {
	case Install, Update:
		h.Deployed, h.Installed = h.Run.Version, true
	case Uninstall:
		h.Deployed, h.Installed = Version{}, false
	}
}

// Outcomes returns the outcome of each participant of a plan that has ended.
func (r *Run) Outcomes() *data.Map {
	outcomes, _ := r.State.Record.Outcomes(r.Plan)
	named := &data.Map{}
	for i, scope := range r.Plan.Scopes {
		if scope.Participant != "" {
			named.Set(scope.Participant, string(outcomes[i]))
		}
	}
	return named
}

// Outputs returns the topology's outputs, unless it is uninstalled, and the
// plan's. They are not masked. One that has no value is null, with a warning.
func (r *Run) Outputs() (outputs *data.Map, warnings diag.Problems) {
	outputs = &data.Map{}
	add := func(written, inputs *data.Map) {
		site := r.current.focus(nil, inputs)
		for name, value := range written.All() {
			plain, err := valueOf(r.current.evaluator.Evaluate(value, site))
			if err != nil {
				plain = nil
				warnings = append(warnings, diag.Problem{Severity: diag.Warning, Code: diag.CodeMissingValue, Message: r.Masker.Text(fmt.Sprintf("output %q: %v", name, err))})
			}
			outputs.Set(name, Simplified(plain))
		}
	}
	if r.State.Run.Workflow != Uninstall {
		add(graph.Outputs(graph.Topology(r.current.root)), nil)
	}
	// With no step there is nothing to evaluate, and so no error.
	inputs, _ := r.visibleInputs(nil)
	add(graph.Outputs(r.Plan.Data), inputs)
	return outputs, warnings
}

// Blocked returns the steps that are pending in a plan that has ended.
func (r *Run) Blocked() (ids []string) {
	for i := range r.Plan.Steps {
		if r.State.Record.Status(i) == flow.Pending {
			ids = append(ids, r.Plan.Steps[i].ID)
		}
	}
	return ids
}

// Remaining returns the instances that runs have touched and not deleted, and
// that the Clout does not have.
func (r *Run) Remaining() (nodes []Entity) {
	for _, fact := range r.State.Facts.All() {
		e := fact.Of
		if e.Vertex == "" || e != e.Node().anywhere() || r.State.Facts.State(e) == "deleted" {
			continue
		}
		vertex := graph.Vertex(r.current.root, e.Vertex)
		if vertex == nil || e.Instance >= instanceCount(vertex) {
			nodes = append(nodes, e)
		}
	}
	return nodes
}
