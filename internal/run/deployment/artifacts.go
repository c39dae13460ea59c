package deployment

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// ArtifactPath lets an artifact travel with the operation that is being evaluated.
func (t *topology) ArtifactPath(of eval.Entity, name, place string, isLent bool) (string, bool) {
	artifact := data.MapAt(graph.Properties(graph.Vertex(t.root, of.Vertex)), graph.ArtifactsKey, name)
	// An image that is not at hand is a name, for whatever runs it to look up.
	isImageName := graph.IsA(artifact, "tosca::Deployment.Image") && !artifact.Has(graph.DigestKey)
	if t.subject == nil || place == "" && isImageName {
		return "", false
	}
	file, err := t.fileOf(data.StringAt(artifact, graph.FilenameKey), artifact)
	if err != nil {
		if place != "" || file.IsFolder {
			t.undeliverable = cmp.Or(t.undeliverable, fmt.Errorf("the artifact %q cannot be delivered: %w", name, err))
		}
		return "", false
	}
	file.Place, file.IsLent, file.IsArtifact = place, isLent, true
	t.artifacts = append(t.artifacts, file)
	return cmp.Or(place, path.Join(executor.WorkFolder, file.Path)), true
}

func (t *topology) artifactsOf(step *data.Map) *data.Map {
	return data.MapAt(graph.Properties(graph.Vertex(t.root, graph.NodeID(data.StringAt(step, graph.NodeKey)))), graph.ArtifactsKey)
}

func hasDeployPath(artifacts *data.Map) bool {
	for name := range artifacts.All() {
		if data.MapAt(artifacts, name).Has(graph.TargetPathKey) {
			return true
		}
	}
	return false
}

// delivery is where a step puts the artifacts of its node that have a deploy_path.
type delivery struct {
	host inventory.Host
	// err says why the node has no host for them.
	err error
}

// planDeliveries gives each node's artifacts to its create. With none, they go
// to the step that begins the node's life, which then takes time.
func (r *Run) planDeliveries() {
	r.deliveries = map[*flow.Step]delivery{}
	steps := map[Entity][]*flow.Step{}
	for i := range r.Plan.Steps {
		step := &r.Plan.Steps[i]
		isOwn := !step.Data.Has(graph.RequirementKey) && !step.Data.Has(graph.GroupKey) && !step.Data.Has(graph.OldKey)
		if step.Action != flow.Synchronize && isOwn && hasDeployPath(r.current.artifactsOf(step.Data)) {
			steps[r.Subject(i)] = append(steps[r.Subject(i)], step)
		}
	}
	for _, own := range steps {
		var creation, beginning *flow.Step
		var host inventory.Host
		for _, step := range own {
			switch {
			case step.Action == flow.Operation && r.current.operationOf(step.Data).name == "create":
				creation, r.deliveries[step] = step, delivery{host: hostOf(step.Data)}
			case step.Action == flow.Operation:
				host = cmp.Or(host, hostOf(step.Data))
			case data.StringAt(step.Data, graph.StateKey) == "creating", data.StringAt(step.Data, graph.DelegateKey) == Install:
				beginning = step
			}
		}
		if beginning == nil && r.State.Run.Workflow == Install {
			beginning = own[0]
		}
		if creation == nil && beginning != nil {
			r.deliveries[beginning] = r.deliveryAt(beginning, host)
		}
	}
}

// deliveryAt takes the host of one of the node's operations, if it has any.
func (r *Run) deliveryAt(step *flow.Step, host inventory.Host) delivery {
	switch {
	case r.moduleAction(step) != "" && r.current.isCompute(subjectOf(step.Data).Name()):
		return delivery{}
	case r.moduleAction(step) != "":
		return delivery{err: errors.New("a module makes its node, which is not a host")}
	case step.Action == flow.Delegate && r.reachesHost(step):
		return delivery{host: delegatedHost(step)}
	case step.Action == flow.Operation, host.Name != "":
		return delivery{host: host}
	case step.Action == flow.Delegate || step.Data.Has(graph.InstallationKey):
		return delivery{err: errors.New("its node has no operation, and no host of its own; give it a create")}
	}
	machine := r.current.machineOf(subjectOf(step.Data))
	return delivery{host: inventory.Host{Name: machine.Name(), Instance: machine.Instance}}
}

// deployedArtifacts returns those that a step puts at their deploy_path.
func (r *Run) deployedArtifacts(step *flow.Step) (files []executor.File, err error) {
	delivery, delivers := r.deliveries[step]
	if !delivers {
		return nil, nil
	}
	artifacts := r.current.artifactsOf(step.Data)
	for name := range artifacts.All() {
		artifact := data.MapAt(artifacts, name)
		if !artifact.Has(graph.TargetPathKey) {
			continue
		}
		file, err := r.current.fileOf(data.StringAt(artifact, graph.FilenameKey), artifact)
		if file.Place, file.IsArtifact = data.StringAt(artifact, graph.TargetPathKey), true; !executor.IsOutside(file.Place) && step.Action != flow.Operation {
			err = errors.New("the path is relative, and the node has no create operation to give it a folder")
		}
		if err = cmp.Or(delivery.err, err); err != nil {
			return nil, fmt.Errorf("the artifact %q cannot be put at its deploy_path: %w", name, err)
		}
		files = append(files, file)
	}
	return files, nil
}
