package host

import (
	"encoding/base64"
	"fmt"
	"html"
	"net/url"
	"time"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
)

// helpersModule is what the layer for Puccini's scripts needs of Go. No other
// script can require it, and no Clout carries that layer, so it is free to change.
const helpersModule = "partitura/puccini"

func (h *host) pucciniHelpers() goja.Value {
	return h.vm.ToValue(map[string]any{
		"writes": h.root.Writes,
		"log":    h.logLine,
		"outputAll": func(parts goja.Value) {
			sequence := h.list(parts, "output", "parts")
			h.checkSize(sequence)
			h.result.Output, h.result.HasOutput = Sequence(sequence), true
		},
		"sprintf": func(format string, arguments goja.Value) string {
			given := h.list(arguments, "sprintf", "arguments")
			h.checkSize(given)
			return fmt.Sprintf(format, goValue(given).([]any)...)
		},
		"decode": func(text string) (goja.Value, error) {
			datum, _, err := codec.ReadString("<text>", text)
			return h.realm.Value(datum, nil), err
		},
		"toBytes":    func(text string) []byte { return []byte(text) },
		"toText":     func(bytes []byte) string { return string(bytes) },
		"toBase64":   base64.StdEncoding.EncodeToString,
		"fromBase64": base64.StdEncoding.DecodeString,
		"escape":     html.EscapeString,
		"unescape":   html.UnescapeString,
		"formatTime": func(milliseconds int64, layout string) string {
			return time.UnixMilli(milliseconds).UTC().Format(layout)
		},
		"url": func(parts map[string]string, query map[string][]string) string {
			u := url.URL{Scheme: parts["scheme"], Host: parts["host"], Path: parts["path"], Fragment: parts["fragment"], RawQuery: url.Values(query).Encode()}
			if password := parts["password"]; password != "" {
				u.User = url.UserPassword(parts["username"], password)
			} else if parts["username"] != "" {
				u.User = url.User(parts["username"])
			}
			return u.String()
		},
	})
}

// goValue returns data as Go's formatting verbs expect it.
func goValue(datum any) any {
	switch datum := datum.(type) {
	case []any:
		items := make([]any, len(datum))
		for i, item := range datum {
			items[i] = goValue(item)
		}
		return items
	case *data.Map:
		entries := make(map[string]any, datum.Len())
		for key, item := range datum.All() {
			entries[key] = goValue(item)
		}
		return entries
	}
	return datum
}
