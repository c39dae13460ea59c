package source

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/load/csar"
)

// A repository of Winery keeps each definition at KINDs/NAMESPACE/NAME/KIND.tosca,
// such as nodetypes/a.b/Name/NodeType.tosca, so its files need no imports.

const definitionsExtension = ".tosca"

func folderOfKind(kind string) string {
	return strings.ToLower(kind) + "s"
}

// repositoryOf returns the repository that a file lies in, if it does.
func repositoryOf(f *File) (location, bool) {
	kind, isDefinition := strings.CutSuffix(path.Base(f.at.path), definitionsExtension)
	folder := f.at.folder().folder().folder()
	return folder.folder(), isDefinition && f.at.isLocal() && path.Base(folder.path) == folderOfKind(kind)
}

// OpenRepositories lets definitions and their files be found by name: in the
// repository that the entry lies in, and then in each of Paths. It reports whether
// there is such a repository. Call it after Entry, and before all else.
func (l *Loader) OpenRepositories(entry *File) bool {
	if own, ok := repositoryOf(entry); ok {
		l.root, l.repositories = own, []target{{own, l.home}}
	}
	for i, folder := range l.paths {
		hasKinds := slices.ContainsFunc([]string{"NodeType", "RelationshipType", "CapabilityType", "ArtifactType", "ArtifactTemplate", "PolicyType", "DataType"},
			func(kind string) bool { return l.local.isFolder(folder.join(folderOfKind(kind)).path) })
		if folder.isLocal() && folder != l.root && hasKinds {
			l.repositories = append(l.repositories, target{folder, pathAnchor(i, folder)})
		}
	}
	return len(l.repositories) > 0
}

// asWineryFolder encodes a name as Java's URLEncoder does.
func asWineryFolder(name string) string {
	return strings.NewReplacer("%2A", "*", "~", "%7E").Replace(url.QueryEscape(name))
}

// FromRepository returns the file that defines a name, or nil. kind is such as NodeType.
func (l *Loader) FromRepository(ctx context.Context, kind, namespace, name string) (*File, error) {
	if strings.Trim(namespace, ".") == "" || strings.Trim(name, ".") == "" {
		return nil, nil
	}
	for _, repository := range l.repositories {
		at := repository.at.join(path.Join(folderOfKind(kind), asWineryFolder(namespace), asWineryFolder(name), kind+definitionsExtension))
		if f, err := l.load(ctx, at, repository.route); err == nil {
			return f, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, readError(at, err)
		}
	}
	return nil, nil
}

// NamesInRepositories lists the definitions of a kind that one namespace has.
func (l *Loader) NamesInRepositories(kind, namespace string) (names []string) {
	for _, repository := range l.repositories {
		names = append(names, l.namesIn(repository.at.join(path.Join(folderOfKind(kind), asWineryFolder(namespace))))...)
	}
	return names
}

// AllInRepositories returns the definitions of a kind that can be read.
func (l *Loader) AllInRepositories(ctx context.Context, kind string) []*File {
	files, _ := l.ofKind.get(kind, func() (files []*File, _ error) {
		for _, repository := range l.repositories {
			for _, at := range l.matching(repository.at, path.Join(folderOfKind(kind), "*/*", kind+definitionsExtension)) {
				if f, err := l.load(ctx, at, repository.route); err == nil {
					files = append(files, f)
				}
			}
		}
		return files, nil
	})
	return files
}

func (l *Loader) matching(folder location, pattern string) (found []location) {
	if tree, err := l.local.folderFS(folder.path); err == nil {
		names, _ := fs.Glob(tree, pattern)
		for _, name := range names {
			found = append(found, folder.join(name))
		}
	}
	return found
}

// DefinitionsBeside returns the XML definitions in the folder of an archive's entry file.
func (l *Loader) DefinitionsBeside(ctx context.Context, entry *File) (files []*File) {
	if !l.isPackaged(entry) {
		return nil
	}
	for _, name := range l.namesIn(entry.at.folder()) {
		if path.Ext(name) == definitionsExtension {
			if f, err := l.load(ctx, entry.at.folder().join(name), entry.anchor); err == nil {
				files = append(files, f)
			}
		}
	}
	return files
}

// inRepositories lists the further places where a file of a repository may be: under the root
// of any of them, as XML names it, or in the folder that Winery makes for a YAML artifact.
func (l *Loader) inRepositories(from *File, ref string) (places []location) {
	for _, repository := range l.repositories {
		places = append(places, repository.at.join(ref))
	}
	if _, ok := repositoryOf(from); ok && !strings.ContainsAny(ref, `*?[\`) {
		for _, folders := range []string{"files", "files/*", "files/*/*"} {
			if found := l.matching(from.at.folder(), path.Join(folders, ref)); len(found) == 1 {
				places = append(places, found...)
			}
		}
	}
	return places
}

// Plan reads the file of a plan, which is found as an artifact is. A zip file stays packed.
func (l *Loader) Plan(ctx context.Context, from *File, ref string) (*File, error) {
	attachment, found, err := l.Attach(from, "", ref)
	if err != nil {
		return nil, err
	}
	if !found || attachment.IsFolder {
		return nil, absentError("cannot find the file " + withoutPassword(ref))
	}
	data, _, err := l.read(ctx, attachment.at, csar.MaxSize)
	if err != nil {
		return nil, readError(attachment.at, err)
	}
	return &File{Name: attachment.Name, Display: attachment.at.String(), Data: data}, nil
}
