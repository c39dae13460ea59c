package migrate_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/puccini/migrate"
)

func sample(t *testing.T, name string) *data.Map {
	t.Helper()
	src, err := os.ReadFile("../../../testdata/puccini/" + name)
	if err != nil {
		t.Fatal(err)
	}
	root, _, err := codec.Read(name, src)
	if err != nil {
		t.Fatal(err)
	}
	return root.(*data.Map)
}

func text(t *testing.T, root *data.Map) string {
	t.Helper()
	var written bytes.Buffer
	if err := codec.Write(&written, root, codec.JSON); err != nil {
		t.Fatal(err)
	}
	return written.String()
}

// Puccini's IDs, and so the order of its vertexes, are new on every run.
func TestOrderOfVertexesDoesNotMatter(t *testing.T) {
	root := sample(t, "kiosk.clout")
	before := text(t, root)
	want := text(t, migrate.FromPuccini(root))
	if text(t, root) != before {
		t.Error("the migration changed what it was given")
	}
	vertexes, reversed := data.MapAt(root, "vertexes"), &data.Map{}
	for _, id := range slices.Backward(vertexes.Keys()) {
		reversed.Set(id, vertexes.Get(id))
	}
	root.Set("vertexes", reversed)
	if text(t, migrate.FromPuccini(root)) != want {
		t.Error("the result depends on the order of the vertexes")
	}
}

// damaged returns a copy in which some parts are dropped, or of another kind.
func damaged(random *rand.Rand, datum any) any {
	if random.IntN(60) == 0 {
		return []any{nil, "x", int64(-1), []any{nil}, &data.Map{}, data.NewMap("$list", int64(1))}[random.IntN(6)]
	}
	switch datum := datum.(type) {
	case []any:
		items := make([]any, len(datum))
		for i, item := range datum {
			items[i] = damaged(random, item)
		}
		return items
	case *data.Map:
		entries := &data.Map{}
		for key, item := range datum.All() {
			if random.IntN(60) > 0 {
				entries.Set(key, damaged(random, item))
			}
		}
		return entries
	}
	return datum
}

func TestDamagedCloutsMigrateToSoundOnesOrAreRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"kiosk.clout", "kiosk-coerced.json"} {
		original := sample(t, name)
		for round := range 25 {
			root := damaged(rand.New(never{}), original).(*data.Map)
			harm := func(holder *data.Map) {
				for key, datum := range holder.All() {
					holder.Set(key, damaged(random, datum))
				}
			}
			// The structure is checked before a migration, so it is spared.
			harm(data.MapAt(root, "properties", "tosca"))
			for id := range data.MapAt(root, "vertexes").All() {
				harm(data.MapAt(root, "vertexes", id, "properties"))
				for _, edge := range data.ListAt(data.MapAt(root, "vertexes", id), "edgesOut") {
					harm(data.MapAt(edge.(*data.Map), "properties"))
				}
			}
			err := (*clout.Clout)(migrate.FromPuccini(root)).Write(io.Discard, clout.CBOR)
			if problems, _ := errors.AsType[diag.Problems](err); err != nil && (len(problems) == 0 || problems[0].Code != diag.CodeInvalidClout) {
				t.Fatalf("%s, round %d: %v", name, round, err)
			}
		}
	}
}

// never is a source of chance with which damaged makes a faithful copy.
type never struct{}

func (never) Uint64() uint64 { return 1<<64 - 1 }
