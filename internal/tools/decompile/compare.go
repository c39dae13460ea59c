package decompile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// comparer compares parts of Clouts, but for where they were written.
type comparer struct {
	// writer, if set, wrote the archive that the second of each pair is from.
	writer *writer
	// skipsProse is set where descriptions and metadata do not count.
	skipsProse bool
}

// same reports whether two parts of one Clout mean the same.
func same(a, b any) bool {
	_, differs := comparer{}.difference(a, b)
	return !differs
}

func sameType(a, b *data.Map) bool {
	_, differs := comparer{skipsProse: true}.difference(a, b)
	return !differs
}

// difference returns the path to the first difference.
func (c comparer) difference(a, b any) (path string, differs bool) {
	switch a := a.(type) {
	case *data.Map:
		other, isMap := b.(*data.Map)
		if !isMap {
			return "", true
		}
		return c.mapDifference(a, other)
	case []any:
		other, isList := b.([]any)
		if !isList || len(a) != len(other) {
			return "", true
		}
		for i := range a {
			if path, differs := c.difference(a[i], other[i]); differs {
				return fmt.Sprintf("[%d]%s", i, path), true
			}
		}
		return "", false
	case string:
		other, isText := b.(string)
		return "", !isText || !c.sameName(a, other)
	}
	return "", !data.Equal(a, b)
}

func (c comparer) sameName(a, b string) bool {
	return a == b || c.writer != nil && c.writer.isRenamed(a, b)
}

func (c comparer) mapDifference(a, b *data.Map) (string, bool) {
	if a == b {
		return "", false
	}
	if kind := values.KindOf(a); c.writer != nil && (kind == values.Scalar || kind == values.Timestamp) {
		return "", values.KindOf(b) != kind || !values.Equal(a.Get(values.NumberKey), b.Get(values.NumberKey), nil)
	}
	a, b = c.essence(a), c.essence(b)
	matched := 0
	for key, own := range a.All() {
		other, ok := b.Lookup(key)
		if !ok && c.writer != nil {
			if at := slices.IndexFunc(b.Keys(), func(name string) bool { return c.sameName(key, name) }); at >= 0 {
				_, other = b.At(at)
				ok = true
			}
		}
		if c.isIncidental(a, key, own) {
			continue
		}
		matched++
		if path, differs := c.difference(own, other); differs || !ok {
			return "." + key + path, true
		}
	}
	extra := ""
	for key, other := range b.All() {
		if !c.isIncidental(b, key, other) {
			matched--
			if !a.Has(key) {
				extra = cmp.Or(extra, "."+key)
			}
		}
	}
	return extra, matched != 0
}

// isIncidental tells our keys from a user's by their values, since a user's hold VALUEs or definitions.
func (c comparer) isIncidental(m *data.Map, key string, value any) bool {
	_, isMap := value.(*data.Map)
	switch key {
	case "location":
		_, hasRow := data.IntAt(asMap(value), graph.RowKey)
		return hasRow
	case "url", "row", "column":
		return !isMap && m.Has(graph.ArgumentsKey)
	case "description":
		return !isMap && c.skipsProse
	case "metadata":
		return c.skipsProse && asMap(value).Has("partitura.names")
	case "implicit", "requirement":
		// Whether a type demanded a requirement, and the position that an edge gives it.
		_, isText := value.(string)
		return c.writer != nil && !isMap && !isText
	case "nodeTypeName":
		return c.writer != nil && m.Has(graph.NodeTemplateNameKey)
	case "capabilityTypeName":
		return c.writer != nil && m.Has(graph.CapabilityNameKey)
	}
	return false
}

// essence puts the content of files in the place of their names, which the archive may change.
func (c comparer) essence(m *data.Map) *data.Map {
	if c.writer == nil {
		return m
	}
	if name, isArtifact := m.Get(graph.FilenameKey).(string); isArtifact {
		return c.fileEssence(name, without(m, "filename"))
	}
	primary, isImplemented := m.Get(graph.ImplementationKey).(string)
	if !isImplemented && data.ListAt(m, graph.DependenciesKey) == nil {
		return m
	}
	var files []any
	for _, name := range slices.Concat([]any{primary}, data.ListAt(m, graph.DependenciesKey), data.ListAt(m, graph.CompanionsKey)) {
		files = append(files, c.fileEssence(asString(name), data.MapAt(m, graph.FilesKey, asString(name))))
	}
	return with(without(m, "implementation", "dependencies", graph.CompanionsKey), "files", files)
}

func (c comparer) fileEssence(name string, file *data.Map) *data.Map {
	switch source := data.StringAt(file, graph.SourcePathKey); {
	case c.writer.files.packed[data.StringAt(file, graph.DigestKey)]:
		name = data.StringAt(file, graph.DigestKey)
	case file.Has(graph.RepositoryKey) || isURL(source):
		name = strings.TrimSpace(source)
	}
	return with(without(file, "sourcePath", "digest", "repository"), "file", name)
}
