package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/wording"
)

var wordsOfSteps = map[string]func(step *data.Map) string{
	"subject": wording.Verbatim.Subject,
	"host":    wording.Verbatim.Host,
	"action":  actionOf,
	"label":   labelOf,
}

// word gives exporters the words that the commands have for a part of a plan.
func (s *session) word(call goja.FunctionCall) goja.Value {
	part := s.text(call.Argument(0), "word", "part")
	switch part {
	case "value":
		return s.vm.ToValue(wording.Verbatim.Value(s.maskedValue(call)))
	case "test":
		return s.vm.ToValue(wording.Verbatim.Test(s.record(call.Argument(1), "word", "test"), s.text(call.Argument(2), "word", "known subject")))
	}
	wordFor := wordsOfSteps[part]
	if wordFor == nil {
		s.throw("word: there is no part %q", part)
	}
	wordOf := func(datum any) goja.Value {
		step, ok := datum.(*data.Map)
		if !ok && datum != nil {
			s.throw("word: the step must be an object")
		}
		return s.vm.ToValue(wordFor(step))
	}
	datum := s.realm.Data(call.Argument(1))
	steps, isList := datum.([]any)
	if !isList {
		return wordOf(datum)
	}
	words := make([]any, len(steps))
	for at, step := range steps {
		words[at] = wordOf(step)
	}
	return s.vm.NewArray(words...)
}

// maskedValue returns the value to put into words, masked by its name and by those inside it.
func (s *session) maskedValue(call goja.FunctionCall) any {
	name, named := s.text(call.Argument(2), "word", "value's name"), data.NewOrdered[any](1)
	named.Set(name, s.realm.Data(call.Argument(1)))
	s.checkSize(named.Get(name))
	if section := call.Argument(3); !isAbsent(section) {
		return s.secretNames().Section(s.text(section, "word", "section"), named).Get(name)
	}
	masked, _ := s.secretNames().Written(named).(*data.Map)
	return masked.Get(name)
}

// actionOf leaves out the inputs, which may be secret, and the origin, which names a step that does nothing.
func actionOf(step *data.Map) string {
	if step.Has(graph.InputsKey) || step.Has(graph.OriginKey) {
		step = step.Clone()
		step.DeleteFunc(func(key string, _ any) bool { return key == graph.InputsKey || key == graph.OriginKey })
	}
	return wording.Verbatim.Action(step, false)
}

func labelOf(step *data.Map) string {
	action := actionOf(step)
	if action == "" {
		action = data.StringAt(step, graph.OriginKey)
	}
	if !step.Has(graph.NodeKey) {
		return action
	}
	return wording.Verbatim.Subject(step) + ": " + action
}
