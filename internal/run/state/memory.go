package state

import (
	"bytes"
	"fmt"

	"github.com/partitura/partitura/diag"
)

// InMemory returns the state in a journal, which may be empty, for an engine
// that keeps the journal elsewhere. That is a Snapshot taken after Begin, and
// then all that TakeCommits has returned.
func InMemory(journal []byte) (*Store, error) {
	damaged := func(cause error) error {
		return diag.Problems{{Code: diag.CodeDamagedState, Message: fmt.Sprintf("the state is damaged: %v", cause)}}
	}
	entries, err := readFrames(journal)
	if err != nil {
		return nil, damaged(err)
	}
	s := &Store{table: &table{entries: entries, frames: &bytes.Buffer{}}}
	if err := s.table.checkFormat(entries); err != nil {
		return nil, err
	}
	if len(journal) > 0 {
		err = s.table.accept(entries)
	}
	if err == nil {
		s.State, err = s.decode()
	}
	if err != nil {
		return nil, damaged(err)
	}
	return s, nil
}

// Snapshot returns a journal of all that is stored.
func (s *Store) Snapshot() []byte {
	return frame(s.table.whole())
}

// TakeCommits returns what a store in memory has committed since it was last called.
func (s *Store) TakeCommits() []byte {
	defer s.table.frames.Reset()
	return bytes.Clone(s.table.frames.Bytes())
}
