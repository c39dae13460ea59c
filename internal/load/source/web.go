package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

// The limits on fetching; docs/limits.md lists them.
const (
	maxSilence   = 15 * time.Second
	maxFetchTime = 5 * time.Minute
	maxRedirects = 10
	maxParallel  = 8
	maxRetries   = 3
	maxRetryWait = time.Minute
)

// webStore is the files at http and https URLs.
type webStore struct {
	offline bool
	// takesAnyFile lifts the rules for files that must be TOSCA.
	takesAnyFile bool
	client       http.Client
	cache        cache
	silence      time.Duration
	slots        chan struct{}
	// firstWait is the wait before the first retry, where the server asks for none. Each later one is twice as long.
	firstWait time.Duration
}

// response is a fetched file. Its exported fields are the header of its copy in the cache.
type response struct {
	// URL is what the file's relative references start from.
	URL          string `json:"url"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"lastModified,omitempty"`
	body         []byte
}

// ErrNotCached is why a URL cannot be read when offline.
var ErrNotCached = errors.New("it is not in the cache, and --offline forbids fetching it; --map-url can replace it with a local copy")

func newWebStore(offline bool) *webStore {
	return &webStore{
		offline:   offline,
		client:    http.Client{CheckRedirect: checkRedirect},
		firstWait: time.Second,
		cache:     userCache(),
		silence:   maxSilence,
		slots:     make(chan struct{}, maxParallel),
	}
}

func (*webStore) display(address string) string {
	return withoutPassword(address)
}

// withoutPassword drops the user's name too, which is often a token.
func withoutPassword(address string) string {
	u := parseURL(address)
	if u.User == nil {
		return address
	}
	u.User = nil
	return u.String()
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch scheme := next.URL.Scheme; {
	case len(earlier) > maxRedirects:
		return fmt.Errorf("it is redirected too often: the limit is %d times", maxRedirects)
	case scheme != "https" && scheme != earlier[len(earlier)-1].URL.Scheme:
		return fmt.Errorf("it is redirected to %s, which is not safe to follow", withoutPassword(next.URL.String()))
	}
	return keepCredential(next, earlier[0])
}

// fetch returns the file at a URL. A cached copy is used only if the server
// confirms it, or when offline: a stale one would be a silent guess.
func (w *webStore) fetch(ctx context.Context, address string, maxArchive int64) (response, error) {
	cached, isCached := w.cache.get(address)
	if w.offline {
		if !isCached {
			return response{}, ErrNotCached
		}
		return cached, nil
	}
	select {
	case w.slots <- struct{}{}:
		defer func() { <-w.slots }()
	case <-ctx.Done():
		return response{}, ctx.Err()
	}
	fetched, err := w.patiently(ctx, func() (response, error) { return w.download(ctx, address, cached, maxArchive) })
	if err != nil && isCached && ctx.Err() == nil {
		err = fmt.Errorf("%w; --offline would use the copy in the cache", err)
	}
	return fetched, err
}

// download runs one exchange under the time limits.
func (w *webStore) download(ctx context.Context, address string, cached response, maxArchive int64) (response, error) {
	ctx, stop := context.WithTimeoutCause(ctx, maxFetchTime, fmt.Errorf("fetching it takes too long: the time limit is %s", maxFetchTime))
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(w.silence, func() { cancel(fmt.Errorf("the server is silent: the time limit is %s", w.silence)) })
	defer watchdog.Stop()

	fetched, err := w.exchange(ctx, address, cached, func(answer *http.Response) ([]byte, error) {
		body := watchedReader{answer.Body, watchdog, w.silence}
		if w.takesAnyFile {
			return readUpTo(body, answer.ContentLength, maxArchive)
		}
		return readAll(body, answer.ContentLength, maxArchive)
	})
	if err != nil && ctx.Err() != nil {
		return response{}, context.Cause(ctx)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fetched, err
}

func (w *webStore) exchange(ctx context.Context, address string, cached response, read func(*http.Response) ([]byte, error)) (response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return response{}, err
	}
	request.Header.Set("User-Agent", "Partitura")
	if err := authorize(request); err != nil {
		return response{}, err
	}
	if cached.ETag != "" {
		request.Header.Set("If-None-Match", cached.ETag)
	} else if cached.LastModified != "" {
		request.Header.Set("If-Modified-Since", cached.LastModified)
	}
	answer, err := w.client.Do(request)
	if err != nil {
		return response{}, err
	}
	defer func() { _ = answer.Body.Close() }()

	fetched := response{URL: baseURL(address, answer.Request.URL), ETag: answer.Header.Get("ETag"), LastModified: trustedLastModified(answer.Header)}
	switch status := answer.StatusCode; {
	case status == http.StatusNotModified && cached.URL == withoutPassword(fetched.URL):
		cached.URL = fetched.URL
		return cached, nil
	case status == http.StatusNotModified && cached.URL != "":
		// The redirect has moved, so the server confirmed some other file.
		return w.exchange(ctx, address, response{}, read)
	case status == http.StatusNotFound || status == http.StatusGone:
		return response{}, absentError("the server answered " + answer.Status)
	case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable:
		return response{}, busyError{answer.Status, retryAfter(answer.Header)}
	case status != http.StatusOK:
		return response{}, errors.New("the server answered " + answer.Status)
	}
	if fetched.body, err = read(answer); err != nil {
		return response{}, err
	}
	if isWebPage(fetched.body) && (!w.takesAnyFile || !strings.Contains(path.Ext(request.URL.Path), "htm") && !strings.HasSuffix(request.URL.Path, ".php")) {
		return response{}, errors.New("the server sent a web page; use the URL of the raw file")
	}
	if !strings.Contains(answer.Header.Get("Cache-Control"), "no-store") {
		w.cache.put(address, fetched)
	}
	return fetched, nil
}

// trustedLastModified is "" for a time within a second of the answer: the file
// could change again and keep it (RFC 9110, section 8.8.2.2).
func trustedLastModified(header http.Header) string {
	modified, err := http.ParseTime(header.Get("Last-Modified"))
	if err != nil || serverTime(header).Sub(modified) <= time.Second {
		return ""
	}
	return header.Get("Last-Modified")
}

// serverTime is the time of an answer by the server's own clock, if it tells.
func serverTime(header http.Header) time.Time {
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}

// baseURL returns the URL at the end of the redirects, unless it has a query:
// that is a signed link, which differs each time and has no neighbours.
func baseURL(asked string, answered *url.URL) string {
	if answered.RawQuery != "" {
		return asked
	}
	return resolveURL(answered.String(), "")
}

func isWebPage(body []byte) bool {
	head := bytes.ToLower(bytes.TrimSpace(body[:min(len(body), 256)]))
	return bytes.HasPrefix(head, []byte("<!doctype html")) || bytes.HasPrefix(head, []byte("<html"))
}

// watchedReader holds off a watchdog for as long as data arrives.
type watchedReader struct {
	io.Reader
	watchdog *time.Timer
	patience time.Duration
}

func (r watchedReader) Read(buffer []byte) (int, error) {
	r.watchdog.Reset(r.patience)
	return r.Reader.Read(buffer)
}
