package upgrade

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// format1Digests has a line for each script of the library of format 1: its
// name, and the first 8 bytes of the SHA-256 of each version that it had.
//
//go:embed format1.digests
var format1Digests string

// oldLibrary gives those digests by name.
type oldLibrary map[string]string

// usersScripts returns the scripts of a Clout of format 1 without those of the
// library, unless the user's own would break without them.
func usersScripts(folder *data.Map) *data.Map {
	old := oldLibrary{}
	for line := range strings.Lines(format1Digests) {
		name, digests, _ := strings.Cut(line, " ")
		old[name] = digests
	}
	kept := old.without(folder, "")
	for name, source := range graph.ScriptsIn(kept, "") {
		if old.isNeededBy(name, source) {
			return folder
		}
	}
	return kept
}

func (old oldLibrary) without(folder *data.Map, prefix string) *data.Map {
	kept := &data.Map{}
	for key, entry := range folder.All() {
		if inner, ok := entry.(*data.Map); ok {
			data.Put(kept, key, old.without(inner, prefix+key+"."))
		} else if source, ok := entry.(string); !ok || !old.has(prefix+key, source) {
			kept.Set(key, entry)
		}
	}
	return kept
}

func (old oldLibrary) has(name, source string) bool {
	digest := sha256.Sum256([]byte(source))
	return strings.Contains(old[name], fmt.Sprintf("%x", digest[:8]))
}

// isNeededBy reports whether a user's script relies on the inside of the old
// library, whose modules have since moved and changed.
func (old oldLibrary) isNeededBy(name, source string) bool {
	isReplacement := old[name] != ""
	if isReplacement && strings.Count(name, ".") > 1 {
		return true
	}
	for _, match := range regexp.MustCompile("\\brequire\\s*\\(\\s*['\"`]([^'\"`]+)").FindAllStringSubmatch(source, -1) {
		required := match[1]
		lost, isDocumented := documentedModules[required]
		switch {
		case isReplacement && strings.HasPrefix(required, "."),
			old[required] != "" && strings.Count(required, ".") > 1 && !isDocumented,
			lost != "" && regexp.MustCompile(`[.{,]\s*(`+lost+`)\s*[(,:}]`).MatchString(source):
			return true
		}
	}
	return false
}

// documentedModules remain. Each has a pattern of the undocumented functions that it has lost.
var documentedModules = map[string]string{
	"tosca.graph.graph":    "nearest",
	"tosca.graph.stages":   "",
	"tosca.planning.model": "",
	"tosca.planning.plans": "prepare|topology|verify|writtenNames",
}
