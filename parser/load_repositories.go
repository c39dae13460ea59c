package parser

import (
	"maps"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/values"
)

// repository is a place that files are imported from, or artifacts kept in.
type repository struct {
	file       *file
	name       *node
	url        string
	credential *node
	unit       *unit
}

func (f outlineReader) readRepositories(n *node) {
	f.repositories = &data.Ordered[*repository]{}
	for name, body := range f.entries(n, `"repositories"`) {
		r := &repository{file: f.file, name: name, unit: f.newUnit()}
		outer := f.enter(r.unit)
		what := named("repository", name.Text)
		if body.Kind == yamltree.String {
			r.url = body.Text
		} else {
			m := f.fields(body, what)
			m.description(all)
			m.metadata(v20)
			r.url = f.text(m.need("url", all, name), m.section("url"))
			r.credential = m.harmless("credential", v1x)
			m.done()
		}
		f.enter(outer)
		f.repositories.Set(name.Text, r)
	}
}

// httpCredential takes the literal parts of the credential. Imports are read before any call could be evaluated.
func (r *repository) httpCredential() source.Credential {
	text := func(key string) string {
		if n := r.credential.Get(key); n != nil {
			return n.Text
		}
		return ""
	}
	return source.Credential{Protocol: text("protocol"), TokenType: text("token_type"), User: text("user"), Token: text("token")}
}

func (r *repository) credentialValue() *values.Value {
	if r.credential == nil {
		return nil
	}
	var schema *values.Schema
	if t := r.file.normative.types[dataFamily]["tosca.datatypes.Credential"]; t != nil {
		schema = &values.Schema{Type: r.file.dataTypeOf(t)}
	}
	return r.file.forValues().read(r.credential, schema, "the credential of "+named("repository", r.name.Text))
}

func (f *file) repositoryNamed(name *node) *repository {
	offerMembers(f.editor, name, "repository", f.repositories)
	found := lookUp(f.home, name.Text, func(ns *namespace) map[string]*repository { return ns.repositories })
	if found != nil {
		f.need(found.unit)
	} else if !f.incomplete {
		f.unknown(name, diag.CodeUnknownRepository, "unknown "+named("repository", name.Text), func() []string {
			return slices.Sorted(maps.Keys(f.home.repositories))
		})
	}
	return found
}
