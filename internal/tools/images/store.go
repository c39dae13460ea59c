package images

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Push pushes an image under its stack's name, and returns its digest.
func (w *Workshop) Push(ctx context.Context, image Image, r Repository, c Credentials) (string, error) {
	folder := filepath.Join(w.folder, "login")
	authFile, err := writeAuthFolder(folder, r, c)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)

	target := r.String() + ":" + image.Stack
	var told string
	if w.builder == Docker {
		err = w.underName(ctx, image, target, func() (err error) {
			told, err = w.run(ctx, "--config", folder, "push", target)
			_, told, _ = strings.Cut(told, "digest: ")
			return err
		})
	} else {
		digestFile := filepath.Join(folder, "digest")
		_, err = w.run(ctx, "push", "--authfile", authFile, "--tls-verify="+strconv.FormatBool(!r.Insecure),
			"--digestfile", digestFile, w.nameOf(image), "docker://"+target)
		content, _ := os.ReadFile(digestFile) // A missing digest is reported below.
		told = string(content)
	}
	digest := regexp.MustCompile(`^sha256:[0-9a-f]{64}`).FindString(told)
	if err == nil && digest == "" {
		err = fmt.Errorf("%s did not tell the image's digest", w.builder)
	}
	return digest, err
}

// Export saves an image in the format of `docker save`, and returns a function
// that writes it compressed. That works until the workshop is closed.
func (w *Workshop) Export(ctx context.Context, image Image) (func(io.Writer) error, error) {
	// This is how a cluster reads the short name in the resources.
	name := dockerHub + "/library/" + image.Name
	if !strings.Contains(name, ":") {
		name += ":latest"
	}
	archive := filepath.Join(w.folder, image.Stack+".tar")
	var err error
	if w.builder == Buildah {
		_, err = w.run(ctx, "push", w.nameOf(image), "docker-archive:"+archive+":"+name)
	} else {
		err = w.underName(ctx, image, name, func() error {
			_, err := w.run(ctx, "save", "--output", archive, name)
			return err
		})
	}
	return func(to io.Writer) error { return compress(to, archive) }, err
}

func compress(to io.Writer, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	zipped := gzip.NewWriter(to)
	_, err = io.Copy(zipped, file)
	return errors.Join(err, zipped.Close())
}
