package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/js"
)

const kubernetesScript = "tosca.kubernetes"

type kubernetesFlags struct {
	inputs inputFlags
	script scriptFlags
	images imageFlags
	folder string
	files  string
}

func (s *session) kubernetesCommand() *cobra.Command {
	var f kubernetesFlags
	command := &cobra.Command{
		Use:   "kubernetes [FILE] -o DIR",
		Short: "Turn a Clout into container images and Kubernetes resources",
		Long: `Write a Dockerfile for each stack of nodes, Kubernetes resources for each
Compute, a script that deploys them, and a readme. That needs no builder,
registry or cluster. --build, --push and --export also build the images, with
docker, podman or buildah.

--with images=FILE overrides base images. The arguments for -a are:

  namespace=NAME  name=NAME  repository=REPOSITORY  pull-secret=NAME
  expose=NodePort|LoadBalancer|Ingress|ClusterIP  public=NODE,...
  storage-class=NAME  ingress-class=NAME
  autoscale=true  wait=true  network-policies=true`,
		Example: `  clout kubernetes app.clout -o out -n secrets.yaml
  clout kubernetes app.clout -o out --push registry.example/team/shop
  clout kubernetes app.clout -o out --export -a namespace=shop`,
		Args: arguments(1),
		RunE: s.action(func(ctx context.Context, args []string) error { return s.kubernetes(ctx, &f, args) }),
	}
	command.Flags().StringVarP(&f.folder, "output", "o", "", "write into `DIR`")
	command.Flags().StringVar(&f.files, "files", "", "the template's `DIR`, for files too large for a Clout (default: the Clout's)")
	f.inputs.register(command)
	f.script.register(command)
	f.script.registerBuiltin(command)
	f.images.register(command)
	s.problemFlags(command)
	return command
}

func (s *session) kubernetes(ctx context.Context, f *kubernetesFlags, args []string) error {
	if f.folder == "" || f.folder == standardStream {
		return wrongCall("missing -o DIR")
	}
	if f.files == "" && len(args) > 0 {
		f.files = filepath.Dir(args[0])
	}
	options, err := f.script.read(s, kubernetesScript)
	if err != nil {
		return err
	}
	job, err := f.images.read(s, &options, args)
	if err != nil {
		return err
	}
	if options.Inputs, err = f.inputs.read(s); err != nil {
		return err
	}
	c, _, err := s.readClout(args)
	if err != nil {
		return err
	}

	var made *deliverable
	result, problems := js.Run(ctx, c, kubernetesScript, options)
	if result != nil {
		var missing diag.Problems
		made, missing = readDeliverable(result, f.files)
		problems = append(problems, missing...)
	}
	if made == nil || len(made.Images) > 0 {
		problems = append(problems, job.check(ctx)...)
	}
	if err := s.report(append(problems, checkFolder(f.folder)...)); err != nil {
		return err
	}
	if !job.build || len(made.Images) == 0 {
		return made.write(ctx, f.folder)
	}

	return job.run(ctx, s, made, func(ctx context.Context, digests *js.Document) error {
		if digests != nil {
			options.Documents = append(options.Documents, *digests)
			pinned, problems := js.Run(ctx, c, kubernetesScript, options)
			if pinned == nil {
				return problems
			}
			made.files = pinned.Files
		}
		if err := made.write(ctx, f.folder); err != nil {
			return err
		}
		fmt.Fprintf(job.progress, "Done. %s says how to deploy.\n", filepath.Join(f.folder, "readme.html"))
		return nil
	})
}
