package csar

import (
	"io/fs"
	"path"
	"slices"
)

// Collect reads the files of a folder for Write, leaving out version control's
// folders, operating systems' debris and whatever skip picks. A link to a file
// is packed as that file, so folder must refuse links that leave it, as the FS
// of an os.Root does. Problems are reported under name.
func Collect(name string, folder fs.FS, skip func(fs.FileInfo) bool) ([]File, error) {
	var files []File
	var size int64
	err := fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		refuse := func(cause any) error { return fault(path.Join(name, file), "cannot pack the file: %v", cause) }
		switch {
		case err != nil:
			return refuse(err)
		case isDebris(file) || slices.Contains([]string{".git", ".hg", ".svn"}, path.Base(file)):
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir():
			return nil
		}
		info, err := fs.Stat(folder, file)
		switch {
		case err != nil && entry.Type()&fs.ModeSymlink != 0:
			return refuse("it is a link that is absolute, broken or leads outside the folder")
		case err != nil:
			return refuse(err)
		case skip(info):
			return nil
		case !info.Mode().IsRegular():
			return refuse("it is a link to a folder, or a special file")
		case len(files) == MaxEntries:
			return tooMany(name)
		}
		if size += info.Size(); size > MaxSize {
			return tooLarge(name)
		}
		data, err := fs.ReadFile(folder, file)
		if err != nil {
			return refuse(err)
		}
		files = append(files, File{Name: file, Data: data, Executable: info.Mode()&0o100 != 0})
		return nil
	})
	return files, err
}
