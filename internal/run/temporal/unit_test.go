package temporal

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/partitura/partitura/internal/dev/testenv"
)

func TestOnlyCloutTemporalLinksTheSDK(t *testing.T) {
	for program, wants := range map[string]bool{"tosca": false, "clout": false, "clout-temporal": true} {
		list := exec.Command(testenv.Program(t, "go"), "list", "-deps", "./cmd/"+program)
		list.Dir = testenv.Root(t)
		packages, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, heavy := range []string{"google.golang.org/grpc", "google.golang.org/protobuf", "go.temporal.io/"} {
			if links := bytes.Contains(packages, []byte(heavy)); links != wants {
				t.Errorf("%s links %s: %v", program, heavy, links)
			}
		}
	}
}

func TestSealing(t *testing.T) {
	ring := func(letters ...string) keys {
		for i := range letters {
			letters[i] = strings.Repeat(letters[i], minKey)
		}
		all, err := parseKeys(strings.Join(letters, "\n"))
		if err != nil {
			t.Fatal(err)
		}
		return all
	}
	sealed := ring("a").seal([]byte("hush"), "here")
	if plain, err := ring("b", "a").open(sealed, "here"); string(plain) != "hush" || bytes.Contains(sealed, plain) {
		t.Errorf("opened %q, %v", plain, err)
	}
	if _, err := ring("b").open(sealed, "here"); !is[wrongKey](err) {
		t.Errorf("another key gives %v", err)
	}
	if _, err := ring("a").open(sealed, "there"); err == nil {
		t.Error("it opens in another place")
	}
	for cut := range sealed {
		if _, err := ring("a").open(sealed[:cut], "here"); err == nil {
			t.Errorf("its first %d bytes open", cut)
		}
	}
	for text, want := range map[string]string{"\n": "it has no key", "short": "key 1 has fewer than 32 characters"} {
		if _, err := parseKeys(text); err == nil || err.Error() != want {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}

	s := &server{keys: ring("a")}
	packed, err := s.packJSON(context.Background(), runName{}, "hush", maxInline)
	var opened string
	if err != nil || s.unpackJSON(context.Background(), packed, &opened) != nil || opened != "hush" {
		t.Errorf("a parcel gives %q, %v", opened, err)
	}
	if err := (&server{keys: ring("b")}).unpackJSON(context.Background(), packed, &opened); !is[wrongKey](err) {
		t.Errorf("a parcel under another key gives %v", err)
	}
}

func TestKeyFileIsMadeOnce(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv(keyVariable, "")
	first, err := readKeys()
	if err != nil {
		t.Fatal(err)
	}
	second, _ := readKeys()
	if _, err := second.open(first.seal(nil, ""), ""); err != nil {
		t.Error(err)
	}
	folder, _ := os.UserConfigDir()
	if info, err := os.Stat(filepath.Join(folder, "partitura", "temporal.key")); err != nil || os.PathSeparator == '/' && info.Mode().Perm() != 0o600 {
		t.Errorf("the key file is %v, %v", info, err)
	}
	t.Setenv(keyVariable, filepath.Join(folder, "misspelt"))
	if _, err := readKeys(); err == nil || !strings.Contains(err.Error(), "cannot read the key file") {
		t.Errorf("a named file that is missing gives %v", err)
	}
}

func TestLargestDecisionFitsAMessage(t *testing.T) {
	const sealing = 32
	size := func(value any) int {
		text, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		return len(text)
	}
	for _, parallel := range []int{1, 4, 64, maxParallel} {
		o := order{
			Step: 1 << 30, Label: strings.Repeat("<", maxLabel), Queue: strings.Repeat("q", maxQueue),
			Request: parcel{Inline: make([]byte, inlineLimit(parallel)+sealing)}, Failures: 1 << 30, Started: time.Now(),
		}
		name := runName{strings.Repeat("d", 100), 1 << 30}
		marker := parallel*size(o) + base64.StdEncoding.EncodedLen(maxInline+maxPieces*inlineLimit(2*maxPieces))
		activities := parallel * (size(task{runName: name, order: o, Brief: parcel{Name: strings.Repeat("n", 160)}}) + maxLabel + maxQueue + 200)
		if marker >= 2<<20 || marker+activities >= 4<<20 {
			t.Errorf("with %d at a time, a decision has %d bytes and its activities %d", parallel, marker, activities)
		}
	}
}
