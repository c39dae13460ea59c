package temporal

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"

	"github.com/partitura/partitura/diag"
)

// chunkSize is below the 512 KiB at which a server warns of a payload.
const chunkSize = 480 << 10

// parcel is data of any size, compressed and sealed. A small one holds its
// data, and a large one names the records that do.
type parcel struct {
	Inline []byte `json:"inline,omitempty"`
	Name   string `json:"name,omitempty"`
	Chunks int    `json:"chunks,omitempty"`
}

func (p parcel) chunkID(i int) string {
	return fmt.Sprintf("%s/%d", p.Name, i)
}

// A compressor takes a megabyte, and there are three parcels to an operation.
var compressors sync.Pool

// pack makes a parcel for a run, which holds at most inline bytes itself.
func (s *server) pack(ctx context.Context, run runName, content io.Reader, inline int) (parcel, error) {
	return s.packAs(ctx, fmt.Sprintf("%s%d/%s", parcelPrefix(run.Deployment), run.Number, rand.Text()), content, inline)
}

func (s *server) packAs(ctx context.Context, name string, content io.Reader, inline int) (parcel, error) {
	w := &chunkWriter{ctx: ctx, server: s, parcel: parcel{Name: name}}
	compressor, ok := compressors.Get().(*gzip.Writer)
	if !ok {
		compressor, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed)
	}
	defer compressors.Put(compressor)
	compressor.Reset(w)
	if _, err := io.Copy(compressor, content); err != nil {
		return parcel{}, err
	}
	if err := compressor.Close(); err != nil {
		return parcel{}, err
	}
	if w.Chunks == 0 && w.rest.Len() <= inline {
		return parcel{Inline: s.keys.seal(w.rest.Bytes(), "")}, nil
	}
	err := w.flush()
	return w.parcel, err
}

func (s *server) packJSON(ctx context.Context, run runName, value any, inline int) (parcel, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return parcel{}, err
	}
	return s.pack(ctx, run, bytes.NewReader(text), inline)
}

func (s *server) unpack(ctx context.Context, p parcel, w io.Writer) error {
	r := &chunkReader{ctx: ctx, server: s, parcel: p}
	if p.Chunks == 0 {
		var err error
		if r.rest, err = s.keys.open(p.Inline, ""); err != nil {
			return err
		}
	}
	content, err := gzip.NewReader(r)
	if err == nil {
		_, err = io.Copy(w, content)
	}
	return err
}

func (s *server) unpackJSON(ctx context.Context, p parcel, value any) error {
	var text bytes.Buffer
	if err := s.unpack(ctx, p, &text); err != nil {
		return err
	}
	return json.Unmarshal(text.Bytes(), value)
}

type chunkWriter struct {
	ctx    context.Context
	server *server
	parcel
	rest bytes.Buffer
}

func (w *chunkWriter) Write(p []byte) (int, error) {
	for w.rest.Write(p); w.rest.Len() > chunkSize; {
		if err := w.flush(); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (w *chunkWriter) flush() error {
	id := w.chunkID(w.Chunks)
	w.Chunks++
	return w.server.putRecord(w.ctx, id, w.server.keys.seal(w.rest.Next(chunkSize), id), enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING)
}

type chunkReader struct {
	ctx    context.Context
	server *server
	parcel
	next int
	rest []byte
}

func (r *chunkReader) Read(p []byte) (n int, err error) {
	if len(r.rest) == 0 {
		if r.next == r.Chunks {
			return 0, io.EOF
		}
		id := r.chunkID(r.next)
		var sealed []byte
		if err := r.server.getRecord(r.ctx, id, &sealed); is[*serviceerror.NotFound](err) {
			return 0, problem(diag.CodeDamagedState, "", "the state is damaged: the server has lost the record %s", id)
		} else if err != nil {
			return 0, err
		}
		if r.rest, err = r.server.keys.open(sealed, id); err != nil {
			return 0, err
		}
		r.next++
	}
	n = copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
