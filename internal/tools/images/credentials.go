package images

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"github.com/docker/cli/cli/config/configfile"
	"github.com/docker/cli/cli/config/types"
)

// Credentials log in to a registry. The zero value is anonymous.
type Credentials struct {
	User, Password string
	// IdentityToken is an OAuth 2 refresh token, which some registries hand out in place of a password.
	IdentityToken string
	// Origin says where they were found, for messages.
	Origin string
}

// FindCredentials looks in the auth files of podman and buildah, and then in Docker's.
// authn.DefaultKeychain would stop at the first file that exists, whether or not it has the login.
func FindCredentials(r Repository) (Credentials, error) {
	for _, name := range authFileNames() {
		file, err := readAuthFile(name)
		if err != nil {
			return Credentials{}, err
		}
		found, err := loginIn(file, r)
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

func readAuthFile(name string) (*configfile.ConfigFile, error) {
	file := configfile.New(name)
	content, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return file, err
	}
	if file.LoadFromReader(bytes.NewReader(content)) != nil {
		// The decoder's message may quote the file.
		return file, fmt.Errorf("%s is not a valid auth file", name)
	}
	return file, nil
}

func loginIn(file *configfile.ConfigFile, r Repository) (Credentials, error) {
	// A login of podman's can be for a part of a registry, and the longest that fits counts.
	key := r.String()
	for key != "." && file.AuthConfigs[key] == (types.AuthConfig{}) {
		key = path.Dir(key)
	}
	if key == "." {
		key = r.loginKey()
	}
	login, err := file.GetAuthConfig(key)
	return Credentials{User: login.Username, Password: login.Password, IdentityToken: login.IdentityToken}, err
}

// writeAuthFolder makes a configuration that holds just the credentials that
// were tested, and returns its file. Docker's choice of engine is carried over.
func writeAuthFolder(folder string, r Repository, c Credentials) (string, error) {
	file := configfile.New(filepath.Join(folder, "config.json"))
	if c.Password != "" || c.IdentityToken != "" {
		file.AuthConfigs[r.loginKey()] = types.AuthConfig{Username: c.User, Password: c.Password, IdentityToken: c.IdentityToken}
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
	return file.Filename, file.Save()
}
