package state

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"

	"go.etcd.io/bbolt"

	"github.com/partitura/partitura/diag"
)

// Format versions all that the folder holds.
const Format = 2

const (
	databaseName = "state.db"
	journalName  = "journal"
	formatKey    = "format"
	sealKey      = "seal"
)

// table is a map of entries, kept twice. The database is what counts. The
// journal repeats its commits: it can be read while the database is locked, it
// shows when bbolt has fallen back to an older commit, and it replaces a
// database that is damaged.
type table struct {
	folder   string
	database *bbolt.DB
	journal  *os.File
	// frames takes the commits of a table that has no folder.
	frames *bytes.Buffer

	// entries lacks the format and the seal.
	entries       map[string][]byte
	seal          seal
	live, rebuilt bool
	// format is that of the entries as they are stored. The next commit makes it Format.
	format int
	// unwritten has the changes that were applied before the first commit.
	unwritten map[string][]byte
}

// seal covers all entries, as bbolt checks none of its pages of data.
type seal struct {
	Commits uint64 `json:"commits"`
	Sum     uint64 `json:"sum"`
}

func sumOf(key string, value []byte) uint64 {
	if value == nil {
		return 0
	}
	hash := sha256.New()
	hash.Write([]byte(key + "\x00"))
	hash.Write(value)
	return binary.BigEndian.Uint64(hash.Sum(nil))
}

// shortened keeps a name within the length of a key.
func shortened(name string) string {
	if len(name) <= 1000 {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:])
}

func (t *table) path(name string) string {
	return filepath.Join(t.folder, name)
}

func (t *table) problem(code, name, hint, format string, arguments ...any) error {
	return diag.Problems{{Code: code, Message: fmt.Sprintf(format, arguments...), Range: diag.Range{File: t.path(name)}, Hint: hint}}
}

func (t *table) damaged(cause error) error {
	name, hint := databaseName, "nothing has been changed; restore the folder from a backup"
	if t.rebuilt {
		name = journalName
	} else if copied, err := readJournal(t.path(journalName)); err == nil && new(table).accept(copied) == nil {
		hint = "move this file away and run the command again: the state is then rebuilt from the journal beside it"
	}
	return t.problem(diag.CodeDamagedState, name, hint, "the state is damaged: %v", cause)
}

func (t *table) inUse() error {
	return t.problem(diag.CodeStateConflict, "", "wait for it to end; clout status shows how far it is", "another run is using this state")
}

func (t *table) unwritable(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return t.problem(diag.CodeUnwritable, "", "all that was recorded is safe; fix the cause and run the same command again", "cannot write the state: %v", err)
}

func openTable(folder string, readOnly bool) (*table, error) {
	t := &table{folder: folder, entries: map[string][]byte{}}
	err := t.load(readOnly)
	if err != nil || readOnly {
		t.close()
	}
	return t, err
}

func (t *table) load(readOnly bool) error {
	stored, err := t.readDatabase(readOnly)
	switch _, isSystem := errors.AsType[*fs.PathError](err); {
	case errors.Is(err, errLocked) && readOnly:
		t.live = true
	case errors.Is(err, errLocked):
		return t.inUse()
	case isSystem:
		return t.problem(diag.CodeUnreadable, "", "", "cannot read the state: %v", err)
	case err != nil:
		return t.damaged(err)
	}
	copied, journalErr := readJournal(t.path(journalName))
	if len(stored) == 0 {
		if errors.Is(journalErr, fs.ErrNotExist) {
			return nil
		}
		t.rebuilt, stored = true, copied
		if journalErr != nil {
			return t.damaged(journalErr)
		}
	}
	if err := t.checkFormat(stored); err != nil {
		return err
	}
	if err := t.accept(stored); err != nil {
		return t.damaged(err)
	}
	var latest seal
	if json.Unmarshal(copied[sealKey], &latest) == nil && latest.Commits > t.seal.Commits {
		return t.damaged(errors.New("it lacks the latest changes"))
	}
	t.rebuilt = t.rebuilt && !t.live
	return nil
}

func (t *table) checkFormat(stored map[string][]byte) error {
	if format, _ := strconv.Atoi(string(stored[formatKey])); format > Format {
		return t.problem(diag.CodeNewerFormat, "", "use a later release", "the state has format %d, and this release reads up to %d", format, Format)
	}
	return nil
}

// accept takes what was read, if it is whole.
func (t *table) accept(stored map[string][]byte) error {
	t.format, _ = strconv.Atoi(string(stored[formatKey]))
	if t.format < 1 || t.format > Format || json.Unmarshal(stored[sealKey], &t.seal) != nil {
		return errors.New("it has no format or no checksum")
	}
	t.entries = maps.Clone(stored)
	delete(t.entries, formatKey)
	delete(t.entries, sealKey)
	var sum uint64
	for key, value := range t.entries {
		sum += sumOf(key, value)
	}
	if sum != t.seal.Sum {
		return errors.New("its entries do not match their checksum")
	}
	return nil
}

// apply makes the changes in memory, and returns those that change anything, with the new seal.
func (t *table) apply(b *batch) map[string][]byte {
	changes := map[string][]byte{}
	for key, value := range b.entries {
		if bytes.Equal(value, t.entries[key]) {
			continue
		}
		t.seal.Sum += sumOf(key, value) - sumOf(key, t.entries[key])
		if changes[key], t.entries[key] = value, value; value == nil {
			delete(t.entries, key)
		}
	}
	t.seal.Commits++
	if changes[sealKey] = t.seal.encoded(); t.format != Format {
		changes[formatKey], t.format = []byte(strconv.Itoa(Format)), Format
	}
	return changes
}

func (s seal) encoded() []byte {
	return fmt.Appendf(nil, `{"commits":%d,"sum":%d}`, s.Commits, s.Sum)
}

// whole returns the entries with the format and the seal.
func (t *table) whole() map[string][]byte {
	whole := maps.Clone(t.entries)
	whole[formatKey], whole[sealKey] = []byte(strconv.Itoa(cmp.Or(t.format, Format))), t.seal.encoded()
	return whole
}

// begin is the first commit. It creates what is missing, and starts the journal anew.
func (t *table) begin(b *batch) error {
	if b.err != nil {
		return t.unwritable(b.err)
	}
	isEmpty := len(t.entries) == 0 || t.rebuilt
	if t.frames != nil {
		t.apply(b)
		return nil
	}
	if t.database == nil {
		if err := t.createDatabase(); errors.Is(err, errLocked) {
			return t.inUse()
		} else if err != nil {
			return t.unwritable(err)
		}
	}
	changes := map[string][]byte{}
	maps.Copy(changes, t.unwritten)
	maps.Copy(changes, t.apply(b))
	whole := t.whole()
	if isEmpty {
		changes = whole
	}
	err := t.writeDatabase(changes)
	if err == nil {
		t.journal, err = startJournal(t.path(journalName), whole)
	}
	if err == nil {
		err = t.wipeFreePages()
	}
	if err != nil {
		return t.unwritable(err)
	}
	return nil
}

// After an error of commit, the table must be closed.
func (t *table) commit(b *batch) error {
	err, changes := b.err, t.apply(b)
	if err == nil && t.frames != nil {
		t.frames.Write(frame(changes))
		return nil
	}
	if err == nil {
		err = t.writeDatabase(changes)
	}
	if err == nil {
		_, err = t.journal.Write(frame(changes))
	}
	if err != nil {
		return t.unwritable(err)
	}
	return nil
}

func (t *table) close() {
	if t.journal != nil {
		t.journal.Close()
	}
	if t.database != nil {
		t.database.Close()
	}
	t.journal, t.database = nil, nil
}
