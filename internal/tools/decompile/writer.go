package decompile

import (
	"fmt"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// version is a version of TOSCA that can be written.
type version string

const (
	v13 version = "TOSCA 1.3"
	v20 version = "TOSCA 2.0"
)

// Entry is the service template's path in the archive.
const Entry = "service.yaml"

// profileFile holds the normative types of a 2.0 template, which has none built in.
const profileFile = "Definitions/simple-profile.yaml"

// writer writes a flat Clout in one version of TOSCA.
type writer struct {
	version     version
	root        *data.Map
	definitions *data.Map
	normative   *normativeTypes
	files       *archive
	// renamed gives the names that types and functions will have in the archive's Clout, where those differ.
	renamed      map[string]string
	repositories *data.Map
	// quantities are the built-in scalar types of 1.x that a 2.0 template must define.
	quantities data.Ordered[bool]
	inProfile  bool
	// owner names what is being written, and at is its place.
	owner string
	at    diag.Range
	// misfits are what only the other version can say. They are written as nearly as this one allows.
	misfits  problemSet
	warnings problemSet
}

func (w *writer) enter(kind, name string, thing *data.Map) {
	w.owner, w.at = fmt.Sprintf("%s %q", kind, name), graph.Location(thing)
}

// needs notes that only one version has a feature, and reports whether that is being written.
func (w *writer) needs(v version, feature string) bool {
	if w.version != v {
		w.misfits.add(diag.CodeNonStandard, w.at, "%s has %s, which %s lacks", w.owner, feature, w.version)
	}
	return w.version == v
}

// extension warns of a feature that we read and no version of TOSCA has.
func (w *writer) extension(feature string) {
	w.warnings.add(diag.CodeNonStandard, w.at, "%s has %s, which other TOSCA processors may not read", w.owner, feature)
}

// key picks the version's spelling.
func (w *writer) key(in13, in20 string) string {
	if w.version == v13 {
		return in13
	}
	return in20
}

// putIn is data.Put for a key that only one version has. In the other the key is left out.
func (w *writer) putIn(v version, m *data.Map, key string, value any) {
	if isSet(value) && w.needs(v, fmt.Sprintf("the key %q", key)) {
		m.Set(key, value)
	}
}

// putBetterIn is like putIn, for a key that our compiler reads in both versions.
func (w *writer) putBetterIn(v version, m *data.Map, key string, value any) {
	if isSet(value) {
		w.needs(v, fmt.Sprintf("the key %q", key))
		m.Set(key, value)
	}
}

// nameOf returns the name of the vertex with an ID.
func nameOf(root *data.Map, id string) string {
	return graph.Name(graph.Properties(graph.Vertex(root, id)))
}

func (w *writer) targets(vertex *data.Map, kinds ...string) (names []any) {
	for _, item := range graph.EdgesOut(vertex) {
		if slices.Contains(kinds, graph.Kind(asMap(item))) {
			names = append(names, nameOf(w.root, graph.TargetID(asMap(item))))
		}
	}
	return names
}

func (w *writer) metadata(m *data.Map) *data.Map {
	for key, value := range m.All() {
		if _, isText := value.(string); !isText {
			w.needs(v20, fmt.Sprintf("the metadata %q that is not text", key))
		}
	}
	return m
}

// write adds the template, and all that it names, to the archive. planned are the workflows made from plans.
func (w *writer) write(planned []*plannedWorkflow) {
	w.nameTypes()
	topology := graph.Topology(w.root)
	w.owner = "the template"
	metadata := w.metadata(data.MapAt(topology, graph.MetadataKey)).Clone()
	w.addScripts(metadata)
	types, functions, service := w.types(false), w.functions(), w.topology(planned)

	document := data.NewMap("tosca_definitions_version", w.key("tosca_simple_yaml_1_3", "tosca_2_0"))
	copyKeys(document, topology, "description")
	data.Put(document, "metadata", metadata)
	if w.version == v20 && w.writeProfile() {
		document.Set("imports", []any{data.NewMap("url", profileFile, "namespace", "tosca")})
	}
	data.Put(document, "repositories", w.repositories)
	for section, content := range types.All() {
		document.Set(section, content)
	}
	data.Put(document, "functions", functions)
	if w.version == v13 || service.Len() == 0 || service.Has("node_templates") {
		data.Put(document, w.key("topology_template", "service_template"), service)
	} else {
		service.Set("node_templates", &data.Map{})
		document.Set("service_template", service)
	}
	w.files.put(Entry, []byte(codec.YAMLText(document, codec.Source)))
}

// writeProfile reports whether there are normative types to import.
func (w *writer) writeProfile() bool {
	w.inProfile = true
	types := w.types(true)
	for name := range w.quantities.All() {
		section := data.MapAt(types, "data_types").Clone()
		section.Set(name, w.dataType(builtinQuantity(name)))
		types.Set("data_types", section)
	}
	w.inProfile = false
	if types.Len() == 0 {
		return false
	}
	// By this name the compiler knows the types to be the normative ones.
	document := data.NewMap("tosca_definitions_version", "tosca_2_0", "profile", "org.oasis-open.simple:2.0",
		"description", "The types of the Simple Profile that this archive uses.")
	for section, content := range types.All() {
		document.Set(section, content)
	}
	w.files.put(profileFile, []byte(codec.YAMLText(document, codec.Source)))
	return true
}
