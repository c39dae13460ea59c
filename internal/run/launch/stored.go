package launch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
)

// encode writes the Clout as a state stores it, and returns its digest.
func (l *launcher) encode(w io.Writer) (digest string, ok bool) {
	sum := sha256.New()
	if err := (*clout.Clout)(l.Root).Write(io.MultiWriter(sum, w), clout.CBOR); err != nil {
		return "", l.report(diag.Problem{Code: diag.CodeInvalidClout, Message: err.Error()})
	}
	return executor.DigestOf(sum), true
}

// keep gives the Clout to the Launch, and returns its digest.
func (l *launcher) keep() (digest string, ok bool) {
	var encoded bytes.Buffer
	digest, ok = l.encode(&encoded)
	l.launch.Clout = encoded.Bytes()
	return digest, ok
}

// Decode returns the root of a Clout that a Launch has encoded.
func Decode(encoded []byte) (*data.Map, error) {
	c, _, err := clout.Read(bytes.NewReader(encoded), "the stored Clout")
	return (*data.Map)(c), err
}

func (l *launcher) stored(digest string) *data.Map {
	root, err := Decode(l.clouts(digest))
	if err != nil {
		l.report(diag.Problem{Code: diag.CodeDamagedState, Message: err.Error()})
	}
	return root
}

// Reopen returns the latest run of a state as it stands. An error means that the state is damaged.
func Reopen(ctx context.Context, state *deployment.State, clouts Clouts, options deployment.Options) (*deployment.Run, error) {
	root, err := Decode(clouts(state.Run.Clout))
	if err != nil {
		return nil, err
	}
	return deployment.NewRun(ctx, root, state, options)
}
