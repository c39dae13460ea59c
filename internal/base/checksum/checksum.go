// Package checksum verifies the checksums that templates and manifests declare.
package checksum

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
)

var algorithms = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
}

// Sum is a checksum. Both of its parts are in lower case, as in "sha256".
type Sum struct {
	Algorithm string `json:"algorithm"`
	Hex       string `json:"hex"`
}

// ErrMismatch is matched by the error of content that differs.
var ErrMismatch = errors.New("it does not match its checksum")

// Parse reads a checksum whose algorithm is spelled in any of the usual ways. With no algorithm, its length tells.
func Parse(algorithm, digits string) (Sum, error) {
	sum := Sum{strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(algorithm)), strings.ToLower(strings.TrimSpace(digits))}
	for name, newHash := range algorithms {
		if algorithm == "" && 2*newHash().Size() == len(sum.Hex) {
			sum.Algorithm = name
		}
	}
	if algorithms[sum.Algorithm] == nil {
		return sum, fmt.Errorf("its checksum cannot be verified, as the algorithm %q is not MD5, SHA-1, SHA-224, SHA-256, SHA-384 or SHA-512", algorithm)
	}
	return sum, nil
}

// Verify reads content to its end. The sum must come from Parse.
func (s Sum) Verify(content io.Reader) error {
	h := algorithms[s.Algorithm]()
	if _, err := io.Copy(h, content); err != nil {
		return err
	}
	if found := hex.EncodeToString(h.Sum(nil)); found != s.Hex {
		return fmt.Errorf("%w: its %s is %s, not %s", ErrMismatch, strings.ToUpper(s.Algorithm), found, s.Hex)
	}
	return nil
}
