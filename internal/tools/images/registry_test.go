package images

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseRepository(t *testing.T) {
	for text, want := range map[string]string{
		"team/shop":                          "docker.io/team/shop",
		"index.docker.io/team/shop":          "docker.io/team/shop",
		"https://registry.example/team/shop": "registry.example/team/shop",
		"localhost/shop":                     "localhost/shop insecure",
		"[::1]:5000/a/b/c":                   "[::1]:5000/a/b/c insecure",
		"127.0.0.1.example/a":                "127.0.0.1.example/a",
		"shop":                               "expected",
		"registry.example":                   "expected",
		"team/Shop":                          "expected",
		"-x.example/shop":                    "expected",
		"team/shop:1":                        "a repository has no tag",
		"me:word@registry.example/shop":      "a repository has no credentials",
	} {
		r, err := ParseRepository(text)
		got := r.String()
		if r.Insecure {
			got += " insecure"
		}
		if err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestFindCredentials(t *testing.T) {
	folder := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("REGISTRY_AUTH_FILE", filepath.Join(folder, "auth.json"))
	t.Setenv("PATH", folder)
	write("docker-credential-test", `#!/bin/sh
read -r host
[ "$host" = helped.example ] || { echo 'credentials not found in native keychain'; exit 1; }
echo '{"Username": "helped", "Secret": "4"}'`)
	auth := func(pair string) string { return base64.StdEncoding.EncodeToString([]byte(pair)) }
	inline := fmt.Sprintf(`{"credHelpers": {"helped.example": "test"}, "auths": {"helped.example": {}, "plain.example": {"username": "plain", "password": "5"},
		"https://index.docker.io/v1/": {"auth": %q}, "a.example": {"auth": %q}, "a.example/team": {"auth": %q}}}`,
		auth("hub:1"), auth("host:2:2"), auth("team:3"))
	stored := fmt.Sprintf(`{"credsStore": "test", "auths": {"helped.example": {"auth": %q}}}`, auth("stale:6"))

	for _, row := range [][3]string{
		{inline, "me/shop", "hub 1"},
		{inline, "a.example/teams/shop", "host 2:2"},
		{inline, "a.example/team/shop", "team 3"},
		{inline, "helped.example/me/shop", "helped 4"},
		{inline, "plain.example/me/shop", "plain 5"},
		{inline, "other.example/me/shop", " "},
		{stored, "helped.example/me/shop", "helped 4"},
		{stored, "other.example/me/shop", " "},
		{"", "me/shop", " "},
		{`{"auths": {"broken.example": {"auth": "!"}}}`, "broken.example/me/shop", "failed"},
	} {
		text, want := row[1], row[2]
		write("auth.json", row[0])
		r, _ := ParseRepository(text)
		c, err := FindCredentials(r)
		got := c.User + " " + c.Password
		if err != nil {
			got = "failed"
		}
		if got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

// The real registry of the command's tests has no token service, so this one stands in for those that do.
func TestCheckAccessWithTokens(t *testing.T) {
	cancelled := 0
	mux := http.NewServeMux()
	server := httptest.NewTLSServer(mux)
	defer server.Close()
	mux.HandleFunc("GET /v2/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Bearer realm="`+server.URL+`/token",service="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		switch user, password, _ := r.BasicAuth(); {
		case r.FormValue("scope") != "repository:team/shop:pull,push" || r.FormValue("service") != "test":
			w.WriteHeader(http.StatusBadRequest)
		case r.PostFormValue("refresh_token") == "right":
			fmt.Fprint(w, `{"access_token": "writer"}`)
		case password == "right":
			fmt.Fprintf(w, `{"token": %q}`, user)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	mux.HandleFunc("/v2/team/shop/blobs/uploads/", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer writer":
			w.WriteHeader(http.StatusForbidden)
		case r.Method == http.MethodDelete:
			cancelled++
		default:
			w.Header().Set("Location", "/v2/team/shop/blobs/uploads/1")
			w.WriteHeader(http.StatusAccepted)
		}
	})

	r, _ := ParseRepository(server.URL + "/team/shop")
	for c, want := range map[Credentials]error{
		{User: "writer", Password: "right"}: nil,
		{IdentityToken: "right"}:            nil,
		{User: "reader", Password: "right"}: ErrRefused,
		{User: "writer", Password: "wrong"}: ErrRefused,
		{}:                                  ErrRefused,
	} {
		if err := CheckAccess(t.Context(), r, c); !errors.Is(err, want) {
			t.Errorf("%+v: got %v, want %v", c, err, want)
		}
	}
	if cancelled != 2 {
		t.Errorf("%d uploads were cancelled, want 2", cancelled)
	}
	r.Insecure = false
	if err := CheckAccess(t.Context(), r, Credentials{}); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("an unknown certificate gave %v", err)
	}
}
