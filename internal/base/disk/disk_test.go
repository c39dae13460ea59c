//go:build unix

package disk

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"testing"
)

func TestFailedOrInterruptedWriteLeavesNothing(t *testing.T) {
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	for want, ctx := range map[error]context.Context{syscall.ENOSPC: t.Context(), context.Canceled: interrupted} {
		folder := t.TempDir()
		err := Replace(ctx, folder+"/app.clout", 0o666, func(w io.Writer) error {
			if _, err := io.WriteString(w, "half"); err != nil || ctx.Err() != nil {
				return err
			}
			return want
		})
		if left, _ := os.ReadDir(folder); !errors.Is(err, want) || len(left) > 0 {
			t.Errorf("got %v and left %v, want %v", err, left, want)
		}
	}
}
