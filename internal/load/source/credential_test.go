package source

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func listen(t *testing.T, handle http.HandlerFunc) string {
	t.Helper()
	t.Setenv("PARTITURA_CACHE", t.TempDir())
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

// echoCredential answers with the credential that it got, or redirects to the URL in "to".
func echoCredential(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
		return
	}
	w.Header().Set("Content-Type", "text/plain")
	_, _ = io.WriteString(w, "got "+r.Header.Get("Authorization")+r.Header.Get("X-Auth-Token"))
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	own, other := listen(t, echoCredential), listen(t, echoCredential)
	withUser := strings.Replace(own, "//", "//u:p@", 1)
	const basic = "got Basic dTpw"
	for _, c := range []struct {
		credential    Credential
		address, want string
	}{
		{Credential{User: "u", Token: "p"}, own, basic},
		{Credential{TokenType: "basic_auth", Token: "u:p"}, own + "/?to=" + own + "/b", basic},
		{Credential{TokenType: "bearer", Token: "t"}, own, "got Bearer t"},
		{Credential{Protocol: "xauth", TokenType: "X-Auth-Token", Token: "t"}, own + "/?to=/b", "got t"},
		{Credential{TokenType: "X-Auth-Token", Token: "t"}, own + "/?to=" + other, "got "},
		{Credential{User: "u", Token: "p"}, own + "/?to=" + other, "got "},
		{Credential{User: "u", Token: "p"}, other, "got "},
		{Credential{TokenType: "identifier", Token: "t"}, own, `the token_type "identifier" cannot be sent`},
		{Credential{}, withUser + "/?to=" + own + "/b", basic},
		{Credential{}, withUser + "/?to=" + other, "got "},
	} {
		ctx := t.Context()
		if c.credential != (Credential{}) {
			ctx = WithCredential(ctx, own+"/types/", c.credential)
		}
		fetched, err := newWebStore(false).fetch(ctx, c.address, 0)
		if got := string(fetched.body); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v at %s: got %q and %v, want %q", c.credential, c.address, got, err, c.want)
		}
	}
}

func TestBusyServer(t *testing.T) {
	var asked atomic.Int64
	address := listen(t, func(w http.ResponseWriter, r *http.Request) {
		switch count := asked.Add(1); {
		case r.URL.Path == "/tomorrow":
			w.Header().Set("Retry-After", "86400")
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/never" || count == 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case count == 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	web := newWebStore(false)
	web.firstWait = time.Millisecond
	for path, want := range map[string]struct {
		asked int64
		err   string
	}{"/soon": {3, ""}, "/never": {4, "429 Too Many Requests, 4 times"}, "/tomorrow": {1, "asks to wait 24h0m0s"}} {
		asked.Store(0)
		_, err := web.fetch(t.Context(), address+path, 0)
		if _, isBusy := errors.AsType[busyError](err); asked.Load() != want.asked || isBusy != (want.err != "") || isBusy && !strings.Contains(err.Error(), want.err) {
			t.Errorf("%s: got %v after %d requests, want %+v", path, err, asked.Load(), want)
		}
	}
	header := http.Header{"Date": {"Mon, 01 Jan 2024 10:00:00 GMT"}, "Retry-After": {"Mon, 01 Jan 2024 10:00:07 GMT"}}
	if got := retryAfter(header); got != 7*time.Second {
		t.Errorf("a date gave the wait %s, want 7s", got)
	}
}

func TestFreshLastModifiedIsNotTrusted(t *testing.T) {
	modified := time.Date(2024, 1, 1, 10, 0, 0, 0, time.UTC)
	for age, want := range map[time.Duration]string{0: "two", time.Second: "two", time.Hour: "one"} {
		texts := make(chan string, 2)
		texts <- "one"
		texts <- "two"
		address := listen(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Date", modified.Add(age).Format(http.TimeFormat))
			http.ServeContent(w, r, "a.yaml", modified, strings.NewReader(<-texts))
		})
		web := newWebStore(false)
		_, err := web.fetch(t.Context(), address, 0)
		must(t, err)
		if fetched, err := web.fetch(t.Context(), address, 0); string(fetched.body) != want {
			t.Errorf("at the age of %s: got %q and %v, want %q", age, fetched.body, err, want)
		}
	}
}
