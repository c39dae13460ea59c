package codec

import (
	"testing"

	"github.com/partitura/partitura/internal/base/data"
)

func TestStyles(t *testing.T) {
	document := data.NewMap(
		"none", []any{},
		"limits", data.NewMap("cpu", "500m", "name", "e5"),
		"lines", "a\nb\n",
		Key([]any{"host", int64(2)}), 1e-7,
	)
	for style, want := range map[Style]string{
		Source:   "none: []\n\nlimits: {cpu: \"500m\", name: e5}\n\nlines: |\n  a\n  b\n\n[host, 2]: 1.0e-07\n",
		Manifest: "limits:\n  cpu: 500m\n  name: \"e5\"\nlines: \"a\\nb\\n\"\n[host, 2]: 1.0e-07\n",
		Line:     `{none: [], limits: {cpu: "500m", name: e5}, lines: "a\nb\n", [host, 2]: 1.0e-07}`,
	} {
		if got := YAMLText(document, style); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
