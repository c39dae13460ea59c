package images

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

const checkTimeout = time.Minute

// ErrRefused is wrapped by the error for credentials that may not push.
var ErrRefused = errors.New("refuses")

// CheckAccess tests that the credentials may push to the repository, by
// starting an upload and cancelling it. A login alone would not show that.
func CheckAccess(ctx context.Context, r Repository, c Credentials) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	err := tryUpload(ctx, r, c)
	// The registry's own words are left out, as they may repeat what it was sent.
	switch answer, isAnswer := errors.AsType[*transport.Error](err); {
	case err == nil:
		return nil
	case !isAnswer:
		return fmt.Errorf("cannot reach the registry %s: %w", r.Host, err)
	case answer.StatusCode != http.StatusUnauthorized && answer.StatusCode != http.StatusForbidden:
		return fmt.Errorf("the registry %s does not accept an upload to %q: it answers %s", r.Host, r.Path, statusText(answer.StatusCode))
	case c.Origin == "":
		return fmt.Errorf("the registry %s %w a push to %q without a login", r.Host, ErrRefused, r.Path)
	}
	return fmt.Errorf("the registry %s %w a push to %q by the user %q, with the credentials from %s", r.Host, ErrRefused, r.Path, c.User, c.Origin)
}

// tryUpload does what remote.CheckPushPermission does, but heeds ctx and waits for the cancellation.
func tryUpload(ctx context.Context, r Repository, c Credentials) error {
	registry, err := name.NewRegistry(r.Host, name.Insecure)
	if !r.Insecure {
		registry, err = name.NewRegistry(r.Host)
	}
	if err != nil {
		return err
	}
	base := &http.Transport{TLSClientConfig: tlsSettings(r), DisableKeepAlives: true, Proxy: func(request *http.Request) (*url.URL, error) {
		// The library would fall back to plain HTTP on any private network.
		if request.URL.Scheme != "https" && !r.Insecure {
			return nil, errors.New("plain HTTP needs --insecure-registry")
		}
		return http.ProxyFromEnvironment(request)
	}}
	login := authn.FromConfig(authn.AuthConfig{Username: c.User, Password: c.Password, IdentityToken: c.IdentityToken})
	authorized, err := transport.NewWithContext(ctx, registry, login, base, []string{"repository:" + r.Path + ":pull,push"})
	if err != nil {
		return err
	}
	send := func(method string, address *url.URL) (string, error) {
		request := &http.Request{Method: method, URL: address, Header: http.Header{}}
		response, err := (&http.Client{Transport: authorized}).Do(request.WithContext(ctx))
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		return response.Header.Get("Location"), transport.CheckError(response, http.StatusAccepted)
	}
	address := &url.URL{Scheme: "https", Host: registry.RegistryStr(), Path: "/v2/" + r.Path + "/blobs/uploads/"}
	location, err := send(http.MethodPost, address)
	if started, invalid := address.Parse(location); err == nil && invalid == nil && started.Host == address.Host {
		_, _ = send(http.MethodDelete, started) // Registries drop idle uploads themselves.
	}
	return err
}

func statusText(status int) string {
	return fmt.Sprintf("%d %s", status, http.StatusText(status))
}

// tlsSettings trusts the authorities, and shows the certificates, that the builders would.
func tlsSettings(r Repository) *tls.Config {
	settings := &tls.Config{InsecureSkipVerify: r.Insecure}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	for _, parent := range []string{"/etc/docker", "/etc/containers", dockerFolder(), filepath.Join(home(), ".config", "containers")} {
		folder := filepath.Join(parent, "certs.d", r.Host)
		// What cannot be read shows as a failed handshake.
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			if stem, isClient := strings.CutSuffix(name, ".cert"); isClient {
				if pair, err := tls.LoadX509KeyPair(name, stem+".key"); err == nil {
					settings.Certificates = append(settings.Certificates, pair)
				}
			} else if strings.HasSuffix(name, ".crt") {
				authority, _ := os.ReadFile(name)
				roots.AppendCertsFromPEM(authority)
			}
		}
	}
	settings.RootCAs = roots
	return settings
}
