package source

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// Credential is TOSCA's data type of that name, as far as HTTP can use it.
type Credential struct {
	Protocol, TokenType, User, Token string
}

// header returns the HTTP header that carries the credential.
func (c Credential) header() (name, value string, err error) {
	basic := func(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }
	switch kind := strings.ToLower(c.TokenType); {
	case kind == "x-auth-token" || strings.EqualFold(c.Protocol, "xauth"):
		return "X-Auth-Token", c.Token, nil
	case kind == "bearer" || strings.EqualFold(c.Protocol, "oauth2"):
		return "Authorization", "Bearer " + c.Token, nil
	case kind != "" && kind != "password" && kind != "basic_auth":
		return "", "", fmt.Errorf("a credential with the token_type %q cannot be sent over HTTP; the types that can are password, basic_auth, bearer and X-Auth-Token", c.TokenType)
	case c.User != "" && (kind != "basic_auth" || !strings.HasPrefix(c.Token, c.User+":")):
		return "Authorization", basic(c.User + ":" + c.Token), nil
	}
	return "Authorization", basic(c.Token), nil
}

// grant is a credential with the one origin that it is for.
type grant struct {
	Credential
	origin string
}

type grantKey struct{}

// WithCredential returns a context in which imports send a repository's
// credential to the origin of that repository, and to no other.
func WithCredential(ctx context.Context, repositoryURL string, credential Credential) context.Context {
	return context.WithValue(ctx, grantKey{}, grant{credential, originOf(parseURL(repositoryURL))})
}

func originOf(u *url.URL) string {
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + port
}

// authorize gives a request the credential of its context, if that is for its origin.
func authorize(request *http.Request) error {
	g, ok := request.Context().Value(grantKey{}).(grant)
	if !ok || g.origin != originOf(request.URL) {
		return nil
	}
	name, value, err := g.header()
	if err == nil {
		request.Header.Set(name, value)
	}
	return err
}

// keepCredential lets a credential, or a URL's user and password, follow a
// redirect within its origin. The client's own rule takes in other ports and subdomains.
func keepCredential(next, first *http.Request) error {
	next.Header.Del("Authorization")
	next.Header.Del("X-Auth-Token")
	if next.URL.User == nil && originOf(next.URL) == originOf(first.URL) {
		next.URL.User = first.URL.User
	}
	return authorize(next)
}
