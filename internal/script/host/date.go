package host

import (
	_ "embed"

	"github.com/dop251/goja"
)

//go:embed date.js
var dateSource string

// keepDatesInUTC hides the machine's time zone, which goja's Date uses. Few
// scripts touch Date, so the replacement is compiled when one does.
func (h *host) keepDatesInUTC() {
	global := h.vm.GlobalObject()
	native := global.Get("Date")
	define := func(date goja.Value) goja.Value {
		_ = global.DefineDataProperty("Date", date, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
		return date
	}
	get := func(goja.FunctionCall) goja.Value {
		define(native)
		program, err := compile("date.js", dateSource)
		if err != nil {
			panic(err)
		}
		module := h.vm.NewObject()
		h.execute(program, module, goja.Undefined())
		return define(module.Get("exports"))
	}
	set := func(call goja.FunctionCall) goja.Value { return define(call.Argument(0)) }
	_ = global.DefineAccessorProperty("Date", h.vm.ToValue(get), h.vm.ToValue(set), goja.FLAG_TRUE, goja.FLAG_FALSE)
}
