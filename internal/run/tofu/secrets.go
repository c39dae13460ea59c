package tofu

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

// This file keeps secret variables, which a destroy needs again, as safe as the sealed inputs that they come from.

// envelope has one of its fields.
type envelope struct {
	Plain  []byte `json:"plain,omitempty"`
	Sealed string `json:"sealed,omitempty"`
}

// seal leaves content as it is for a shelf, which seals whole workspaces, and whose runners lack the user's key.
func (s *session) seal(content []byte) (json.RawMessage, error) {
	if len(s.wanted.Secrets) == 0 || s.Shelf != nil {
		return json.Marshal(envelope{Plain: content})
	}
	sealed, err := secret.Seal(values.NewPrimitive(base64.StdEncoding.EncodeToString(content)))
	if err != nil {
		return nil, fmt.Errorf("its secret variables cannot be sealed: %w", err)
	}
	return json.Marshal(envelope{Sealed: data.StringAt(sealed, graph.SealedKey)})
}

func unseal(stored json.RawMessage) ([]byte, error) {
	var e envelope
	if err := json.Unmarshal(stored, &e); err != nil || e.Sealed == "" {
		return e.Plain, err
	}
	opened, err := secret.Open(data.NewMap(graph.SealedKey, e.Sealed))
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(data.StringAt(opened, graph.PrimitiveKey))
}

type variables map[string]json.RawMessage

// readVariables takes an empty text for none.
func readVariables(text []byte) variables {
	read := variables{}
	_ = json.Unmarshal(text, &read)
	return read
}

func (v variables) text() json.RawMessage {
	// They were read from JSON.
	text, _ := json.Marshal(v)
	return text
}

// split takes the secret variables out of a layout.
func (l layout) split() (public layout, secrets variables) {
	rest, secrets := readVariables(l.Variables), variables{}
	for _, name := range l.Secrets {
		if value, ok := rest[name]; ok {
			secrets[name] = value
			delete(rest, name)
		}
	}
	l.Variables = rest.text()
	return l, secrets
}

func (s *session) storeApplied() (err error) {
	stored, secrets := s.wanted.split()
	if stored.Sealed, err = s.seal(secrets.text()); err != nil {
		return err
	}
	return s.workspace.writeJSON(appliedFile, stored)
}

// openApplied puts the secret variables back among those that were last applied.
func (s *session) openApplied() error {
	if len(s.applied.Secrets) == 0 {
		return nil
	}
	opened, err := unseal(s.applied.Sealed)
	all, present := readVariables(s.applied.Variables), readVariables([]byte(s.Present))
	maps.Copy(all, readVariables(opened))
	var missing []string
	for _, name := range s.applied.Secrets {
		if value, ok := present[name]; ok && (err != nil || s.IsRenewed) {
			all[name] = value
		} else if err != nil {
			missing = append(missing, name)
		}
	}
	if s.applied.Variables = all.text(); missing != nil {
		return fmt.Errorf("its module's variable %s is a secret, and %w; set %s to the key that sealed it, or give its input again with -i",
			strings.Join(missing, ", "), err, secret.KeyVariable)
	}
	return nil
}
