package executor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/tofu"
)

// ModuleRequest is the part of a Request that OpenTofu does, on this machine.
type ModuleRequest struct {
	tofu.Request
	// Copy is the digest of a file that holds the module as tofu.Files. With none, it is among the request's Files.
	Copy string `json:"copy,omitempty"`
	// IsHost says that its outputs bind a host. Paths in them may be relative to InventoryFolder.
	IsHost          bool   `json:"isHost,omitempty"`
	InventoryFolder string `json:"inventoryFolder,omitempty"`
}

// ModuleResult is the part of a Result that tells of it.
type ModuleResult struct {
	tofu.Result
	// IsApplied stays true if the machine then does not answer.
	IsApplied  bool                  `json:"isApplied,omitempty"`
	Connection *inventory.Connection `json:"connection,omitempty"`
}

// How long a new machine has to answer, to accept the user's key, and to show its own.
const (
	bootPatience    = 10 * time.Minute
	loginPatience   = 2 * time.Minute
	hostKeyPatience = 10 * time.Second
	// idlePatience is for one that OpenTofu has not touched.
	idlePatience = 30 * time.Second
)

// runModule applies, destroys or examines a module. After an apply it waits for the machine, and puts the artifacts there.
func (e *Executor) runModule(ctx context.Context, request Request, here inventory.Connection) (result Result, err error) {
	m := *request.Module
	files, err := e.moduleFiles(request)
	if err != nil {
		return result, err
	}
	// A relative path means the same on each machine that the workspace comes to.
	top, _ := filepath.Rel(m.Folder, ".")
	m.Variables = strings.ReplaceAll(m.Variables, WorkFolder, filepath.ToSlash(top))
	log, live := newTranscript(nil), newTranscript(request.Watch)
	linesTo := func(t *transcript) func(string) {
		return func(line string) { _, _ = t.Write([]byte(line + "\n")) }
	}
	defer func() { result.Log = log.end() + result.Log }()
	made, err := e.Modules.Run(ctx, m.Request, files, linesTo(live), linesTo(log))
	result.Module = &ModuleResult{Result: made, IsApplied: err == nil && m.Action == tofu.Apply}
	if !result.Module.IsApplied {
		return result, err
	}
	if m.IsHost {
		datum, _, _ := codec.ReadString("", made.Outputs)
		outputs, _ := datum.(*data.Map)
		if result.Module.Connection, err = inventory.ReadMade(outputs, made.Folder, m.InventoryFolder); err != nil {
			return result, err
		}
	}
	delivery := Request{Files: slices.DeleteFunc(slices.Clone(request.Files), func(file File) bool { return file.Place == "" })}
	switch connection := result.Module.Connection; {
	case connection != nil:
		here = *connection
	case m.IsHost && len(delivery.Files) > 0:
		return result, errors.New(`its artifacts cannot be delivered, as its module has neither the output "ssh" nor "local"`)
	}
	if !here.Local {
		linesTo(live)("waiting for " + here.Hostname + " to answer")
	}
	patience := bootPatience
	if len(made.Changes) == 0 {
		patience = idlePatience
	}
	delivered, err := e.await(ctx, delivery, here, patience)
	result.Log = delivered.Log
	return result, err
}

func (e *Executor) moduleFiles(request Request) (tofu.Files, error) {
	files := tofu.Files{}
	if digest := request.Module.Copy; digest != "" {
		if text, _ := e.files.Embedded(digest); json.Unmarshal([]byte(text), &files) != nil {
			return nil, errors.New("the state has no copy of its module; give the inventory again")
		}
		return files, nil
	}
	plain, err := e.files.Plain(slices.DeleteFunc(slices.Clone(request.Files), func(file File) bool { return file.Place != "" }))
	for _, file := range plain {
		var whole bytes.Buffer
		found, failure := e.files.find(file)
		if failure == nil {
			if isScript(file.Path, found.text) && !file.IsArtifact {
				found = found.withUnixLines()
			}
			failure = found.writeTo(&whole)
		}
		files[path.Clean(file.Path)], err = whole.Bytes(), errors.Join(err, failure)
	}
	return files, err
}

// await runs a request on a machine that may still be starting.
func (e *Executor) await(ctx context.Context, request Request, connection inventory.Connection, toAnswer time.Duration) (Result, error) {
	connection, err := e.withKeyFiles(connection)
	if err != nil {
		return Result{}, err
	}
	var refused time.Time
	for started := time.Now(); ; {
		result, err := e.runScript(ctx, request, connection)
		failure, isUnreached := errors.AsType[unreached](err)
		if !isUnreached {
			return result, err
		}
		since, patience := started, toAnswer
		for words, wait := range map[string]time.Duration{"Permission denied": loginPatience, "Host key verification failed": hostKeyPatience} {
			if strings.Contains(failure.reason, words) {
				if refused.IsZero() {
					refused = time.Now()
				}
				since, patience = refused, wait
			}
		}
		switch {
		case time.Since(since) < patience:
		case patience == hostKeyPatience:
			return result, fmt.Errorf(`%w; its module must give the machine's public key as the output "host_key"`, err)
		default:
			return result, fmt.Errorf("the machine has not answered in %s: %w; if it is lost, update with --replace NODE --force makes another", patience, err)
		}
		select {
		case <-time.After(2 * time.Second):
		case <-ctx.Done():
			return result, err
		}
	}
}

// withKeyFiles writes the keys that a module has given as text to files, which last until Close.
func (e *Executor) withKeyFiles(c inventory.Connection) (_ inventory.Connection, err error) {
	if c.KeyText == "" && c.KnownHostsText == "" {
		return c, nil
	}
	e.keys.Lock()
	defer e.keys.Unlock()
	if e.keys.folder == "" {
		if e.keys.folder, err = os.MkdirTemp("", "clout."); err != nil {
			return c, err
		}
	}
	for name, text := range map[*string]string{&c.Key: c.KeyText, &c.KnownHosts: c.KnownHostsText} {
		if text == "" {
			continue
		}
		*name = filepath.Join(e.keys.folder, strings.TrimPrefix(Digest([]byte(text)), "sha256:"))
		if _, absent := os.Stat(*name); absent != nil {
			err = errors.Join(err, disk.WritePrivate(*name, []byte(text), true))
		}
	}
	return c, err
}
