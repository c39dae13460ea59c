package decompile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
)

// pairs is a YAML map whose keys need not be text, which package codec cannot write.
type pairs []pair

type pair struct{ key, value any }

// lineRoom is the longest collection that stands on one line.
const lineRoom = 72

func yamlText(document *data.Map) []byte {
	var out strings.Builder
	for i, entry := range pairsOf(document) {
		if i > 0 {
			out.WriteByte('\n')
		}
		writeBlock(&out, pairs{entry}, "", "")
	}
	return []byte(out.String())
}

func pairsOf(m *data.Map) pairs {
	entries := make(pairs, 0, m.Len())
	for key, value := range m.All() {
		entries = append(entries, pair{key, value})
	}
	return entries
}

// writeBlock writes a collection that is not empty. Its first line starts with lead, and the others with indent.
func writeBlock(out *strings.Builder, collection any, lead, indent string) {
	switch collection := collection.(type) {
	case *data.Map:
		writeBlock(out, pairsOf(collection), lead, indent)
	case pairs:
		for _, entry := range collection {
			key, _ := flow(entry.key, math.MaxInt)
			out.WriteString(lead + key + ":")
			if line, fits := flow(entry.value, lineRoom); fits {
				out.WriteString(" " + line + "\n")
			} else {
				out.WriteByte('\n')
				writeBlock(out, entry.value, indent+"  ", indent+"  ")
			}
			lead = indent
		}
	case []any:
		for _, item := range collection {
			if line, fits := flow(item, lineRoom); fits {
				out.WriteString(lead + "- " + line + "\n")
			} else {
				writeBlock(out, item, lead+"- ", indent+"  ")
			}
			lead = indent
		}
	}
}

// flow writes v on one line. A collection that takes more than room does not fit; a scalar always does.
func flow(v any, room int) (line string, fits bool) {
	var parts []string
	add := func(prefix string, item any) bool {
		text, fits := flow(item, room-len(prefix))
		room -= len(prefix) + len(text) + 2
		parts = append(parts, prefix+text)
		return fits && room >= 0
	}
	switch v := v.(type) {
	case *data.Map:
		return flow(pairsOf(v), room)
	case pairs:
		for _, entry := range v {
			if key, _ := flow(entry.key, math.MaxInt); !add(key+": ", entry.value) {
				return "", false
			}
		}
		return "{" + strings.Join(parts, ", ") + "}", true
	case []any:
		for _, item := range v {
			if !add("", item) {
				return "", false
			}
		}
		return "[" + strings.Join(parts, ", ") + "]", true
	}
	return scalar(v), true
}

func scalar(v any) string {
	switch v := v.(type) {
	case string:
		if isPlain(v) {
			return v
		}
		// Each of Go's escapes is one of YAML's.
		return strconv.Quote(v)
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case uint64:
		return strconv.FormatUint(v, 10)
	case float64:
		return floatText(v)
	}
	return "null"
}

func floatText(f float64) string {
	switch {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 1):
		return ".inf"
	case math.IsInf(f, -1):
		return "-.inf"
	}
	digits, exponent, hasExponent := strings.Cut(strconv.FormatFloat(f, 'g', -1, 64), "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if hasExponent {
		return digits + "e" + exponent
	}
	return digits
}

// isPlain reports whether YAML 1.1 and 1.2 both read text as itself without quotes.
func isPlain(text string) bool {
	for i, c := range text {
		mayStart := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$'
		if !mayStart && (i == 0 || !strings.ContainsRune("0123456789-./ ", c)) {
			return false
		}
	}
	words := []string{"", "null", "true", "false", "yes", "no", "on", "off", "y", "n"}
	return !strings.HasSuffix(text, " ") && !slices.Contains(words, strings.ToLower(text))
}
