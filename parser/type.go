package parser

import (
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// family is a kind of type. Each has its own names.
type family int

const (
	dataFamily family = iota
	artifactFamily
	capabilityFamily
	interfaceFamily
	relationshipFamily
	nodeFamily
	groupFamily
	policyFamily
	familyCount
)

func (f family) word() string {
	return [...]string{"data", "artifact", "capability", "interface", "relationship", "node", "group", "policy"}[f]
}

func (f family) String() string  { return f.word() + " type" }
func (f family) section() string { return f.word() + "_types" }

type progress uint8

const (
	declared progress = iota
	linking
	linked
	completed
)

type definitions = data.Ordered[*values.Definition]

// entityType is a type of any family. After link its ancestry is known, and
// after complete its members, inherited ones included. A member that a type
// does not refine is its parent's pointer.
type entityType struct {
	family    family
	name      string
	file      *file
	key, body *node
	progress  progress
	// isRepeat is set on a second, equal definition of a name.
	isRepeat bool
	// isShadowed is set where another definition of its name is used.
	isShadowed bool
	unit       *unit
	// isInTable is set once the Clout's table of definitions needs the type.
	isInTable bool

	normal normal.Type
	parent *entityType
	depth  int
	// leap is an ancestor, chosen so that any other is a logarithmic number of steps away.
	leap *entityType
	// broken is set where an ancestor is unknown or a section is lost, so any member may be missing.
	broken bool

	description, version string
	metadata             *data.Map
	members
	// workflows are the type's own, as a Clout holds them.
	workflows *data.Map

	// data is a data type's content, and scalar that of one derived from scalar.
	data   *values.Type
	scalar *scalarUnits
}

// members is what a type hands down.
type members struct {
	properties, attributes *definitions
	capabilities           *data.Ordered[*capabilityDef]
	requirements           *data.Ordered[*requirementDef]
	interfaces             *data.Ordered[*interfaceDef]
	artifacts              *data.Ordered[*artifactDef]
	triggers               *data.Ordered[*triggerDef]
	// operations is an interface type's content.
	operations *interfaceDef
	// These limit what may be connected, grouped or governed. Nil allows all.
	validSources, validTargets, validCapabilities, validRelationships []*entityType

	mimeType       string
	fileExtensions []string
}

func (t *entityType) String() string {
	return named(t.family.String(), t.name)
}

// inherited returns what a template or a derived type gets from t, which may be nil.
func (t *entityType) inherited() *members {
	if t == nil {
		return &members{}
	}
	return &t.members
}

func (t *entityType) metadataText(key string) string {
	if value := t.body.Get("metadata").Get(key); value != nil {
		return value.Text
	}
	return ""
}

// inClout returns the type's name and ancestry in the Clout, and nil for no type.
func (t *entityType) inClout() *normal.Type {
	if t == nil || t.broken {
		return nil
	}
	return &t.normal
}

func (t *entityType) cloutName() string {
	if t == nil {
		return ""
	}
	return t.normal.Name
}

func cloutNames(types []*entityType) []string {
	var names []string
	for _, t := range types {
		names = append(names, t.normal.Name)
	}
	return names
}

// complete reads the type's body on top of its parent's members. A nil type stays nil.
func (t *entityType) complete() *entityType {
	if t == nil {
		return nil
	}
	if t.link(); t.progress == completed {
		return t
	}
	t.progress = completed
	defer t.file.enter(t.file.enter(t.unit))
	if t.parent != nil {
		t.members = t.parent.complete().members
		t.broken = t.broken || t.parent.broken
	}
	if !t.file.canInherit(t.key, 0) {
		t.members, t.broken = members{}, true
	}
	defer t.countCopies()
	f, before := t.file.forTypes(), len(t.file.problems)
	m := f.fields(t.body, t.String())
	m.get("derived_from", all)
	t.description = m.description(all)
	if t.metadata = m.metadata(since11); f.source == nil {
		t.metadata.Delete(otherNamesKey)
	}
	if version := m.get("version", all); version != nil {
		f.aside(func() { t.version = f.typeVersion(version, m.section("version")) })
	}
	switch t.family {
	case dataFamily:
		t.completeDataType(m)
	case interfaceFamily:
		t.completeInterfaceType(m)
		return t
	default:
		t.readMembers(m)
	}
	m.done()
	t.broken = t.broken || f.problems[before:].HasErrors() && m.losesMembers()
	return t
}

// typeVersion checks a type's version. Its text is all that is kept, so a
// number is as good as a string.
func (f typeReader) typeVersion(n *node, what string) string {
	quoted := *n
	if n.Kind == yamltree.Float {
		quoted.Kind = yamltree.String
	}
	f.readLiteral(&quoted, builtin("version"), what)
	return n.Text
}

func (t *entityType) readMembers(m *fields) {
	f := t.file.forTypes()
	t.properties = f.refineAll(t.properties, m.get("properties", all), property, m.what, t.openness())
	readAttributes := func(in versions) {
		t.attributes = f.refineAll(t.attributes, m.get("attributes", in), attribute, m.what, t.openness())
	}
	switch t.family {
	case artifactFamily:
		if mimeType := m.text("mime_type", all); mimeType != "" {
			t.mimeType = mimeType
		}
		if extensions := f.names(m.part("file_ext", all)); extensions != nil {
			t.fileExtensions = texts(extensions)
		}
	case capabilityFamily:
		readAttributes(all)
		t.validSources = f.narrow(t.validSources, nodeFamily, m.either("valid_source_types", "valid_source_node_types"), m.what)
		t.validRelationships = f.narrow(t.validRelationships, relationshipFamily, m.get("valid_relationship_types", v20), m.what)
	case relationshipFamily:
		readAttributes(all)
		t.interfaces = f.refineInterfaces(t.interfaces, m.get("interfaces", all), interfaceOwner{what: m.what, broken: t.broken})
		t.validCapabilities = f.validTargetTypes(t.validCapabilities, m)
		t.validSources = f.narrow(t.validSources, nodeFamily, m.get("valid_source_node_types", v20), m.what)
		t.validTargets = f.narrow(t.validTargets, nodeFamily, m.get("valid_target_node_types", v20), m.what)
		t.readTargetNodeTypes(m)
		t.workflows = f.forWorkflows().readWeavings(m.alias("workflows", "workflow"), t.interfaces, t.broken, m.what)
	case nodeFamily:
		t.admitAnyManager()
		readAttributes(all)
		t.capabilities = f.refineCapabilities(t, m.get("capabilities", all))
		t.requirements = f.refineRequirements(t, m.get("requirements", all))
		t.artifacts = f.refineArtifacts(t.artifacts, m.get("artifacts", all), m.what)
		t.interfaces = f.refineInterfaces(t.interfaces, m.get("interfaces", all), interfaceOwner{what: m.what, broken: t.broken})
		t.workflows = f.forWorkflows().readNodeWorkflows(m, t.interfaces, t.broken)
	case groupFamily:
		readAttributes(since11)
		t.validTargets = f.nodeOrGroupTypes(t.validTargets, m, "members")
		t.interfaces = f.refineInterfaces(t.interfaces, m.get("interfaces", upTo12), interfaceOwner{what: m.what, broken: t.broken})
		t.capabilities = f.refineCapabilities(t, m.get("capabilities", v11|v12))
		t.requirements = f.refineRequirements(t, m.get("requirements", v11|v12))
	case policyFamily:
		t.validTargets = f.nodeOrGroupTypes(t.validTargets, m, "targets")
		t.triggers = f.forWorkflows().declareTriggers(t.triggers, m.get("triggers", since11), m.what)
	}
}

func (t *entityType) openness() openness {
	if t.broken {
		return uncertain
	}
	return open
}

// checkTypes completes every type and function that the user wrote, used or not.
func (r *run) checkTypes() {
	for _, f := range r.files {
		for _, fn := range f.functions {
			fn.complete()
		}
	}
	for _, f := range r.files {
		for _, t := range f.types {
			if !t.isRepeat {
				t.complete()
				// What waits for a check would otherwise stay in memory until the last type.
				r.runChecks()
			}
		}
		for _, repo := range f.repositories.All() {
			outer := r.enter(repo.unit)
			repo.credentialValue()
			r.enter(outer)
		}
	}
	r.runChecks()
}
