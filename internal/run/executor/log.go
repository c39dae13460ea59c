package executor

import (
	"bytes"
	"strings"
)

// omitted stands for what is left out of a log.
const omitted = "[…]\n"

// transcript takes what an operation prints. It keeps the end, and passes on
// whole lines only, since a line that is cut could hold half of a secret.
type transcript struct {
	watch func(lines string)
	kept  tail
	// partial is the line that has no end yet, unless that isTooLong.
	partial   []byte
	isTooLong bool
}

func newTranscript(watch func(lines string)) *transcript {
	return &transcript{watch: watch, kept: tail{limit: MaxLog + 1}}
}

func (t *transcript) Write(p []byte) (int, error) {
	_, _ = t.kept.Write(p)
	if t.watch == nil {
		return len(p), nil
	}
	var whole []byte
	for line := range bytes.Lines(p) {
		if !t.isTooLong {
			t.partial = append(t.partial, line...)
		}
		if len(t.partial) > MaxLog {
			t.partial, t.isTooLong = append(t.partial[:0], omitted...), true
		}
		if line[len(line)-1] == '\n' {
			whole, t.partial, t.isTooLong = append(whole, t.partial...), t.partial[:0], false
		}
	}
	t.tell(whole)
	return len(p), nil
}

func (t *transcript) tell(lines []byte) {
	if len(lines) > 0 {
		t.watch(strings.ToValidUTF8(string(lines), "?"))
	}
}

// end passes on a last line that has no end, and returns the log.
func (t *transcript) end() string {
	t.tell(t.partial)
	return LogEnd(strings.ToValidUTF8(string(t.kept.kept), "?"))
}

// LogEnd returns the whole lines among the last MaxLog bytes of a log.
func LogEnd(log string) string {
	if len(log) <= MaxLog {
		return log
	}
	_, rest, _ := strings.Cut(log[len(log)-MaxLog-1:], "\n")
	return omitted + rest
}

// tail keeps at least the last limit bytes that are written to it.
type tail struct {
	kept  []byte
	limit int
}

func (t *tail) Write(p []byte) (int, error) {
	if t.kept = append(t.kept, p...); len(t.kept) > 2*t.limit {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-t.limit:]...)
	}
	return len(p), nil
}
