package state

import "maps"

// Entries returns all that a store holds.
func (s *Store) Entries() map[string][]byte {
	return s.table.entries
}

// JournalWith returns a journal in which one entry is changed, and all checksums fit.
func (s *Store) JournalWith(key string, value []byte) []byte {
	changed := table{entries: maps.Clone(s.table.entries), seal: s.table.seal}
	changed.apply(&batch{entries: map[string][]byte{key: value}})
	return frame(changed.whole())
}
