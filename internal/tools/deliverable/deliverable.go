// Package deliverable makes the folder of `clout kubernetes`: the files of the
// script tosca.kubernetes, the large files that they need, and the images.
package deliverable

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/tools/images"
	"github.com/partitura/partitura/js"
)

const (
	// Script writes the Dockerfiles and the resources.
	Script = "tosca.kubernetes"
	// DigestsDocument tells it the digests of the images that were pushed.
	DigestsDocument = "digests"

	contextsFolder = "output/docker/"
	resourcesFile  = "output/kubernetes-resources/complete.yml"
)

// Options are the settings of Prepare.
type Options struct {
	Script js.Options
	// Folder takes the result, and TemplateFolder has the files that were too large for the Clout.
	Folder, TemplateFolder string
	// Images is nil unless they are built.
	Images *ImageJob
}

// Deliverable is a folder that is ready to be made.
type Deliverable struct {
	clout   *clout.Clout
	options Options

	images                  []images.Image
	files, copies, archives []disk.File
}

// listing is the script's output.
type listing struct {
	Images []images.Image
	// Copies are the files that were too large to travel in the Clout.
	Copies []struct{ Path, SourcePath, Digest string }
}

// Prepare runs the script, and finds before any build all that would keep it
// from being delivered. The Deliverable is nil if there are errors.
func Prepare(ctx context.Context, c *clout.Clout, options Options) (*Deliverable, diag.Problems) {
	d := &Deliverable{clout: c, options: options}
	result, problems := js.Run(ctx, c, Script, options.Script)
	if result != nil {
		problems = append(problems, d.read(result)...)
	}
	if options.Images != nil && (result == nil || len(d.images) > 0) {
		problems = append(problems, options.Images.check(ctx)...)
	}
	if problems = append(problems, disk.CheckFolder(options.Folder)...); problems.HasErrors() {
		return nil, problems
	}
	return d, problems
}

// Paths returns those of the files that it will write.
func (d *Deliverable) Paths() (paths []string) {
	for _, file := range slices.Concat(d.files, d.copies) {
		paths = append(paths, filepath.Join(d.options.Folder, file.Path))
	}
	return paths
}

func (d *Deliverable) read(result *js.Result) (problems diag.Problems) {
	var output bytes.Buffer
	var listed listing
	if err := result.Write(&output, clout.JSON); err != nil || json.Unmarshal(output.Bytes(), &listed) != nil || !listed.staysInside() {
		return diag.Problems{{Code: diag.CodeScriptError, Message: "the Clout's own " + Script + " does not output a valid list of images", Hint: "use --builtin"}}
	}
	d.images, d.files = listed.Images, filesOf(result)
	template := executor.Files{Folder: d.options.TemplateFolder}
	for _, file := range listed.Copies {
		content, err := template.Content(executor.FileAt(file.SourcePath, file.Digest))
		if err != nil {
			problems = append(problems, diag.Problem{Code: diag.CodeUnreadable, Message: err.Error(), Hint: "name the template's folder with --files DIR"})
		}
		d.copies = append(d.copies, disk.File{Path: file.Path, Mode: disk.Executable, Content: content})
	}
	return problems
}

func filesOf(result *js.Result) []disk.File {
	files := make([]disk.File, len(result.Files))
	for i, file := range result.Files {
		if files[i] = disk.FileOf(file.Path, file.Data, file.Executable); file.Path == resourcesFile {
			// It holds the secrets.
			files[i].Mode = disk.Private
		}
	}
	return files
}

// staysInside guards against a Clout that brings its own version of the script.
func (l listing) staysInside() bool {
	isInside := func(name string) bool {
		_, err := filepath.Localize(name)
		return err == nil && strings.HasPrefix(name, contextsFolder)
	}
	for _, image := range l.Images {
		if !isInside(image.Context) || image.Context != contextsFolder+image.Stack || strings.HasPrefix(image.Name, "-") {
			return false
		}
	}
	for _, file := range l.Copies {
		if !isInside(file.Path) {
			return false
		}
	}
	return true
}

// Deliver builds and stores the images, if that is asked for, and writes the
// folder. The warnings are of what could not be cleaned up.
func (d *Deliverable) Deliver(ctx context.Context) (warnings diag.Problems, err error) {
	job := d.options.Images
	if job == nil || len(d.images) == 0 {
		return nil, d.write(ctx)
	}
	ctx, stop := disk.UntilInterrupted(ctx)
	defer stop()
	workshop, err := images.NewWorkshop(job.Builder, job.Progress)
	if err != nil {
		return nil, err
	}
	workshop.Offline = job.Offline
	if err = d.makeImages(ctx, workshop); err == nil {
		err = d.write(ctx)
	}
	if err == nil {
		fmt.Fprintf(job.Progress, "Done. %s says how to deploy.\n", filepath.Join(d.options.Folder, "readme.html"))
	}
	if err := workshop.Close(ctx); err != nil {
		warnings = diag.Problems{{Severity: diag.Warning, Code: diag.CodeBuilder, Message: err.Error()}}
	}
	return warnings, err
}

// pin runs the script again, so that the resources name the images by their digests.
func (d *Deliverable) pin(ctx context.Context, digests map[string]string) error {
	content, err := json.Marshal(digests)
	if err != nil {
		return err
	}
	options := d.options.Script
	options.Documents = append(slices.Clone(options.Documents), js.Document{Name: DigestsDocument, File: DigestsDocument, Data: content})
	pinned, problems := js.Run(ctx, d.clout, Script, options)
	if pinned == nil {
		return problems
	}
	d.files = filesOf(pinned)
	return nil
}
