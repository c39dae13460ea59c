package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/state"
	"github.com/partitura/partitura/internal/run/tofu"
)

// previewsAtOnce is low, as a cloud's provider takes hundreds of megabytes.
const previewsAtOnce = 4

// inspector returns what asks OpenTofu for its plans, where the deployment's workspaces are. The same questions get the same answers.
func (s *session) inspector(where *engineFlags, queue string) launch.Inspector {
	answered := map[string][]executor.Result{}
	return func(ctx context.Context, files *executor.Files, requests []executor.Request) (results []executor.Result, err error) {
		asked, err := json.Marshal(requests)
		if results = answered[string(asked)]; results != nil || err != nil {
			return results, err
		}
		if isTerminal(s.stderr) {
			fmt.Fprintf(s.stderr, "asking OpenTofu for its plans (%d)\n", len(requests))
		}
		if where.isOnTemporal {
			results, err = s.inspectOnTemporal(ctx, where, queue, files, requests)
		} else {
			results, err = inspectHere(ctx, where.state, files, requests)
		}
		answered[string(asked)] = results
		return results, err
	}
}

func inspectHere(ctx context.Context, folder string, files *executor.Files, requests []executor.Request) ([]executor.Result, error) {
	if _, err := tofu.Program(); err != nil {
		return nil, diag.Problems{{Code: diag.CodeCannotRun, Message: "the changes to modules need the program tofu, which is not installed", Hint: tofu.HowToGet}}
	}
	here := executor.New(files, &inventory.Inventory{Local: true})
	here.Modules.Folder = state.ModulesIn(folder)
	defer here.Close()
	ctx, stop := untilStopped(ctx)
	defer stop()
	results, places := make([]executor.Result, len(requests)), make(chan struct{}, previewsAtOnce)
	var running sync.WaitGroup
	for i, request := range requests {
		places <- struct{}{}
		running.Go(func() {
			results[i] = here.Run(ctx, request)
			<-places
		})
	}
	if running.Wait(); ctx.Err() != nil {
		return nil, errors.New("it was stopped, and nothing is done")
	}
	return results, nil
}

func (s *session) inspectOnTemporal(ctx context.Context, where *engineFlags, queue string, files *executor.Files, requests []executor.Request) ([]executor.Result, error) {
	link, err := where.link()
	if err != nil {
		return nil, err
	}
	d, err := s.temporal.Open(ctx, link)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	return d.Inspect(ctx, queue, files, requests, func(notice string) { fmt.Fprintln(s.stderr, "note: "+notice) })
}
