package clout

import (
	"fmt"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/upgrade"
	"github.com/partitura/partitura/internal/puccini/migrate"
)

// open returns the Clout that a file holds, checked and in the current format.
func open(datum any, src string) (*data.Map, []graph.Flaw) {
	root, _ := datum.(*data.Map)
	if !root.Has(graph.VertexesKey) && !root.Has(graph.MetadataKey) || root.Has(toscaVersionKey) {
		return nil, []graph.Flaw{notAClout(datum)}
	}
	// Under a version that we do not know, the rest may mean anything.
	if flaws := checkVersions(root); flaws != nil {
		return nil, flaws
	}
	switch format := graph.FormatOf(root); {
	case isForeign(root):
		if flaws := graph.CheckOutline(root); flaws != nil || !migrate.IsPuccini(root) {
			return root, flaws
		}
		root = migrate.FromPuccini(root)
	case format == 1 && upgrade.IsCutShort(src):
		return nil, truncated(`its last line, "..."`)
	case format > 1 && !root.Has(graph.LibraryKey):
		return nil, truncated(`its last part, "library"`)
	case format > 1 && !root.Has(graph.OrderKey):
		return nil, []graph.Flaw{graph.NewFlaw(codec.Path{graph.OrderKey}, "is missing", "")}
	}
	root = upgrade.Clout(root)
	if flaws := graph.Check(root); flaws != nil || !root.Has(graph.OrderKey) {
		return root, flaws
	}
	return withoutOrder(root)
}

// fileOf is the inverse of open.
func fileOf(root *data.Map) *data.Map {
	if isForeign(root) {
		return root
	}
	return withOrder(root)
}

func flawsOf(root *data.Map) []graph.Flaw {
	if isForeign(root) {
		return graph.CheckOutline(root)
	}
	return graph.Check(root)
}

// isForeign reports whether a Clout has none of our marks.
func isForeign(root *data.Map) bool {
	return !data.MapAt(root, graph.MetadataKey).Has(graph.PartituraKey) && !root.Has(graph.LibraryKey)
}

func checkVersions(root *data.Map) []graph.Flaw {
	path := codec.Path{graph.MetadataKey, graph.PartituraKey, graph.FormatKey}
	switch format, ok := data.IntAt(data.MapAt(root, graph.MetadataKey, graph.PartituraKey), graph.FormatKey); {
	case format > graph.Format:
		flaw := graph.NewFlaw(path, fmt.Sprintf("is %d, and this program reads formats up to %d", format, graph.Format),
			"the Clout comes from a newer release of Partitura: use that one")
		flaw.Problem.Code = diag.CodeNewerFormat
		return []graph.Flaw{flaw}
	case ok && format < 1:
		return []graph.Flaw{graph.NewFlaw(path, fmt.Sprintf("is %d, but formats count from 1", format), "")}
	}
	switch version, ok := root.Get(graph.VersionKey).(string); {
	case !ok:
		return []graph.Flaw{graph.NewFlaw(codec.Path{graph.VersionKey}, fmt.Sprintf("must be the string %q", graph.Version), "")}
	case version != graph.Version:
		return []graph.Flaw{graph.NewFlaw(codec.Path{graph.VersionKey}, fmt.Sprintf("is %.40q, and this program reads Clout %s", version, graph.Version), "")}
	}
	return nil
}

func truncated(part string) []graph.Flaw {
	return []graph.Flaw{{Problem: diag.Problem{
		Code: diag.CodeTruncated, Message: "the Clout is truncated: it lacks " + part, Hint: "write the file again",
	}}}
}
