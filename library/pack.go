package library

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"golang.org/x/tools/txtar"
)

//go:generate go run -C .. ./internal/dev/pack

// packed is a line with the Digest and one with the Text, so that no run has to work them out.
//
//go:embed scripts.pack
var packed string

// Many times the size of any library so far.
const largestUnpacked = 32 << 20

// Pack is the embedded scripts of some release, as they travel in a Clout.
type Pack struct {
	// Text is the Base64 of a Brotli-compressed txtar archive, with the scripts under their dotted names.
	Text string
	// Digest is the SHA-256 of Text.
	Digest string
}

// Own returns the program's own pack, which stands for its commented sources and is never unpacked.
func Own() Pack {
	digest, text, _ := strings.Cut(packed, "\n")
	return Pack{strings.TrimSpace(text), strings.TrimSpace(digest)}
}

// NewPack returns the Pack of a compressed archive.
func NewPack(compressed []byte) Pack {
	text := base64.StdEncoding.AppendEncode(nil, compressed)
	return Pack{string(text), digestOf(text)}
}

func digestOf(text []byte) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text))
}

// Verify returns what is wrong with a pack.
func (p Pack) Verify() error {
	switch {
	case p == Own():
		return nil
	case digestOf([]byte(p.Text)) != p.Digest:
		return errors.New("the scripts do not have the digest that is given")
	}
	_, err := p.Unpack()
	return err
}

// Script returns the source of one script.
func (p Pack) Script(name string) (string, bool) {
	if p.Digest == Own().Digest {
		source, ok := Script(name)
		return source, ok && IsEmbedded(name)
	}
	scripts, _ := p.Unpack()
	source, ok := scripts[name]
	return source, ok
}

// Names returns the names of the scripts, which the caller must not change.
func (p Pack) Names() []string {
	if p.Digest == Own().Digest {
		return embeddedNames()
	}
	scripts, _ := p.Unpack()
	return slices.Sorted(maps.Keys(scripts))
}

// unpacked holds the scripts of other releases by digest, as each is asked for many times.
var unpacked sync.Map

// Unpack returns the scripts by name, which the caller must not change.
func (p Pack) Unpack() (map[string]string, error) {
	if known, ok := unpacked.Load(p.Digest); ok {
		return known.(map[string]string), nil
	}
	compressed := base64.NewDecoder(base64.StdEncoding, strings.NewReader(p.Text))
	archive, err := io.ReadAll(io.LimitReader(brotli.NewReader(compressed), largestUnpacked))
	if err != nil {
		return nil, err
	}
	if len(archive) == largestUnpacked {
		return nil, fmt.Errorf("the scripts exceed the size limit of %d MiB", largestUnpacked>>20)
	}
	scripts := map[string]string{}
	for _, file := range txtar.Parse(archive).Files {
		scripts[file.Name] = string(file.Data)
	}
	unpacked.Store(p.Digest, scripts)
	return scripts, nil
}
