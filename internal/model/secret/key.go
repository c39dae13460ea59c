package secret

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tink-crypto/tink-go/v2/daead/subtle"

	"github.com/partitura/partitura/internal/base/disk"
)

// KeyVariable holds the text of the keys, in place of the key file.
const KeyVariable = "PARTITURA_KEY"

const (
	keyIDSize = 4
	// A shorter text may have been thought up, so it is made slow to guess.
	randomKeyLength  = 32
	passphraseRounds = 210_000
)

type key struct {
	id     string
	cipher *subtle.AESSIV
}

// keyring is the process's memory of keys, and of what others have opened for it.
var keyring struct {
	sync.Mutex
	text   string
	keys   []key
	made   string
	opened map[string][]byte
}

// KeyFile returns where the user's key is kept, whether or not it is there.
func KeyFile() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "partitura", "key"), err
}

// KeyText returns the user's keys, one to a line, or "" if there is none.
func KeyText() string {
	text := os.Getenv(KeyVariable)
	if path, err := KeyFile(); text == "" && err == nil {
		content, _ := os.ReadFile(path) // A file that cannot be read is reported when a value is to be sealed.
		text = string(content)
	}
	return strings.TrimSpace(text)
}

// MadeKeyFile returns the path of the key file if this process has made it.
func MadeKeyFile() string {
	keyring.Lock()
	defer keyring.Unlock()
	return keyring.made
}

func currentKeys() ([]key, error) {
	text := KeyText()
	keyring.Lock()
	defer keyring.Unlock()
	if text == keyring.text {
		return keyring.keys, nil
	}
	var keys []key
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		k, err := deriveKey(line)
		if err != nil {
			return nil, err
		}
		keys = append(keys, k)
	}
	keyring.text, keyring.keys = text, keys
	return keys, nil
}

func deriveKey(text string) (key, error) {
	rounds := 1
	if len(text) < randomKeyLength {
		rounds = passphraseRounds
	}
	derived, err := pbkdf2.Key(sha512.New, text, []byte("partitura sealed input 1"), rounds, subtle.AESSIVKeySize)
	if err != nil {
		return key{}, err
	}
	id := sha512.Sum512(derived)
	cipher, err := subtle.NewAESSIV(derived)
	return key{hex.EncodeToString(id[:keyIDSize]), cipher}, err
}

// sealingKey returns the first of the user's keys, which it makes if there is none.
func sealingKey() (key, error) {
	if KeyText() == "" && os.Getenv(KeyVariable) == "" {
		if err := makeKeyFile(); err != nil {
			return key{}, fmt.Errorf("no key can be made: %w", err)
		}
	}
	keys, err := currentKeys()
	if err == nil && len(keys) == 0 {
		path, _ := KeyFile()
		err = fmt.Errorf("no key can be read from %s or %s", KeyVariable, path)
	}
	if err != nil {
		return key{}, err
	}
	return keys[0], nil
}

// makeKeyFile replaces no file, so that the programs of a pipeline agree on one key.
func makeKeyFile() error {
	path, err := KeyFile()
	if err == nil {
		err = disk.WritePrivate(path, []byte(rand.Text()+rand.Text()+"\n"), false)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err == nil {
		keyring.Lock()
		defer keyring.Unlock()
		keyring.made = path
	}
	return err
}
