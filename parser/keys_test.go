package parser_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
)

// versions is a set of TOSCA versions.
type versions uint16

const (
	v10 versions = 1 << iota
	v11
	v12
	v13
	v20

	v1x     = v10 | v11 | v12 | v13
	since11 = v11 | v12 | v13 | v20
	since12 = v12 | v13 | v20
	since13 = v13 | v20
	every   = v1x | v20
)

// loosely marks versions whose text deprecates a key, or has it only in an example or a remark.
// There it must compile, but may draw a warning.
func loosely(v versions) versions { return v << 8 }

var versionNames = map[versions]string{
	v10: "tosca_simple_yaml_1_0",
	v11: "tosca_simple_yaml_1_1",
	v12: "tosca_simple_yaml_1_2",
	v13: "tosca_simple_yaml_1_3",
	v20: "tosca_2_0",
}

// An entity is one kind of YAML map in the grammar.
type entity struct {
	name  string
	in    versions // the versions that have the entity
	text  string   // top-level entries in flow style, with @ for the entity's own
	needs string   // entries that it cannot do without, separated by "; "
	open  versions // the versions where any other key is a name or data, and so not refused
	keys  keys
}

// keys maps an entry to the versions that have its keyname. Entries that it needs beside it follow after
// "; ", and replace the entity's needs of the same name; one without a value only drops that need.
type keys map[string]versions

// and returns the rows of both; those of more replace rows of the same keyname.
func (k keys) and(more keys) keys {
	all := maps.Clone(k)
	for row := range more {
		maps.DeleteFunc(all, func(old string, _ versions) bool { return keyname(old) == keyname(row) })
	}
	maps.Copy(all, more)
	return all
}

func keyname(entry string) string {
	name, _, _ := strings.Cut(entry, ":")
	return name
}

// entries returns the entries of a table row, then those of the entity's needs that it leaves standing.
func (e entity) entries(row string, v versions) []string {
	var entries []string
	seen := map[string]bool{"": true}
	for entry := range strings.SplitSeq(spellFor(v, row+"; "+e.needs), "; ") {
		if !seen[keyname(entry)] && strings.Contains(entry, ":") {
			entries = append(entries, entry)
		}
		seen[keyname(entry)] = true
	}
	return entries
}

// spellFor fills in the parts of a text that each version writes in its own way.
func spellFor(v versions, text string) string {
	choose := func(set versions, inside, outside string) string {
		if v&set != 0 {
			return inside
		}
		return outside
	}
	return strings.NewReplacer(
		"<version>", versionNames[v],
		"<topology>", choose(v20, "service_template", "topology_template"),
		"<file>", choose(v20, "url", "file"),
		"<event>", choose(v11, "event_type", "event"),
		"<operations>", choose(since13, "operations: {", ""),
		"</operations>", choose(since13, "}", ""),
		"<notifications>", choose(since13, "notifications: {done: {}}", ""),
		"<repeatable>", choose(v20, "count_range: [0, 9]", "occurrences: [0, 9]"),
		"<filter>", choose(v20, "{$equal: [1, 1]}", "{properties: [{size: {equal: 1}}]}"),
		"<condition>", choose(v20, "{$equal: [1, 1]}", "[{load: [{equal: 1}]}]"),
		"<conditions>", choose(v20, "[{$equal: [1, 1]}]", "[{load: [{equal: 1}]}]"),
		"<requirement mappings>", choose(v20, "[{plug: [a, plug]}]", "{plug: [a, plug]}"),
		"<workflows>", choose(since11, "workflows: {w: {"+steps+"}}, ", ""),
		"<group attributes>", choose(since11, "attributes: {load: {type: integer}}", ""),
		"<source host>", choose(v20, "", "; operation_host: SOURCE"),
		"<input>", choose(v20, "in", "[in]"),
		"<output>", choose(v20, "out", "[out]"),
	).Replace(text)
}

// keyTypes is imported by every document of the test.
const keyTypes = `tosca_definitions_version: <version>
data_types:
  Record: {properties: {size: {type: integer}}}
artifact_types:
  Script: {properties: {size: {type: integer, required: false}}}
capability_types:
  Socket: {properties: {size: {type: integer, default: 1}}, attributes: {load: {type: integer}}}
interface_types:
  Life: {<operations>run: {description: Runs.}</operations>, <notifications>}
relationship_types:
  Cable:
    properties: {size: {type: integer, required: false}}
    attributes: {load: {type: integer}}
    interfaces: {life: {type: Life}}
node_types:
  Box:
    properties: {size: {type: integer, required: false}}
    attributes: {load: {type: integer}}
    capabilities: {socket: Socket}
    requirements: [{plug: {capability: Socket, relationship: Cable, <repeatable>}}]
    interfaces: {life: {type: Life}}
group_types:
  Shelf: {properties: {size: {type: integer, required: false}}, <group attributes>}
policy_types:
  Rule: {properties: {size: {type: integer, required: false}}}
`

// compileEntries compiles the entity with each entry on a line of its own, the first on line 2.
func (e entity) compileEntries(t *testing.T, v versions, entries []string, strict bool) (string, diag.Problems) {
	t.Helper()
	text := strings.Replace(e.text, "@", "\n "+strings.Join(entries, ",\n ")+"\n ", 1)
	if e.name != "file" && e.name != "import" || !strings.Contains(text, "imports:") {
		text = "imports: [types.yaml], " + text
	}
	text = spellFor(v, "{tosca_definitions_version: <version>, "+text+"}\n")
	files := fstest.MapFS{
		"main.yaml":  {Data: []byte(text)},
		"types.yaml": {Data: []byte(spellFor(v, keyTypes))},
		"kit.yaml":   {Data: []byte("tosca_definitions_version: tosca_2_0\nprofile: kit\n")},
		"run.sh":     {Data: []byte("true\n")},
		"twice.js":   {Data: []byte("exports.evaluate = (n) => 2 * n;\n")},
	}
	options := compiler.Options{FS: files, Paths: []string{"."}, Unresolved: true, Offline: true, Strict: strict}
	_, problems := compiler.Compile(t.Context(), "main.yaml", options)
	return text, problems
}

func refusesLine(problems diag.Problems, line int) bool {
	return slices.ContainsFunc(problems, func(p diag.Problem) bool {
		return p.Severity == diag.Error && p.Range.Line == line && (p.Code == "wrong-version" || p.Code == "unknown-key")
	})
}

func forEachEntity(t *testing.T, test func(t *testing.T, e entity, v versions)) {
	t.Helper()
	for _, e := range grammar {
		for v, versionName := range versionNames {
			if e.in&v != 0 {
				t.Run(fmt.Sprintf("%s/%s", e.name, versionName), func(t *testing.T) {
					t.Parallel()
					test(t, e, v)
				})
			}
		}
	}
}

func TestKeysByVersion(t *testing.T) {
	forEachEntity(t, func(t *testing.T, e entity, v versions) {
		for row, has := range e.keys {
			belongs := has&(v|loosely(v)) != 0
			text, problems := e.compileEntries(t, v, e.entries(row, v), has&loosely(v) == 0)
			fault := ""
			switch {
			case belongs && problems.HasErrors():
				fault = "accepted"
			case !belongs && e.open&v == 0 && !refusesLine(problems, 2):
				fault = "refused"
			}
			if fault != "" {
				t.Errorf("%s is not %s:\n%v\n%s", keyname(row), fault, problems, text)
			}
		}
	})
}

// proposalKeys are keynames of other entities that the TOSCA Workflow Proposal gives to these as well.
var proposalKeys = map[string][]string{
	"node type":               {"workflows"},
	"node template":           {"workflows"},
	"relationship type":       {"workflow", "workflows"},
	"relationship template":   {"workflow", "workflows"},
	"relationship assignment": {"workflow", "workflows"},
	"step":                    {"node", "preconditions", "requirement"},
	"precondition":            {"attributes", "node", "requirement", "requirements"},
}

// TestKeysOfOtherEntities gives each entity all the keynames that only others have.
func TestKeysOfOtherEntities(t *testing.T) {
	known := map[string]bool{}
	for _, e := range grammar {
		for row := range e.keys {
			known[keyname(row)] = true
		}
	}
	forEachEntity(t, func(t *testing.T, e entity, v versions) {
		if e.open&v != 0 {
			return
		}
		foreign := maps.Clone(known)
		for row := range e.keys {
			delete(foreign, keyname(row))
		}
		for _, name := range proposalKeys[e.name] {
			delete(foreign, name)
		}
		names := slices.Sorted(maps.Keys(foreign))
		var entries []string
		for _, name := range names {
			entries = append(entries, name+": x")
		}
		_, problems := e.compileEntries(t, v, append(entries, e.entries("", v)...), true)
		for i, name := range names {
			if !refusesLine(problems, 2+i) {
				t.Errorf("%s is not refused", name)
			}
		}
	})
}
