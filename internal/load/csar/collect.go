package csar

import (
	"io/fs"
	"path"
	"strings"

	"github.com/partitura/partitura/internal/load/private"
)

// Selection says which files of a folder are packed, beyond the rules of Collect.
type Selection struct {
	// Skip picks the files to leave out. If it gives a reason, that is told.
	Skip func(fs.FileInfo) (skips bool, reason private.Reason)
	// Included are files and folders that are packed whatever else would leave them out.
	Included []string
}

// Collect reads the files of a folder for Write. It leaves out clutter, and
// tells of what it leaves out as private. A link to a file is packed as that file, so folder
// must refuse links that leave it, as the FS of an os.Root does. name is the folder's path.
func Collect(name string, folder fs.FS, selection Selection) ([]File, []private.Omission, error) {
	c := &collector{name: name, folder: folder, Selection: selection, ignoring: ignoringAbove(name)}
	err := fs.WalkDir(folder, ".", c.visit)
	return c.files, c.omissions, err
}

type collector struct {
	Selection
	name     string
	folder   fs.FS
	ignoring *ignoring

	files     []File
	omissions []private.Omission
	size      int64
}

func (c *collector) refuse(file string, cause any) error {
	return fault(path.Join(c.name, file), "cannot pack the file: %v", cause)
}

func (c *collector) visit(file string, entry fs.DirEntry, err error) error {
	if err != nil {
		return c.refuse(file, err)
	}
	switch isLeftOut := private.IsClutter(file) || c.omits(file, entry.IsDir(), c.privacyOf(file, entry.IsDir())); {
	case isLeftOut && entry.IsDir():
		return fs.SkipDir
	case isLeftOut:
		return nil
	case entry.IsDir():
		c.ignoring.enter(c.folder, file)
		return nil
	}
	return c.add(file, entry)
}

func (c *collector) privacyOf(file string, isFolder bool) private.Reason {
	if file == "." {
		return ""
	}
	reason := private.In(c.folder, file, isFolder)
	if reason == "" && c.ignoring.excludes(file, isFolder) {
		return ignored
	}
	return reason
}

// omits notes an Omission if there is a reason for it, and the file is not asked for.
func (c *collector) omits(file string, isFolder bool, reason private.Reason) bool {
	if reason == "" {
		return false
	}
	for _, included := range c.Included {
		// Naming a folder overrides .gitignore within it, but a key there has to be named itself.
		if file == included || strings.HasPrefix(included, file+"/") || reason == ignored && (included == "." || strings.HasPrefix(file, included+"/")) {
			return false
		}
	}
	if isFolder {
		file += "/"
	}
	c.omissions = append(c.omissions, private.Omission{Name: file, Reason: reason})
	return true
}

func (c *collector) add(file string, entry fs.DirEntry) error {
	info, err := fs.Stat(c.folder, file)
	switch {
	case err != nil && entry.Type()&fs.ModeSymlink != 0:
		return c.refuse(file, "it is a link that is absolute, broken or leads outside the folder")
	case err != nil:
		return c.refuse(file, err)
	}
	if c.Skip != nil {
		if skips, reason := c.Skip(info); skips && (reason == "" || c.omits(file, false, reason)) {
			return nil
		}
	}
	switch {
	case !info.Mode().IsRegular():
		return c.refuse(file, "it is a link to a folder, or a special file")
	case len(c.files) == MaxEntries:
		return tooMany(c.name)
	}
	if c.size += info.Size(); c.size > MaxSize {
		return tooLarge(c.name)
	}
	data, err := fs.ReadFile(c.folder, file)
	if err != nil {
		return c.refuse(file, err)
	}
	if !c.omits(file, false, private.OfFile(file, data)) {
		c.files = append(c.files, File{Name: file, Data: data, Executable: info.Mode()&0o100 != 0})
	}
	return nil
}
