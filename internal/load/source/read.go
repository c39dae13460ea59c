package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/csar"
)

// sizeError is a file's being larger than this limit, in bytes.
type sizeError int64

func (limit sizeError) Error() string {
	return fmt.Sprintf("it is too large: the limit is %d MiB", limit>>20)
}

// read returns a file's bytes, and where they came from after any redirects.
// maxArchive is the limit on its size if it is an archive.
func (l *Loader) read(ctx context.Context, at location, maxArchive int64) ([]byte, location, error) {
	if err := ctx.Err(); err != nil {
		return nil, at, err
	}
	if at.isRemote() {
		r, err := l.web.fetch(ctx, at.path, maxArchive)
		return r.body, location{l.web, r.URL}, err
	}
	if data, ok := unsaved(ctx, at); ok {
		return data, at, nil
	}
	file, size, err := l.open(at)
	if err != nil {
		return nil, at, err
	}
	defer func() { _ = file.Close() }()
	data, err := readAll(file, size, maxArchive)
	return data, at, err
}

// open opens a local or archived file.
func (l *Loader) open(at location) (io.ReadCloser, int64, error) {
	if archive, ok := at.store.(archiveStore); ok {
		return archive.Open(at.path)
	}
	return l.local.open(at.path)
}

// readAll reads up to the limit for the kind of file. size is what the file
// claims to hold, or not positive if that is unknown.
func readAll(r io.Reader, size, maxArchive int64) ([]byte, error) {
	buffered := bufio.NewReaderSize(r, csar.HeadSize)
	head, err := buffered.Peek(csar.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	limit := int64(yamltree.MaxSize)
	if csar.Detect(head) != "" {
		limit = maxArchive
	}
	return readUpTo(buffered, size, limit)
}

func readUpTo(r io.Reader, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, sizeError(limit)
	}
	data := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	if int64(data.Len()) > limit {
		return nil, sizeError(limit)
	}
	return data.Bytes(), nil
}

// readError names the file in an error, once, and as the user knows it.
func readError(at location, err error) error {
	if _, placed := errors.AsType[diag.Problems](err); placed {
		return err
	}
	return fmt.Errorf("cannot read %s: %w", at, withoutPath(err))
}

func withoutPath(err error) error {
	if failure, ok := err.(*fs.PathError); ok { //nolint:errorlint // One that is wrapped has been explained already.
		return failure.Err
	}
	return err
}
