// Package upgrade brings the Clouts of earlier releases to the current format.
package upgrade

import (
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Clout returns root in the current format. Format 1 has its source order in
// the order of its keys, which is how a Clout holds it in memory. It allowed
// any key, so those that users' scripts added are declared as their own.
func Clout(root *data.Map) *data.Map {
	if graph.FormatOf(root) != 1 {
		return root
	}
	return graph.Adopt(fromFormat1(root))
}

// IsCutShort reports whether a file of format 1 lacks the end that its first line promises.
func IsCutShort(src string) bool {
	firstLine, _, _ := strings.Cut(src, "\n")
	return strings.Contains(firstLine, `"  # complete only with its last line`) && !strings.Contains(src, "\n...")
}

func fromFormat1(root *data.Map) *data.Map {
	root = data.With(root, []string{graph.MetadataKey, graph.PartituraKey, graph.FormatKey}, int64(graph.Format))
	root.Set(graph.LibraryKey, graph.Library())
	if folder := data.MapAt(root, graph.ScriptletsPath...); folder != nil {
		root = data.With(root, graph.ScriptletsPath, usersScripts(folder))
	}
	for id, vertex := range graph.Vertexes(root, graph.Plan) {
		if previous := data.MapAt(graph.Properties(vertex), graph.PreviousKey); graph.FormatOf(previous) == 1 {
			root = data.With(root, []string{graph.VertexesKey, id, graph.PropertiesKey, graph.PreviousKey}, fromFormat1(previous))
		}
	}
	return root
}
