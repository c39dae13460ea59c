// Pack writes library/scripts.pack: the scripts that travel in every Clout,
// without comments and compressed. Run it from the project's root.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/tools/txtar"

	"github.com/partitura/partitura/library"
)

func main() {
	if err := write("library/scripts.pack"); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	scripts, err := withoutComments()
	if err != nil {
		return err
	}
	// Every new pack is a new digest, and a new blob in the history.
	if packed, _ := library.Own().Unpack(); maps.Equal(packed, scripts) {
		return nil
	}
	var archive txtar.Archive
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(scripts[name])})
	}
	var compressed bytes.Buffer
	w := brotli.NewWriterLevel(&compressed, brotli.BestCompression)
	_, err = w.Write(txtar.Format(&archive))
	if err = errors.Join(err, w.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, compressed.Bytes(), 0o644)
}

func withoutComments() (map[string]string, error) {
	scripts := map[string]string{}
	for name, source := range library.Embedded() {
		stripped, err := strip(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		scripts[name] = stripped
	}
	return scripts, nil
}

// strip drops comments and empty lines, and keeps the layout for whoever reads a stack trace.
func strip(source string) (string, error) {
	lexer := js.NewLexer(parse.NewInputString(source))
	var stripped strings.Builder
	var gap string
	afterOperand := false
	for {
		kind, text := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && !afterOperand {
			kind, text = lexer.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			if !errors.Is(lexer.Err(), io.EOF) {
				return "", lexer.Err()
			}
			return strings.TrimSpace(stripped.String()) + "\n", nil
		case js.CommentToken:
		case js.LineTerminatorToken, js.CommentLineTerminatorToken:
			gap = "\n"
		case js.WhitespaceToken:
			if gap == "" || gap == "\n" {
				gap += string(text)
			}
		default:
			stripped.WriteString(gap)
			stripped.Write(text)
			gap, afterOperand = "", js.IsIdentifier(kind) || js.IsNumeric(kind) || kind == js.CloseParenToken || kind == js.CloseBracketToken
		}
	}
}
