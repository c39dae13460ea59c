package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/images"
	"github.com/partitura/partitura/js"
)

const (
	codeBuilder  = "builder"
	codeRegistry = "registry"
)

// imageFlags say what `clout kubernetes` does with the Dockerfiles.
type imageFlags struct {
	build, export, offline, insecure, passwordStdin bool
	push, builder, user                             string
	command                                         *cobra.Command
}

func (f *imageFlags) register(command *cobra.Command) {
	f.command = command
	flags := command.Flags()
	flags.BoolVar(&f.build, "build", false, "build the images; without --push or --export they are kept, under the stacks' names")
	flags.StringVar(&f.push, "push", "", "build, push to `REPOSITORY` ([REGISTRY/]USER/REPOSITORY), and pin the digests")
	flags.BoolVar(&f.export, "export", false, "build, and write the images as .tar.gz archives")
	choiceFlag(command, &f.builder, "builder", "", "what builds (default: the first that works)",
		string(images.Docker), string(images.Podman), string(images.Buildah))
	flags.BoolVar(&f.offline, "offline", false, "pull no base image (podman and buildah only)")
	flags.BoolVar(&f.passwordStdin, "password-stdin", false, "read the registry's password from standard input, not from an auth file")
	flags.StringVar(&f.user, "username", "", "the `USER` for --password-stdin (default: the repository's)")
	flags.BoolVar(&f.insecure, "insecure-registry", false, "allow plain HTTP and unverified certificates, as on loopback")
}

// imageJob is the building and storing that the flags ask for.
type imageJob struct {
	build, export, offline bool
	builder                images.Builder
	// repository is nil unless the images are pushed.
	repository  *images.Repository
	credentials images.Credentials
	progress    io.Writer
}

// read also gives the script the arguments that follow from the flags.
func (f *imageFlags) read(s *session, options *js.Options, args []string) (*imageJob, error) {
	pushes := f.command.Flags().Changed("push")
	job := &imageJob{build: f.build || f.export || pushes, export: f.export, offline: f.offline, builder: images.Builder(f.builder), progress: s.stderr}
	if s.problemsFormat != "" && s.problemsFormat != "text" {
		job.progress = io.Discard
	}
	_, namesRepository := options.Arguments["repository"]
	_, namesExport := options.Arguments["export"]
	switch {
	case pushes && f.export:
		return nil, wrongCall("--push and --export exclude each other")
	case !pushes && (f.passwordStdin || f.insecure):
		return nil, wrongCall("--password-stdin and --insecure-registry need --push")
	case f.user != "" && !f.passwordStdin:
		return nil, wrongCall("--username needs --password-stdin")
	case !job.build && f.builder != "":
		return nil, wrongCall("--builder needs --build, --push or --export")
	case namesExport:
		return nil, wrongCall("use --export, not -a export")
	case pushes && (namesRepository || slices.ContainsFunc(options.Documents, func(d js.Document) bool { return d.Name == "digests" })):
		return nil, wrongCall("--push sets -a repository and --with digests itself")
	case f.passwordStdin && (len(args) == 0 || args[0] == standardStream):
		return nil, wrongCall("--password-stdin takes standard input, so name the Clout as FILE")
	case f.export:
		options.Arguments["export"] = "true"
	}
	if !pushes {
		return job, nil
	}
	repository, err := images.ParseRepository(f.push)
	if err != nil {
		return nil, wrongCallf("--push: %v", err)
	}
	repository.Insecure = repository.Insecure || f.insecure
	job.repository, options.Arguments["repository"] = &repository, repository.String()
	if f.passwordStdin {
		job.credentials = images.Credentials{User: cmp.Or(f.user, repository.User()), Origin: "standard input"}
		job.credentials.Password, err = s.readPassword()
	}
	return job, err
}

func (s *session) readPassword() (string, error) {
	const longest = 64 << 10
	var password []byte
	err := s.withFile(standardStream, func(r io.Reader, _ string) (err error) {
		if !isTerminal(s.stdin) {
			password, err = io.ReadAll(io.LimitReader(r, longest))
			return err
		}
		fmt.Fprint(s.stderr, "Password: ")
		defer fmt.Fprintln(s.stderr)
		password, err = term.ReadPassword(int(s.stdin.Fd()))
		return err
	})
	text := strings.TrimSuffix(strings.TrimSuffix(string(password), "\n"), "\r")
	if err == nil && text == "" {
		err = wrongCall("--password-stdin: standard input is empty")
	}
	return text, err
}

// check finds the builder and the credentials, and tests both.
func (j *imageJob) check(ctx context.Context) (problems diag.Problems) {
	if !j.build {
		return nil
	}
	var err error
	if j.builder, err = images.FindBuilder(ctx, j.builder); err != nil {
		problems = append(problems, diag.Problem{Code: codeBuilder, Message: err.Error(), Hint: "without --build, --push and --export, no builder is needed"})
	} else if j.offline && j.builder == images.Docker {
		problems = append(problems, diag.Problem{Code: codeBuilder, Message: "docker cannot be kept from pulling base images", Hint: "leave out --offline, or choose another --builder"})
	}
	if j.repository == nil {
		return problems
	}
	if err = nil; j.credentials.Origin == "" {
		j.credentials, err = images.FindCredentials(ctx, *j.repository)
	}
	if err == nil {
		err = images.CheckAccess(ctx, *j.repository, j.credentials)
	}
	if err == nil {
		return problems
	}
	problem := diag.Problem{Code: codeRegistry, Message: err.Error()}
	if errors.Is(err, images.ErrRefused) {
		problem.Hint = "log in with docker, podman or buildah, or use --username and --password-stdin"
	}
	return append(problems, problem)
}

// run builds and stores the images, calls finish with their digests if they
// were pushed, and cleans up, whatever happens.
func (j *imageJob) run(ctx context.Context, s *session, made *deliverable, finish func(context.Context, *js.Document) error) error {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	workshop, err := images.NewWorkshop(j.builder, j.progress)
	if err != nil {
		return err
	}
	workshop.Offline = j.offline
	defer func() {
		if err := workshop.Close(ctx); err != nil {
			s.problems = append(s.problems, diag.Problem{Severity: diag.Warning, Code: codeBuilder, Message: err.Error()})
		}
	}()
	for _, file := range slices.Concat(made.files, made.copied) {
		if !strings.HasPrefix(file.Path, contextsFolder) {
			continue
		}
		if err := workshop.AddFile(file.Path, file.Data, file.Executable); err != nil {
			return err
		}
	}
	if err := j.each(ctx, made, "Building", func(image images.Image) error { return workshop.Build(ctx, image) }); err != nil {
		return err
	}
	digests, err := j.store(ctx, workshop, made)
	if err != nil {
		return err
	}
	return finish(ctx, digests)
}

func (j *imageJob) store(ctx context.Context, workshop *images.Workshop, made *deliverable) (*js.Document, error) {
	switch {
	case j.export:
		return nil, j.each(ctx, made, "Exporting", func(image images.Image) error {
			write, err := workshop.Export(ctx, image)
			made.archives = append(made.archives, archive{image.Context + ".tar.gz", write})
			return err
		})
	case j.repository == nil:
		return nil, j.each(ctx, made, "Tagging", func(image images.Image) error { return workshop.Keep(ctx, image) })
	}
	digests := map[string]string{}
	err := j.each(ctx, made, "Pushing", func(image images.Image) (err error) {
		digests[image.Stack], err = workshop.Push(ctx, image, *j.repository, j.credentials)
		return err
	})
	if err != nil {
		return nil, err
	}
	content, err := json.Marshal(digests)
	return &js.Document{Name: "digests", File: "digests", Data: content}, err
}

func (j *imageJob) each(ctx context.Context, made *deliverable, doing string, do func(images.Image) error) error {
	for i, image := range made.Images {
		fmt.Fprintf(j.progress, "[%d/%d] %s %s with %s\n", i+1, len(made.Images), doing, image.Stack, j.builder)
		switch err := do(image); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return diag.Problems{{Code: codeBuilder, Message: fmt.Sprintf("%s the image %q failed: %v", strings.ToLower(doing), image.Stack, err)}}
		}
	}
	return nil
}
