package source

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// busyError is the answer of a server that may serve the request later.
type busyError struct {
	status string
	// wait is zero if the server does not say how long.
	wait time.Duration
}

func (e busyError) Error() string { return "the server answered " + e.status }

// retryAfter reads the header of that name, which has seconds or a date.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(text); err == nil {
		return max(date.Sub(serverTime(header)), 0)
	}
	return 0
}

// patiently downloads again for as long as the server is busy, within the limits.
func (w *webStore) patiently(ctx context.Context, download func() (response, error)) (response, error) {
	for retries := 0; ; retries++ {
		fetched, err := download()
		busy, isBusy := errors.AsType[busyError](err)
		switch {
		case !isBusy:
			return fetched, err
		case retries == maxRetries:
			return fetched, fmt.Errorf("%w, %d times", err, maxRetries+1)
		case busy.wait > maxRetryWait:
			return fetched, fmt.Errorf("%w, and asks to wait %s: the limit is %s", err, busy.wait, maxRetryWait)
		case busy.wait == 0:
			busy.wait = w.firstWait << retries
		}
		select {
		case <-time.After(busy.wait):
		case <-ctx.Done():
			return fetched, ctx.Err()
		}
	}
}
