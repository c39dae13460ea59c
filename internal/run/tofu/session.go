package tofu

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/internal/base/spell"
)

// session is one request on a workspace that it has locked.
type session struct {
	*Runner
	Request
	ctx       context.Context
	program   string
	live, log func(line string)

	workspace       Workspace
	lock            *os.File
	applied, wanted layout
	// isDiscreet keeps out of live whatever may hold a secret that only the outputs will reveal.
	isDiscreet bool
	result     Result
}

func (s *session) say(line string) {
	s.live(line)
	s.log(line)
}

func (s *session) run(wanted layout) (err error) {
	if s.Shelf != nil {
		leave, err := s.Shelf.Take(s.ctx, s.workspace)
		if err != nil {
			return err
		}
		defer leave()
	}
	if err := s.workspace.readJSON(appliedFile, &s.applied); err != nil {
		return err
	}
	if wanted.Folder == "" {
		wanted.Folder, wanted.Files = s.applied.Folder, s.applied.Files
	}
	if err := s.openApplied(); len(wanted.Variables) == 0 {
		if err != nil {
			return err
		}
		wanted.Variables, wanted.Secrets = s.applied.Variables, s.applied.Secrets
	}
	// The runner may not have lived to record a destroy.
	s.HasState = s.HasState && !s.workspace.has(destroyedFile)
	switch wasApplied := s.applied.Folder != ""; {
	case s.HasState && !wasApplied:
		return s.missingState()
	case !wasApplied && s.Action == Destroy:
		return s.workspace.empty()
	case !wasApplied && s.Action != Apply && s.Action != Preview:
		return nil
	case wanted.Folder == "":
		return errors.New(`no module has been applied to it; name one under "creates" in the inventory`)
	}
	s.wanted, s.result.Folder = wanted, s.workspace.path(workFolder, wanted.Folder)
	defer func() {
		os.Remove(s.workspace.path(planFile))
		os.Remove(s.workspace.path(workFolder, wanted.Folder, variablesFile))
		if s.applied.Folder != "" {
			public, _ := s.applied.split()
			err = cmp.Or(err, s.workspace.lay(public))
		}
	}()
	if err := s.workspace.lay(wanted); err != nil {
		return err
	}
	if err := s.initialize(); err != nil {
		return err
	}
	switch s.Action {
	case Apply:
		return s.apply()
	case Destroy:
		return s.destroy()
	case Check:
		return s.check()
	}
	return s.preview()
}

func (s *session) missingState() error {
	return fmt.Errorf("its OpenTofu state is missing from %s; restore that folder, as its resources would be made twice or left behind", s.workspace)
}

// installing lets one init at a time fill the cache of providers, so that the others find them there.
var installing sync.Mutex

func (s *session) initialize() error {
	installing.Lock()
	err := s.stream("init", "-input=false", "-no-color")
	installing.Unlock()
	if err != nil {
		return err
	}
	var initialized struct {
		Backend *struct {
			Type   string
			Config map[string]any
		}
	}
	if err := s.workspace.readJSON(path.Join(workFolder, s.wanted.Folder, dataFolder, stateFile), &initialized); err != nil {
		return err
	}
	backend := initialized.Backend
	if backend == nil {
		if s.HasState && !s.workspace.has(workFolder, s.wanted.Folder, stateFile) {
			return s.missingState()
		}
		return nil
	}
	if file, _ := backend.Config["path"].(string); backend.Type == "local" && !filepath.IsAbs(file) {
		if s.HasState && !s.workspace.has(workFolder, s.wanted.Folder, cmp.Or(filepath.ToSlash(file), stateFile)) {
			return s.missingState()
		}
		return nil
	}
	// It was read from JSON.
	described, _ := json.Marshal(backend)
	digest := digestOf(described)
	if user, _ := s.backends.LoadOrStore(digest, s.ID); user != s.ID || s.Backends[digest] != "" {
		return fmt.Errorf("its module's backend holds the state of %s, and each would undo the other's work; let the backend's key depend on a variable, such as tosca",
			cmp.Or(s.Backends[digest], "another instance"))
	}
	s.result.Backend, s.wanted.Backend = digest, digest
	return nil
}

// makePlan writes planFile, and reads it.
func (s *session) makePlan(options ...string) (*plan, error) {
	if err := s.stream("plan", append(options, "-json", "-input=false", lockTimeout, "-out="+s.workspace.path(planFile))...); err != nil {
		return nil, err
	}
	return s.readPlan()
}

func (s *session) readPlan() (*plan, error) {
	p := &plan{}
	if err := s.ask(s.ctx, p, "show", "-json", s.workspace.path(planFile)); err != nil {
		return nil, err
	}
	// OpenTofu notices another backend only by a folder that stays on the machine where it last ran.
	if s.HasState && s.wanted.Backend != s.applied.Backend && !p.hasState() {
		// Or it would take the old backend for a change in turn.
		os.Remove(s.workspace.path(workFolder, s.wanted.Folder, dataFolder, stateFile))
		return nil, errors.New("its module's backend has changed and holds no state, so its resources would be made twice or left behind; copy the state there, or undo the change")
	}
	s.isDiscreet, s.result.Verdict = p.hasSecretOutput(), p.verdict()
	s.result.IsAsApplied = s.wanted.digest(s.result.ReadsTosca) == s.applied.digest(s.result.ReadsTosca)
	for _, name := range s.Declared {
		if !p.declares(name) {
			hint := spell.Hint(name, slices.Sorted(maps.Keys(p.Configuration.Root.Variables)))
			return nil, errors.New(strings.TrimSuffix(fmt.Sprintf("its module has no variable %q; %s", name, hint), "; "))
		}
	}
	return p, nil
}

func (s *session) preview() error {
	var options []string
	if s.Action == PreviewDestroy {
		options = []string{"-destroy"}
	}
	if _, err := s.makePlan(options...); err != nil || !s.KeepsPlan {
		return err
	}
	content, err := os.ReadFile(s.workspace.path(planFile))
	var stored json.RawMessage
	if err == nil {
		// A plan holds its variables.
		stored, err = s.seal(content)
	}
	if err == nil {
		err = errors.Join(disk.WritePrivate(s.workspace.path(shownFile), stored, true), s.workspace.writeJSON(shownForFile, s.wanted.digest(s.result.ReadsTosca)))
	}
	if s.result.Plan = digestOf(content); err == nil && s.Shelf != nil {
		err = s.Shelf.Put(s.ctx, s.workspace)
	}
	return err
}

func (s *session) check() error {
	switch _, err := s.makePlan(); {
	case err != nil:
		return err
	case len(s.result.Changes) > 0:
		return errors.New("its resources have drifted: OpenTofu would " + Summary(s.result.Changes))
	case len(s.result.ChangedOutputs) > 0:
		return errors.New("its outputs have drifted: " + strings.Join(s.result.ChangedOutputs, ", "))
	}
	return nil
}

// takeShown makes the plan that was shown the current one, if it is for this layout. A second attempt plans anew.
func (s *session) takeShown() bool {
	var madeFor string
	content, err := os.ReadFile(s.workspace.path(shownFile))
	if err == nil {
		content, err = unseal(content)
	}
	isOurs := err == nil && digestOf(content) == s.Plan && s.workspace.readJSON(shownForFile, &madeFor) == nil
	isOurs = isOurs && (madeFor == s.wanted.digest(true) || madeFor == s.wanted.digest(false))
	return os.Remove(s.workspace.path(shownFile)) == nil && isOurs && os.WriteFile(s.workspace.path(planFile), content, 0o600) == nil
}

func (s *session) apply() (err error) {
	if s.takeShown() {
		_, err = s.readPlan()
	} else {
		_, err = s.makePlan()
	}
	if err != nil {
		return err
	}
	var unasked []Change
	var created []string
	for _, change := range s.result.Changes {
		if change.Deletes() && !change.IsTainted && !s.MayDelete && !slices.Contains(s.Deletes, change.Address) {
			unasked = append(unasked, change)
		}
		if change.Action == Create || change.Action == Replace {
			created = append(created, change.Address)
		}
	}
	if s.KeepsMachine && (s.result.ReplacesMachine || s.result.LacksMachine) {
		unasked = s.result.Changes
	}
	if len(unasked) > 0 {
		return fmt.Errorf("OpenTofu would %s, which this run has not shown; run update, which shows it and asks", Summary(unasked))
	}
	isAbsent := func(address string) bool {
		return slices.ContainsFunc(s.result.Changes, func(c Change) bool { return c.Address == address && c.Action == Create })
	}
	failure := s.change(created, isAbsent)
	if !s.result.HasBegun {
		return failure
	}
	// After a failure too, they tell what in the log is a secret.
	return cmp.Or(failure, s.readOutputs())
}

func (s *session) destroy() error {
	if _, err := s.makePlan("-destroy"); err != nil {
		return err
	}
	isAbsent := func(address string) bool {
		return !slices.ContainsFunc(s.result.Changes, func(c Change) bool { return c.Address == address })
	}
	if err := s.change(nil, isAbsent); err != nil {
		return err
	}
	s.backends.Delete(s.result.Backend)
	return nil
}

// change applies the current plan. isAbsent tells whether the state lacks a resource.
func (s *session) change(created []string, isAbsent func(address string) bool) (err error) {
	if s.Shelf != nil {
		release, failure := s.Shelf.Hold(s.ctx, s.workspace)
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, release()) }()
	}
	var unfinished []string
	if err := s.workspace.readJSON(unfinishedFile, &unfinished); err != nil {
		return err
	}
	os.Remove(s.workspace.path(unfinishedFile))
	if unfinished = slices.DeleteFunc(unfinished, func(address string) bool { return !isAbsent(address) }); len(unfinished) > 0 {
		return killed(unfinished, s.result.Folder)
	}
	if err := errors.Join(s.storeApplied(), s.workspace.writeJSON(unfinishedFile, created)); err != nil {
		return err
	}
	os.Remove(s.workspace.path(destroyedFile))
	s.applied = s.wanted
	err = s.stream("apply", "-json", "-input=false", lockTimeout, s.workspace.path(planFile))
	s.result.HasBegun = s.result.Backend != "" || s.workspace.has(workFolder, s.wanted.Folder, stateFile) || err == nil
	if err == nil && s.Action == Destroy {
		s.applied = layout{}
		return s.workspace.empty()
	}
	return err
}

func killed(resources []string, folder string) error {
	return fmt.Errorf("OpenTofu itself was killed during an apply, and its state lacks %s, which it may have created; "+
		"delete any that exist, or import them with tofu in %s, and run the command again", strings.Join(resources, ", "), folder)
}

func (s *session) readOutputs() error {
	var outputs map[string]struct {
		Sensitive bool
		Value     json.RawMessage
	}
	if err := s.ask(context.WithoutCancel(s.ctx), &outputs, "output", "-json"); err != nil {
		return err
	}
	values := map[string]json.RawMessage{}
	var unreadable error
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		// One that cannot be read would take all the others with it.
		if _, _, err := codec.ReadString("", "["+string(outputs[name].Value)+"]"); err != nil {
			unreadable = fmt.Errorf("its output %q has a number that is too large; give it as text, with tostring", name)
		} else if values[name] = outputs[name].Value; outputs[name].Sensitive {
			s.result.Sensitive = append(s.result.Sensitive, name)
		}
	}
	text, err := json.Marshal(values)
	s.result.Outputs = string(text)
	return cmp.Or(err, unreadable)
}
