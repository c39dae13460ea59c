package status

import (
	"bytes"
	"context"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/js"
)

// Page draws what Describe returns on the page of tosca.visualize. planned is the run's Clout, with its plan.
func Page(ctx context.Context, planned, report *data.Map) (*js.Result, error) {
	var encoded bytes.Buffer
	if err := codec.Write(&encoded, report, codec.CBOR); err != nil {
		return nil, err
	}
	options := js.Options{Builtin: true, Documents: []js.Document{{Name: "status", Data: encoded.Bytes()}}}
	page, problems := js.Run(ctx, (*clout.Clout)(planned), "tosca.visualize", options)
	if page == nil {
		return nil, problems
	}
	return page, nil
}
