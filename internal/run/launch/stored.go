package launch

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
)

func (l *launcher) encodable(err error) {
	if err != nil {
		l.report(diag.Problem{Code: diag.CodeInvalidClout, Message: err.Error()})
	}
}

func (l *launcher) digestOf(part *data.Map) string {
	_, digest, err := deployment.EncodePart(part)
	l.encodable(err)
	return digest
}

// keep gives the Launch an encoded Clout or plan, and returns its digest.
func (l *launcher) keep(encoded []byte, digest string, err error) string {
	l.encodable(err)
	l.launch.Clouts[digest] = encoded
	return digest
}

func (l *launcher) damaged(err error) bool {
	return l.report(diag.Problem{Code: diag.CodeDamagedState, Message: err.Error()})
}

func (l *launcher) stored(digest string) *data.Map {
	root, err := l.clouts.Root(digest)
	if err != nil {
		l.damaged(err)
	}
	return root
}
