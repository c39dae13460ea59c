package eval

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// allowMetadata is the topology's metadata that lists the faults which its values may have.
const allowMetadata = "partitura.allow"

// Allow returns a root whose values may have these faults too, whenever they are evaluated.
func Allow(root *data.Map, allowed diag.Allowed) *data.Map {
	ofValues := []string{diag.CodeConstraint, diag.CodeInvalidArgument, diag.CodeMissingProperty, diag.CodeUnknownProperty, diag.CodeWrongType}
	if !slices.ContainsFunc(ofValues, allowed.Has) {
		return root
	}
	earlier := allowedIn(graph.Topology(root))
	codes := slices.DeleteFunc(ofValues, func(code string) bool { return !allowed.Has(code) && !earlier.Has(code) })
	return data.With(root, []string{graph.PropertiesKey, graph.ToscaKey, graph.MetadataKey, allowMetadata}, strings.Join(codes, ","))
}

func allowedIn(topology *data.Map) diag.Allowed {
	return strings.Split(data.StringAt(data.MapAt(topology, graph.MetadataKey), allowMetadata), ",")
}

func (e *Evaluator) judge(p diag.Problem) diag.Problem {
	return e.allows().Judge(p)
}

// allowsFaultyCalls reports whether a call that fails is an error only for whoever needs its value.
func (e *Evaluator) allowsFaultyCalls() bool {
	return e.allows().Has(diag.CodeInvalidArgument)
}

// allows goes by the topology, and by any part that it was joined from.
func (e *Evaluator) allows() diag.Allowed {
	if e.allowed == nil {
		topology := graph.Topology(e.root)
		e.allowed = allowedIn(topology)
		for _, part := range data.MapAt(topology, graph.CompositionKey, graph.PartsKey).All() {
			e.allowed = append(e.allowed, allowedIn(asValue(part))...)
		}
	}
	return e.allowed
}

// tolerates judges a fault of a cell. One that is allowed is kept for Check to warn of.
func (e *Evaluator) tolerates(c cell, p diag.Problem) (diag.Problem, bool) {
	if p = e.judge(p); p.Severity == diag.Error {
		return p, false
	}
	e.warn(c, p)
	return p, true
}

func (e *Evaluator) warn(c cell, p diag.Problem) {
	p.Severity, p.Message, p.Range = diag.Warning, c.String()+": "+p.Message, c.position()
	e.warnings = append(e.warnings, p)
}

// isAbsentDisk reports whether a size of zero is given to a block storage. Forms offer that for "no disk".
func isAbsentDisk(c cell, size any) bool {
	quantity, _ := size.(*data.Map)
	number, isNumber := quantity.Get(values.NumberKey).(int64)
	if !isNumber || number != 0 || c.name != "size" || c.self.vertex == nil {
		return false
	}
	types := data.MapAt(c.self.vertex.properties, graph.TypesKey)
	return types.Has("tosca::BlockStorage") || types.Has("tosca::Storage.BlockStorage")
}

// passesCollection lets a list or a map through an operation's input that is
// typed string. Playbooks are written for tools that pass it on as it is.
func (e *Evaluator) passesCollection(c cell, out outcome) bool {
	if c.isPart || c.self.vertex == nil || !strings.HasSuffix(c.noun, "input") || c.schema == nil || c.schema.Type != values.Builtin("string") {
		return false
	}
	isCollection := func(kind values.Kind) bool { return kind == values.List || kind == values.Map || kind == values.Record }
	isKnown := out.halt == nil && out.value != nil
	if isKnown && !isCollection(values.KindOf(out.value)) || !isKnown && (out.schema == nil || out.schema.Type == nil || !isCollection(out.schema.Type.Kind)) {
		return false
	}
	e.warn(c, diag.Problem{Code: diag.CodeNonStandard, Message: "its type is string, and it gets a list or a map, which is passed on as it is", Hint: "give it the type list or map"})
	return true
}
