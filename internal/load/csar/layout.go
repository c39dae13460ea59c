package csar

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/private"
)

const maxMetaSize = 4 << 20

// layout finds the entry file of an archive, or of a folder laid out like one.
type layout struct {
	name, kind string
	rootFiles  []string
	open       func(name string) (io.ReadCloser, error)
	display    func(name string) string
}

// DescribeFolder finds the templates of a folder as those of an archive are
// found, except that one service template may stand among other YAML files.
func DescribeFolder(name string, folder fs.FS) (Meta, error) {
	l := layout{
		name: name, kind: "folder",
		open: func(file string) (io.ReadCloser, error) {
			// Opening a pipe would wait forever.
			if info, err := fs.Stat(folder, file); err != nil || !info.Mode().IsRegular() {
				return nil, fs.ErrNotExist
			}
			return folder.Open(file)
		},
		display: func(file string) string { return path.Join(name, file) },
	}
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return Meta{}, fault(name, "cannot list the folder: %v", err)
	}
	for _, entry := range entries {
		if !entry.IsDir() && !private.IsDebris(entry.Name()) {
			l.rootFiles = append(l.rootFiles, entry.Name())
		}
	}
	return l.describe()
}

func (l layout) describe() (Meta, error) {
	var file string
	var src []byte
	for _, candidate := range []string{MetaPath, rootMetaPath} {
		contents, err := l.read(candidate, maxMetaSize)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return Meta{}, fault(l.display(candidate), "cannot read the file: %v", err)
		case file != "":
			return Meta{}, fault(l.name, "the %s has both %s and %s, and may have only one", l.kind, file, candidate)
		}
		file, src = candidate, contents
	}
	if file == "" {
		return l.rootTemplate()
	}
	fields, err := parseMeta(l.display(file), src)
	if err != nil {
		return Meta{}, err
	}
	meta, err := l.entry(file, fields)
	if others := fields[othersKey]; err == nil && others != nil {
		meta.Others, err = l.others(others)
	}
	return meta, err
}

func (l layout) read(name string, limit int64) ([]byte, error) {
	file, err := l.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	contents, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(contents)) > limit {
		return nil, errors.New("it is too large")
	}
	return contents, err
}

func (l layout) entry(file string, fields map[string]*metaField) (Meta, error) {
	if field := fields[entryKey]; field != nil {
		entry, err := l.named(field, entryKey, strings.Trim(field.value, `"'`))
		return Meta{Entry: entry}, err
	}
	if version := fields[versionKey]; version != nil && strings.HasPrefix(version.value, "2.") {
		return l.rootTemplate()
	}
	problems := fault(l.display(file), "TOSCA.meta has no %s to name the entry file", entryKey)
	if near := spell.Nearest(entryKey, slices.Sorted(maps.Keys(fields))); near != "" {
		p := &problems[0]
		p.Range, p.Excerpt, p.Hint = fields[near].place, fields[near].line, `did you mean "`+entryKey+`"?`
		p.Range.Column = 1
	}
	return Meta{}, problems
}

func (l layout) others(field *metaField) ([]string, error) {
	names, ok := splitNames(field.value)
	if !ok {
		return nil, field.fault("a quote in %s is never closed", othersKey)
	}
	for i, written := range names {
		var err error
		if names[i], err = l.named(field, othersKey, written); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// named checks a file that TOSCA.meta names, and returns its clean name.
func (l layout) named(field *metaField, key, written string) (string, error) {
	name, inside := cleanName(strings.TrimPrefix(written, "/"))
	if !inside {
		return "", field.fault("%s names %q, which is outside the %s", key, written, l.kind)
	}
	file, err := l.open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", field.fault("%s names %q, which is not in the %s", key, written, l.kind)
	} else if err != nil {
		return "", field.fault("%s names %q, which cannot be read: %v", key, written, err)
	}
	return name, file.Close()
}

func (l layout) rootTemplate() (Meta, error) {
	candidates := slices.DeleteFunc(slices.Clone(l.rootFiles), func(name string) bool { return !IsYAML(name) || name[0] == '.' })
	if len(candidates) > 1 && l.kind == "folder" {
		if services := slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return !l.isService(name) }); len(services) > 0 {
			candidates = services
		}
	}
	if len(candidates) == 1 {
		return Meta{Entry: candidates[0]}, nil
	}
	const mostShown = 8
	found := "no YAML file at its root"
	if len(candidates) > mostShown {
		candidates = append(candidates[:mostShown], "...")
	}
	if len(candidates) > 0 {
		found = "several YAML files at its root (" + strings.Join(candidates, ", ") + ")"
	}
	problems := fault(l.name, "cannot tell the entry file: the %s has %s, and no TOSCA.meta that names one", l.kind, found)
	problems[0].Hint = `write "` + entryKey + `: FILE" in ` + MetaPath
	return Meta{}, problems
}

// isService also holds for a file that cannot be parsed, since it may be one.
func (l layout) isService(name string) bool {
	src, err := l.read(name, yamltree.MaxSize)
	if err != nil || !strings.Contains(string(yamltree.Decode(src)), "tosca_definitions_version") {
		return false
	}
	root, _ := yamltree.Parse(name, src)
	return root == nil || root.Get("topology_template") != nil || root.Get("service_template") != nil
}
