package temporal

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/disk"
)

const (
	keyVariable = "PARTITURA_KEY_FILE"
	keyHint     = "every client and worker needs the same key file: copy it, and name it in " + keyVariable
	minKey      = 32
	keyIDSize   = 4
)

// keys seal what the server holds. The first seals, and each opens what it has sealed.
type keys []key

type key struct {
	id     []byte
	cipher cipher.AEAD
}

// wrongKey has the ID of a key that is missing.
type wrongKey []byte

func (w wrongKey) Error() string {
	return fmt.Sprintf("the data is sealed with the key %x, which is not in this machine's key file", []byte(w))
}

// readKeys creates the user's own key file at its first use, and no other.
func readKeys() (keys, error) {
	path := os.Getenv(keyVariable)
	if path == "" {
		folder, err := os.UserConfigDir()
		if err != nil {
			return nil, problem(diag.CodeTemporalKey, "name a key file in "+keyVariable, "there is no folder for a key file: %v", err)
		}
		path = filepath.Join(folder, "partitura", "temporal.key")
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			if err := disk.WritePrivate(path, []byte(rand.Text()+rand.Text()+"\n"), false); err != nil && !errors.Is(err, fs.ErrExist) {
				return nil, problem(diag.CodeTemporalKey, "name a key file in "+keyVariable, "cannot create the key file: %v", err)
			}
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, problem(diag.CodeTemporalKey, keyHint, "cannot read the key file: %v", err)
	}
	all, err := parseKeys(string(text))
	if err != nil {
		return nil, problem(diag.CodeTemporalKey, `make one with "openssl rand -base64 32"`, "the key file %s: %v", path, err)
	}
	return all, nil
}

func parseKeys(text string) (all keys, err error) {
	for i, secret := range strings.Fields(text) {
		if len(secret) < minKey {
			return nil, fmt.Errorf("key %d has fewer than %d characters", i+1, minKey)
		}
		derived, err := hkdf.Key(sha256.New, []byte(secret), nil, "partitura temporal 1", keyIDSize+32)
		if err != nil {
			return nil, err
		}
		block, err := aes.NewCipher(derived[keyIDSize:])
		if err != nil {
			return nil, err
		}
		gcm, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return nil, err
		}
		all = append(all, key{derived[:keyIDSize], gcm})
	}
	if len(all) == 0 {
		return nil, errors.New("it has no key")
	}
	return all, nil
}

// seal ties plain to a place, so that it cannot be passed off as what belongs in another.
func (k keys) seal(plain []byte, place string) []byte {
	return k[0].cipher.Seal(bytes.Clone(k[0].id), nil, plain, []byte(place))
}

func (k keys) open(sealed []byte, place string) ([]byte, error) {
	id := sealed[:min(len(sealed), keyIDSize)]
	for _, key := range k {
		if bytes.Equal(key.id, id) {
			plain, err := key.cipher.Open(nil, nil, sealed[keyIDSize:], []byte(place))
			if err != nil {
				return nil, problem(diag.CodeDamagedState, "", "the state is damaged: sealed data has been altered")
			}
			return plain, nil
		}
	}
	return nil, wrongKey(id)
}
