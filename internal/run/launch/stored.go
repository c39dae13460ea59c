package launch

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/inventory"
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

// cloutOf returns the Clout that an instance is deployed with, or else the run's. It must not be changed.
func (l *launcher) cloutOf(e deployment.Entity) *data.Map {
	record := l.state.Facts.Instance(e)
	if record == nil {
		return l.Root
	}
	if l.read[record.Clout] == nil {
		l.read[record.Clout] = l.stored(record.Clout)
	}
	return l.read[record.Clout]
}

func (l *launcher) nameOf(e deployment.Entity) string {
	return e.NameIn(l.cloutOf(e))
}

func (l *launcher) hostName(host inventory.Host) string {
	if host.Provider != "" {
		return host.String()
	}
	return l.nameOf(deployment.Entity{Vertex: graph.NodeID(host.Name), Instance: host.Instance})
}

func (l *launcher) stored(digest string) *data.Map {
	root, err := l.clouts.Root(digest)
	if err != nil {
		l.damaged(err)
	}
	return root
}
