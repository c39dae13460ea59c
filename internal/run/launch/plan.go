package launch

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/codec"
	"github.com/partitura/partitura/internal/data"
	"github.com/partitura/partitura/internal/graph"
	"github.com/partitura/partitura/internal/host"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
)

func (l *launcher) encode(root *data.Map) (encoded []byte, digest string, ok bool) {
	var buffer bytes.Buffer
	if err := codec.Write(&buffer, root, codec.CBOR); err != nil {
		return nil, "", l.report(diag.Problem{Code: "invalid-clout", Message: err.Error()})
	}
	return buffer.Bytes(), executor.Digest(buffer.Bytes()), true
}

// Decode returns the root of a Clout that a Launch has encoded.
func Decode(encoded []byte) (*data.Map, error) {
	datum, _, err := codec.Read("the stored Clout", encoded)
	if err != nil {
		return nil, err
	}
	root, _ := datum.(*data.Map)
	if format, _ := data.IntAt(data.MapAt(root, "metadata", "partitura"), "format"); format > graph.Format {
		return nil, fmt.Errorf("the stored Clout has format %d, and needs a later release", format)
	}
	return root, nil
}

func (l *launcher) stored(digest string) *data.Map {
	root, err := Decode(l.clouts(digest))
	if err != nil {
		l.report(diag.Problem{Code: "damaged-state", Message: err.Error()})
	}
	return root
}

// plan replaces the Clout with one that has the workflow's plan. The planner
// allocates from an inventory's providers, and keeps the choices of "old".
func (l *launcher) plan(source string) bool {
	deployed := l.state.Deployed
	options := l.Script
	options.Inputs, options.Arguments = host.Inputs{}, nil
	isUpdate := l.Workflow == deployment.Update
	switch {
	case isUpdate && deployed.Clout == "":
		return l.refuse("run install first", "nothing is installed, so there is nothing to update")
	case deployed.Source == source && !isUpdate:
		// It has the hosts that were chosen.
		if l.Root, l.rebound = l.stored(deployed.Clout), false; l.Root == nil {
			return false
		}
	case deployed.Clout != "":
		if !isUpdate && l.Workflow != deployment.Install {
			l.report(diag.Problem{Severity: diag.Warning, Code: "state-conflict", Message: "this is not the Clout that is deployed, or it has other inputs"})
		}
		options.Documents = append(slices.Clone(options.Documents), host.Document{Name: "old", File: "the deployed Clout", Data: l.clouts(deployed.Clout)})
	}
	if l.rebound && !l.runScript("tosca.resolve", options) {
		return false
	}
	options.Arguments = map[string]string{}
	maps.Copy(options.Arguments, l.Script.Arguments)
	options.Arguments["workflow"] = l.Workflow
	return l.runScript("tosca.plan", options)
}

func (l *launcher) runScript(name string, options host.Options) bool {
	result, problems := host.Run(l.ctx, l.Root, name, options)
	if !l.report(problems...) {
		return false
	}
	l.Root = result.Root
	return true
}
