package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/disk"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/state"
)

func (s *session) runCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run WORKFLOW [FILE]",
		Short: "Run a workflow on real hosts",
		Long: `Plan a workflow and execute it, then print the topology's outputs. WORKFLOW is
install, uninstall, one that the template writes, or update, which changes
what is deployed to match this Clout. An update asks before it deletes anything.

Nothing runs until each host that the plan needs is bound, by an inventory or
by --local. The folder of --state records every step, and remembers the hosts
and the inputs. Running the same command again resumes a run that has not
finished: a step that has succeeded is not repeated.

With --engine temporal, the workers of clout-temporal execute the plan, and the
same command attaches to a run that is under way.`,
		Example: `  clout run install app.clout --state state --with inventory=hosts.yaml
  clout run update new.clout --state state
  clout run backup --deployed --state state -a label=nightly`,
		Args: nameThenFile("WORKFLOW"),
		RunE: s.action(func(ctx context.Context, args []string) error {
			if err := cmp.Or(flags.checkExecution(), flags.check(args[0], args[1:])); err != nil {
				return err
			}
			if _, err := s.onTemporal(&flags.where); err != nil {
				return err
			}
			command, err := flags.read(s, args[0], args[1:])
			if err != nil {
				return err
			}
			return s.run(ctx, command, &flags)
		}),
	}
	flags.register(command)
	s.problemFlags(command)
	return command
}

// run executes a command on the engine that onTemporal has found.
func (s *session) run(ctx context.Context, command launch.Command, flags *runFlags) error {
	runOn := s.runEmbedded
	if flags.where.isOnTemporal {
		runOn = s.runOnTemporal
	}
	err := runOn(ctx, command, flags)
	if errors.Is(err, errUnread) {
		flags.to = 0
		return runOn(ctx, command.Sequel(), flags)
	}
	return err
}

// errUnread ends an update that has succeeded, and that another must follow.
var errUnread = errors.New("healing has changed what others read, so run update again")

func (s *session) runEmbedded(ctx context.Context, command launch.Command, flags *runFlags) error {
	store, err := openState(flags)
	if err != nil {
		return err
	}
	defer store.Close()
	return s.runWith(ctx, store, command, flags, func(l *launch.Launch, teller *progress.Teller) (*deployment.Run, *state.Store, error) {
		hosts := executor.New(&l.Run.Files, l.Inventory)
		hosts.Modules.Folder = state.ModulesIn(flags.where.state)
		defer hosts.Close()
		options := flags.engine
		options.Execute = hosts.Run
		ctx, stop := untilStopped(ctx)
		defer stop()
		return l.Run, store, engine.Run(ctx, l, store, teller, options)
	})
}

// execution is an engine's part of a run. It returns how the run stands at its end.
type execution func(*launch.Launch, *progress.Teller) (*deployment.Run, *state.Store, error)

func (s *session) runWith(ctx context.Context, store *state.Store, command launch.Command, flags *runFlags, execute execution) (err error) {
	if err := flags.takeState(&command, store); err != nil {
		return err
	}
	started := time.Now().UTC()
	command.Yes, command.Inspect = flags.yes, s.inspector(&flags.where, flags.job.Queue)
	l, problems := launch.Prepare(ctx, command, store.State, store.Clout, started)
	if err := s.report(problems); err != nil {
		return err
	}
	if len(l.Deletions) > 0 && !flags.yes && !flags.dry {
		if err := s.ask(l); err != nil {
			return err
		}
	}
	stdout := &patientWriter{w: s.stdout}
	defer stdout.outlivePipe()()
	defer func() {
		if err == nil {
			err = disk.Unwritable("<stdout>", stdout.err)
		}
	}()
	sink, closeSink := s.progressSink(flags, stdout)
	defer closeSink()
	teller := progress.NewTeller(l.Run, sink)
	if store.Rebuilt {
		teller.Tell(flow.None, progress.Event{Kind: progress.Notice, Message: "the state's database is missing, and is rebuilt from its journal"})
	}
	end := progress.Event{Kind: progress.RunEnded, Status: deployment.Succeeded}
	switch {
	case l.Mode == launch.Finished:
		end.Message = "it has succeeded already, so nothing is done"
	case flags.dry:
		for _, notice := range l.Notices {
			teller.Tell(flow.None, progress.Event{Kind: progress.Notice, Message: notice})
		}
		engine.Rehearse(l.Run, teller)
		l.Run.Conclude(started)
		end.Status, end.Message = l.Run.State.Run.Status, "this was a dry run, and nothing is done"
	default:
		if l.Run, store, err = execute(l, teller); err != nil {
			return err
		}
		end.Status, end.Seconds = l.Run.State.Run.Status, time.Since(started).Seconds()
	}
	return s.endRun(ctx, l.Run, end, flags, func(event progress.Event) {
		if teller.Tell(flow.None, event); event.Kind == progress.RunEnded {
			closeSink()
		}
	}, func(id string) string {
		log, _ := store.Log(id)
		return log.Text
	})
}

func openState(flags *runFlags) (*state.Store, error) {
	switch {
	case flags.where.state == "":
		return state.Empty(), nil
	case flags.dry:
		return state.Read(flags.where.state)
	}
	return state.Open(flags.where.state)
}

// untilStopped returns a context that the first Ctrl-C cancels. The second ends
// the process, and the operations then stop by themselves.
func untilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// endRun tells the last event, and writes the outputs or reports the failures.
func (s *session) endRun(ctx context.Context, run *deployment.Run, end progress.Event, flags *runFlags, tell progress.Sink, logOf func(id string) string) error {
	if end.Status == deployment.Interrupted {
		if run.State.Run.Subject != "" {
			end.Message = "it is interrupted"
		}
		tell(end)
		return context.Canceled
	}
	if unread := run.Unread(); unread != nil && !flags.dry {
		tell(progress.Event{Kind: progress.Notice, Message: "the restart has changed " + progress.Some(unread) + ", so an update of the readers follows"})
		tell(end)
		return errUnread
	}
	if flags.conclude != nil && !flags.dry {
		tell(end)
		return flags.conclude(run, logOf)
	}
	if outcomes := run.Outcomes(); outcomes.Len() > 0 && end.Message == "" {
		end.Outcomes.Map = outcomes
	}
	if end.Status == deployment.Failed {
		tell(end)
		return progress.Failures(run, logOf)
	}
	if !flags.dry {
		outputs, warnings := run.ShownOutputs(flags.showSecrets)
		end.Outputs.Map = outputs
		s.warn(warnings)
	}
	tell(end)
	if flags.output.isStdout() && (flags.events != "" || end.Outputs.Len() == 0 && flags.output.format == "") || flags.dry {
		return nil
	}
	if flags.showSecrets {
		shown, _ := run.ShownOutputs(false)
		flags.output.private = !data.Equal(shown, end.Outputs.Map)
	}
	s.noteState(flags.where.state)
	return s.writeWith(ctx, flags.output, func(w io.Writer) error {
		return codec.Write(w, end.Outputs.Map, string(s.formatOf(flags.output, codec.YAML)))
	})
}

// progressSink returns where events go, and a function to call, once or more, after the last.
func (s *session) progressSink(flags *runFlags, stdout io.Writer) (progress.Sink, func()) {
	switch {
	case flags.events != "":
		return progress.JSON(stdout), func() {}
	case flags.dry:
		return progress.Rehearsal(stdout), func() {}
	case flags.quiet && !flags.verbose:
		return func(progress.Event) {}, func() {}
	case isTerminal(s.stderr) && os.Getenv("TERM") != "dumb":
		live := progress.NewLive(s.stderr, os.Getenv("NO_COLOR") == "", flags.verbose)
		return live.Show, sync.OnceFunc(live.Close)
	}
	return progress.Lines(s.stderr, flags.verbose), func() {}
}
