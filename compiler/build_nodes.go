package compiler

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/normal"
)

// wholeCandidate is the property under which a filter holds its conditions.
const wholeCandidate = "$node_filter"

func (b *builder) node(n *normal.Node) *data.Map {
	m := data.NewOrdered[any](8)
	m.Set(graph.NameKey, n.Name)
	b.putEntity(m, &n.Entity)
	putNames(m, graph.DirectivesKey, n.Directives)
	data.Put(m, graph.CountKey, n.Count)
	if bounds := n.CountBounds; bounds != nil && n.Count != nil {
		if m.Set(graph.MinCountKey, int64(bounds.Min)); bounds.Max != normal.Unbounded {
			m.Set(graph.MaxCountKey, int64(bounds.Max))
		}
	}
	data.Put(m, graph.CapabilitiesKey, byName(n.Capabilities, b.capability))
	data.Put(m, graph.RequirementsKey, each(n.Requirements, b.requirement))
	data.Put(m, graph.InterfacesKey, b.sharedInterfaces(n.Interfaces))
	data.Put(m, graph.ArtifactsKey, byName(n.Artifacts, b.artifact))
	data.Put(m, graph.WorkflowsKey, n.Workflows)
	putFilter(m, n.Filter)
	return putLocation(m, n.Range)
}

func (b *builder) capability(c *normal.Capability) (string, *data.Map) {
	if m := b.capabilities[c]; m != nil {
		return c.Name, m
	}
	m := b.putEntity(data.NewOrdered[any](4), &c.Entity)
	putCount(m, graph.MinRelationshipCountKey, c.Relationships.Min)
	if c.Relationships.Max != normal.Unbounded {
		m.Set(graph.MaxRelationshipCountKey, int64(c.Relationships.Max))
	}
	data.Put(m, graph.SoftMinimumKey, c.SoftMinimum)
	putNames(m, graph.ValidSourceTypesKey, c.ValidSourceTypes)
	putNames(m, graph.ValidRelationshipTypesKey, c.ValidRelationshipTypes)
	putNames(m, graph.DirectivesKey, c.Directives)
	b.capabilities[c] = m
	return c.Name, putLocation(m, c.Range)
}

func (b *builder) requirement(r *normal.Requirement) *data.Map {
	m := data.NewOrdered[any](6)
	m.Set(graph.NameKey, r.Name)
	data.Put(m, graph.NodeTemplateNameKey, r.Node)
	data.Put(m, graph.TargetIndexKey, r.TargetIndex)
	data.Put(m, graph.NodeTypeNameKey, r.NodeType)
	data.Put(m, graph.CapabilityNameKey, r.Capability)
	data.Put(m, graph.CapabilityTypeNameKey, r.CapabilityType)
	putFilter(m, r.Filter)
	data.Put(m, graph.CountKey, r.Count)
	data.Put(m, graph.OptionalKey, r.Optional)
	data.Put(m, graph.ImplicitKey, r.Implicit)
	data.Put(m, graph.AllocationKey, r.Allocation)
	putNames(m, graph.DirectivesKey, r.Directives)
	data.Put(m, graph.RelationshipKey, b.relationship(r.Relationship))
	return putLocation(m, r.Range)
}

func (b *builder) relationship(r *normal.Relationship) *data.Map {
	if m := b.relationships[r]; m != nil || r == nil {
		return m
	}
	m := &data.Map{}
	data.Put(m, graph.TemplateKey, r.Name)
	b.putEntity(m, &r.Entity)
	data.Put(m, graph.InterfacesKey, byName(r.Interfaces, b.iface))
	data.Put(m, graph.WorkflowsKey, r.Workflows)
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
	data.Put(m, graph.InputsKey, i.Inputs)
	data.Put(m, graph.OperationsKey, byName(i.Operations, operation))
	data.Put(m, graph.NotificationsKey, byName(i.Notifications, operation))
	return i.Name, m
}

func operation(op *normal.Operation) (string, *data.Map) {
	m := &data.Map{}
	data.Put(m, graph.DescriptionKey, op.Description)
	putImplementation(m, op.Implementation)
	data.Put(m, graph.InputsKey, op.Inputs)
	data.Put(m, graph.OutputsKey, op.Outputs)
	return op.Name, putLocation(m, op.Range)
}

func putImplementation(m *data.Map, impl *normal.Implementation) *data.Map {
	if impl == nil {
		return m
	}
	files := &data.Map{}
	nameOf := func(f *normal.File) string {
		known := putFile(&data.Map{}, f)
		data.Put(known, graph.ArtifactKey, f.Artifact)
		if f.ArtifactType != nil {
			known.Set(graph.TypeKey, f.ArtifactType.Name)
		}
		data.Put(known, graph.PropertiesKey, f.Properties)
		data.Put(files, f.Name, known)
		return f.Name
	}
	if impl.Primary != nil {
		m.Set(graph.ImplementationKey, nameOf(impl.Primary))
	}
	var dependencies []any
	for _, dependency := range impl.Dependencies {
		dependencies = append(dependencies, nameOf(dependency))
	}
	data.Put(m, graph.DependenciesKey, dependencies)
	var companions []any
	for _, companion := range impl.Companions {
		companions = append(companions, nameOf(companion))
	}
	data.Put(m, graph.CompanionsKey, companions)
	data.Put(m, graph.FilesKey, files)
	putCount(m, graph.TimeoutKey, impl.Timeout)
	data.Put(m, graph.HostKey, impl.Host)
	return m
}

func putFile(m *data.Map, f *normal.File) *data.Map {
	data.Put(m, graph.SourcePathKey, f.SourcePath)
	data.Put(m, graph.DigestKey, f.Digest)
	data.Put(m, graph.FolderKey, f.IsFolder)
	data.Put(m, graph.RepositoryKey, f.Repository)
	data.Put(m, graph.CredentialKey, f.Credential)
	data.Put(m, graph.ChecksumAlgorithmKey, f.ChecksumAlgorithm)
	data.Put(m, graph.ChecksumKey, f.Checksum)
	return m
}

func (b *builder) artifact(a *normal.Artifact) (string, *data.Map) {
	m := b.putEntity(&data.Map{}, &a.Entity)
	if a.File.Computed != nil {
		m.Set("file", a.File.Computed)
	} else {
		m.Set(graph.FilenameKey, a.File.Name)
	}
	putFile(m, a.File)
	data.Put(m, graph.TargetPathKey, a.TargetPath)
	data.Put(m, graph.VersionKey, a.Version)
	data.Put(m, graph.ChecksumAlgorithmKey, a.ChecksumAlgorithm)
	data.Put(m, graph.ChecksumKey, a.Checksum)
	return a.Name, putLocation(m, a.Range)
}
