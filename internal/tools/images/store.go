package images

import (
	"compress/gzip"
	"context"
	"encoding/json"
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
			if told, err = w.run(ctx, "--config", folder, "push", target); err == nil {
				told = w.dockerDigest(ctx, r, image, told)
			}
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
		err = fmt.Errorf("%s did not report the image's digest", w.builder)
	}
	return digest, err
}

// dockerDigest returns the digest that the engine has recorded for the image in a repository. An image
// that was pushed there before may have several, and then only the push's status line tells which is new.
func (w *Workshop) dockerDigest(ctx context.Context, r Repository, image Image, pushLog string) string {
	var references, digests []string
	if listed, err := w.builder.output(ctx, "image", "inspect", "--format", "{{json .RepoDigests}}", w.nameOf(image)); err == nil {
		_ = json.Unmarshal([]byte(listed), &references) // The status line is left.
	}
	for _, reference := range references {
		name, digest, _ := strings.Cut(reference, "@")
		if holder, err := ParseRepository(name); err == nil && holder.String() == r.String() {
			digests = append(digests, digest)
		}
	}
	if len(digests) == 1 {
		return digests[0]
	}
	for line := range strings.Lines(pushLog) {
		if rest, ok := strings.CutPrefix(line, image.Stack+": digest: "); ok {
			return rest
		}
	}
	return ""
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
