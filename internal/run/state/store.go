// Package state keeps a deployment's state in a folder. docs/state.md gives the format.
package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
)

// The keys, or what they start with.
const (
	headerKey   = "header"
	cloutPrefix = "clout/"
	stepPrefix  = "step/"
	scopePrefix = "scope/"
	factPrefix  = "fact/"
	logPrefix   = "log/"
	pastPrefix  = "run/"
)

// mostSteps is more than a plan that fits in memory has.
const mostSteps = 100_000_000

// header has the sizes of the Record, of which only the parts that are set have entries.
type header struct {
	deployment.Header
	Steps  int `json:"steps"`
	Scopes int `json:"scopes"`
}

type step struct {
	Mark flow.Mark `json:"mark"`
	flow.Note
}

// Store is a deployment's state. Its errors are diag.Problems.
type Store struct {
	// State is stored by Begin and Commit, as its owner has changed it.
	State *deployment.State
	// Live says that a run held the state when Read read it.
	Live bool
	// Rebuilt says that the state comes from the journal, as the database was gone.
	Rebuilt bool

	table *table
}

// Open locks the state in a folder. Nothing is created or changed before Begin.
func Open(folder string) (*Store, error) {
	return load(folder, false)
}

// Read returns the state in a folder, whether or not a run holds it. It cannot be stored.
func Read(folder string) (*Store, error) {
	return load(folder, true)
}

// Exists reports whether a folder holds a state, whole or not.
func Exists(folder string) bool {
	return slices.ContainsFunc([]string{databaseName, journalName}, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	})
}

// ModulesIn returns the folder of a state that has OpenTofu's workspaces.
func ModulesIn(folder string) string {
	return filepath.Join(folder, "modules")
}

// Empty returns the state of a deployment that has had no run. It cannot be stored.
func Empty() *Store {
	return &Store{State: &deployment.State{}, table: &table{}}
}

func load(folder string, readOnly bool) (*Store, error) {
	t, err := openTable(folder, readOnly)
	if err != nil {
		return nil, err
	}
	s := &Store{table: t, Live: t.live, Rebuilt: t.rebuilt}
	if s.State, err = s.decode(); err != nil {
		t.close()
		return nil, t.damaged(err)
	}
	return s, nil
}

// Copy returns the State as it is stored, for a use that changes it and then drops it.
func (s *Store) Copy() *deployment.State {
	// It has been decoded once already.
	state, _ := s.decode()
	return state
}

// Close releases the state.
func (s *Store) Close() {
	s.table.close()
}

// Clout returns the encoded Clout of a digest in the header.
func (s *Store) Clout(digest string) []byte {
	return s.table.entries[cloutPrefix+digest]
}

// decode returns the stored State, in the current format.
func (s *Store) decode() (*deployment.State, error) {
	state, err := s.table.decode()
	if err == nil && s.table.format == 1 {
		err = state.RecordFormat1(s.Clout)
	}
	return state, err
}

// Seal seals the secret inputs that format 1 has left in the clear, for Begin to store. It is
// no part of reading, as it needs the operator's key, which a worker lacks and a reader must not make.
func (s *Store) Seal() error {
	if !s.State.Unsealed {
		return nil
	}
	clouts, err := s.State.SealFormat1(s.Clout)
	if err != nil {
		return err
	}
	b := &batch{entries: map[string][]byte{}}
	for key := range s.table.entries {
		if strings.HasPrefix(key, cloutPrefix) {
			b.entries[key] = nil
		}
	}
	for digest, encoded := range clouts {
		b.entries[cloutPrefix+digest] = encoded
	}
	s.putFacts(b)
	s.putHeader(b)
	s.table.unwritten = s.table.apply(b)
	return b.err
}

func (t *table) decode() (*deployment.State, error) {
	state := &deployment.State{}
	if len(t.entries) == 0 {
		return state, nil
	}
	var h header
	// Each scope has an entry.
	if err := json.Unmarshal(t.entries[headerKey], &h); err != nil || min(h.Steps, h.Scopes) < 0 || h.Steps > mostSteps || h.Scopes > len(t.entries) {
		return nil, errors.New("its header cannot be read")
	}
	record := &flow.Record{Marks: make([]flow.Mark, h.Steps), Scopes: make([]flow.ScopeState, h.Scopes)}
	state.Header, state.Record = h.Header, record
	for key, value := range t.entries {
		kind, rest, _ := strings.Cut(key, "/")
		position, _ := strconv.Atoi(rest)
		var err error
		switch kind += "/"; {
		case kind == stepPrefix && 0 <= position && position < h.Steps:
			var s step
			err = json.Unmarshal(value, &s)
			record.Marks[position] = s.Mark
			if s.Links != nil || s.Fault != "" || s.Cause != "" {
				record.SetNote(position, s.Note)
			}
		case kind == scopePrefix && 0 <= position && position < h.Scopes:
			err = json.Unmarshal(value, &record.Scopes[position])
		case kind == factPrefix:
			var fact deployment.Fact
			err = json.Unmarshal(value, &fact)
			state.Facts.Put(fact)
		}
		if err != nil {
			return nil, fmt.Errorf("the entry %q cannot be read", key)
		}
	}
	return state, nil
}

// batch is entries to store as one. A nil value deletes its key.
type batch struct {
	entries map[string][]byte
	err     error
}

func (b *batch) put(key string, value any) {
	var err error
	b.entries[key], err = json.Marshal(value)
	b.err = errors.Join(b.err, err)
}

func (s *Store) putChanges(b *batch, changes deployment.Changes) {
	record := s.State.Record
	for _, position := range changes.Steps {
		b.put(fmt.Sprintf("%s%09d", stepPrefix, position), step{record.Marks[position], record.Notes[position]})
	}
	for _, position := range changes.Scopes {
		b.put(fmt.Sprintf("%s%09d", scopePrefix, position), record.Scopes[position])
	}
	for _, entity := range changes.Entities {
		fact, _ := s.State.Facts.Get(entity)
		b.put(factPrefix+shortened(fmt.Sprintf("%q", []string{
			entity.Vertex, strconv.Itoa(entity.Instance), entity.Installation, entity.Capability,
			entity.Requirement, entity.Target, strconv.Itoa(entity.TargetInstance), entity.Variable,
		})), fact)
	}
}

func (s *Store) putFacts(b *batch) {
	var all deployment.Changes
	for _, fact := range s.State.Facts.All() {
		all.Entities = append(all.Entities, fact.Of)
	}
	s.putChanges(b, all)
}

func (s *Store) putHeader(b *batch) {
	b.put(headerKey, header{s.State.Header, len(s.State.Record.Marks), len(s.State.Record.Scopes)})
}

// Begin stores the whole State, as a run starts, with the Clouts that are new. It drops those that nothing needs.
func (s *Store) Begin(clouts map[string][]byte, keepLogs bool) error {
	b, record := &batch{entries: map[string][]byte{}}, s.State.Record
	var stored header
	keepLogs = keepLogs && json.Unmarshal(s.table.entries[headerKey], &stored) == nil && max(stored.Run.Number, 1) == s.State.Run.Number
	for key := range s.table.entries {
		if !strings.HasPrefix(key, pastPrefix) && (!keepLogs || !strings.HasPrefix(key, logPrefix)) {
			b.entries[key] = nil
		}
	}
	needed := append(s.State.RecordedClouts(), s.State.ModuleCopies()...)
	for _, run := range append(s.archive(b), s.State.Run) {
		needed = append(append(needed, run.Clout, run.Plan), run.Needs...)
	}
	for _, digest := range needed {
		if b.entries[cloutPrefix+digest] = clouts[digest]; clouts[digest] == nil {
			delete(b.entries, cloutPrefix+digest)
		}
	}
	var all deployment.Changes
	for position, mark := range record.Marks {
		if _, hasNote := record.Notes[position]; hasNote || mark != 0 {
			all.Steps = append(all.Steps, position)
		}
	}
	for position := range record.Scopes {
		all.Scopes = append(all.Scopes, position)
	}
	s.putChanges(b, all)
	s.putFacts(b)
	s.putHeader(b)
	return s.table.begin(b)
}

// Commit stores changes to the State with the logs of some steps, by ID. They
// are on the disk when it returns.
func (s *Store) Commit(changes deployment.Changes, logs map[string]Log) error {
	b := &batch{entries: map[string][]byte{}}
	if s.table.format != Format {
		// A worker has taken over a run that an earlier release began.
		s.putFacts(b)
		s.putHeader(b)
	}
	s.putChanges(b, changes)
	for id, log := range logs {
		s.putLog(b, id, log)
	}
	if s.State.Run.Status != deployment.Running {
		s.putHeader(b)
	}
	if len(b.entries) == 0 {
		return nil
	}
	return s.table.commit(b)
}
