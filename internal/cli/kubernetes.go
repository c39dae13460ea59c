package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/tools/deliverable"
)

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
Compute, the scripts deploy.sh and undeploy.sh, and a readme. That needs no
builder, registry or cluster. --build, --push and --export also build the
images, with docker, podman or buildah.

The resources belong to the application that template_name or -a name names.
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
	registerFiles(command, &f.files)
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
	options, err := f.script.readWith(s, deliverable.Script, &f.inputs)
	if err != nil {
		return err
	}
	job, err := f.images.read(s, &options, args)
	if err != nil {
		return err
	}
	c, _, err := s.readClout(args)
	if err != nil {
		return err
	}
	made, problems := deliverable.Prepare(ctx, c, deliverable.Options{Script: options, Folder: f.folder, TemplateFolder: templateFolder(f.files, args), Images: job})
	if err := s.report(problems); err != nil {
		return err
	}
	for _, path := range made.Paths() {
		if err := s.spare(path, false); err != nil {
			return err
		}
	}
	warnings, err := made.Deliver(ctx)
	s.warn(warnings)
	return err
}
