package host

import (
	"unicode/utf8"

	"github.com/dop251/goja"
)

// squeeze does for a script what a pattern would do many times more slowly.
func (h *host) squeeze(call goja.FunctionCall) goja.Value {
	text, filler := h.text(call.Argument(0), "squeeze", "text"), h.text(call.Argument(2), "squeeze", "filler")
	isKept := h.asciiSet(call.Argument(1), "squeeze")
	squeezed := make([]byte, 0, len(text))
	for i := range len(text) {
		if isKept[text[i]] {
			squeezed = append(squeezed, text[i])
		} else if i == 0 || isKept[text[i-1]] {
			squeezed = append(squeezed, filler...)
		}
	}
	return h.vm.ToValue(string(squeezed))
}

// asciiSet tells of each byte whether it is one of the characters.
func (h *host) asciiSet(characters goja.Value, function string) (has [256]bool) {
	for _, c := range h.text(characters, function, "characters") {
		if c >= utf8.RuneSelf {
			h.throw("%s: the characters to keep must be ASCII", function)
		}
		has[c] = true
	}
	return has
}
