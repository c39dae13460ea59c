package source

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/partitura/partitura/internal/load/csar"
)

// site is a loopback server of files. Contents that start with "->" redirect.
type site struct {
	*httptest.Server
	mutex     sync.Mutex
	files     tree
	downloads int
}

func serve(t *testing.T, files tree) *site {
	t.Helper()
	t.Setenv("PARTITURA_CACHE", t.TempDir())
	s := &site{files: files}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	text, found := s.files[r.URL.Path]
	to, isRedirect := strings.CutPrefix(text, "->")
	tag := strconv.Quote(hashOf([]byte(text)))
	switch {
	case !found:
		http.NotFound(w, r)
	case isRedirect:
		http.Redirect(w, r, to, http.StatusFound)
	case text == "huge":
		w.Header().Set("Content-Length", "100000000")
		_, _ = io.WriteString(w, strings.Repeat(" ", 1000))
	case text == "cut":
		w.Header().Set("Content-Length", "1000")
	case text == "silent":
		<-r.Context().Done()
	case r.Header.Get("If-None-Match") == tag:
		w.WriteHeader(http.StatusNotModified)
	default:
		s.downloads++
		w.Header().Set("ETag", tag)
		_, _ = io.WriteString(w, text)
	}
}

func TestRemoteImports(t *testing.T) {
	root := tree{"main.yaml": "", "secret.yaml": "secret"}.enter(t)
	web := serve(t, tree{
		"/lib/a.yaml": "a", "/lib/sub/b c.yaml": "bc", "/top.yaml": "top",
		"/latest.yaml": "->/lib/a.yaml", "/lib/signed.yaml": "->/top.yaml?token=1", "/loop": "->/loop", "/local": "->file://" + root + "/secret.yaml",
		"/page": "\n<!DOCTYPE html>", "/huge": "huge", "/cut": "cut",
	})
	a := web.URL + "/lib/a.yaml"
	s := begin(t, "main.yaml", Options{Paths: []string{".", web.URL + "/lib"}})
	s.expect(map[string]string{
		a + " > sub/b c.yaml":                     web.URL + "/lib/sub/b%20c.yaml = bc",
		a + " > /top.yaml":                        web.URL + "/top.yaml = top",
		"a.yaml":                                  a + " = a",
		"/a.yaml @ " + web.URL + "/lib":           a + " = a",
		web.URL + "/latest.yaml > a.yaml":         a + " = a",
		web.URL + "/lib/signed.yaml":              web.URL + "/lib/signed.yaml = top",
		strings.Replace(a, "//", "//me:pass@", 1): a + " = a",
		a + " > secret.yaml":                      "error: /lib/secret.yaml: the server answered 404",
		a + " > " + root + "/secret.yaml":         "error: 404",
		a + " > file://" + root + "/secret.yaml":  "error: cannot import the local file",
		web.URL + "/local":                        "error: not safe to follow",
		web.URL + "/loop":                         "error: redirected too often",
		web.URL + "/page":                         "error: a web page",
		web.URL + "/huge":                         "error: the limit is 64 MiB",
		web.URL + "/cut":                          "error: unexpected EOF",
	})
	direct, err := s.follow(a)
	must(t, err)
	if redirected, _ := s.follow(web.URL + "/latest.yaml"); redirected != direct {
		t.Error("a redirect gave a second File for one URL")
	}
	s.expectAttached(direct, map[string]string{"secret.yaml": web.URL + "/lib/secret.yaml", "a.yaml": a})
}

func TestRemoteEntryAndMirror(t *testing.T) {
	web := serve(t, tree{"/m/a.yaml": "a", "/m/b.yaml": "b", "/app": tree{"app.yaml": "", "run.sh": "run"}.packed(t, csar.Meta{Entry: "app.yaml"})})
	s := begin(t, web.URL+"/app", Options{URLMap: map[string]string{"https://origin.invalid/": web.URL + "/m/"}})
	s.expectAttached(s.entry, map[string]string{"run.sh": "run.sh = run"})
	s.expect(map[string]string{"https://origin.invalid/a.yaml > b.yaml": "https://origin.invalid/b.yaml = b"})
	begin(t, web.URL+"/m/a.yaml", Options{}).expect(map[string]string{"b.yaml": web.URL + "/m/b.yaml = b"})
}

func TestCache(t *testing.T) {
	tree{"main.yaml": ""}.enter(t)
	web := serve(t, tree{"/a": "one"})
	address := web.URL + "/a"
	check := func(offline bool, want string, downloads int) {
		t.Helper()
		begin(t, "main.yaml", Options{Offline: offline}).expect(map[string]string{address: want})
		web.mutex.Lock()
		defer web.mutex.Unlock()
		if web.downloads != downloads {
			t.Errorf("got %d downloads, want %d", web.downloads, downloads)
		}
	}
	check(true, "error: not in the cache", 0)
	check(false, address+" = one", 1)
	check(false, address+" = one", 1)
	web.mutex.Lock()
	web.files["/a"] = "two"
	web.mutex.Unlock()
	check(true, address+" = one", 1)
	check(false, address+" = two", 2)

	file := filepath.Clean(userCache().file(address))
	info, err := os.Stat(file)
	must(t, err)
	must(t, os.Truncate(file, info.Size()-1))
	check(true, "error: not in the cache", 2)
	check(false, address+" = two", 3)

	web.mutex.Lock()
	web.files["/a"] = "cut"
	web.mutex.Unlock()
	check(false, "error: --offline would use the copy in the cache", 3)
	check(true, address+" = two", 3)
}

func TestSilentServer(t *testing.T) {
	tree{"main.yaml": ""}.enter(t)
	web := serve(t, tree{"/a": "silent"})
	s := begin(t, "main.yaml", Options{})
	s.web.silence = 20 * time.Millisecond
	s.expect(map[string]string{web.URL + "/a": "error: the server is silent: the time limit is 20ms"})
}
