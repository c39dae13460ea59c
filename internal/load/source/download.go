package source

import (
	"context"

	"github.com/partitura/partitura/internal/load/csar"
)

// IsFetchable reports whether a file's name in a Clout is a URL that Download reads.
func IsFetchable(name string) bool {
	return (schemeOf(name) == "http" || schemeOf(name) == "https") && parseURL(name).Host != ""
}

// Download returns a script or an artifact, as an import is fetched and through
// the same cache. WithCredential applies to ctx.
func Download(ctx context.Context, address string, offline bool) ([]byte, error) {
	web := newWebStore(offline)
	web.takesAnyFile = true
	fetched, err := web.fetch(ctx, address, csar.MaxSize)
	if err != nil {
		return nil, readError(location{web, address}, err)
	}
	return fetched.body, nil
}
