package state_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/run/state"
)

func sample(t testing.TB) string {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(testenv.Root(t), "testdata", "state", "1", "state"))); err != nil {
		t.Fatal(err)
	}
	return folder
}

// open returns all that a state holds, or the code of its problem.
func open(t testing.TB, folder string) string {
	store, err := state.Open(folder)
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		return problems[0].Code
	} else if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	log, _ := store.Log("db.create")
	whole, err := json.Marshal([]any{store.State, store.Clout(store.State.Run.Clout), log})
	if err != nil {
		t.Fatal(err)
	}
	return string(whole)
}

// Whatever happens to one file, the state is read whole or refused, and the file is left as it is.
func TestDamage(t *testing.T) {
	folder := sample(t)
	want := open(t, folder)
	for _, name := range []string{"state.db", "journal"} {
		path := filepath.Join(folder, name)
		whole, _ := os.ReadFile(path)
		used, refused := len(bytes.TrimRight(whole, "\x00")), 0
		for seed := range uint64(400) {
			random := rand.New(rand.NewPCG(seed, 0))
			damaged, at := slices.Clone(whole), random.IntN(used)
			switch page := at &^ 4095; seed % 4 {
			case 0:
				damaged[at] ^= 1 << random.IntN(8)
			case 1:
				// The headers of pages have the lengths and the links.
				damaged[min(page+random.IntN(80), used-1)] ^= 1 << random.IntN(8)
			case 2:
				clear(damaged[page:min(page+4096, used)])
			case 3:
				damaged = damaged[:at+1]
			}
			if err := errors.Join(os.Remove(path), os.WriteFile(path, damaged, 0o600)); err != nil {
				t.Fatal(err)
			}
			got := open(t, folder)
			if got == "damaged-state" && name == "state.db" {
				refused++
			} else if got != want {
				t.Fatalf("%s, seed %d: got %.200s", name, seed, got)
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(after, damaged) {
				t.Fatalf("%s, seed %d: the file has changed", name, seed)
			}
		}
		if name == "state.db" && refused < 50 {
			t.Errorf("only %d damaged files were refused", refused)
		}
		if err := errors.Join(os.Remove(path), os.WriteFile(path, whole, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDamagedJournalRebuildsNothing(t *testing.T) {
	folder := sample(t)
	journal, _ := os.ReadFile(filepath.Join(folder, "journal"))
	journal[len(journal)-20] ^= 1
	if err := errors.Join(os.WriteFile(filepath.Join(folder, "journal"), journal, 0o600), os.Remove(filepath.Join(folder, "state.db"))); err != nil {
		t.Fatal(err)
	}
	if got := open(t, folder); got != "damaged-state" {
		t.Errorf("got %.200s", got)
	}
}

func TestNewerFormat(t *testing.T) {
	folder := sample(t)
	database, err := bbolt.Open(filepath.Join(folder, "state.db"), 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	err = database.Update(func(tx *bbolt.Tx) error { return tx.Bucket([]byte("state")).Put([]byte("format"), []byte("99")) })
	if err := errors.Join(err, database.Close()); err != nil {
		t.Fatal(err)
	}
	if got := open(t, folder); got != "newer-format" {
		t.Errorf("got %.200s", got)
	}
}

// Sealing must not leave the clear values of format 1 in the pages that bbolt has freed.
func TestReplacedEntriesLeaveTheFiles(t *testing.T) {
	folder := sample(t)
	store, err := state.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	old := store.State.Run.Clout
	if err := errors.Join(store.Seal(), store.Begin(nil, true)); err != nil {
		t.Fatal(err)
	}
	store.Close()
	for _, name := range []string{"state.db", "journal"} {
		if content, _ := os.ReadFile(filepath.Join(folder, name)); bytes.Contains(content, []byte(old)) {
			t.Errorf("%s still has the digest of the old Clout", name)
		}
	}
	if got := open(t, folder); !strings.Contains(got, "creating db") {
		t.Errorf("the state is %.200s", got)
	}
}
