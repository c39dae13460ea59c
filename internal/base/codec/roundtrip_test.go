package codec

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/partitura/partitura/internal/base/data"
)

func requireRoundTrip(tb testing.TB, datum any) {
	tb.Helper()
	for _, format := range formats {
		src := encode(tb, datum, format)
		got, detected, err := ReadString("f", src)
		if err != nil || detected != format {
			tb.Fatalf("%s was read as %s: %v\n%s", format, detected, err, src)
		}
		requireSame(tb, got, datum, src)
	}
}

func TestGeneratedDataSurvivesEveryFormat(t *testing.T) {
	for seed := range uint64(1500) {
		document := newGenerator(seed).document()
		requireRoundTrip(t, document)
	}
}

func TestPairsOfAwkwardStringsSurviveInEveryPosition(t *testing.T) {
	for _, first := range awkwardStrings {
		block := data.NewMap()
		var list []any
		for _, second := range awkwardStrings {
			for _, text := range []string{first + second, "a" + first + second + "z"} {
				block.Set(text, text)
				list = append(list, text, data.NewMap(text, []any{text}))
			}
		}
		document := data.NewMap("block", block, "list", list)
		requireRoundTrip(t, document)
	}
}

func TestUsersMapsThatLookLikeFloatsSurvive(t *testing.T) {
	list := []any{math.Inf(1), data.NewMap("$float", "inf"), data.NewMap("$$float", "nan"), data.NewMap("$float", "other")}
	want := `[
  {"$float": "inf"},
  {"$$float": "inf"},
  {"$$$float": "nan"},
  {"$float": "other"}
]
`
	if got := encode(t, list, JSON); got != want {
		t.Errorf("got %s", got)
	}
	requireRoundTrip(t, list)
}

// unordered turns a datum into what the general libraries decode to.
func unordered(datum any) any {
	switch v := datum.(type) {
	case *data.Map:
		m := map[string]any{}
		for key, value := range v.All() {
			m[key] = unordered(value)
		}
		return m
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = unordered(item)
		}
		return list
	}
	return datum
}

func TestOtherLibrariesAgree(t *testing.T) {
	decoder, err := cbor.DecOptions{DefaultMapType: reflect.TypeFor[map[string]any](), MaxNestedLevels: MaxDepth}.DecMode()
	if err != nil {
		t.Fatal(err)
	}
	// It writes floats in as few bytes as hold them, which we only read.
	encoder, err := cbor.CoreDetEncOptions().EncMode()
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(300) {
		document := newGenerator(seed).document()
		if src := encode(t, document, JSON); !json.Valid([]byte(src)) {
			t.Fatalf("not JSON:\n%s", src)
		}
		var decoded any
		if err := decoder.Unmarshal([]byte(encode(t, document, CBOR)), &decoded); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, theirs := range []any{decoded, unordered(document)} {
			src, err := encoder.Marshal(theirs)
			if err != nil {
				t.Fatal(err)
			}
			if got, _, err := Read("f", src); err != nil || !data.Equal(got, document) {
				t.Fatalf("seed %d: the data changed, or %v", seed, err)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for seed := range uint64(10) {
		for _, format := range formats {
			f.Add(encode(f, newGenerator(seed).collection(2), format))
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		if datum, _, err := ReadString("f", src); err == nil {
			requireRoundTrip(t, data.NewMap("datum", shallowEnough(datum)))
		}
	})
}

func shallowEnough(datum any) any {
	if _, err := writable([]any{datum}); err == errTooDeep { //nolint:errorlint // It is never wrapped.
		return nil
	}
	return datum
}
