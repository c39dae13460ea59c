package planner

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/script/host"
)

// runAgainst runs a script with a Clout, if one is given, as the document "old".
func runAgainst(ctx context.Context, root *data.Map, script string, old *host.Document, options host.Options) (*host.Result, diag.Problems) {
	if old == nil {
		return host.Run(ctx, root, script, options)
	}
	named := *old
	named.Name = "old"
	options.Documents = append(slices.Clone(options.Documents), named)
	result, problems := host.Run(ctx, root, script, options)
	// Most old Clouts are ready, and are then read only once.
	if !slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.Code == diag.CodeUnusableOld }) {
		return result, problems
	}
	ready, earlier := resolved(ctx, *old, host.Options{Builtin: options.Builtin, Timeout: options.Timeout})
	if ready == nil {
		return nil, earlier
	}
	options.Documents[len(options.Documents)-1] = host.Document{Name: named.Name, File: named.File, Data: ready}
	result, problems = host.Run(ctx, root, script, options)
	return result, append(earlier, problems...)
}

// resolved returns a Clout after resolving it, and replaying its allocation if it has one.
func resolved(ctx context.Context, document host.Document, options host.Options) ([]byte, diag.Problems) {
	c, _, err := clout.Read(bytes.NewReader(document.Data), document.File)
	if err != nil {
		return nil, problemsOf(err)
	}
	script := "tosca.resolve"
	if graph.Topology((*data.Map)(c)).Has(graph.AllocationKey) {
		script = "tosca.allocate"
	}
	result, problems := host.Run(ctx, (*data.Map)(c), script, options)
	if result == nil {
		return nil, problems
	}
	var encoded bytes.Buffer
	if err := (*clout.Clout)(result.Root).Write(&encoded, clout.CBOR); err != nil {
		return nil, append(problems, problemsOf(err)...)
	}
	return encoded.Bytes(), problems
}

func problemsOf(err error) diag.Problems {
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		return problems
	}
	return diag.Problems{{Code: diag.CodeInvalidClout, Message: err.Error()}}
}
