// Package tofu drives OpenTofu, or Terraform, for one instance of a module.
//
// Each instance has a workspace: a private folder that outlives a run, with
// the module as it was last applied, its variables and its state. OpenTofu
// writes there itself, so the state is saved whatever becomes of the runner.
package tofu

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// Action is what is asked of a workspace.
type Action string

// The actions. Only the first two change a resource.
const (
	Apply          Action = "apply"
	Destroy        Action = "destroy"
	Preview        Action = "preview"
	PreviewDestroy Action = "preview-destroy"
	// Check fails if the resources are not as they were applied.
	Check Action = "check"
)

// Request goes into JSON and back, and may hold secrets.
type Request struct {
	Action Action `json:"action"`
	// ID names the workspace. It is empty in the preview of an instance that has none.
	ID string `json:"id,omitempty"`
	// Folder is the module's among the request's files, or empty for the module that was last applied.
	Folder string `json:"folder,omitempty"`
	// Variables is a JSON object, or empty for those that were last applied.
	Variables string `json:"variables,omitempty"`
	// Secrets names the variables that are stored only sealed.
	Secrets []string `json:"secrets,omitempty"`
	// Present is a JSON object with today's values of the variables. They stand in for the secret ones that
	// were last applied if those cannot be opened, or if one IsRenewed.
	Present   string `json:"present,omitempty"`
	IsRenewed bool   `json:"isRenewed,omitempty"`
	// Declared are variables that it is a slip for the module to lack.
	Declared []string `json:"declared,omitempty"`
	// HasState says that an earlier attempt has left a state, which must be there.
	HasState bool `json:"hasState,omitempty"`
	// Backends names the other instances by the digests of the backends that they use.
	Backends map[string]string `json:"backends,omitempty"`
	// KeepsPlan lets a later Apply use the plan of a Preview.
	KeepsPlan bool `json:"keepsPlan,omitempty"`
	Consent
}

// Consent is what an Apply may do.
type Consent struct {
	// Plan is the digest of the one that was shown, and Deletes has the resources that it destroys or replaces.
	Plan    string   `json:"plan,omitempty"`
	Deletes []string `json:"deletes,omitempty"`
	// MayDelete allows that of others too. KeepsMachine forbids, whatever else is allowed, a plan that makes a new machine.
	MayDelete    bool `json:"mayDelete,omitempty"`
	KeepsMachine bool `json:"keepsMachine,omitempty"`
}

// Result is also filled in, as far as it is known, if the request has failed.
type Result struct {
	Verdict
	// Plan is the digest of the plan that a Preview has kept.
	Plan string `json:"plan,omitempty"`
	// IsAsApplied says that the module and its variables are those of the last apply.
	IsAsApplied bool `json:"isAsApplied,omitempty"`
	// HasBegun says that an apply has, and so there is a state.
	HasBegun bool `json:"hasBegun,omitempty"`
	// Backend is a digest of the module's own, if it has one.
	Backend string `json:"backend,omitempty"`
	// Outputs is a JSON object, and Sensitive names those of them that are secrets.
	Outputs   string   `json:"outputs,omitempty"`
	Sensitive []string `json:"sensitive,omitempty"`
	// Folder is where the module has run.
	Folder string `json:"-"`
}

// Files has contents by their paths, with slashes.
type Files map[string][]byte

// Shelf keeps workspaces for runners that have no disk in common.
type Shelf interface {
	// Take brings a locked workspace up to date. leave is called when it is no longer needed.
	Take(ctx context.Context, w Workspace) (leave func(), err error)
	// Hold keeps the shelf up to date with a workspace that is about to change, until release is called.
	Hold(ctx context.Context, w Workspace) (release func() error, err error)
	// Put stores a workspace whose state has not changed.
	Put(ctx context.Context, w Workspace) error
}

// Runner is safe for concurrent use.
type Runner struct {
	// Folder has the workspaces.
	Folder string
	// Shelf is nil if that folder is the deployment's own.
	Shelf Shelf

	// backends has the ID of the workspace that uses each, by its digest.
	backends sync.Map
}

// Name is what users know the program by.
const Name = "tofu"

// HowToGet is the hint for a machine without it.
const HowToGet = "install OpenTofu, from https://opentofu.org or conda-forge's package opentofu; terraform also works"

// Program returns the path of tofu, or else of terraform.
func Program() (string, error) {
	for _, name := range []string{Name, "terraform"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("the program tofu is not installed: " + HowToGet)
}

// Run does a request, and writes whole lines about it to live and to log. When
// ctx ends it interrupts OpenTofu, and waits for as long as that takes to stop.
func (r *Runner) Run(ctx context.Context, request Request, files Files, live, log func(line string)) (Result, error) {
	program, err := Program()
	if err != nil {
		return Result{}, err
	}
	s := &session{Runner: r, Request: request, ctx: ctx, program: program, live: live, log: log}
	if request.ID == "" {
		scratch, err := os.MkdirTemp("", "clout.")
		if err != nil {
			return Result{}, err
		}
		defer os.RemoveAll(scratch)
		s.Runner, s.ID = &Runner{Folder: scratch}, "new"
	}
	if !filepath.IsLocal(s.ID) {
		return Result{}, errors.New("the state names no workspace")
	}
	folder, err := filepath.Abs(filepath.Join(s.Runner.Folder, s.ID))
	if err != nil {
		return Result{}, err
	}
	s.workspace = Workspace(folder)
	if s.lock, err = s.workspace.Lock(ctx, func() { s.say("waiting for an earlier OpenTofu of this instance to end") }); err != nil {
		return Result{}, err
	}
	defer s.lock.Close()
	err = s.run(layout{Folder: request.Folder, Files: files, Variables: json.RawMessage(request.Variables), Secrets: request.Secrets})
	return s.result, err
}
