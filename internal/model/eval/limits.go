package eval

import (
	"fmt"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// The limits on results. A few lines of calls can double a value again and again.
const (
	maxTextBytes = 16 << 20
	maxBytesMade = 512 << 20
	maxItems     = 1_000_000
	maxNesting   = 100
	maxMatchTime = time.Second
)

// codedError is a function's error that is more than a bad argument.
type codedError struct{ code, message string }

func (e codedError) Error() string { return e.message }

func pastLimit(limit int, unit string) error {
	return codedError{diag.CodeLimit, fmt.Sprintf("the result is past the limit of %d %s", limit, unit)}
}

// checkSize measures plain data as it would be written, shared parts each time.
func checkSize(plain any) error {
	var m measure
	return m.add(plain, 0)
}

type measure struct{ items, bytes int }

func (m *measure) add(plain any, depth int) error {
	switch plain := plain.(type) {
	case string:
		m.bytes += len(plain)
	case []any:
		for _, item := range plain {
			m.items++
			if err := m.add(item, depth+1); err != nil {
				return err
			}
		}
	case *data.Map:
		for key, item := range plain.All() {
			m.items, m.bytes = m.items+1, m.bytes+len(key)
			if err := m.add(item, depth+1); err != nil {
				return err
			}
		}
	}
	switch {
	case depth > maxNesting:
		return pastLimit(maxNesting, "levels of nesting")
	case m.items > maxItems:
		return pastLimit(maxItems, "items")
	case m.bytes > maxTextBytes:
		return pastLimit(maxTextBytes>>20, "MiB of text")
	}
	return nil
}

// reserveText accounts for a string before it is made.
func (e *Evaluator) reserveText(size int) error {
	if size > maxTextBytes {
		return pastLimit(maxTextBytes>>20, "MiB of text")
	}
	return e.reserve(size)
}

// reserveItems accounts for a list before it is made.
func (e *Evaluator) reserveItems(count int) error {
	if count > maxItems {
		return pastLimit(maxItems, "items")
	}
	const bytesPerItem = 16
	return e.reserve(count * bytesPerItem)
}

func (e *Evaluator) reserve(size int) error {
	if e.bytesMade += size; e.bytesMade > maxBytesMade {
		return pastLimit(maxBytesMade>>20, "MiB for all calls together")
	}
	return nil
}
