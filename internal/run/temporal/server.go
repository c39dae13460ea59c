// Package temporal is the engine that runs plans on Temporal. docs/temporal.md
// says how it works.
//
// The workflow (workflow.go) only schedules. What is ready is decided by package
// deployment in a local activity (decider.go), whose results are the commits of
// the same journal that the embedded engine keeps. So neither a Clout's
// JavaScript nor a later release's evaluator can upset a replay, and a client
// reads progress and status from the history with no worker's help (history.go).
package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/remote"
)

// Engine is the remote.Engine.
type Engine struct{}

// server is a connection, with the keys of what it holds.
type server struct {
	client.Client
	address, namespace string
	keys               keys
	// isPatient says that calls wait for a server that is away.
	isPatient bool
}

const serverHint = `set TEMPORAL_ADDRESS to your server, or start one for development with "temporal server start-dev"; ` +
	`that program is Temporal's CLI, from https://docs.temporal.io/cli or conda-forge's temporalio-cli`

func problem(code, hint, format string, arguments ...any) diag.Problems {
	return diag.Problems{{Code: code, Message: fmt.Sprintf(format, arguments...), Hint: hint}}
}

// connect reads Temporal's usual settings, and falls back on those of a link.
func connect(ctx context.Context, link remote.Link, logs slog.Handler) (*server, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, problem(diag.CodeTemporal, "", "Temporal's settings are faulty: %v", err)
	}
	options.HostPort = cmp.Or(options.HostPort, link.Address, client.DefaultHostPort)
	options.Namespace = cmp.Or(options.Namespace, link.Namespace, client.DefaultNamespace)
	options.Logger = log.NewStructuredLogger(slog.New(logs))
	// What is sealed does not compress.
	options.ConnectionOptions.GrpcCompression = &client.GrpcCompressionNone{}
	// A worker must be back within reclaimWindow of its server.
	redial := backoff.DefaultConfig
	redial.BaseDelay, redial.MaxDelay = 200*time.Millisecond, 2*time.Second
	options.ConnectionOptions.DialOptions = append(options.ConnectionOptions.DialOptions,
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: redial, MinConnectTimeout: 20 * time.Second}))
	s := &server{address: options.HostPort, namespace: options.Namespace}
	if s.Client, err = client.DialContext(ctx, options); err != nil {
		return nil, problem(diag.CodeTemporal, serverHint, "cannot reach a Temporal server at %s: %v", s.address, err)
	}
	if s.keys, err = readKeys(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// explained makes a problem of an error that is none yet.
func (s *server) explained(err error) error {
	switch {
	case err == nil, is[diag.Problems](err), errors.Is(err, context.Canceled):
		return err
	case is[*serviceerror.NamespaceNotFound](err):
		return problem(diag.CodeTemporal, `set TEMPORAL_NAMESPACE, or create it with "temporal operator namespace create"`,
			"the Temporal server at %s has no namespace %q", s.address, s.namespace)
	case is[wrongKey](err):
		return problem(diag.CodeTemporalKey, keyHint, "%v", err)
	}
	return problem(diag.CodeTemporal, "", "the Temporal server at %s: %v", s.address, err)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func isTransient(err error) bool {
	return is[*serviceerror.Unavailable](err) || is[*serviceerror.DeadlineExceeded](err) || is[*serviceerror.ResourceExhausted](err) ||
		is[*serviceerror.Canceled](err) || errors.Is(err, context.DeadlineExceeded)
}

// persist makes a call and, on a patient connection, repeats it while the server is away.
func (s *server) persist(ctx context.Context, call func() error) error {
	for {
		if err := call(); !s.isPatient || !isTransient(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}
