package deployment

import (
	"bytes"
	"context"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
)

// Clouts returns the encoding of a Clout or a plan in a deployment's state, by its digest.
type Clouts func(digest string) []byte

// EncodeClout writes a Clout as a state stores it.
func EncodeClout(root *data.Map) (encoded []byte, digest string, err error) {
	var buffer bytes.Buffer
	err = (*clout.Clout)(root).Write(&buffer, clout.CBOR)
	return buffer.Bytes(), executor.Digest(buffer.Bytes()), err
}

// EncodePart does the same for a part of one, such as a plan's vertex.
func EncodePart(part *data.Map) (encoded []byte, digest string, err error) {
	var buffer bytes.Buffer
	err = codec.Write(&buffer, part, codec.CBOR)
	return buffer.Bytes(), executor.Digest(buffer.Bytes()), err
}

// Root returns a stored Clout.
func (clouts Clouts) Root(digest string) (*data.Map, error) {
	c, _, err := clout.Read(bytes.NewReader(clouts(digest)), "the stored Clout")
	return (*data.Map)(c), err
}

// Planned returns the Clout of a run, with its plan.
func (clouts Clouts) Planned(run Summary) (*data.Map, error) {
	root, err := clouts.Root(run.Clout)
	if err != nil || run.Plan == "" {
		return root, err
	}
	plan, _, err := codec.Read("the stored plan", clouts(run.Plan))
	return data.With(root, []string{graph.VertexesKey, graph.PlanID(run.Workflow)}, plan), err
}

// Reopen returns the latest run of a state as it stands. An error means that the state is damaged.
func Reopen(ctx context.Context, state *State, options Options) (*Run, error) {
	root, err := options.Clouts.Planned(state.Run)
	if err != nil {
		return nil, err
	}
	return NewRun(ctx, root, state, options)
}

// AtRest returns a run of no steps on the deployed Clout, for the values that it has now.
func AtRest(ctx context.Context, state State, clouts Clouts) (*Run, error) {
	root, err := clouts.Root(state.RecordedClouts()[0])
	if err != nil {
		return nil, err
	}
	state.Run, state.Record = Summary{Version: state.Deployed}, nil
	plan := data.NewMap(graph.NameKey, "", graph.StepsKey, []any{})
	return NewRun(ctx, data.With(root, []string{graph.VertexesKey, graph.PlanID(""), graph.PropertiesKey}, plan), &state, Options{Clouts: clouts})
}
