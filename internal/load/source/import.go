package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/spell"
)

// target is a place where an import may be, with the route that led there.
type target struct {
	at    location
	route anchor
}

// Import reads the file that from refers to, in the repository at
// repositoryURL unless that is "". One location always gives the same *File.
// The error names the file. It matches fs.ErrNotExist if the file is absent,
// and is diag.Problems if the file is a faulty archive.
func (l *Loader) Import(ctx context.Context, from *File, repositoryURL, ref string) (*File, error) {
	if strings.TrimSpace(ref) == "" {
		return nil, errors.New("the file's name is empty")
	}
	if repositoryURL != "" && schemeOf(ref) == "" {
		ref = inRepository(repositoryURL, ref)
	}
	targets, err := l.targets(from, ref)
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		f, err := l.load(ctx, t.at, t.route)
		if err == nil {
			return f, nil
		}
		if !errors.Is(err, fs.ErrNotExist) || t.at.isRemote() && len(targets) == 1 {
			return nil, readError(t.at, err)
		}
	}
	return nil, l.notFound(ref, targets)
}

func inRepository(repositoryURL, ref string) string {
	return strings.TrimSuffix(repositoryURL, "/") + "/" + strings.TrimLeft(ref, "/")
}

// targets lists the places where a reference may lead, in order.
func (l *Loader) targets(from *File, ref string) ([]target, error) {
	if t, ok := l.mapped(ref); ok {
		return []target{t}, nil
	}
	switch schemeOf(ref) {
	case "":
		return l.pathTargets(from, ref)
	case "file":
		file, err := filePath(ref)
		switch {
		case err != nil:
			return nil, err
		case !isAbsolute(file):
			return l.pathTargets(from, file)
		case !from.at.isLocal():
			return nil, fmt.Errorf("a remote or archived file cannot import the local file %q", ref)
		}
		return []target{l.absolute(file)}, nil
	}
	at, err := l.remote(ref)
	return []target{{at: at}}, err
}

func (l *Loader) absolute(file string) target {
	at := l.local.locate(file)
	return target{at, outsideAnchor(file, at)}
}

func (l *Loader) pathTargets(from *File, ref string) ([]target, error) {
	// A file that stands for a URL refers to URLs, which may be mapped themselves.
	if parseURL(from.Name).Host != "" && !from.anchor.isInArchive() {
		if t, ok := l.mapped(resolveURL(from.Name, ref)); ok {
			return []target{t}, nil
		}
	}
	if from.at.isRemote() {
		return []target{{at: from.at.folder().join(ref)}}, nil
	}
	var targets []target
	for _, at := range l.nearby(from, ref) {
		targets = append(targets, target{at, from.anchor})
	}
	if !from.at.isLocal() {
		if leaves(targets[0].at.path) {
			return nil, fmt.Errorf("%q is outside the archive, and an archived file cannot import a local one", ref)
		}
		return targets, nil
	}
	for i, folder := range l.paths {
		targets = append(targets, target{folder.join(strings.TrimLeft(ref, "/")), pathAnchor(i, folder)})
	}
	if isAbsolute(ref) {
		targets = append(targets, l.absolute(ref))
	}
	return targets, nil
}

// nearby lists where a path may lead in the tree of a local or archived file:
// from the file's folder, as TOSCA says, and then from the tree's root, as many
// archives have it. A leading slash means the root.
func (l *Loader) nearby(from *File, ref string) []location {
	root, hasRoot := l.rootOf(from)
	if isAbsolute(ref) && hasRoot {
		return []location{root.join(ref[1:])}
	}
	if isAbsolute(ref) {
		return []location{from.anchor.folder.join(ref[1:])}
	}
	places := []location{from.at.folder().join(ref)}
	if fromRoot := root.join(ref); hasRoot && fromRoot != places[0] && root.holds(fromRoot) {
		places = append(places, fromRoot)
	}
	return places
}

// rootOf returns the top of the archive or template tree that a file is in, if any.
func (l *Loader) rootOf(f *File) (location, bool) {
	if !f.at.isLocal() {
		return location{f.at.store, "."}, true
	}
	return l.root, l.root.store != nil && l.root.holds(f.at)
}

// absentError is an error that matches fs.ErrNotExist.
type absentError string

func (e absentError) Error() string { return string(e) }

func (absentError) Is(other error) bool { return other == fs.ErrNotExist }

func (l *Loader) notFound(ref string, targets []target) error {
	var tried []string
	for _, t := range targets {
		if shown := t.at.String(); !slices.Contains(tried, shown) {
			tried = append(tried, shown)
		}
	}
	message := fmt.Sprintf("cannot find the file %q", withoutPassword(ref))
	if len(tried) > 1 || tried[0] != path.Clean(ref) {
		message += " (looked for " + strings.Join(tried, ", ") + ")"
	}
	first := targets[0].at
	if hint := spell.Hint(path.Base(first.path), l.namesIn(first.folder())); hint != "" {
		message += "; " + hint
	}
	return absentError(message)
}

// namesIn lists a folder, as far as it can be listed.
func (l *Loader) namesIn(folder location) []string {
	var names []string
	switch store := folder.store.(type) {
	case archiveStore:
		for _, name := range store.Names() {
			if path.Dir(name) == folder.path {
				names = append(names, path.Base(name))
			}
		}
	case *localStore:
		if files, err := store.folderFS(folder.path); err == nil {
			names, _ = fs.Glob(files, "*")
		}
	}
	return names
}
