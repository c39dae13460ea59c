package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/normal"
)

// implementation is what runs for an operation. A bare name in it is an
// artifact of the node if there is one of that name, and else a file.
type implementation struct {
	primary      *artifactDef
	dependencies []*artifactDef
	timeout      int
	host         *node
}

func (f typeReader) readImplementation(n *node, owner string) *implementation {
	if n == nil {
		return nil
	}
	what := "the implementation of " + owner
	if n.IsScalar() {
		return &implementation{primary: f.readScript(n, what)}
	}
	m := f.fields(n, what)
	impl := &implementation{primary: f.readScript(m.get("primary", all), what)}
	for _, item := range f.list(m.part("dependencies", all)) {
		if dependency := f.readScript(item, "a dependency of "+owner); dependency != nil {
			impl.dependencies = append(impl.dependencies, dependency)
		}
	}
	impl.timeout, _ = f.count(m.part("timeout", since12))
	if host := m.get("operation_host", v12and13); f.isName(host, m.section("operation_host")) {
		hosts := []string{"SELF", "HOST", "SOURCE", "TARGET", "ORCHESTRATOR"}
		if impl.host = host; !slices.Contains(hosts, host.Text) {
			f.unknown(host, diag.CodeInvalidValue, "unknown "+named("operation host", host.Text), func() []string { return hosts })
		}
	}
	m.done()
	return impl
}

// readScript reads a name, or an artifact that is defined in place.
func (f typeReader) readScript(n *node, what string) *artifactDef {
	if n == nil {
		return nil
	}
	if n.Kind == yamltree.Map && n.Len() == 1 && n.Items[1].Kind == yamltree.Map {
		// It is defined under a name, which nothing can refer to.
		n = n.Items[1]
	}
	if n.IsScalar() && (f.isLeftEmpty(n, what) || !f.isName(n, what)) {
		return nil
	}
	a := f.refineArtifact(nil, n, n, what)
	if a.name == nil {
		return nil
	}
	a.mayNameArtifact = n.IsScalar()
	if a.typ != nil || a.properties != nil {
		a.inline = &assignee{what: what, at: n}
		f.later(func() { a.normal("", *a.inline) })
	}
	for _, key := range []string{"deploy_path", "artifact_version", "version"} {
		if value := n.Get(key); value != nil {
			f.warnf(value, diag.CodeNoEffect, "%q of %s is not kept", key, what).Hint = `define the artifact under its node's "artifacts", and name it here`
		}
	}
	return a
}

func (impl *implementation) normal(artifacts *data.Ordered[*artifactDef]) *normal.Implementation {
	if impl == nil {
		return nil
	}
	meant := func(a *artifactDef) *artifactDef {
		if named := artifacts.Get(a.name.Text); a.mayNameArtifact && named != nil && named.name != nil {
			return named
		}
		return a
	}
	locate := func(a *artifactDef) *normal.File {
		if named := meant(a); named != a {
			file := *named.locate()
			file.Artifact = a.name.Text
			return &file
		}
		return a.locate()
	}
	n := &normal.Implementation{Timeout: impl.timeout}
	if impl.host != nil {
		n.Host = impl.host.Text
	}
	if impl.primary != nil {
		n.Primary, n.Companions = locate(impl.primary), meant(impl.primary).findCompanions()
	}
	for _, dependency := range impl.dependencies {
		if impl.primary != nil && meant(dependency) == dependency {
			meant(impl.primary).lendFolder(dependency)
		}
		n.Dependencies = append(n.Dependencies, locate(dependency))
	}
	return n
}
