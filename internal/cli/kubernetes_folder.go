package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/images"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/js"
)

const (
	contextsFolder = "output/docker/"
	resourcesFile  = "output/kubernetes-resources/complete.yml"
	// originalFile is written by push-images.sh.
	originalFile = "output/kubernetes-resources/complete-original.yml"
	// listFile names what a run wrote, so that the next can remove what it outdates.
	listFile = "output/.files"

	privateMode fs.FileMode = 0o600
)

// deliverable is what `clout kubernetes` writes. The exported fields are the script's output.
type deliverable struct {
	Images []images.Image
	// Copies are the files that were too large to travel in the Clout.
	Copies []struct{ Path, SourcePath, Digest string }

	files, copied []js.File
	archives      []archive
}

type archive struct {
	path  string
	write func(io.Writer) error
}

// readDeliverable takes the large files from the template's folder.
func readDeliverable(result *js.Result, templateFolder string) (*deliverable, diag.Problems) {
	d := &deliverable{files: result.Files}
	var output bytes.Buffer
	if err := result.Write(&output, clout.JSON); err != nil || json.Unmarshal(output.Bytes(), d) != nil || !d.staysInside() {
		return nil, diag.Problems{{
			Code: "script-error", Message: "the Clout's own " + kubernetesScript + " does not output a valid list of images", Hint: "use --builtin",
		}}
	}
	var problems diag.Problems
	for _, file := range d.Copies {
		var content []byte
		err := (&executor.Files{Folder: templateFolder}).Check(executor.File{Path: file.SourcePath, Digest: file.Digest})
		if err == nil {
			content, err = os.ReadFile(filepath.Join(templateFolder, filepath.FromSlash(file.SourcePath)))
		}
		if err != nil {
			problems = append(problems, diag.Problem{Code: codeUnreadable, Message: err.Error(), Hint: "name the template's folder with --files DIR"})
		}
		d.copied = append(d.copied, js.File{Path: file.Path, Data: content, Executable: true})
	}
	return d, problems
}

// staysInside guards against a Clout that brings its own version of the script.
func (d *deliverable) staysInside() bool {
	isInside := func(name string) bool {
		_, err := filepath.Localize(name)
		return err == nil && strings.HasPrefix(name, contextsFolder)
	}
	for _, image := range d.Images {
		if !isInside(image.Context) || image.Context != contextsFolder+image.Stack || strings.HasPrefix(image.Name, "-") {
			return false
		}
	}
	for _, file := range d.Copies {
		if !isInside(file.Path) {
			return false
		}
	}
	return true
}

// checkFolder finds before the builds what would keep the result from being written.
func checkFolder(folder string) diag.Problems {
	for existing := filepath.Clean(folder); ; existing = filepath.Dir(existing) {
		probe, err := os.CreateTemp(existing, ".*.tmp")
		if err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) || existing == filepath.Dir(existing) {
			return fileProblem(codeUnwritable, "cannot write", folder, err)
		}
	}
}

func (d *deliverable) write(ctx context.Context, folder string) error {
	if err := os.MkdirAll(folder, executableMode); err != nil {
		return asWriteProblem(folder, err)
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return asWriteProblem(folder, err)
	}
	defer root.Close()
	earlier, _ := root.ReadFile(listFile) // The first run finds none.

	var written []string
	err = inOneStep(ctx, folder, func(b *batch) error {
		var err error
		add := func(name string, mode fs.FileMode, write func(io.Writer) error) {
			if written = append(written, name); err == nil {
				err = asWriteProblem(filepath.Join(folder, name), b.add(filepath.FromSlash(name), mode, write))
			}
		}
		for _, file := range slices.Concat(d.files, d.copied) {
			add(file.Path, modeOf(file), writing(file.Data))
		}
		for _, a := range d.archives {
			add(a.path, plainMode, a.write)
		}
		add(listFile, plainMode, writing([]byte(strings.Join(written, "\n")+"\n")))
		return err
	})
	if err == nil {
		err = removeOutdated(root, append(strings.Fields(string(earlier)), originalFile), written)
	}
	return asWriteProblem(folder, err)
}

func modeOf(file js.File) fs.FileMode {
	switch {
	case file.Path == resourcesFile:
		return privateMode
	case file.Executable:
		return executableMode
	}
	return plainMode
}

func writing(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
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
