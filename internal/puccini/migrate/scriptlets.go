package migrate

import (
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
)

// scriptlets returns the user's scripts from old.
func scriptlets(old *data.Map) *data.Map {
	all := &data.Map{}
	put := func(name string, source any) {
		path := strings.Split(name, ".")
		within(all, path[:len(path)-1]...).Set(path[len(path)-1], source)
	}
	var keep func(folder *data.Map, prefix string)
	keep = func(folder *data.Map, prefix string) {
		for key, entry := range folder.All() {
			if inner := asMap(entry); inner != nil {
				keep(inner, prefix+key+".")
			} else if !isPuccinisOwn(prefix + key) {
				put(prefix+key, entry)
			}
		}
	}
	keep(old, "")
	return all
}

func isPuccinisOwn(script string) bool {
	switch script {
	case "tosca.resolve", "tosca.coerce", "tosca.outputs", "tosca.lib.utils", "tosca.lib.traversal", "tosca.comparer.version":
		return true
	}
	_, name, ok := splitFunction(script)
	return ok && eval.IsFunction(name)
}
