package parser

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/library"
)

const (
	normativePrefix = "tosca::"
	otherNamesKey   = "partitura.names"
)

// profileTrees caches the YAML of the built-in profiles, which runs share.
var profileTrees sync.Map

func profileTree(layer library.Layer) *node {
	parse, _ := profileTrees.LoadOrStore(layer.Name, sync.OnceValue(func() *node {
		root, _ := yamltree.Parse("tosca:"+layer.Name, layer.Data)
		return root
	}))
	return parse.(func() *node)()
}

// preloadNormative has another core parse the types that all 1.x profiles start from, if the entry file seems to be of one.
func preloadNormative(entry *source.File) {
	if bytes.Contains(entry.Data, []byte("tosca_simple_")) {
		go profileTree(library.ProfileLayers("simple-1.3")[0])
	}
}

// loadNormative names the normative types. All 1.x files of a template share
// those of the first one's version, so that they mean the same types.
func (r *run) loadNormative() {
	r.normative = newNamespace("")
	first := slices.IndexFunc(r.files, func(f *file) bool { return f.dialect.profile != "" })
	if first < 0 || r.quirks.Has(quirk.NoImplicitImport) {
		return
	}
	builtIn := &file{run: r, dialect: simpleDialect(v13, "simple-1.3"), home: newNamespace("")}
	builtIn.literalReader, builtIn.callReader = builtIn.forValues().newReaders()
	for _, layer := range library.ProfileLayers(r.files[first].dialect.profile) {
		for family := range familyCount {
			outlineReader{builtIn}.declareTypes(family, profileTree(layer).Get(family.section()))
		}
	}
	for _, t := range builtIn.types {
		r.addNormative(t)
	}
	for _, f := range r.files {
		for _, t := range f.types {
			r.replaceNormative(t)
		}
	}
	r.builtIn = builtIn
}

// suppliedType returns a type that tools build in, for a name that nothing defines.
func (r *run) suppliedType(family family, name string) *entityType {
	if r.builtIn == nil {
		return nil
	}
	if r.supplied == nil {
		r.supplied = newNamespace("")
		for family := range familyCount {
			for key, body := range profileTree(library.SuppliedTypes()).Get(family.section()).Entries() {
				t := &entityType{family: family, name: key.Text, file: r.builtIn, key: key, body: body}
				r.addNames(r.supplied, t)
			}
		}
	}
	t := r.supplied.types[family][name]
	if t != nil {
		r.canonical[family][t.normal.Name] = t
	}
	return t
}

// addNormative enters t under all its names, in the place of an earlier layer's type.
func (r *run) addNormative(t *entityType) {
	if earlier := r.normative.types[t.family][t.name]; earlier != nil && earlier.name == t.name {
		r.rename(earlier, t)
	}
	r.addNames(r.normative, t)
	r.canonical[t.family][t.normal.Name] = t
}

// addNames gives a built-in type its name in the Clout, and enters it under all its names.
func (r *run) addNames(ns *namespace, t *entityType) {
	others := strings.Fields(t.metadataText(otherNamesKey))
	t.normal.Name = normativePrefix + others[0]
	names := ns.types[t.family]
	names[t.name] = t
	for _, name := range others {
		isShort := isShortName(name)
		if isShort {
			names["tosca:"+name] = t
		}
		if !isShort || !r.quirks.Has(quirk.NoShortcuts) {
			names[name] = t
		}
	}
}

func (r *run) rename(old, replacement *entityType) {
	delete(r.canonical[old.family], old.normal.Name)
	for name, t := range r.normative.types[old.family] {
		if t == old {
			r.normative.types[old.family][name] = replacement
		}
	}
}

// replaceNormative lets a template's own copy of a normative type take its
// place. Many profiles ship such copies, and a second HostedOn would be
// unknown to the scripts that plan by it.
func (r *run) replaceNormative(t *entityType) {
	builtIn := r.normative.types[t.family][t.name]
	if builtIn == nil || builtIn.file.source != nil || t.isRepeat || t.isShadowed || t.file.dialect.profile == "" || isShortName(t.name) {
		return
	}
	if t.file.dialect.version&introducedIn(t.name) == 0 || r.wouldDeriveFrom(t, builtIn) {
		return
	}
	r.warnf(t.key, diag.CodeDuplicateName, "%s is normative, and this definition takes its place", t)
	r.rename(builtIn, t)
	t.normal.Name = builtIn.normal.Name
	r.canonical[t.family][t.normal.Name] = t
}

// introducedIn returns the versions that have a normative type. The built-in
// profiles of the earlier ones know it too, for the sake of imported files.
func introducedIn(name string) versions {
	switch name {
	case "tosca.capabilities.Compute", "tosca.capabilities.Network", "tosca.capabilities.Storage":
		return since11
	case "tosca.nodes.Abstract.Compute", "tosca.nodes.Abstract.Storage":
		return since12
	}
	return all
}

// wouldDeriveFrom reports whether t's parent is a normative type that is builtIn, or derives from it.
func (r *run) wouldDeriveFrom(t, builtIn *entityType) bool {
	own := t.file.home.types[t.family]
	for parent := t.body.Get("derived_from"); parent != nil; parent = t.body.Get("derived_from") {
		// A parent that the template defines too is replaced in its turn.
		if t = r.normative.types[t.family][parent.Text]; t == nil || t == builtIn || own[t.name] != nil {
			break
		}
	}
	return t == builtIn
}

// simpleProfileFiles finds the files of the Simple Profile for TOSCA 2.0.
// Its types get the normative names, which the scripts know.
func simpleProfileFiles(files []*file) map[*file]bool {
	members := map[*file]bool{}
	for _, f := range files {
		name, _, _ := strings.Cut(f.profileName, ":")
		if name == "org.oasis-open.simple" || name == "org.oasis-open.tosca.simple" {
			for _, member := range unprefixedClosure(f) {
				members[member] = true
			}
		}
	}
	return members
}

func isShortName(name string) bool {
	return !strings.HasPrefix(name, "tosca.")
}
