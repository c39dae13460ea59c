package deliverable

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/disk"
)

const (
	// originalFile is written by push-images.sh.
	originalFile = "output/kubernetes-resources/complete-original.yml"
	// listFile names what a run wrote, so that the next can remove what it outdates.
	listFile = "output/.files"
)

func (d *Deliverable) write(ctx context.Context) error {
	folder := d.options.Folder
	if err := os.MkdirAll(folder, disk.Executable); err != nil {
		return disk.Unwritable(folder, err)
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return disk.Unwritable(folder, err)
	}
	defer root.Close()
	earlier, _ := root.ReadFile(listFile) // The first run finds none.

	files := slices.Concat(d.files, d.copies, d.archives)
	written := make([]string, len(files))
	for i, file := range files {
		written[i] = file.Path
	}
	list := disk.FileOf(listFile, []byte(strings.Join(written, "\n")+"\n"), false)
	if err := disk.WriteAll(ctx, folder, append(files, list)); err != nil {
		return err
	}
	return disk.Unwritable(folder, removeOutdated(root, append(strings.Split(string(earlier), "\n"), originalFile), written))
}

func removeOutdated(root *os.Root, earlier, written []string) error {
	slices.Sort(written)
	for _, name := range earlier {
		if _, isCurrent := slices.BinarySearch(written, name); isCurrent || !fs.ValidPath(name) || !strings.HasPrefix(name, "output/") {
			continue
		}
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// Removing a folder fails unless it is empty.
		for folder := path.Dir(name); folder != "." && root.Remove(folder) == nil; {
			folder = path.Dir(folder)
		}
	}
	return nil
}
