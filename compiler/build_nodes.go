package compiler

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/normal"
)

// wholeCandidate is the property under which a filter holds its conditions.
const wholeCandidate = "$node_filter"

func (b *builder) node(n *normal.Node) *data.Map {
	m := data.NewOrdered[any](8)
	m.Set("name", n.Name)
	b.putEntity(m, &n.Entity)
	putNames(m, "directives", n.Directives)
	data.Put(m, "count", n.Count)
	data.Put(m, "capabilities", byName(n.Capabilities, b.capability))
	data.Put(m, "requirements", each(n.Requirements, b.requirement))
	data.Put(m, "interfaces", b.sharedInterfaces(n.Interfaces))
	data.Put(m, "artifacts", byName(n.Artifacts, b.artifact))
	data.Put(m, "workflows", n.Workflows)
	putFilter(m, n.Filter)
	return putLocation(m, n.Range)
}

func (b *builder) capability(c *normal.Capability) (string, *data.Map) {
	if m := b.capabilities[c]; m != nil {
		return c.Name, m
	}
	m := b.putEntity(data.NewOrdered[any](4), &c.Entity)
	putCount(m, "minRelationshipCount", c.Relationships.Min)
	if c.Relationships.Max != normal.Unbounded {
		m.Set("maxRelationshipCount", int64(c.Relationships.Max))
	}
	data.Put(m, "softMinimum", c.SoftMinimum)
	putNames(m, "validSourceTypes", c.ValidSourceTypes)
	putNames(m, "validRelationshipTypes", c.ValidRelationshipTypes)
	putNames(m, "directives", c.Directives)
	b.capabilities[c] = m
	return c.Name, putLocation(m, c.Range)
}

func (b *builder) requirement(r *normal.Requirement) *data.Map {
	m := data.NewOrdered[any](6)
	m.Set("name", r.Name)
	data.Put(m, "nodeTemplateName", r.Node)
	data.Put(m, "targetIndex", r.TargetIndex)
	data.Put(m, "nodeTypeName", r.NodeType)
	data.Put(m, "capabilityName", r.Capability)
	data.Put(m, "capabilityTypeName", r.CapabilityType)
	putFilter(m, r.Filter)
	data.Put(m, "count", r.Count)
	data.Put(m, "optional", r.Optional)
	data.Put(m, "implicit", r.Implicit)
	data.Put(m, "allocation", r.Allocation)
	putNames(m, "directives", r.Directives)
	data.Put(m, "relationship", b.relationship(r.Relationship))
	return putLocation(m, r.Range)
}

func (b *builder) relationship(r *normal.Relationship) *data.Map {
	if m := b.relationships[r]; m != nil || r == nil {
		return m
	}
	m := &data.Map{}
	data.Put(m, "template", r.Name)
	b.putEntity(m, &r.Entity)
	data.Put(m, "interfaces", byName(r.Interfaces, b.iface))
	data.Put(m, "workflows", r.Workflows)
	b.relationships[r] = m
	return m
}

func putFilter(m *data.Map, filter normal.Filter) {
	child := func(parent *data.Map, key string) *data.Map {
		if !parent.Has(key) {
			parent.Set(key, &data.Map{})
		}
		return data.MapAt(parent, key)
	}
	for _, clause := range filter {
		var properties *data.Map
		if clause.Capability == "" {
			properties = child(m, "nodeTemplatePropertyValidators")
		} else {
			properties = child(child(m, "capabilityPropertyValidators"), clause.Capability)
		}
		if clause.Test == nil {
			continue
		}
		name := clause.Property
		if name == "" {
			name = wholeCandidate
		}
		properties.Set(name, append(data.ListAt(properties, name), clause.Test))
	}
}

func (b *builder) sharedInterfaces(list []*normal.Interface) *data.Map {
	if len(list) == 0 {
		return nil
	}
	if b.interfaceLists[&list[0]] == nil {
		b.interfaceLists[&list[0]] = byName(list, b.iface)
	}
	return b.interfaceLists[&list[0]]
}

func (b *builder) iface(i *normal.Interface) (string, *data.Map) {
	m := &data.Map{}
	b.putType(m, i.Type)
	data.Put(m, "inputs", i.Inputs)
	data.Put(m, "operations", byName(i.Operations, operation))
	data.Put(m, "notifications", byName(i.Notifications, operation))
	return i.Name, m
}

func operation(op *normal.Operation) (string, *data.Map) {
	m := &data.Map{}
	data.Put(m, "description", op.Description)
	putImplementation(m, op.Implementation)
	data.Put(m, "inputs", op.Inputs)
	data.Put(m, "outputs", op.Outputs)
	return op.Name, putLocation(m, op.Range)
}

func putImplementation(m *data.Map, impl *normal.Implementation) *data.Map {
	if impl == nil {
		return m
	}
	files := &data.Map{}
	nameOf := func(f *normal.File) string {
		known := putFile(&data.Map{}, f)
		data.Put(known, "artifact", f.Artifact)
		if f.ArtifactType != nil {
			known.Set("type", f.ArtifactType.Name)
		}
		data.Put(files, f.Name, known)
		return f.Name
	}
	if impl.Primary != nil {
		m.Set("implementation", nameOf(impl.Primary))
	}
	var dependencies []any
	for _, dependency := range impl.Dependencies {
		dependencies = append(dependencies, nameOf(dependency))
	}
	data.Put(m, "dependencies", dependencies)
	data.Put(m, "files", files)
	putCount(m, "timeout", impl.Timeout)
	data.Put(m, "host", impl.Host)
	return m
}

func putFile(m *data.Map, f *normal.File) *data.Map {
	data.Put(m, "sourcePath", f.SourcePath)
	data.Put(m, "digest", f.Digest)
	data.Put(m, "repository", f.Repository)
	data.Put(m, "credential", f.Credential)
	return m
}

func (b *builder) artifact(a *normal.Artifact) (string, *data.Map) {
	m := b.putEntity(&data.Map{}, &a.Entity)
	m.Set("filename", a.File.Name)
	putFile(m, a.File)
	data.Put(m, "targetPath", a.TargetPath)
	data.Put(m, "version", a.Version)
	data.Put(m, "checksumAlgorithm", a.ChecksumAlgorithm)
	data.Put(m, "checksum", a.Checksum)
	return a.Name, putLocation(m, a.Range)
}
