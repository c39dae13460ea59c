package values

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

const versionComparer = "tosca.comparer.version"

type version struct {
	text string
	// numbers are the major, minor and fix versions.
	numbers   [3]int64
	qualifier string
	build     int64
}

// parseVersion reads MAJOR[.MINOR[.FIX[.QUALIFIER[-BUILD]]]]. Whether MINOR
// may be missing is for the caller to say.
func parseVersion(text string) (version, *fault) {
	v := version{text: text}
	parts := strings.SplitN(text, ".", len(v.numbers)+1)
	for i, part := range parts {
		var ok bool
		if i < len(v.numbers) {
			v.numbers[i], ok = versionNumber(part)
		} else {
			ok = v.qualify(part)
		}
		if !ok {
			return v, newFault(diag.CodeInvalidValue, "%s is not a version", Show(text)).
				withHint("a version is MAJOR.MINOR[.FIX[.QUALIFIER[-BUILD]]], such as 2.0.1 or 1.0.0.alpha-10")
		}
	}
	return v, nil
}

func versionNumber(text string) (int64, bool) {
	number, err := strconv.ParseInt(text, 10, 64)
	return number, err == nil && isDigits(text)
}

func (v *version) qualify(text string) (ok bool) {
	v.qualifier, ok = text, true
	if i := strings.LastIndexByte(text, '-'); i >= 0 && isDigits(text[i+1:]) {
		v.qualifier = text[:i]
		v.build, ok = versionNumber(text[i+1:])
	}
	return ok && v.qualifier != "" && !strings.HasSuffix(text, "-") && !strings.ContainsFunc(text, unicode.IsSpace)
}

func (v version) object() *data.Map {
	return data.NewMap(comparerKey, versionComparer, StringKey, v.text, OriginalKey, v.text,
		"major", v.numbers[0], "minor", v.numbers[1], "fix", v.numbers[2], "qualifier", v.qualifier, "build", v.build)
}

func (v version) compare(other version) (int, error) {
	if order := slices.Compare(v.numbers[:], other.numbers[:]); order != 0 {
		return order, nil
	}
	switch {
	case v.qualifier == other.qualifier:
		return cmp.Compare(v.build, other.build), nil
	case v.qualifier == "":
		return 1, nil
	case other.qualifier == "":
		return -1, nil
	}
	return 0, fmt.Errorf("the versions %s and %s have no order, as they differ only in their qualifiers", v.text, other.text)
}
