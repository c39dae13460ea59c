package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/engine"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/progress"
	"github.com/partitura/partitura/internal/run/remote"
	"github.com/partitura/partitura/internal/run/state"
)

func (s *session) runOnTemporal(ctx context.Context, command launch.Command, flags *runFlags) error {
	command.Elsewhere, command.Queue = true, flags.job.Queue
	link, err := flags.where.link()
	switch {
	case err != nil:
		return err
	case link.Deployment == "" && flags.dry:
		return s.runWith(ctx, state.Empty(), command, flags, nil)
	case link.Deployment == "":
		link.Deployment = remote.NewName(flags.where.state)
	}
	d, err := s.temporal.Open(ctx, link)
	if err != nil {
		return err
	}
	defer d.Close()
	store, job := d.Store(), flags.job
	job.Options, job.Queue = flags.engine, cmp.Or(job.Queue, store.State.Queue, remote.DefaultQueue)
	command.Attaches = store.Live && !flags.dry
	surveyed := func() error { return nil }
	if len(command.Keep)+len(command.Replace) > 0 && !flags.dry && !command.Attaches {
		// These may be about a host that its workers now bind to another machine.
		command.Sites, surveyed = d.Survey(ctx, job.Queue, func(notice string) { fmt.Fprintln(s.stderr, "note: "+notice) })
	}
	return s.runWith(ctx, store, command, flags, func(l *launch.Launch, teller *progress.Teller) (*deployment.Run, *state.Store, error) {
		if err := surveyed(); err != nil {
			return nil, nil, err
		}
		if !command.Attaches {
			if err := d.Stage(ctx, l, job, teller); err != nil {
				return nil, nil, err
			}
		}
		if err := keepLink(d, flags.where.state); err != nil {
			return nil, nil, err
		}
		following, stop, release := stopOrLeave(ctx)
		defer release()
		if command.Attaches {
			l.Interrupted = nil
			teller.Tell(flow.None, progress.Event{Kind: progress.Notice, Message: "attaching to the run that is under way, which keeps its settings"})
		} else if err := d.Start(ctx); err != nil {
			return nil, nil, err
		} else if err := keepLink(d, flags.where.state); err != nil {
			return nil, nil, err
		}
		engine.Announce(l, teller)
		run, store, err := d.Follow(following, stop, teller)
		if errors.Is(err, context.Canceled) {
			teller.Tell(flow.None, progress.Event{Kind: progress.Notice, Message: "the run is left to the workers; run the same command again to attach to it"})
		}
		return run, store, err
	})
}

func keepLink(d remote.Deployment, folder string) error {
	if folder == "" {
		return nil
	}
	return d.Link().Write(folder)
}

// stopOrLeave sends the first Ctrl-C to stop. A second ends the context, as do
// the signals of a machine that shuts down, which a run must outlive.
func stopOrLeave(ctx context.Context) (_ context.Context, stop <-chan struct{}, release func()) {
	ctx, leave := context.WithCancel(ctx)
	signals, stopping := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		defer leave()
		if <-signals == os.Interrupt {
			close(stopping)
			<-signals
		}
	}()
	return ctx, stopping, func() {
		signal.Stop(signals)
		close(signals)
	}
}

// readStateOnTemporal returns an empty state for a folder that stands for nothing.
func (s *session) readStateOnTemporal(ctx context.Context, where *engineFlags) (*state.Store, error) {
	link, err := where.link()
	if err != nil || link.Deployment == "" {
		return state.Empty(), err
	}
	d, err := s.temporal.Open(ctx, link)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	return d.Store(), nil
}
