package source

import (
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
)

// Listing has the digest of each file in a folder, by its path there. An empty
// folder has a slash at its end and no digest. A folder's digest is that of its Listing as JSON.
type Listing map[string]string

// ReadListing reads a listing that a Clout holds.
func ReadListing(text string) (Listing, error) {
	var listing Listing
	if json.Unmarshal([]byte(text), &listing) != nil {
		return nil, errors.New("the Clout has no list of its files")
	}
	for name := range listing {
		if !fs.ValidPath(strings.TrimSuffix(name, "/")) {
			return nil, errors.New("the list of its files names one outside it")
		}
	}
	return listing, nil
}
