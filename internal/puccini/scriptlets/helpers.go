package scriptlets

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

// HelpersModule is what the layer for Puccini's scripts needs of Go. No other
// script can require it, and no Clout carries that layer, so it is free to change.
const HelpersModule = "partitura/puccini"

// Helpers returns the exports of HelpersModule.
func (l *Layer) Helpers() goja.Value {
	return l.VM.ToValue(map[string]any{
		"writes": l.Writes,
		"log":    l.logLine,
		"outputAll": func(parts goja.Value) {
			l.Output(l.List(parts, "output", "parts"))
		},
		"sprintf": func(format string, arguments goja.Value) string {
			return fmt.Sprintf(format, goValue(l.List(arguments, "sprintf", "arguments")).([]any)...)
		},
		"decode": func(text string) (goja.Value, error) {
			datum, _, err := codec.ReadString("<text>", text)
			return l.Value(datum), err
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
