// Pack writes library/scripts.pack: the scripts that travel in every Clout,
// minified and compressed. Run it from the project's root.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/andybalholm/brotli"
	esbuild "github.com/evanw/esbuild/pkg/api"
	"golang.org/x/tools/txtar"

	"github.com/partitura/partitura/library"
)

func main() {
	if err := write("library/scripts.pack"); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	scripts, err := minified()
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
	pack := library.NewPack(compressed.Bytes())
	return os.WriteFile(path, fmt.Appendf(nil, "%s\n%s\n", pack.Digest, pack.Text), 0o644)
}

func minified() (map[string]string, error) {
	scripts := map[string]string{}
	for name, source := range library.Embedded() {
		short, err := minify(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		scripts[name] = short
	}
	return scripts, nil
}

// minify drops comments and spaces, and shortens local names. A module's top-level names stay, for stack traces.
func minify(source string) (string, error) {
	result := esbuild.Transform(source, esbuild.TransformOptions{MinifyWhitespace: true, MinifyIdentifiers: true, LineLimit: 400})
	if len(result.Errors) > 0 {
		return "", errors.New(result.Errors[0].Text)
	}
	return string(result.Code), nil
}
