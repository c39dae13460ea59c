package cli

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/status"
	"github.com/partitura/partitura/internal/script/host"
)

// This file has the commands that execute something on a deployment as it is.

// checkTimeout limits a check that has no timeout of its own.
const checkTimeout = time.Minute

// deploymentCommands returns those that need nothing but a state, on either engine.
func (s *session) deploymentCommands() []*cobra.Command {
	return []*cobra.Command{
		s.statusCommand(), s.historyCommand(), s.outputsCommand(), s.showCommand(), s.callCommand(), s.checkCommand(), s.notifyCommand(),
	}
}

// registerCommand adds the flags of such a command. An empty argumentUsage leaves out -a.
func (s *session) registerCommand(command *cobra.Command, f *runFlags, argumentUsage string) {
	if argumentUsage != "" {
		f.script.arguments.register(command, "argument", "a", "NAME=VALUE", argumentUsage)
	}
	f.where.register(command, stateUsage)
	f.script.documents.register(command, "with", "", "inventory=FILE", "replace the inventory that the state remembers")
	f.script.registerBuiltin(command)
	command.Flags().BoolVar(&f.local, "local", false, "bind to this machine all hosts that no inventory binds")
	f.registerExecution(command)
	s.problemFlags(command)
}

func (s *session) runCommandOn(ctx context.Context, name string, subject launch.Subject, flags *runFlags) error {
	if !flags.where.namesState() {
		return wrongCall("missing --state DIR")
	}
	if err := flags.checkExecution(); err != nil {
		return err
	}
	if _, err := s.onTemporal(&flags.where); err != nil {
		return err
	}
	flags.deployed = true
	command, err := flags.read(s, name, nil)
	if err != nil {
		return err
	}
	command.Subject = &subject
	return s.run(ctx, command, flags)
}

// writeConclusion leaves standard output to the events, if it has those.
func (s *session) writeConclusion(ctx context.Context, flags *runFlags, report any, asText func(io.Writer) error) error {
	if flags.events != "" && flags.output.isStdout() {
		return nil
	}
	return s.writeData(ctx, reportFlags{flags.output}, report, asText)
}

func failuresOf(run *deployment.Run, logOf func(id string) string) error {
	if run.State.Run.Status == deployment.Succeeded {
		return nil
	}
	return progress.Failures(run, logOf)
}

func (s *session) callCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "call NODE INTERFACE.OPERATION --state DIR",
		Short: "Run one operation on the instances of a node",
		Long: `Run an operation on all deployed instances of a node, or on NODE[INDEX], and
print its outputs by instance. Mapped outputs are stored as attributes.

A Standard operation also moves the instance's recorded state, so the next update
starts what was stopped. Standard.delete asks first.`,
		Example: `  clout call db Ops.backup --state state -a label=nightly
  clout call 'web[1]' Standard.stop --state state
  clout call web Ops.reload --state state -a batch=2`,
		Args:              arguments(0, "NODE", "INTERFACE.OPERATION"),
		ValidArgsFunction: flags.where.completeNodeThen(graph.OperationsKey),
		RunE: s.action(func(ctx context.Context, args []string) error {
			flags.conclude = func(run *deployment.Run, logOf func(string) string) error {
				outputs := run.CallOutputs(flags.showSecrets)
				if outputs.Len() == 0 && flags.output.format == "" && flags.output.isStdout() {
					return failuresOf(run, logOf)
				}
				flags.output.private = flags.showSecrets
				err := s.writeConclusion(ctx, &flags, outputs, func(w io.Writer) error { return codec.Write(w, outputs, codec.YAML) })
				return cmp.Or(failuresOf(run, logOf), err)
			}
			return s.runCommandOn(ctx, deployment.Call, launch.Subject{Names: args[:1], Operation: args[1]}, &flags)
		}),
	}
	s.registerCommand(command, &flags, "set an input of the operation; batch=N calls N instances at a time")
	flags.output.register(command, orYAML)
	return command
}

func (s *session) checkCommand() *cobra.Command {
	var (
		flags  runFlags
		output reportFlags
	)
	command := &cobra.Command{
		Use:   "check [NODE]... --state DIR",
		Short: "Test that the deployed instances are healthy",
		Long: `Run each instance's operation named check, in any interface, and test that its
host answers. The exit status is 1 if any has failed. Failures are recorded, and
clout run update --deployed restarts those instances. A check has 60 seconds,
unless it has a timeout of its own or --timeout is given.`,
		Example: `  clout check --state state || clout run update --deployed --state state
  clout check web --state state -f json`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: flags.where.completeNodes,
		RunE: s.action(func(ctx context.Context, args []string) error {
			flags.output, flags.quiet, flags.engine.Timeout = output.outputFlags, true, cmp.Or(flags.engine.Timeout, checkTimeout)
			flags.conclude = func(run *deployment.Run, logOf func(string) string) error {
				entries, failures := status.Checks(run, logOf)
				err := s.writeConclusion(ctx, &flags, entries, func(w io.Writer) error { return status.WriteChecks(w, entries) })
				if err == nil && failures > 0 {
					return errReported
				}
				return err
			}
			return s.runCommandOn(ctx, deployment.Check, launch.Subject{Names: append([]string{}, args...)}, &flags)
		}),
	}
	s.registerCommand(command, &flags, "")
	output.register(command)
	return command
}

func (s *session) notifyCommand() *cobra.Command {
	var (
		flags  runFlags
		output reportFlags
	)
	command := &cobra.Command{
		Use:   "notify NODE INTERFACE.NOTIFICATION --state DIR",
		Short: "Deliver a notification, and run the triggers that it fires",
		Long: `Deliver a notification to all instances of a node, or to NODE[INDEX]. This runs
its implementation and stores its mapped outputs. Then it runs the actions of each
policy trigger whose event, targets, filter, schedule and condition fit, and says
why the others have not fired. You can also deliver an event that a trigger names
and no interface declares.

If an action scales a node, an update follows. That deletes only the instances
that are scaled in.`,
		Example: `  clout notify 'web[0]' Health.load --state state -a percent=95
  clout notify vm scale_up_trigger --state state`,
		Args:              arguments(0, "NODE", "INTERFACE.NOTIFICATION"),
		ValidArgsFunction: flags.where.completeNodeThen(graph.NotificationsKey),
		RunE: s.action(func(ctx context.Context, args []string) error {
			var scaling launch.Scaling
			flags.output = output.outputFlags
			flags.conclude = func(run *deployment.Run, logOf func(string) string) error {
				entries := status.Triggers(run)
				scaling = launch.Scaling{Counts: run.Scalings(), Clout: run.State.Deployed.Clout}
				err := s.writeConclusion(ctx, &flags, entries, func(w io.Writer) error { return status.WriteTriggers(w, entries) })
				return cmp.Or(failuresOf(run, logOf), err)
			}
			if err := s.runCommandOn(ctx, deployment.Notify, launch.Subject{Names: args[:1], Operation: args[1]}, &flags); err != nil || scaling.Counts == nil {
				return err
			}
			return s.scale(ctx, scaling, flags)
		}),
	}
	s.registerCommand(command, &flags, "give the notification a value, for its implementation and its mapped outputs")
	output.register(command)
	return command
}

// scale runs the update that triggers have asked for. Instances that read the count are restarted one at a time.
func (s *session) scale(ctx context.Context, scaling launch.Scaling, flags runFlags) error {
	counts := map[string]string{}
	for _, count := range scaling.Counts {
		counts[count.Input] = strconv.Itoa(count.To)
	}
	flags.conclude = failuresOf
	options := host.Options{Inputs: host.Inputs{Values: counts}, Arguments: map[string]string{"batch": "1"}, Builtin: flags.script.builtin, Allow: s.allowed}
	return s.run(ctx, launch.Command{Workflow: deployment.Update, Scaling: &scaling, Script: options, Offline: flags.offline}, &flags)
}
