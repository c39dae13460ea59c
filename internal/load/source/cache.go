package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/partitura/partitura/internal/base/disk"
)

// cache is a folder of fetched files, or "" for none. Each is one line of
// JSON and then the body. It is only an aid, so a failure to use it is a miss.
type cache string

type cacheHeader struct {
	response
	// Digest tells a damaged copy from a whole one.
	Digest string `json:"digest"`
}

func userCache() cache {
	return cache(CacheFolder("imports"))
}

// CacheFolder returns the place of one kind of thing in the user's cache, or "" if they have none.
func CacheFolder(kind string) string {
	if folder := os.Getenv("PARTITURA_CACHE"); folder != "" {
		if absolute, err := filepath.Abs(folder); err == nil {
			return filepath.Join(absolute, kind)
		}
	}
	if folder, err := os.UserCacheDir(); err == nil {
		return filepath.Join(folder, "partitura", kind)
	}
	return ""
}

func hashOf(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func (c cache) file(address string) string {
	return filepath.Join(string(c), hashOf([]byte(withoutPassword(address))))
}

func (c cache) get(address string) (response, bool) {
	if c == "" {
		return response{}, false
	}
	stored, err := os.ReadFile(c.file(address))
	line, body, _ := bytes.Cut(stored, []byte("\n"))
	var header cacheHeader
	if err != nil || json.Unmarshal(line, &header) != nil || header.Digest != hashOf(body) {
		return response{}, false
	}
	header.body = body
	return header.response, true
}

// put replaces a copy in one step, because other processes share the folder.
func (c cache) put(address string, r response) {
	r.URL = withoutPassword(r.URL)
	line, err := json.Marshal(cacheHeader{r, hashOf(r.body)})
	if c != "" && err == nil {
		_ = disk.WritePrivate(c.file(address), slices.Concat(line, []byte("\n"), r.body), true)
	}
}
