package source

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/checksum"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/csar"
)

// block is the fields of one file in a TOSCA.meta or in a manifest of ETSI SOL004, by their names in lower case.
type block struct {
	fields map[string]string
	// place and line are those of its hash.
	place diag.Range
	line  string
}

// CheckManifest verifies the digests that the entry file's package declares.
// Those of remote files are kept for Attach. A file that is absent is left to whatever needs it.
func (l *Loader) CheckManifest(entry *File) (problems diag.Problems) {
	if !l.isPackaged(entry) {
		return nil
	}
	root, _ := l.rootOf(entry)
	blocks := l.readBlocks(entry, root.join(csar.MetaPath))
	manifest := strings.TrimSuffix(path.Base(entry.at.path), path.Ext(entry.at.path)) + ".mf"
	for _, b := range blocks {
		manifest = cmp.Or(b.fields["etsi-entry-manifest"], b.fields["entry-manifest"], manifest)
	}
	l.remoteSums = map[string]checksum.Sum{}
	for _, b := range append(blocks, l.readBlocks(entry, root.join(manifest))...) {
		name := cmp.Or(b.fields["source"], b.fields["name"])
		if name == "" || b.fields["hash"] == "" {
			continue
		}
		sum, err := checksum.Parse(b.fields["algorithm"], b.fields["hash"])
		if err == nil && schemeOf(name) != "" {
			l.remoteSums[name] = sum
		} else if err == nil {
			var listed Attachment
			if listed.at, err = l.permitted(entry, root.join(name)); err == nil {
				err = l.Verify(listed, sum)
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, diag.Problem{Code: diag.CodeChecksum, Message: fmt.Sprintf("the file %q: %v", name, err), Range: b.place, Excerpt: b.line})
		}
	}
	return problems
}

func (l *Loader) readBlocks(entry *File, at location) (blocks []*block) {
	resolved, err := l.permitted(entry, at)
	if err != nil {
		return nil
	}
	file, _, err := l.open(resolved)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(file, yamltree.MaxSize))
	number := 0
	for line := range strings.Lines(string(yamltree.Decode(text))) {
		number++
		line = strings.TrimRight(line, " \t\r\n")
		name, value, _ := strings.Cut(line, ":")
		name = strings.ToLower(strings.TrimSpace(name))
		if len(blocks) == 0 || name == "source" || name == "name" {
			blocks = append(blocks, &block{fields: map[string]string{}})
		}
		last := blocks[len(blocks)-1]
		if last.fields[name] = strings.TrimSpace(value); name == "hash" {
			last.place, last.line = diag.Range{File: at.String(), Line: number, Column: 1}, line
		}
	}
	return blocks
}

// Verify compares a file that Attach has read with a checksum.
func (l *Loader) Verify(a Attachment, sum checksum.Sum) error {
	if a.IsFolder {
		return errors.New("it is a folder, which has no checksum")
	}
	file, _, err := l.open(a.at)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return sum.Verify(file)
}
