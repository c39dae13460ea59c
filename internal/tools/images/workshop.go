package images

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Image is one to build.
type Image struct {
	// Stack is its tag in a repository.
	Stack string
	// Name is what the resources call it.
	Name string
	// Context is the folder of its Dockerfile, below the workshop's, with "/" between its parts.
	Context string
	// Platform is like "linux/arm64", or "" for the builder's own.
	Platform string
}

// Workshop builds images under names that no other image has, so that
// removing those names removes what it built and nothing else.
type Workshop struct {
	builder  Builder
	progress io.Writer
	// Offline forbids pulling base images. Docker has no such setting.
	Offline bool

	folder string
	prefix string
	names  []string
}

const cleanUpTimeout = 2 * time.Minute

// NewWorkshop returns a workshop with an empty, private folder. The caller must Close it.
func NewWorkshop(builder Builder, progress io.Writer) (*Workshop, error) {
	folder, err := os.MkdirTemp("", "partitura-images-")
	if err != nil {
		return nil, err
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	prefix := "localhost/partitura-" + strings.ToLower(rand.Text()[:12]) + "/"
	return &Workshop{builder: builder, progress: progress, folder: folder, prefix: prefix}, nil
}

// AddFile adds a file to the build contexts.
func (w *Workshop) AddFile(path string, write func(io.Writer) error, executable bool) error {
	name, mode := filepath.Join(w.folder, filepath.FromSlash(path)), os.FileMode(0o644)
	if executable {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	// The mode goes into the image, whose users must not depend on our umask.
	return errors.Join(write(file), file.Close(), os.Chmod(name, mode))
}

func (w *Workshop) nameOf(image Image) string {
	return w.prefix + image.Stack + ":latest"
}

// Build builds an image.
func (w *Workshop) Build(ctx context.Context, image Image) error {
	arguments := []string{"build", "--force-rm", "--tag", w.nameOf(image)}
	if w.builder != Docker {
		// Cached layers would be images that nothing names.
		arguments = append(arguments, "--layers=false", "--format", "docker")
		if w.Offline {
			arguments = append(arguments, "--pull-never")
		}
	}
	if image.Platform != "" {
		arguments = append(arguments, "--platform", image.Platform)
	}
	// An interrupted build may still leave its image.
	w.names = append(w.names, w.nameOf(image))
	_, err := w.run(ctx, append(arguments, filepath.Join(w.folder, filepath.FromSlash(image.Context)))...)
	return err
}

func (w *Workshop) run(ctx context.Context, arguments ...string) (string, error) {
	return execute(w.builder.command(ctx, arguments...), w.progress)
}

// Keep gives an image its name for good, so that it outlasts the workshop.
func (w *Workshop) Keep(ctx context.Context, image Image) error {
	_, err := w.builder.output(ctx, "tag", w.nameOf(image), image.Name)
	return err
}

// idOf returns the ID of the image that has a name, or "".
func (w *Workshop) idOf(ctx context.Context, name string) string {
	arguments := []string{"image", "inspect", "--format", "{{.Id}}", name}
	if w.builder == Buildah {
		arguments = []string{"inspect", "--type", "image", "--format", "{{.FromImageID}}", name}
	}
	id, err := w.builder.output(ctx, arguments...)
	if err != nil {
		return ""
	}
	return id
}

// underName gives an image a name for the length of a job that needs it, and
// then gives the name back to the image that had it.
func (w *Workshop) underName(ctx context.Context, image Image, name string, job func() error) error {
	steady := context.WithoutCancel(ctx)
	giveBack := []string{"rmi", name}
	if w.idOf(steady, name) != "" {
		// An image without a name might be collected.
		shelf := w.prefix + image.Stack + ":earlier"
		if _, err := w.builder.output(steady, "tag", name, shelf); err != nil {
			return err
		}
		giveBack = []string{"tag", shelf, name}
	}
	_, err := w.builder.output(steady, "tag", w.nameOf(image), name)
	if err == nil {
		err = job()
	}
	_, undoErr := w.builder.output(steady, giveBack...)
	if undoErr == nil && giveBack[0] == "tag" {
		w.names = append(w.names, giveBack[1])
	}
	if err != nil {
		return err
	}
	return undoErr
}

// Close removes the workshop's images and its folder, even if ctx has ended.
func (w *Workshop) Close(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	failures := []error{os.RemoveAll(w.folder)}
	for _, name := range slices.Backward(w.names) {
		if _, err := w.builder.output(ctx, "rmi", name); err != nil && w.idOf(ctx, name) != "" {
			failures = append(failures, fmt.Errorf("cannot remove the image %s: %w", name, err))
		}
	}
	return errors.Join(failures...)
}
