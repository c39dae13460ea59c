package images

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const requestTimeout = 20 * time.Second

// ErrRefused is wrapped by the error for credentials that may not push.
var ErrRefused = errors.New("refuses")

// CheckAccess tests that the credentials may push to the repository, by
// starting an upload and cancelling it. A login alone would not show that.
func CheckAccess(ctx context.Context, r Repository, c Credentials) error {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: tlsSettings(r), DisableKeepAlives: true}
	p := probe{client: &http.Client{Transport: transport, Timeout: requestTimeout}, repository: r, credentials: c}
	err := p.tryUpload(ctx)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach the registry %s: %w", r.Host, failure.Err)
	}
	return err
}

type probe struct {
	client      *http.Client
	repository  Repository
	credentials Credentials
	// token is set once a token service has given one.
	token string
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

func (p *probe) tryUpload(ctx context.Context) error {
	r := p.repository
	address := &url.URL{Scheme: "https", Host: r.apiHost(), Path: "/v2/"}
	first, err := p.send(ctx, http.MethodGet, address, nil, false)
	if err != nil && r.Insecure {
		address.Scheme = "http"
		first, err = p.send(ctx, http.MethodGet, address, nil, false)
	}
	if err != nil {
		return err
	}
	if first.status != http.StatusOK && first.status != http.StatusUnauthorized {
		return fmt.Errorf("%s is not a container registry: it answers %s", r.Host, statusText(first.status))
	}
	if scheme, parameters, _ := strings.Cut(first.header.Get("WWW-Authenticate"), " "); strings.EqualFold(scheme, "bearer") {
		if err := p.fetchToken(ctx, parameters); err != nil {
			return err
		}
	}
	address.Path += r.Path + "/blobs/uploads/"
	upload, err := p.send(ctx, http.MethodPost, address, nil, true)
	if err != nil {
		return err
	}
	if upload.status != http.StatusAccepted {
		return p.failure(upload.status)
	}
	if started, err := address.Parse(upload.header.Get("Location")); err == nil && started.Host == address.Host && started.Scheme == address.Scheme {
		_, _ = p.send(ctx, http.MethodDelete, started, nil, true) // Registries drop idle uploads themselves.
	}
	return nil
}

func (p *probe) fetchToken(ctx context.Context, challenge string) error {
	parameters := map[string]string{}
	for _, match := range regexp.MustCompile(`(\w+)=(?:"([^"]*)"|([^,\s]*))`).FindAllStringSubmatch(challenge, -1) {
		parameters[strings.ToLower(match[1])] = match[2] + match[3]
	}
	realm, err := url.Parse(parameters["realm"])
	if err != nil || realm.Scheme != "https" && (realm.Scheme != "http" || !p.repository.Insecure) {
		return fmt.Errorf("the registry %s names a token service that does not use HTTPS", p.repository.Host)
	}
	query := realm.Query()
	query.Set("service", parameters["service"])
	query.Set("scope", "repository:"+p.repository.Path+":pull,push")
	var got answer
	if p.credentials.IdentityToken == "" {
		realm.RawQuery = query.Encode()
		got, err = p.send(ctx, http.MethodGet, realm, nil, true)
	} else {
		query.Set("grant_type", "refresh_token")
		query.Set("client_id", "partitura")
		query.Set("refresh_token", p.credentials.IdentityToken)
		got, err = p.send(ctx, http.MethodPost, realm, query, false)
	}
	if err != nil {
		return err
	}
	if got.status != http.StatusOK {
		return p.failure(got.status)
	}
	var tokens struct {
		Token       string `json:"token"`
		AccessToken string `json:"access_token"`
	}
	err = json.Unmarshal(got.body, &tokens)
	if p.token = cmp.Or(tokens.Token, tokens.AccessToken); err != nil || p.token == "" {
		return fmt.Errorf("the token service of the registry %s gave no token", p.repository.Host)
	}
	return nil
}

func (p *probe) send(ctx context.Context, method string, address *url.URL, form url.Values, authorize bool) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), strings.NewReader(form.Encode()))
	if err != nil {
		return answer{}, err
	}
	switch {
	case form != nil:
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	case authorize && p.token != "":
		request.Header.Set("Authorization", "Bearer "+p.token)
	case authorize && p.credentials.Password != "":
		request.SetBasicAuth(p.credentials.User, p.credentials.Password)
	}
	response, err := p.client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	return answer{response.StatusCode, response.Header, body}, err
}

// failure leaves out the registry's own words, which may repeat what it was sent.
func (p *probe) failure(status int) error {
	r, c := p.repository, p.credentials
	switch {
	case status != http.StatusUnauthorized && status != http.StatusForbidden:
		return fmt.Errorf("the registry %s does not accept an upload to %q: it answers %s", r.Host, r.Path, statusText(status))
	case c.Origin == "":
		return fmt.Errorf("the registry %s %w a push to %q without a login", r.Host, ErrRefused, r.Path)
	}
	return fmt.Errorf("the registry %s %w a push to %q by the user %q, with the credentials from %s", r.Host, ErrRefused, r.Path, c.User, c.Origin)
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
