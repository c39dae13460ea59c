package source

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/library"
)

// profileIndex lists the files under a folder that declare each profile.
type profileIndex map[string][]location

// Profile reads the file that declares a TOSCA 2.0 profile. It looks in the
// archive or the folder given as the entry, if from is in one, and then
// through Paths. The Simple Profile is built in, for where those lack it.
// The error matches fs.ErrNotExist if there is no such file.
func (l *Loader) Profile(ctx context.Context, from *File, name string) (*File, error) {
	names, isBuiltIn := []string{name}, slices.Contains(library.SimpleProfileNames, name)
	if isBuiltIn {
		names = append(names, library.SimpleProfileNames...)
	}
	var folders []target
	if root, ok := l.rootOf(from); ok && !from.at.isRemote() && (!root.isLocal() || l.isDescribed) {
		folders = append(folders, target{root, from.anchor})
	}
	for i, folder := range l.paths {
		folders = append(folders, target{folder, pathAnchor(i, folder)})
	}
	known := slices.Clone(library.SimpleProfileNames)
	for _, folder := range folders {
		index, err := l.profiles.get(folder.at, func() (profileIndex, error) { return l.indexProfiles(ctx, folder.at) })
		if err != nil {
			return nil, err
		}
		found := slices.IndexFunc(names, func(name string) bool { return len(index[name]) > 0 })
		if found < 0 {
			known = append(known, slices.Sorted(maps.Keys(index))...)
			continue
		}
		at, err := mainFile(name, index[names[found]])
		if err != nil {
			return nil, err
		}
		return l.load(ctx, at, folder.route)
	}
	if isBuiltIn {
		return simpleProfile(), nil
	}
	hint := spell.Hint(name, known)
	if hint == "" {
		hint = "give the folder that holds it with --path"
	}
	return nil, absentError(fmt.Sprintf("no file declares the profile %q; %s", name, hint))
}

// simpleProfile is one File for all who import it, so that they mean the same types.
var simpleProfile = sync.OnceValue(func() *File {
	layer := library.SimpleProfile()
	return &File{Name: "tosca:" + layer.Name, Display: "tosca:" + layer.Name, Data: layer.Data}
})

// mainFile picks among the files of a profile that all repeat its name.
func mainFile(name string, files []location) (location, error) {
	named := slices.DeleteFunc(slices.Clone(files), func(at location) bool {
		return strings.TrimSuffix(path.Base(at.path), path.Ext(at.path)) != "profile"
	})
	if len(named) > 0 {
		files = named
	}
	if len(files) > 1 {
		return location{}, fmt.Errorf("both %s and %s declare the profile %q", files[0], files[1], name)
	}
	return files[0], nil
}

// indexProfiles passes over files that it cannot read: nobody asked for them.
func (l *Loader) indexProfiles(ctx context.Context, folder location) (profileIndex, error) {
	index := profileIndex{}
	for _, at := range l.definitionsUnder(ctx, folder) {
		if data, _, err := l.read(ctx, at, yamltree.MaxSize); err == nil {
			if name := declaredProfile(data); name != "" {
				index[name] = append(index[name], at)
			}
		}
	}
	return index, ctx.Err()
}

// definitionsUnder lists the YAML files under a folder and, on disk, the archives.
func (l *Loader) definitionsUnder(ctx context.Context, folder location) []location {
	var files []location
	if archive, ok := folder.store.(archiveStore); ok {
		for _, name := range archive.Names() {
			if csar.IsYAML(name) {
				files = append(files, folder.join(name))
			}
		}
		return files
	}
	tree, err := l.local.folderFS(folder.path)
	if err != nil || !folder.isLocal() {
		return nil
	}
	_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case csar.IsYAML(name) || csar.FormatOf(name) != "" && folder != l.root:
			files = append(files, folder.join(name))
		}
		return ctx.Err()
	})
	return files
}

// declaredProfile returns the profile that a file, or an archive's entry file, declares.
func declaredProfile(data []byte) string {
	if archive, err := csar.Read("", data); err == nil {
		entry, size, err := archive.Open(archive.Entry)
		if err != nil {
			return ""
		}
		defer func() { _ = entry.Close() }()
		data, _ = readAll(entry, size, 0)
	}
	if !bytes.Contains(yamltree.Decode(data), []byte("profile")) {
		return ""
	}
	root, _ := yamltree.Parse("", data)
	if name := root.Get("profile"); name != nil && root.Get("tosca_definitions_version") != nil {
		return name.Text
	}
	return ""
}
