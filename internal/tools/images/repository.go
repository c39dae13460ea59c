// Package images builds, pushes and exports container images with docker,
// podman or buildah, and tests a registry's credentials beforehand.
package images

import (
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"
)

const dockerHub = "docker.io"

// Repository is where images are pushed. Each is a tag in it.
type Repository struct {
	Host, Path string
	// Insecure allows plain HTTP and unverified certificates.
	Insecure bool
}

// ParseRepository reads [REGISTRY/]USER/REPOSITORY. Its errors do not repeat
// the text, which may hold a password.
func ParseRepository(text string) (Repository, error) {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "https://"), "http://")
	if strings.Contains(text, "@") {
		return Repository{}, errors.New("a repository has no credentials and no digest; log in, or use --password-stdin")
	}
	r := Repository{Host: dockerHub, Path: text}
	if first, rest, _ := strings.Cut(text, "/"); strings.ContainsAny(first, ".:") || first == "localhost" {
		r.Host, r.Path = canonicalHost(first), rest
	}
	const part = `[a-z0-9]+((\.|_|__|-+)[a-z0-9]+)*`
	switch {
	case strings.Contains(r.Path, ":"):
		return Repository{}, errors.New("a repository has no tag: each image is tagged with its stack's name")
	case !regexp.MustCompile(`^([A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9a-f:]+\])(:\d{1,5})?$`).MatchString(r.Host),
		!regexp.MustCompile(`^` + part + `(/` + part + `)*$`).MatchString(r.Path),
		r.Host == dockerHub && !strings.Contains(r.Path, "/"):
		return Repository{}, errors.New("expected [REGISTRY/]USER/REPOSITORY, in lower case")
	}
	r.Insecure = isLoopback(r.Host)
	return r, nil
}

func (r Repository) String() string {
	return r.Host + "/" + r.Path
}

// User returns the first part of the path.
func (r Repository) User() string {
	user, _, _ := strings.Cut(r.Path, "/")
	return user
}

func canonicalHost(host string) string {
	switch host {
	case "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com":
		return dockerHub
	}
	return host
}

// loginKey is the registry's name in Docker's configuration.
func (r Repository) loginKey() string {
	if r.Host == dockerHub {
		return "https://index.docker.io/v1/"
	}
	return r.Host
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || net.ParseIP(name).IsLoopback()
}
