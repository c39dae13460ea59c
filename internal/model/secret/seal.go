package secret

import (
	"bytes"
	"crypto/aes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// A value is padded to a multiple of this, which hides a password's length.
const paddedTo = 64

// ErrNoKey means that a value is sealed with a key that the user does not have.
var ErrNoKey = errors.New("it is sealed with a key that is not here")

var errDamaged = errors.New("its sealed value has been altered")

// Seal returns the sealed VALUE of a VALUE. The same value and key give the
// same text. The input's name has no part in it, as merging renames inputs.
func Seal(value *values.Value) (*values.Value, error) {
	if value.Has(graph.SealedKey) {
		return value, nil
	}
	k, err := sealingKey()
	if err != nil {
		return nil, err
	}
	var plain bytes.Buffer
	if err := codec.Write(&plain, value, codec.JSON); err != nil {
		return nil, err
	}
	plain.WriteString(strings.Repeat(" ", paddedTo-1-(plain.Len()+paddedTo-1)%paddedTo))
	sealed, err := k.cipher.EncryptDeterministically(plain.Bytes(), nil)
	return data.NewMap(graph.SealedKey, k.id+"."+base64.RawURLEncoding.EncodeToString(sealed)), err
}

// Digest returns a text that changes with a secret, and that nobody without the user's key can test a guess against.
func Digest(text string) (string, diag.Problems) {
	k, err := sealingKey()
	var sealed []byte
	if err == nil {
		sealed, err = k.cipher.EncryptDeterministically([]byte(text), []byte("digest"))
	}
	if err != nil {
		return "", keyFault("a digest of secrets needs a key", err)
	}
	// AES-SIV begins with a MAC of the text.
	return hex.EncodeToString(sealed[:aes.BlockSize]), nil
}

// Open returns the VALUE that a sealed one stands for, and any other as it is.
func Open(value *values.Value) (*values.Value, error) {
	if !value.Has(graph.SealedKey) {
		return value, nil
	}
	plain, err := decrypt(data.StringAt(value, graph.SealedKey))
	if err != nil {
		return nil, err
	}
	datum, _, err := codec.Read("", plain)
	opened, _ := datum.(*values.Value)
	if err != nil || opened == nil || opened.Has(graph.SealedKey) {
		return nil, errDamaged
	}
	return opened, nil
}

func decrypt(text string) ([]byte, error) {
	id, encoded, _ := strings.Cut(text, ".")
	sealed, err := base64.RawURLEncoding.Strict().DecodeString(encoded)
	if err != nil || len(id) != 2*keyIDSize {
		return nil, errDamaged
	}
	keys, err := currentKeys()
	if err != nil {
		return nil, err
	}
	for _, k := range keys {
		if k.id == id {
			plain, err := k.cipher.DecryptDeterministically(sealed, nil)
			if err != nil {
				return nil, errDamaged
			}
			return plain, nil
		}
	}
	keyring.Lock()
	defer keyring.Unlock()
	if plain, ok := keyring.opened[text]; ok {
		return plain, nil
	}
	return nil, ErrNoKey
}

// Opened holds some sealed values in the clear, for a process that is not to have the key.
type Opened map[string][]byte

// Add opens those of a Clout's inputs that it can.
func (o Opened) Add(root *data.Map) {
	for _, item := range graph.Inputs(graph.Topology(root)).All() {
		if value, _ := item.(*values.Value); value.Has(graph.SealedKey) {
			text := data.StringAt(value, graph.SealedKey)
			if plain, err := decrypt(text); err == nil {
				o[text] = plain
			}
		}
	}
}

// Adopt lets this process open them.
func (o Opened) Adopt() {
	keyring.Lock()
	defer keyring.Unlock()
	if keyring.opened == nil {
		keyring.opened = Opened{}
	}
	maps.Copy(keyring.opened, o)
}

// KeyHint says how to get at the value of a sealed input.
func KeyHint(input string) string {
	return fmt.Sprintf("set %s to the key that sealed it, or give the value again with -i %s=VALUE", KeyVariable, input)
}

func sealingFault(input string, err error) diag.Problems {
	return keyFault(fmt.Sprintf("the secret input %q cannot be sealed", input), err)
}

func keyFault(what string, err error) diag.Problems {
	return diag.Problems{{
		Code: diag.CodeUnwritable, Message: fmt.Sprintf("%s: %v", what, err),
		Hint: "set " + KeyVariable + " to a long random text, and keep it",
	}}
}

// isSecretInput reports whether the VALUE of an input is a secret, or has one inside.
func (m *Masker) isSecretInput(name string, value *values.Value) bool {
	plain, isLiteral := values.Plain(value)
	return value.Has(graph.SealedKey) || isLiteral && (m.HidesInput(name) && canBeSecret(plain) || !data.Equal(m.Written(plain), plain))
}

// boundSecrets returns the names of the secret inputs that have another value than their default.
func boundSecrets(root *data.Map) (names []string) {
	var m *Masker
	for name, item := range graph.Inputs(graph.Topology(root)).All() {
		value, _ := item.(*values.Value)
		plain, _ := values.Plain(value)
		definition := data.MapAt(graph.Definitions(root), graph.InputsKey, name)
		if value.Has(graph.SealedKey) {
			names = append(names, name)
		} else if canBeSecret(plain) && !data.BoolAt(definition, graph.FixedKey) && !data.Equal(value, definition.Get(graph.DefaultKey)) {
			if m == nil {
				m = For(root)
			}
			if m.isSecretInput(name, value) {
				names = append(names, name)
			}
		}
	}
	return names
}

// SealBound returns a Clout in which the bound secrets that stood in the clear,
// as they do in format 1, are sealed. The error is a diag.Problems.
func SealBound(root *data.Map) (*data.Map, error) {
	if graph.IsCoerced(root) {
		return root, nil
	}
	for _, name := range boundSecrets(root) {
		value := data.MapAt(graph.Inputs(graph.Topology(root)), name)
		sealed, err := Seal(value)
		if err != nil {
			return nil, sealingFault(name, err)
		}
		if sealed != value {
			root = withInput(root, name, sealed)
		}
	}
	for id, vertex := range graph.Vertexes(root, graph.Plan) {
		// The plan of an update holds the Clout that it starts from.
		if previous := data.MapAt(graph.Properties(vertex), graph.PreviousKey); previous != nil {
			sealed, err := SealBound(previous)
			if err != nil {
				return nil, err
			}
			root = data.With(root, []string{graph.VertexesKey, id, graph.PropertiesKey, graph.PreviousKey}, sealed)
		}
	}
	return root, nil
}

// Unbind returns a Clout whose secret inputs are as if they had not been given, and their names.
func Unbind(root *data.Map) (*data.Map, []string) {
	names := boundSecrets(root)
	for _, name := range names {
		value := data.MapAt(graph.Definitions(root), graph.InputsKey, name, graph.DefaultKey)
		if value == nil {
			value = values.NewPrimitive(nil)
		}
		root = withInput(root, name, value)
	}
	return root, names
}

func withInput(root *data.Map, name string, value *values.Value) *data.Map {
	return data.With(root, []string{graph.PropertiesKey, graph.ToscaKey, graph.InputsKey, name}, value)
}
