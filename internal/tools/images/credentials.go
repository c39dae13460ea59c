package images

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Credentials log in to a registry. The zero value is anonymous.
type Credentials struct {
	User, Password string
	// IdentityToken is an OAuth 2 refresh token, which some registries hand out in place of a password.
	IdentityToken string
	// Origin says where they were found, for messages.
	Origin string
}

// authFile is what `docker login` and `podman login` write.
type authFile struct {
	Auths          map[string]authEntry `json:"auths"`
	Helpers        map[string]string    `json:"credHelpers,omitempty"`
	Store          string               `json:"credsStore,omitempty"`
	CurrentContext string               `json:"currentContext,omitempty"`
}

type authEntry struct {
	Auth          string `json:"auth,omitempty"`
	IdentityToken string `json:"identitytoken,omitempty"`
}

// FindCredentials looks in the auth files of podman and buildah, and then in Docker's.
func FindCredentials(ctx context.Context, r Repository) (Credentials, error) {
	for _, name := range authFileNames() {
		file, err := readAuthFile(name)
		if err != nil {
			return Credentials{}, err
		}
		found, err := file.find(ctx, r)
		if err != nil {
			return Credentials{}, fmt.Errorf("%s: %w", name, err)
		}
		if found != (Credentials{}) {
			found.Origin = name
			return found, nil
		}
	}
	return Credentials{}, nil
}

func authFileNames() []string {
	if name := os.Getenv("REGISTRY_AUTH_FILE"); name != "" {
		return []string{name}
	}
	session := filepath.Join("/run/containers", strconv.Itoa(os.Getuid()))
	if folder := os.Getenv("XDG_RUNTIME_DIR"); folder != "" {
		session = filepath.Join(folder, "containers")
	}
	settings := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config"))
	return []string{
		filepath.Join(session, "auth.json"),
		filepath.Join(settings, "containers", "auth.json"),
		filepath.Join(dockerFolder(), "config.json"),
	}
}

func home() string {
	folder, _ := os.UserHomeDir() // Without one, no file is found there.
	return folder
}

func dockerFolder() string {
	return cmp.Or(os.Getenv("DOCKER_CONFIG"), filepath.Join(home(), ".docker"))
}

func readAuthFile(name string) (file authFile, err error) {
	content, err := os.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission), err == nil && len(bytes.TrimSpace(content)) == 0:
		return file, nil
	case err != nil:
		return file, err
	case json.Unmarshal(content, &file) != nil:
		// The decoder's message may quote the file.
		return file, fmt.Errorf("%s is not a valid auth file", name)
	}
	return file, nil
}

func (f authFile) find(ctx context.Context, r Repository) (Credentials, error) {
	if helper := cmp.Or(f.Helpers[r.Host], f.Helpers[r.loginKey()]); helper != "" {
		return askHelper(ctx, helper, r)
	}
	// A login can be for a part of a registry, and the longest that fits counts.
	for scope := r.String(); scope != "."; scope = path.Dir(scope) {
		for _, key := range slices.Sorted(maps.Keys(f.Auths)) {
			if entry := f.Auths[key]; scopeOf(key) == scope && entry != (authEntry{}) {
				return entry.credentials()
			}
		}
	}
	if f.Store != "" {
		return askHelper(ctx, f.Store, r)
	}
	return Credentials{}, nil
}

// scopeOf reads a key of an auth file. One that is a URL stands for its whole host.
func scopeOf(key string) string {
	_, rest, isURL := strings.Cut(key, "://")
	if isURL {
		key, _, _ = strings.Cut(rest, "/")
	}
	host, below, _ := strings.Cut(key, "/")
	return path.Join(canonicalHost(host), below)
}

func (e authEntry) credentials() (Credentials, error) {
	decoded, err := base64.StdEncoding.DecodeString(e.Auth)
	user, password, isPair := strings.Cut(string(decoded), ":")
	if err != nil || !isPair && e.Auth != "" {
		return Credentials{}, errors.New("the registry's entry is not USER:PASSWORD in base64")
	}
	return Credentials{User: user, Password: password, IdentityToken: e.IdentityToken}, nil
}

func askHelper(ctx context.Context, helper string, r Repository) (Credentials, error) {
	program := "docker-credential-" + helper
	command := exec.CommandContext(ctx, program, "get")
	command.Stdin = strings.NewReader(r.loginKey())
	output, err := command.Output()
	if err != nil {
		if bytes.Contains(output, []byte("credentials not found")) {
			return Credentials{}, nil
		}
		return Credentials{}, fmt.Errorf("%s failed: %w", program, err)
	}
	var answer struct{ Username, Secret string }
	if json.Unmarshal(output, &answer) != nil {
		return Credentials{}, fmt.Errorf("%s did not answer in JSON", program)
	}
	if answer.Username == "<token>" {
		return Credentials{IdentityToken: answer.Secret}, nil
	}
	return Credentials{User: answer.Username, Password: answer.Secret}, nil
}

// writeAuthFolder makes a configuration that holds just the credentials that
// were tested, and returns its file. Docker's choice of engine is carried over.
func writeAuthFolder(folder string, r Repository, c Credentials) (string, error) {
	file := authFile{Auths: map[string]authEntry{}}
	if c.Password != "" || c.IdentityToken != "" {
		file.Auths[r.loginKey()] = authEntry{base64.StdEncoding.EncodeToString([]byte(c.User + ":" + c.Password)), c.IdentityToken}
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	// A broken configuration is Docker's to complain of.
	docker, _ := readAuthFile(filepath.Join(dockerFolder(), "config.json"))
	file.CurrentContext = docker.CurrentContext
	if err := os.CopyFS(filepath.Join(folder, "contexts"), os.DirFS(filepath.Join(dockerFolder(), "contexts"))); err != nil {
		file.CurrentContext = ""
	}
	content, err := json.Marshal(file)
	if err != nil {
		return "", err
	}
	name := filepath.Join(folder, "config.json")
	return name, os.WriteFile(name, content, 0o600)
}
