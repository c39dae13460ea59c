package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/library"
)

// newAPI makes the module 'partitura'.
func (s *session) newAPI() *goja.Object {
	api := s.vm.NewObject()
	_ = api.Set("clout", s.root.Object())
	_ = api.Set("args", s.realm.Value(s.arguments.Clone(), nil))
	_ = api.Set("documents", s.documentViews())
	for _, function := range []struct {
		name string
		call func(goja.FunctionCall) goja.Value
	}{
		{"locate", s.locate},
		{"evaluate", s.evaluate},
		{"attributesRead", s.attributesReader()},
		{"validate", s.validate},
		{"check", s.check},
		{"coerce", s.coerce},
		{"outputs", s.outputs},
		{"copy", s.copy},
		{"find", s.findMaps},
		{"editEach", s.editEach},
		{"fingerprint", s.fingerprint},
		{"same", s.same},
		{"table", s.table},
		{"repeatsIn", s.repeatsIn},
		{"runs", s.runs},
		{"pluck", s.pluck},
		{"keysIn", s.keysIn},
		{"columns", s.columns},
		{"setColumns", s.setColumns},
		{"indexesIn", s.indexesIn},
		{"rows", s.rows},
		{"mask", s.mask},
		{"keyedDigest", s.keyedDigest},
		{"nearest", s.nearest},
		{"word", s.word},
		{"squeeze", s.squeeze},
		{"inLibrary", s.inLibrary},
		{"report", s.reportProblem},
		{"failed", s.hasFailed},
		{"run", s.runScript},
		{"attempt", s.attemptScript},
		{"output", s.output},
		{"write", s.write},
		{"writeRows", s.writeRows},
		{"writeFile", s.writeFile},
		{"stringify", s.stringify},
		{"manifest", s.manifest},
	} {
		_ = api.Set(function.name, function.call)
	}
	return api
}

func isAbsent(value goja.Value) bool {
	return value == nil || goja.IsUndefined(value) || goja.IsNull(value)
}

// text returns an argument that must be a string.
func (h *host) text(value goja.Value, function, what string) string {
	if !goja.IsString(value) {
		h.throw("%s: the %s must be a string", function, what)
	}
	return value.String()
}

// record returns an argument that must be an object or absent.
func (h *host) record(value goja.Value, function, what string) *data.Map {
	datum := h.realm.Data(value)
	record, ok := datum.(*data.Map)
	if !ok && datum != nil {
		h.throw("%s: the %s must be an object", function, what)
	}
	return record
}

// list returns an argument that must be an array.
func (h *host) list(value goja.Value, function, what string) []any {
	list, ok := h.realm.Data(value).([]any)
	if !ok {
		h.throw("%s: the %s must be an array", function, what)
	}
	return list
}

// object makes an ordinary object of keys and values in turn, without the empty ones.
func (h *host) object(pairs ...any) *goja.Object {
	object := h.vm.NewObject()
	for i := 0; i < len(pairs); i += 2 {
		if value := pairs[i+1]; value != nil && value != "" {
			_ = object.Set(pairs[i].(string), value)
		}
	}
	return object
}

func (h *host) copy(call goja.FunctionCall) goja.Value {
	return h.realm.Copy(call.Argument(0))
}

func (h *host) findMaps(call goja.FunctionCall) goja.Value {
	h.checkSize(h.realm.Data(call.Argument(0)))
	found, ok := h.realm.Find(call.Argument(0), h.text(call.Argument(1), "find", "key"))
	if !ok {
		h.throw("find: the data must be a view")
	}
	return h.vm.NewArray(found...)
}

func (h *host) nearest(call goja.FunctionCall) goja.Value {
	word := h.text(call.Argument(0), "nearest", "word")
	var candidates []string
	for _, item := range h.list(call.Argument(1), "nearest", "candidates") {
		if candidate, ok := item.(string); ok {
			candidates = append(candidates, candidate)
		}
	}
	if nearest := spell.Nearest(word, candidates); nearest != "" {
		return h.vm.ToValue(nearest)
	}
	return goja.Undefined()
}

func (h *host) inLibrary(call goja.FunctionCall) goja.Value {
	return h.vm.ToValue(library.Covers(h.text(call.Argument(0), "inLibrary", "script's name")))
}

func (h *host) hasFailed(goja.FunctionCall) goja.Value {
	return h.vm.ToValue(h.failed)
}

func (h *host) runScript(call goja.FunctionCall) goja.Value {
	h.run(h.text(call.Argument(0), "run", "script's name"), h.record(call.Argument(1), "run", "arguments"))
	return goja.Undefined()
}

func (h *host) attemptScript(call goja.FunctionCall) goja.Value {
	before, known, failed := h.realm.Data(h.root.Object()).(*data.Map), len(h.problems), h.failed
	h.failed = false
	defer func() { h.failed = h.failed || failed }()
	h.runScript(call)
	if h.failed {
		h.root.Replace(before)
	}
	var problems []any
	for _, problem := range h.problems[known:] {
		problems = append(problems, h.problemObject(&problem))
	}
	h.problems, h.failed = h.problems[:known], false
	return h.vm.NewArray(problems...)
}

func (h *host) reportProblem(call goja.FunctionCall) goja.Value {
	given := h.record(call.Argument(0), "report", "problem")
	problem := diag.Problem{
		Code:    data.StringAt(given, "code"),
		Message: data.StringAt(given, "message"),
		Range:   graph.RangeOf(data.MapAt(given, "location")),
		Hint:    data.StringAt(given, "hint"),
	}
	if problem.Code == "" || problem.Message == "" {
		h.throw("report: a problem needs a code and a message")
	}
	switch given.Get("severity") {
	case nil, "error":
	case "warning":
		problem.Severity = diag.Warning
	default:
		h.throw(`report: the severity must be "error" or "warning"`)
	}
	for _, item := range data.ListAt(given, "notes") {
		note, _ := item.(*data.Map)
		problem.Notes = append(problem.Notes, diag.Note{
			Message: data.StringAt(note, "message"),
			Range:   graph.RangeOf(data.MapAt(note, "location")),
		})
	}
	if given.Get("recoverable") == true {
		problem = h.options.Allow.Judge(problem)
	}
	h.report(problem)
	return goja.Undefined()
}

// problemObject is the inverse of reportProblem.
func (h *host) problemObject(problem *diag.Problem) *goja.Object {
	notes := make([]any, len(problem.Notes))
	for i, note := range problem.Notes {
		notes[i] = h.object("message", note.Message, "location", h.location(note.Range))
	}
	return h.object("severity", problem.Severity.String(), "code", problem.Code, "message", problem.Message,
		"location", h.location(problem.Range), "hint", problem.Hint, "notes", h.vm.NewArray(notes...))
}

// location returns nil for no place.
func (h *host) location(at diag.Range) goja.Value {
	if at.File == "" {
		return nil
	}
	return h.object("url", at.File, "row", at.Line, "column", at.Column)
}
