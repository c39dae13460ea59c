package host

import (
	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/model/wording"
)

// word gives exporters the words that the commands have for a part of a plan.
func (s *session) word(call goja.FunctionCall) goja.Value {
	var text string
	switch part := s.text(call.Argument(0), "word", "part"); part {
	case "value":
		text = wording.Verbatim.Value(s.realm.Data(call.Argument(1)))
	case "subject":
		text = wording.Verbatim.Subject(s.record(call.Argument(1), "word", "step"))
	case "host":
		text = wording.Verbatim.Host(s.record(call.Argument(1), "word", "step"))
	case "action":
		text = wording.Verbatim.Action(s.record(call.Argument(1), "word", "step"), false)
	case "test":
		text = wording.Verbatim.Test(s.record(call.Argument(1), "word", "test"), s.text(call.Argument(2), "word", "known subject"))
	default:
		s.throw("word: there is no part %q", part)
	}
	return s.vm.ToValue(text)
}
