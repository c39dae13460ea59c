package state

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/run/executor"
)

// Log is what is kept of a step that was executed.
type Log struct {
	Started  time.Time `json:"started"`
	Seconds  float64   `json:"seconds"`
	Attempts int       `json:"attempts"`
	// Text is masked.
	Text string `json:"text,omitempty"`
	// IsPart says that the attempt has not ended. For Commit, Text then goes on from what it printed before.
	IsPart bool `json:"-"`
}

// storedLog has the text of an attempt that is under way in pieces, with entries
// of their own, so that a commit writes only what is new.
type storedLog struct {
	Log
	// The pieces have the numbers from First up to Next.
	First int `json:"first,omitempty"`
	Next  int `json:"next,omitempty"`
	Size  int `json:"size,omitempty"`
}

func logKey(id string) string {
	return logPrefix + shortened(id)
}

func pieceKey(id string, number int) string {
	return fmt.Sprintf("%s\n%d", logKey(id), number)
}

func (s *Store) storedLog(id string) (log storedLog, ok bool) {
	err := json.Unmarshal(s.table.entries[logKey(id)], &log)
	return log, err == nil && 0 <= log.First && log.Next-log.First <= len(s.table.entries)
}

// Log returns the log of a step of the latest run, if it has one.
func (s *Store) Log(id string) (Log, bool) {
	log, ok := s.storedLog(id)
	if ok && log.Next > 0 {
		var text strings.Builder
		for number := log.First; number < log.Next; number++ {
			text.Write(s.table.entries[pieceKey(id, number)])
		}
		log.Text, log.IsPart = executor.LogEnd(text.String()), true
	}
	return log.Log, ok
}

func (s *Store) putLog(b *batch, id string, log Log) {
	stored, ok := s.storedLog(id)
	if !ok {
		stored = storedLog{}
	}
	goesOn := log.IsPart && stored.Started.Equal(log.Started) && stored.Attempts == log.Attempts
	for ; stored.First < stored.Next; stored.First++ {
		oldest := pieceKey(id, stored.First)
		if goesOn && stored.Size-len(s.table.entries[oldest]) <= executor.MaxLog {
			break
		}
		stored.Size -= len(s.table.entries[oldest])
		b.entries[oldest] = nil
	}
	if !goesOn {
		stored = storedLog{}
	}
	if stored.Log = log; log.IsPart {
		piece := executor.LogEnd(log.Text)
		b.entries[pieceKey(id, stored.Next)] = []byte(piece)
		stored.Text, stored.Next, stored.Size = "", stored.Next+1, stored.Size+len(piece)
	}
	b.put(logKey(id), stored)
}
