package temporal

import (
	"context"
	"os"
	"slices"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/grpc"

	"github.com/partitura/partitura/internal/run/progress"
)

// assertRereads reads a run in small pages, and has one token refused as a busy server can.
func (r *rig) assertRereads(run runName) {
	r.Helper()
	secret, err := os.ReadFile(r.KeyFile)
	r.check(err)
	keys, err := parseKeys(string(secret))
	r.check(err)
	read := func(refused int) (told []string) {
		pages := 0
		intercept := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
			if page, ok := request.(*workflowservice.GetWorkflowExecutionHistoryRequest); ok && page.GetExecution().GetWorkflowId() == run.workflowID() {
				page.MaximumPageSize = 2
				if pages++; pages == refused {
					return serviceerror.ToStatus(serviceerror.NewInvalidArgument("the tokens do not match")).Err()
				}
			}
			return invoke(ctx, method, request, reply, conn, options...)
		}
		s := &server{Client: r.client(grpc.WithChainUnaryInterceptor(intercept)), namespace: client.DefaultNamespace, keys: keys}
		history := reader{server: s, run: run, silent: map[int]excerpt{}, tell: func(event progress.Event) { told = append(told, event.Kind+" "+event.ID) }}
		if r.check(history.catchUp(r.Context())); pages < refused {
			r.Fatalf("the history has only %d pages", pages)
		}
		return told
	}
	if got, want := read(4), read(0); len(want) == 0 || !slices.Equal(got, want) {
		r.Errorf("after a refused token the events are %v, want %v", got, want)
	}
}
