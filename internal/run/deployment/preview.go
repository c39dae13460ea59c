package deployment

import (
	"context"
	"slices"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/tofu"
)

// This file asks OpenTofu what an update would do, before that is planned for good.

// Question is a request for the plan of one module.
type Question struct {
	Of Entity
	// Request has no Module if the variables are known only once other steps have run.
	Request executor.Request
	// Names has, for each output that is known by other names too, what readers call it.
	Names func(output string) []string
	// HasSecret says that one is among the variables, so that any value of a resource may be made of it.
	HasSecret bool
	Err       error
}

// StepAbout returns the keys that name an instance or an allocated host in a step.
func StepAbout(e Entity, id string) *data.Map {
	host := e.Host()
	if host.Provider != "" {
		return data.NewMap(graph.IDKey, id, graph.AfterKey, []any{}, graph.NodeKey, host.Provider, graph.HostKey, host.Name, graph.ProviderKey, host.Provider)
	}
	step := data.NewMap(graph.IDKey, id, graph.AfterKey, []any{}, graph.NodeKey, e.Name())
	if e.Instance > 0 {
		step.Set(graph.InstanceKey, int64(e.Instance))
	}
	data.Put(step, graph.InstallationKey, e.Installation)
	return step
}

// Fates tells which workspaces a plan destroys, and which it makes.
func (r *Run) Fates() (goes map[Entity]bool, comes []Entity) {
	goes = map[Entity]bool{}
	for i := range r.Plan.Steps {
		step := &r.Plan.Steps[i]
		switch e := ownerOf(step.Data); r.moduleAction(step) {
		case tofu.Destroy:
			goes[e] = true
		case tofu.Apply:
			if _, isSpare := r.spares[e]; !isSpare && r.State.Facts.Workspace(e) == nil && !slices.Contains(comes, e) {
				comes = append(comes, e)
			}
		}
	}
	return goes, comes
}

// Questions returns what an apply to each entity would ask of OpenTofu, as a preview, and the run that has their files.
func (r *Run) Questions(ctx context.Context, entities []Entity) ([]Question, *Run, error) {
	steps := make([]any, len(entities))
	for i, e := range entities {
		step := StepAbout(e, e.sortKey())
		if creation, isModule := r.current.creationOf(e); isModule {
			step.Set(graph.OperationKey, creation)
		} else {
			step.Set(graph.DelegateKey, Install)
		}
		steps[i] = step
	}
	state, options := *r.State, r.options
	state.Record, options.Dry = nil, false
	plan := data.NewMap(graph.PropertiesKey, data.NewMap(graph.NameKey, state.Run.Workflow, graph.StepsKey, steps))
	asking, err := NewRun(ctx, data.With(r.current.root, []string{graph.VertexesKey, graph.PlanID(state.Run.Workflow)}, plan), &state, options)
	if err != nil {
		return nil, nil, err
	}
	// The resources hold values of the deployed Clouts too.
	for _, digest := range state.RecordedClouts() {
		if err := asking.openRecorded(digest); err != nil {
			return nil, nil, err
		}
	}
	asking.learnSecrets()
	asking.Files, asking.hosts, asking.providers = r.Files, r.hosts, r.providers
	clear(asking.deliveries)
	questions := make([]Question, len(entities))
	for i, e := range entities {
		questions[i] = asking.question(i, e)
	}
	return questions, asking, nil
}

func (r *Run) question(i int, e Entity) Question {
	o := r.current.operationOf(r.Plan.Steps[i].Data)
	q := Question{Of: e, Names: func(output string) []string {
		names := []string{output, o.interfaceName + ".create." + output}
		for _, part := range data.ListAt(graph.Outputs(o.data), output) {
			name, _ := part.(string)
			names = append(names, name)
		}
		return names
	}}
	w := r.State.Facts.Workspace(e)
	for edge := range r.current.edgesOf(e) {
		if target := targetOf(edge); r.State.Facts.Instance(target) == nil && !r.current.isAllocated(target) && (w == nil || w.ReadsTosca) {
			return q
		}
	}
	request, err := r.request(i)
	switch {
	case isUnknown(err):
	case err != nil || request.Module == nil:
		q.Err = err
	default:
		q.Request, request.Module.Action = request, tofu.Preview
		variables := readObject(request.Module.Variables)
		q.HasSecret = !data.Equal(r.Masker.Data(variables), variables) || slices.ContainsFunc(variables.Keys(), func(name string) bool {
			return o.inputs(r.Plan.Steps[i].Data).Has(name) && r.ShownInput(i, executor.Input{Name: name}) != ""
		})
	}
	return q
}

// moduleDeletions returns the resources that the shown plans destroy or replace, where their instance stays.
func (r *Run) moduleDeletions(known []Deletion) (deletions []Deletion) {
	if len(r.State.Run.Plans) == 0 {
		return nil
	}
	for _, fact := range r.State.Facts.Made() {
		shown := r.State.Run.Plans[fact.Module.ID]
		if len(shown.Deletes) > 0 && !shown.IsKept && !slices.ContainsFunc(known, func(d Deletion) bool { return d.Of == fact.Of }) {
			deletions = append(deletions, Deletion{Of: fact.Of, Action: "change", Reason: shown.Reason})
		}
	}
	return deletions
}
