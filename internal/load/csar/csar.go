// Package csar reads and writes TOSCA's Cloud Service Archives: zip, tar and
// tar.gz. An archive is read in memory and never unpacked to disk. Every
// fault in one is returned as diag.Problems.
package csar

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/partitura/partitura/diag"
)

// The limits on an archive; docs/limits.md lists them.
const (
	// MaxSize bounds an archive in bytes, both packed and unpacked.
	MaxSize = 1 << 30
	// MaxEntries bounds the number of its files and folders.
	MaxEntries = 100_000
)

// Format is a kind of archive.
type Format string

// The formats that TOSCA 2.0 names. TOSCA 1.x knows only Zip.
const (
	Zip     Format = "zip"
	Tar     Format = "tar"
	TarGzip Format = "tar.gz"
)

// HeadSize is how much of a file Detect needs.
const HeadSize = 512

// Detect returns the format of the archive that starts with head, or "".
func Detect(head []byte) Format {
	const tarMagicAt = 257
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return Zip
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return TarGzip
	case len(head) > tarMagicAt && (bytes.HasPrefix(head[tarMagicAt:], []byte("ustar\x00")) || bytes.HasPrefix(head[tarMagicAt:], []byte("ustar  \x00"))):
		return Tar
	}
	return ""
}

// FormatOf returns the format that a file's name calls for, or "".
func FormatOf(name string) Format {
	name = strings.ToLower(name)
	switch extension := path.Ext(name); {
	case extension == ".csar" || extension == ".zip":
		return Zip
	case extension == ".tar":
		return Tar
	case extension == ".tgz" || strings.HasSuffix(name, ".tar.gz"):
		return TarGzip
	}
	return ""
}

// IsYAML reports whether name ends as a YAML file's does.
func IsYAML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

func fault(file, format string, arguments ...any) diag.Problems {
	return diag.Problems{{Code: diag.CodeArchive, Range: diag.Range{File: file}, Message: fmt.Sprintf(format, arguments...)}}
}

func tooLarge(file string) diag.Problems {
	message := fmt.Sprintf("the archive's files are too large: the limit is %d GiB, unpacked", MaxSize>>30)
	return diag.Problems{{Code: diag.CodeLimit, Range: diag.Range{File: file}, Message: message}}
}

func tooMany(file string) diag.Problems {
	message := fmt.Sprintf("the archive has too many entries: the limit is %d", MaxEntries)
	return diag.Problems{{Code: diag.CodeLimit, Range: diag.Range{File: file}, Message: message}}
}
