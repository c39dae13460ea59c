package csar

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// MetaPath is where every version of TOSCA looks for an archive's description.
// TOSCA 2.0 also looks at rootMetaPath.
const (
	MetaPath     = "TOSCA-Metadata/" + rootMetaPath
	rootMetaPath = "TOSCA.meta"
)

const (
	versionKey = "CSAR-Version"
	entryKey   = "Entry-Definitions"
	othersKey  = "Other-Definitions"
)

// Meta names an archive's templates, as paths from its root.
type Meta struct {
	Entry string
	// Others are templates that may substitute for the entry's nodes.
	Others []string
}

// metaField is one name and value of a TOSCA.meta file.
type metaField struct {
	value string
	place diag.Range
	line  string
}

func (f metaField) fault(format string, arguments ...any) diag.Problems {
	return diag.Problems{{Code: diag.CodeArchive, Range: f.place, Excerpt: f.line, Message: fmt.Sprintf(format, arguments...)}}
}

// parseMeta returns the first field of each name. Only the first block must
// be well formed: the others are not TOSCA's.
func parseMeta(file string, src []byte) (map[string]*metaField, error) {
	fields := map[string]*metaField{}
	var last *metaField
	number, inFirstBlock := 0, true
	for line := range strings.Lines(string(yamltree.Decode(src))) {
		number++
		line = strings.TrimRight(line, " \t\r\n")
		name, value, isField := strings.Cut(line, ":")
		field := &metaField{strings.TrimSpace(value), diag.Range{File: file, Line: number, Column: 1}, line}
		name = strings.TrimSpace(name)
		switch {
		case line == "":
			last, inFirstBlock = nil, len(fields) == 0
		case line[0] == '#':
		case last != nil && (line[0] == ' ' || line[0] == '\t'):
			last.value = strings.TrimSpace(last.value + " " + strings.TrimSpace(line))
		case !isField && inFirstBlock:
			return nil, field.fault(`a line of TOSCA.meta must have the form "Name: value"`)
		case fields[name] == nil:
			field.place.Column += len([]rune(strings.TrimSuffix(line, field.value)))
			fields[name], last = field, field
		case inFirstBlock && (name == entryKey || name == othersKey):
			return nil, field.fault("TOSCA.meta has %s twice", name)
		default:
			last = field
		}
	}
	return fields, nil
}

// splitNames splits at spaces, except between double quotes.
func splitNames(value string) (names []string, ok bool) {
	parts := strings.Split(value, `"`)
	for i, part := range parts {
		if i%2 == 1 {
			names = append(names, part)
			continue
		}
		// Commas are not in the specification, but ETSI's packages use them.
		names = append(names, strings.FieldsFunc(part, func(r rune) bool { return r == ' ' || r == '\t' || r == ',' })...)
	}
	return names, len(parts)%2 == 1
}

// text returns the TOSCA.meta file for m, in the version that suits the entry file.
func (m Meta) text(entry []byte) []byte {
	text := "TOSCA-Meta-File-Version: 1.1\n" + versionKey + ": 1.1\n"
	if root, _ := yamltree.Parse(m.Entry, entry); root != nil {
		if version := root.Get("tosca_definitions_version"); version != nil && strings.HasPrefix(version.Text, "tosca_2") {
			text = versionKey + ": 2.0\n"
		}
	}
	text += "Created-By: Partitura\n" + entryKey + ": " + m.Entry + "\n"
	if len(m.Others) > 0 {
		text += othersKey + ":"
		for _, name := range m.Others {
			if strings.ContainsAny(name, " \t,") {
				name = `"` + name + `"`
			}
			text += " " + name
		}
		text += "\n"
	}
	return []byte(text)
}
