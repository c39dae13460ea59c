package deliverable

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/internal/tools/images"
)

// ImageJob says how images are built and stored. Unless they are exported or pushed, the builder keeps them.
type ImageJob struct {
	// Builder is the first that works, unless it is set.
	Builder         images.Builder
	Export, Offline bool
	// Repository is nil unless the images are pushed.
	Repository *images.Repository
	// Credentials are looked up in the auth files, unless they have an Origin.
	Credentials images.Credentials
	Progress    io.Writer
}

// check finds the builder and the credentials, and tests both.
func (j *ImageJob) check(ctx context.Context) (problems diag.Problems) {
	var err error
	if j.Builder, err = images.FindBuilder(ctx, j.Builder); err != nil {
		problems = append(problems, diag.Problem{Code: diag.CodeBuilder, Message: err.Error(), Hint: "without --build, --push and --export, no builder is needed"})
	} else if j.Offline && j.Builder == images.Docker {
		problems = append(problems, diag.Problem{Code: diag.CodeBuilder, Message: "docker cannot be kept from pulling base images", Hint: "leave out --offline, or choose another --builder"})
	}
	if j.Repository == nil {
		return problems
	}
	if err = nil; j.Credentials.Origin == "" {
		j.Credentials, err = images.FindCredentials(*j.Repository)
	}
	if err == nil {
		err = images.CheckAccess(ctx, *j.Repository, j.Credentials)
	}
	if err == nil {
		return problems
	}
	problem := diag.Problem{Code: diag.CodeRegistry, Message: err.Error()}
	if errors.Is(err, images.ErrRefused) {
		problem.Hint = "log in with docker, podman or buildah, or use --username and --password-stdin"
	}
	return append(problems, problem)
}

// makeImages builds all the images before it stores any.
func (d *Deliverable) makeImages(ctx context.Context, workshop *images.Workshop) error {
	for _, file := range slices.Concat(d.files, d.copies) {
		if !strings.HasPrefix(file.Path, contextsFolder) {
			continue
		}
		if err := workshop.AddFile(file.Path, file.Content, file.Mode == disk.Executable); err != nil {
			return err
		}
	}
	if err := d.eachImage(ctx, "Building", workshop.Build); err != nil {
		return err
	}
	job := d.options.Images
	switch {
	case job.Export:
		return d.eachImage(ctx, "Exporting", func(ctx context.Context, image images.Image) error {
			content, err := workshop.Export(ctx, image)
			d.archives = append(d.archives, disk.File{Path: image.Context + ".tar.gz", Mode: disk.Plain, Content: content})
			return err
		})
	case job.Repository == nil:
		return d.eachImage(ctx, "Tagging", workshop.Keep)
	}
	digests := map[string]string{}
	err := d.eachImage(ctx, "Pushing", func(ctx context.Context, image images.Image) (err error) {
		digests[image.Stack], err = workshop.Push(ctx, image, *job.Repository, job.Credentials)
		return err
	})
	if err != nil {
		return err
	}
	return d.pin(ctx, digests)
}

func (d *Deliverable) eachImage(ctx context.Context, doing string, do func(context.Context, images.Image) error) error {
	job := d.options.Images
	for i, image := range d.images {
		fmt.Fprintf(job.Progress, "[%d/%d] %s %s with %s\n", i+1, len(d.images), doing, image.Stack, job.Builder)
		switch err := do(ctx, image); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return diag.Problems{{Code: diag.CodeBuilder, Message: fmt.Sprintf("%s the image %q failed: %v", strings.ToLower(doing), image.Stack, err)}}
		}
	}
	return nil
}
