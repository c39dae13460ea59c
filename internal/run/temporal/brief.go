package temporal

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/state"
)

// brief is what a run needs beside its state.
type brief struct {
	Queue  string               `json:"queue"`
	Routes *inventory.Inventory `json:"routes"`
	// Sites has the inventory of each queue's workers.
	Sites map[string]*inventory.Inventory `json:"sites"`
	Tasks executor.Request                `json:"tasks"`
	// Small holds the files that are in memory, and Large the others, by digest.
	Small parcel            `json:"small"`
	Large map[string]parcel `json:"large,omitempty"`
	// Secrets has the run's sealed inputs, so that workers need not have the key that sealed them.
	Secrets secret.Opened `json:"secrets,omitempty"`
}

func (b *brief) queueOf(host inventory.Host) string {
	return cmp.Or(b.Routes.Queue(host), b.Queue)
}

func (b *brief) address(host inventory.Host) string {
	if site := b.Sites[b.queueOf(host)]; site != nil {
		return cmp.Or(site.Address(host), b.Routes.Address(host))
	}
	return b.Routes.Address(host)
}

// machineOf returns where the workers that serve a host have bound it, if they have been asked.
func (b *brief) machineOf(host inventory.Host) (machine inventory.Machine) {
	if site := b.Sites[b.queueOf(host)]; site != nil {
		machine = site.Machine(host)
		machine.Queue = b.Routes.Queue(host)
	}
	return machine
}

// packFiles gives the server the files of a launch, so that workers need no disk in common.
func (s *server) packFiles(ctx context.Context, run runName, l *launch.Launch, b *brief) (err error) {
	files, small := &l.Run.Files, map[string][]byte{}
	for _, root := range files.Clouts {
		for digest := range data.MapAt(graph.Topology(root), graph.FilesKey).All() {
			if content, ok := files.Embedded(digest); ok {
				small[digest] = []byte(content)
			}
		}
	}
	for digest, content := range files.Extra {
		small[digest] = content
	}
	b.Secrets = l.Run.OpenedSecrets()
	b.Large = map[string]parcel{}
	for _, work := range l.Outlines {
		plain, err := files.Plain(work.Request.Files)
		if err != nil {
			return err
		}
		for _, file := range plain {
			if _, isSmall := small[file.Digest]; isSmall || b.Large[file.Digest].Chunks > 0 {
				continue
			}
			if b.Large[file.Digest], err = s.packFile(ctx, run, files.OnDisk(file)); err != nil {
				return err
			}
		}
	}
	b.Small, err = s.packJSON(ctx, run, small, maxInline)
	return err
}

func (s *server) packFile(ctx context.Context, run runName, path string) (parcel, error) {
	file, err := os.Open(path)
	if err != nil {
		return parcel{}, problem(diag.CodeUnreadable, "", "%v", err)
	}
	defer file.Close()
	return s.pack(ctx, run, file, 0)
}

// openRun returns the run in a state. ctx limits the Clout's own functions.
func (s *server) openRun(ctx context.Context, store *state.Store, packed parcel) (*deployment.Run, *brief, error) {
	b := &brief{}
	if err := s.unpackJSON(ctx, packed, b); err != nil {
		return nil, nil, err
	}
	b.Secrets.Adopt()
	run, err := deployment.Reopen(ctx, store.State, deployment.Options{Address: b.address, Supplied: b.Routes.Supplied, Machine: b.machineOf, Clouts: store.Clout, Tasks: b.Tasks})
	if err != nil {
		return nil, nil, problem(diag.CodeDamagedState, "", "%v", err)
	}
	return run, b, nil
}

// fetchFile writes a large file where an executor with that folder looks for it.
func (s *server) fetchFile(ctx context.Context, packed parcel, folder string, file executor.File) error {
	if !filepath.IsLocal(filepath.FromSlash(file.Path)) {
		return fmt.Errorf("the file %q is outside the template's folder", file.Path)
	}
	path := filepath.Join(folder, filepath.FromSlash(file.Path))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	w, err := os.Create(path)
	if err != nil {
		return err
	}
	return cmp.Or(s.unpack(ctx, packed, w), w.Close())
}
