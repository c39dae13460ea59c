package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/load/csar"
)

// Entry reads the file that a template starts from. name is "-" for standard
// input, a path or a URL. An archive or a folder stands for its entry file.
// The error is always diag.Problems.
func (l *Loader) Entry(ctx context.Context, name string) (*File, error) {
	f, err := l.entry(ctx, name)
	if err == nil {
		return f, nil
	}
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		return nil, problems
	}
	p := diag.Problem{Code: diag.CodeUnreadable, Message: err.Error()}
	if _, ok := errors.AsType[sizeError](err); ok {
		p.Code = diag.CodeLimit
	}
	return nil, diag.Problems{p}
}

// Others returns the paths that TOSCA.meta lists beside this entry file.
func (f *File) Others() []string {
	return f.meta.Others
}

// Other returns one of the templates that TOSCA.meta lists beside the entry
// file. which is its path in the archive or its number, where 0 is the entry.
func (l *Loader) Other(ctx context.Context, entry *File, which string) (*File, error) {
	paths := append([]string{entry.meta.Entry}, entry.meta.Others...)
	number, err := strconv.Atoi(which)
	if err != nil {
		number = slices.Index(paths, strings.TrimPrefix(path.Clean(which), "/"))
	}
	if number == 0 {
		return entry, nil
	}
	if number > 0 && number < len(paths) {
		return l.Import(ctx, entry, "", relative(path.Dir(paths[0]), paths[number]))
	}
	problem := diag.Problem{Code: diag.CodeUnreadable, Message: fmt.Sprintf("there is no template %q", which), Hint: "only a CSAR has further templates, under Other-Definitions"}
	if len(paths) > 1 {
		for i := range paths {
			paths[i] = fmt.Sprintf("%d (%s)", i, paths[i])
		}
		problem.Hint = "name one of " + strings.Join(paths, ", ")
	}
	return nil, diag.Problems{problem}
}

func (l *Loader) entry(ctx context.Context, name string) (*File, error) {
	if l.setup != nil {
		return nil, l.setup
	}
	if name == "-" {
		return l.stdinEntry(ctx)
	}
	at, err := l.given(name)
	if mapped, ok := l.mapped(name); ok && schemeOf(name) != "" {
		at, err = mapped.at, nil
	}
	if err != nil {
		return nil, err
	}
	l.local.showAbsolute = isAbsolute(name)
	var meta csar.Meta
	if at.isLocal() {
		if at, meta, err = l.findRoot(at); err != nil {
			return nil, err
		}
	}
	data, answered, err := l.read(ctx, at, csar.MaxSize)
	if errors.Is(err, errSpecial) {
		data, err = l.readStream(at)
	}
	if errors.Is(err, fs.ErrNotExist) && at.isLocal() {
		if use := otherURLForm(name); use != "" {
			return nil, diag.Problems{{Code: diag.CodeUnreadable, Message: fmt.Sprintf("cannot read %q: this form of URL is not offered", name), Hint: use}}
		}
		return nil, l.notFound(at.String(), []target{{at: at}})
	} else if err != nil {
		return nil, readError(at, err)
	}
	f, err := l.begin(ctx, l.newFile(answered, l.home, data))
	if err == nil && meta.Entry != "" {
		f.meta = meta
	}
	return f, err
}

// otherURLForm says what to use for a form of URL that Puccini reads.
func otherURLForm(name string) string {
	switch scheme, _, _ := strings.Cut(name, ":"); scheme {
	case "zip", "tar":
		return "name the archive itself, and pick one of its Other-Definitions with --template"
	case "git":
		return "clone the repository, and name the file"
	}
	return ""
}

func (l *Loader) stdinEntry(ctx context.Context) (*File, error) {
	const display = "<stdin>"
	if l.stdin == nil {
		return nil, errors.New("there is no standard input to read")
	}
	l.root = l.local.locate(".")
	l.home = anchor{folder: l.root}
	at := l.root.join(display)
	data, err := readAll(l.stdin, 0, csar.MaxSize)
	if err != nil {
		return nil, readError(at, err)
	}
	return l.begin(ctx, &File{Name: "stdin", Display: display, Data: data, at: at, anchor: l.home})
}

// readStream reads an entry such as a shell's <(...), which no import may be.
func (l *Loader) readStream(at location) ([]byte, error) {
	stream, err := l.local.openAny(at.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stream.Close() }()
	return readAll(stream, 0, csar.MaxSize)
}

// begin unpacks the entry if it is an archive, and otherwise records it, so
// that a file that imports it back gets the same File.
func (l *Loader) begin(ctx context.Context, f *File) (*File, error) {
	if f.isArchive() {
		return l.unpack(ctx, f, "")
	}
	known := func() (*File, error) { return l.answered.get(f.at, func() (*File, error) { return f, nil }) }
	return l.files.get(f.at, known)
}

// findRoot settles the template's own tree for a local file or folder, and
// returns the entry file. An unpacked archive has the tree that it had packed.
func (l *Loader) findRoot(at location) (entry location, meta csar.Meta, err error) {
	entry, l.root = at, at.folder()
	if l.local.isFolder(at.path) {
		if meta, err = l.describe(at); err != nil {
			return at, meta, err
		}
		entry, l.root = at.join(meta.Entry), at
	} else if root, described, ok := l.describedAbove(at); ok {
		l.root, meta = root, described
	}
	l.home, l.isDescribed = anchor{folder: entry.folder()}, meta.Entry != ""
	return entry, meta, nil
}

// describedAbove looks for the nearest TOSCA.meta above a file, and reports whether it names the file.
func (l *Loader) describedAbove(file location) (location, csar.Meta, bool) {
	for folder := file.folder(); ; folder = folder.folder() {
		for _, name := range []string{csar.MetaPath, path.Base(csar.MetaPath)} {
			if _, err := l.local.stat(folder.join(name).path); err == nil {
				meta, err := l.describe(folder)
				return folder, meta, err == nil && folder.join(meta.Entry) == file
			}
		}
		if folder.folder() == folder {
			return location{}, csar.Meta{}, false
		}
	}
}

func (l *Loader) describe(folder location) (csar.Meta, error) {
	files, err := l.local.folderFS(folder.path)
	if err != nil {
		return csar.Meta{}, readError(folder, err)
	}
	for _, name := range []string{"TOSCA.meta", "TOSCA-Metadata/TOSCA.meta"} {
		l.local.noteOpened(folder.join(name).path)
	}
	return csar.DescribeFolder(folder.String(), files)
}
