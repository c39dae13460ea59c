package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
)

// readTracer is a running deployment that knows nothing, and notes what it is asked.
type readTracer struct {
	evaluator *eval.Evaluator
	// madeAt is the count of writes to the Clout that the evaluator has seen.
	madeAt int
	reads  []any
}

func (t *readTracer) Attribute(of eval.Entity, name string) (any, bool) {
	read := data.NewMap("vertex", of.Vertex, "index", int64(of.Index), "name", name)
	data.Put(read, "capability", of.Capability)
	data.Put(read, "requirement", graph.Name(graph.Properties(of.Edge)))
	t.reads = append(t.reads, read)
	return nil, false
}

func (t *readTracer) OperationOutput(of eval.Entity, interfaceName, operation, output string) (any, bool) {
	return t.Attribute(of, interfaceName+"."+operation+"."+output)
}

func (*readTracer) IsExposed(eval.Entity) bool {
	return false
}

func (*readTracer) ArtifactPath(eval.Entity, string, string, bool) (string, bool) {
	return "", false
}

// attributesReader returns the function attributesRead.
func (h *host) attributesReader() func(goja.FunctionCall) goja.Value {
	t := &readTracer{}
	return func(call goja.FunctionCall) goja.Value {
		value, site := h.realm.Data(call.Argument(0)), h.site(call.Argument(1), "attributesRead")
		if t.evaluator == nil || t.madeAt != h.root.Writes() {
			t.evaluator, t.madeAt = eval.New(h.current(), eval.Options{Scripts: h, Runtime: t, Secrets: h.secretNames}), h.root.Writes()
		}
		t.reads = []any{}
		t.evaluator.Forget()
		t.evaluator.Evaluate(value, site)
		return h.realm.Value(t.reads, nil)
	}
}
