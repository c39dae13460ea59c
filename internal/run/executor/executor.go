// Package executor runs one operation on one host.
//
// A Request and a Result are small and go into JSON and back. An Executor
// needs only a Clout's files and an inventory, and keeps nothing of a run, so
// it can work in another process than the one that decides the plan. A Request
// and a Result may hold secrets: masking them is the caller's part.
//
// Every operation, here or over SSH, runs under the same POSIX shell script
// (see wrapper.go), which stops it when its standard input closes. So an
// operation does not outlive a runner that is killed, or a dropped connection.
package executor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/partitura/partitura/internal/base/checksum"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/tofu"
)

// Kind is what runs an implementation.
type Kind string

// The kinds. An Executable is a program of the host's, or has a "#!" line.
const (
	Shell      Kind = "shell"
	Python     Kind = "python"
	Ansible    Kind = "ansible"
	Executable Kind = "executable"
	Module     Kind = "module"
)

// WorkFolder stands in an input's text for the folder that holds a request's Files.
const WorkFolder = "@@TOSCA_WORKDIR@@"

// Request is one attempt at an operation.
type Request struct {
	Host inventory.Host `json:"host"`
	// Kind is empty in a request that only reaches the host.
	Kind Kind `json:"kind,omitempty"`
	// Program is the Path of one of Files, or an absolute path on the host.
	Program string  `json:"program,omitempty"`
	Files   []File  `json:"files,omitempty"`
	Inputs  []Input `json:"inputs,omitempty"`
	// Timeout is zero for no limit.
	Timeout time.Duration `json:"timeout,omitempty"`
	// Checksums are of files that the host has, by their absolute paths.
	Checksums map[string]checksum.Sum `json:"checksums,omitempty"`
	OpenTOSCA *OpenTOSCA              `json:"openTOSCA,omitempty"`
	Module    *ModuleRequest          `json:"module,omitempty"`
	// Connection is that of a Host that a module has made, whatever the inventory says.
	Connection *inventory.Connection `json:"connection,omitempty"`
	// Watch, if set, gets whole lines as the operation prints them, one call at a time.
	Watch func(lines string) `json:"-"`
}

// File is a file or a folder that travels with an operation.
type File struct {
	// Path is below the work folder, and is relative to the template's entry file.
	Path   string `json:"path"`
	Digest string `json:"digest"`
	// Place is where on the host it is copied to before the operation starts, if anywhere.
	Place string `json:"place,omitempty"`
	// IsLent says that the copy at Place is removed when the operation ends.
	IsLent bool `json:"isLent,omitempty"`
	// IsFolder says that the Digest is of a listing.
	IsFolder bool `json:"isFolder,omitempty"`
	// IsArtifact keeps every byte as it is, though the file may be a script.
	IsArtifact bool `json:"isArtifact,omitempty"`
}

// Input is a value for an operation.
type Input struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Typed says that the value is not a string: Text is JSON, or empty for null.
	Typed bool `json:"typed,omitempty"`
}

// Result is what came of a request.
type Result struct {
	// Failure says why the operation did not succeed, and is empty if it did.
	Failure string `json:"failure,omitempty"`
	// Log is the end of what it printed, about MaxLog bytes at most.
	Log string `json:"log,omitempty"`
	// Outputs is what it wrote to the file TOSCA_OUTPUTS.
	Outputs string `json:"outputs,omitempty"`
	// Stats is what a playbook gave to set_stats, as a JSON object.
	Stats string `json:"stats,omitempty"`
	// Address is the host's, from the inventory.
	Address string        `json:"address,omitempty"`
	Module  *ModuleResult `json:"module,omitempty"`
}

// The limits of a Result, in bytes.
const (
	MaxLog     = 64 << 10
	MaxOutputs = 1 << 20
)

// Executor runs requests. It is safe for concurrent use.
type Executor struct {
	// Modules needs its Folder before a request has a Module.
	Modules tofu.Runner

	files     *Files
	inventory *inventory.Inventory

	links links
	keys  struct {
		sync.Mutex
		folder string
	}
}

// New returns an Executor, which must be closed.
func New(files *Files, hosts *inventory.Inventory) *Executor {
	return &Executor{files: files, inventory: hosts}
}

// Close ends the connections. No request may be running.
func (e *Executor) Close() {
	e.links.close()
	os.RemoveAll(e.keys.folder)
}

// Connection returns how a request reaches its host, if that is bound.
func (e *Executor) Connection(request Request) (inventory.Connection, bool) {
	if request.Connection != nil {
		return *request.Connection, true
	}
	return e.inventory.Connection(request.Host)
}

// Run runs a request. When ctx ends, it stops the operation with all that it
// has started, and returns once they are gone.
func (e *Executor) Run(ctx context.Context, request Request) Result {
	connection, bound := e.Connection(request)
	if !bound {
		return Result{Failure: "its host has no connection"}
	}
	connection, err := e.withKeyFiles(connection)
	if err != nil {
		return Result{Failure: err.Error()}
	}
	if request.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, request.Timeout, fmt.Errorf("it timed out after %s", request.Timeout))
		defer cancel()
	}
	run := e.runScript
	switch {
	case request.Kind == Ansible:
		run = e.runPlaybook
	case request.Module != nil:
		run = e.runModule
	}
	result, err := run(ctx, request, connection)
	switch {
	case err == nil:
	case errors.Is(context.Cause(ctx), context.Canceled):
		result.Failure = "it was stopped"
	case ctx.Err() != nil:
		result.Failure = context.Cause(ctx).Error()
	default:
		result.Failure = err.Error()
	}
	result.Address = connection.PublicName()
	return result
}

func (e *Executor) runScript(ctx context.Context, request Request, connection inventory.Connection) (Result, error) {
	if connection.Local && request.Kind == "" && len(request.Files) == 0 {
		return Result{}, nil
	}
	j, err := e.newJob(request)
	if err != nil {
		return Result{}, err
	}
	return e.runJob(ctx, j, connection)
}

func (e *Executor) runJob(ctx context.Context, j *job, connection inventory.Connection) (Result, error) {
	if connection.Local {
		return j.runLocally(ctx)
	}
	return e.runRemotely(ctx, j, connection)
}

// AllPrograms returns all that Programs can.
func AllPrograms() []string {
	return []string{"sh", "ssh", "ansible-playbook", tofu.Name}
}

// Programs returns the programs that a request needs on this machine.
func (e *Executor) Programs(request Request) []string {
	var programs []string
	connection, _ := e.Connection(request)
	if !connection.Local {
		programs = append(programs, "ssh")
	}
	if request.Kind == Ansible {
		programs = append(programs, "ansible-playbook")
	}
	if request.Kind == Module {
		programs = append(programs, tofu.Name)
	}
	if request.Kind == Ansible || connection.Local && request.Kind != "" {
		programs = append(programs, "sh")
	}
	return programs
}

// IsInstalled reports whether this machine has a program.
func IsInstalled(program string) bool {
	_, err := exec.LookPath(program)
	if program == tofu.Name {
		_, err = tofu.Program()
	}
	return err == nil
}
