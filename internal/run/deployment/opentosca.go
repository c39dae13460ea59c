package deployment

import (
	"fmt"
	"path"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/executor"
)

// This file is what a run does for the operations of TOSCA 1.0 XML.

func (o operation) artifactType() string {
	return graph.TypeName(data.MapAt(o.data, graph.FilesKey, data.StringAt(o.data, graph.ImplementationKey)))
}

// ownNode returns the key of the step that names the node whose operation it is.
func (o operation) ownNode() (nodeKey, instanceKey string) {
	if data.StringAt(o.data, graph.HostKey) == "TARGET" {
		return graph.TargetKey, graph.TargetInstanceKey
	}
	return graph.NodeKey, graph.InstanceKey
}

// followOpenTOSCA gives a request OpenTOSCA's conventions if its script follows them, or says why it cannot run.
func (t *topology) followOpenTOSCA(request *executor.Request, o operation, step *data.Map) error {
	nodeKey, instanceKey := o.ownNode()
	node := data.StringAt(step, nodeKey)
	switch o.artifactType() {
	case graph.OpenTOSCAService:
		file := path.Base(data.StringAt(o.data, graph.ImplementationKey))
		return fmt.Errorf("only OpenTOSCA's container can run %q; if node %q exists already, list it under \"supplied\" in the inventory", file, node)
	case graph.OpenTOSCABash, graph.OpenTOSCAPython:
		request.OpenTOSCA = &executor.OpenTOSCA{Outputs: data.MapAt(o.data, graph.OutputsKey).Keys(), Node: t.toscaID(node, step, instanceKey)}
	default:
		return nil
	}
	// Such a script passes over an artifact that it does not find, and succeeds.
	_, parts, _ := values.CallOf(data.MapAt(graph.Inputs(o.data), "DAs"))
	for _, part := range parts {
		call, _ := part.(*data.Map)
		if _, arguments, _ := values.CallOf(call); len(arguments) == 2 {
			name, _ := arguments[1].(*data.Map)
			artifact := data.MapAt(graph.Properties(graph.Vertex(t.root, graph.NodeID(node))), graph.ArtifactsKey, data.StringAt(name, graph.PrimitiveKey))
			if _, err := t.fileOf(data.StringAt(artifact, graph.FilenameKey), artifact); err != nil {
				return err
			}
		}
	}
	return nil
}
