package temporal

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"

	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/run/child"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/remote"
	"github.com/partitura/partitura/internal/run/tofu"
)

// OpenTofu's workspaces are records on the server, so that they follow the deployment. A worker has one only while it uses it.

const (
	// saveInterval is OpenTofu's own.
	saveInterval = 20 * time.Second
	// holderPatience is how long a worker waits for the state from one that has died during an apply.
	holderPatience = 5 * time.Minute
)

// shelved is the record of a workspace.
type shelved struct {
	// Files holds tofu.Files.
	Files parcel `json:"files"`
	// Holder is the machine and the folder that may have a later state, and Saved when that last gave one.
	Holder string    `json:"holder,omitempty"`
	Saved  time.Time `json:"saved"`
}

// shelf is the tofu.Shelf. A workspace's path ends in DEPLOYMENT/ID.
type shelf struct {
	*server
}

func (w *worker) newExecutor(files *executor.Files, deployment string) *executor.Executor {
	e := executor.New(files, w.Inventory)
	e.Modules.Folder, e.Modules.Shelf = filepath.Join(cmp.Or(source.CacheFolder("modules"), os.TempDir()), deployment), shelf{w.server}
	return e
}

func recordID(w tofu.Workspace) string {
	return fmt.Sprintf("clout/%s/module/%s", filepath.Base(filepath.Dir(string(w))), filepath.Base(string(w)))
}

func holderName(w tofu.Workspace) string {
	machine, _ := os.Hostname()
	return machine + ":" + string(w)
}

func (s shelf) get(ctx context.Context, w tofu.Workspace) (record shelved, err error) {
	if err = s.getRecord(ctx, recordID(w), &record); is[*serviceerror.NotFound](err) {
		err = nil
	}
	return record, err
}

func (s shelf) Take(ctx context.Context, w tofu.Workspace) (leave func(), err error) {
	record, err := s.get(ctx, w)
	for err == nil && record.Holder != "" && record.Holder != holderName(w) && time.Since(record.Saved) < holderPatience {
		select {
		case <-time.After(time.Second):
			record, err = s.get(ctx, w)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	var files tofu.Files
	switch own, _ := w.Snapshot(); {
	case err != nil:
	case record.Holder == holderName(w) && len(own) > 0:
		err = s.Put(ctx, w)
	case record.Saved.IsZero():
		err = w.Restore(nil)
	default:
		if err = s.unpackJSON(ctx, record.Files, &files); err == nil {
			err = w.Restore(files)
		}
	}
	return func() { s.leave(w) }, err
}

// leave takes the state and the variables off this machine, unless the server lacks them.
func (s shelf) leave(w tofu.Workspace) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	if record, err := s.get(ctx, w); err == nil && record.Holder != holderName(w) {
		_ = w.Restore(nil)
	}
}

func (s shelf) Put(ctx context.Context, w tofu.Workspace) error {
	return s.put(ctx, w, "")
}

func (s shelf) put(ctx context.Context, w tofu.Workspace, holder string) error {
	before, err := s.get(ctx, w)
	files, unreadable := w.Snapshot()
	text, unwritable := json.Marshal(files)
	record := shelved{Holder: holder, Saved: time.Now().UTC()}
	if err = cmp.Or(err, unreadable, unwritable); err == nil {
		record.Files, err = s.packAs(ctx, recordID(w)+"/"+rand.Text(), bytes.NewReader(text), chunkSize/2)
	}
	if err == nil {
		err = s.putRecord(ctx, recordID(w), record, enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING)
	}
	if err != nil {
		return fmt.Errorf("cannot store its OpenTofu state, which stays in %s: %w", holderName(w), err)
	}
	for i := range before.Files.Chunks {
		// One that stays open only takes room.
		_ = s.TerminateWorkflow(ctx, before.Files.chunkID(i), "", "no longer needed")
	}
	return nil
}

// Hold leaves a process behind that stores the state if this one is killed, as OpenTofu then stops and saves it on this machine.
func (s shelf) Hold(ctx context.Context, w tofu.Workspace) (release func() error, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	rescuer := exec.Command("sh", "-c", `read -r word || exec "$@"`, "sh", program, "worker", "--rescue", string(w))
	child.Detach(rescuer)
	orders, err := rescuer.StdinPipe()
	if err == nil {
		err = rescuer.Start()
	}
	if err != nil {
		return nil, err
	}
	dismiss := func() {
		_, _ = orders.Write([]byte("stored\n"))
		_ = rescuer.Wait()
	}
	if err := s.put(ctx, w, holderName(w)); err != nil {
		dismiss()
		return nil, err
	}
	save := func(holder string, patience time.Duration) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		return s.put(ctx, w, holder)
	}
	// One that fails is made up for by the next.
	stop := every(saveInterval, func() { _ = save(holderName(w), saveInterval) })
	return func() error {
		stop()
		defer dismiss()
		return save("", holderPatience)
	}, nil
}

// Rescue implements remote.Engine.
func (Engine) Rescue(ctx context.Context, folder string) error {
	s, err := connect(ctx, remote.Link{}, slog.DiscardHandler)
	if err != nil {
		return err
	}
	defer s.Close()
	s.isPatient = true
	w, from := tofu.Workspace(folder), shelf{s}
	lock, err := w.Lock(ctx, func() {})
	if err != nil {
		return err
	}
	defer lock.Close()
	if record, err := from.get(ctx, w); err != nil || record.Holder != holderName(w) {
		return s.explained(err)
	}
	defer from.leave(w)
	return s.explained(from.Put(ctx, w))
}
