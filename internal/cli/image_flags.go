package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/partitura/partitura/internal/tools/deliverable"
	"github.com/partitura/partitura/internal/tools/images"
	"github.com/partitura/partitura/js"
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

// read returns nil if no image is built. It also gives the script the arguments that follow from the flags.
func (f *imageFlags) read(s *session, options *js.Options, args []string) (*deliverable.ImageJob, error) {
	pushes := f.command.Flags().Changed("push")
	builds := f.build || f.export || pushes
	_, namesRepository := options.Arguments["repository"]
	_, namesExport := options.Arguments["export"]
	switch {
	case pushes && f.export:
		return nil, wrongCall("--push and --export exclude each other")
	case !pushes && (f.passwordStdin || f.insecure):
		return nil, wrongCall("--password-stdin and --insecure-registry need --push")
	case f.user != "" && !f.passwordStdin:
		return nil, wrongCall("--username needs --password-stdin")
	case !builds && f.builder != "":
		return nil, wrongCall("--builder needs --build, --push or --export")
	case namesExport:
		return nil, wrongCall("use --export, not -a export")
	case pushes && (namesRepository || slices.ContainsFunc(options.Documents, func(d js.Document) bool { return d.Name == deliverable.DigestsDocument })):
		return nil, wrongCall("--push sets -a repository and --with digests itself")
	case f.passwordStdin && (len(args) == 0 || args[0] == standardStream):
		return nil, wrongCall("--password-stdin takes standard input, so name the Clout as FILE")
	case !builds:
		return nil, nil
	case f.export:
		options.Arguments["export"] = "true"
	}
	job := &deliverable.ImageJob{Builder: images.Builder(f.builder), Export: f.export, Offline: f.offline, Progress: s.stderr}
	if s.problemsFormat != "" && s.problemsFormat != "text" {
		job.Progress = io.Discard
	}
	if !pushes {
		return job, nil
	}
	repository, err := images.ParseRepository(f.push)
	if err != nil {
		return nil, wrongCallf("--push: %v", err)
	}
	repository.Insecure = repository.Insecure || f.insecure
	job.Repository, options.Arguments["repository"] = &repository, repository.String()
	if f.passwordStdin {
		job.Credentials = images.Credentials{User: cmp.Or(f.user, repository.User()), Origin: "standard input"}
		job.Credentials.Password, err = s.readPassword()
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
