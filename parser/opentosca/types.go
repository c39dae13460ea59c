package opentosca

import (
	"cmp"
	_ "embed"
	"encoding/xml"
	"iter"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/lazy"
	"github.com/partitura/partitura/internal/base/yamltree"
)

//go:embed base.yaml
var baseTypes []byte

const (
	baseNamespace = toscaNamespace + "/ToscaBaseTypes"
	hostedOn      = "tosca.relationships.HostedOn"
	connectsTo    = "tosca.relationships.ConnectsTo"
	dependsOn     = "tosca.relationships.DependsOn"
	machineType   = "opentosca.nodes.Machine"

	mostAncestors = 1000
)

// section says where the types of one kind stand in YAML, and what their roots derive from.
type section struct{ key, root string }

// sections has the kinds of type. YAML has no requirement types, so those only serve the translation.
var sections = map[string]section{
	"NodeType":         {"node_types", "opentosca.nodes.Root"},
	"RelationshipType": {"relationship_types", dependsOn},
	"CapabilityType":   {"capability_types", "tosca.capabilities.Root"},
	"ArtifactType":     {"artifact_types", "tosca.artifacts.Root"},
	"PolicyType":       {"policy_types", "tosca.policies.Root"},
	"RequirementType":  {},
}

// entityType is a type of any kind.
type entityType struct {
	typeKey
	// cloutName is its local name, unless a type of another namespace has that.
	cloutName string
	// element is nil for a type that is named and not defined.
	element *element
	parent  *entityType
	depth   int
	isOpen  bool
	// base, if set, is the normative type that takes the parent's place.
	base string
	// takesAnyCapability is set on a relationship type that leads to capabilities of the XML's own types.
	takesAnyCapability bool

	// These are its own members.
	properties                 data.Ordered[*property]
	hasKeys                    bool
	outputs                    data.Ordered[*element]
	requirements, capabilities data.Ordered[*port]
	interfaces                 data.Ordered[[]*operation]
	// implementations is nil until it is needed.
	implementations *[]*element
}

// ancestry yields the type itself, and then its ancestors.
func (e *entityType) ancestry() iter.Seq[*entityType] {
	return func(yield func(*entityType) bool) {
		for at := e; at != nil && yield(at); {
			at = at.parent
		}
	}
}

func (e *entityType) has(test func(*entityType) bool) bool {
	for ancestor := range e.ancestry() {
		if test(ancestor) {
			return true
		}
	}
	return false
}

func (e *entityType) derivesFrom(other *entityType) bool {
	return e.has(func(ancestor *entityType) bool { return ancestor == other })
}

// top returns the ancestor that derives from a normative type.
func (e *entityType) top() *entityType {
	for e.parent != nil && e.base == "" {
		e = e.parent
	}
	return e
}

// inherited returns the nearest member of a name, or nil.
func inherited[T any](e *entityType, name string, members func(*entityType) *data.Ordered[*T]) *T {
	for ancestor := range e.ancestry() {
		if member := members(ancestor).Get(name); member != nil {
			return member
		}
	}
	return nil
}

// typeNamed returns the type that an attribute names. One that cannot be found
// is reported with the given severity, and stands as a type with no members.
func (t *translator) typeNamed(kind string, e *element, attribute string, severity diag.Severity) *entityType {
	if e.Attribute(attribute) == "" {
		if severity == diag.Error {
			t.Required(e, attribute)
		}
		return t.defineType(typeKey{kind, xml.Name{Space: baseNamespace, Local: "Unknown" + kind}}, nil)
	}
	key := typeKey{kind, nameIn(e, attribute)}
	found := t.typeByKey(key)
	// OpenTOSCA's container knows its base types by their names alone.
	isBuiltIn := key.name.Space == baseNamespace && (found.base != "" || kind == "ArtifactType" || key.name.Local == "Root"+kind)
	if found.element == nil && !isBuiltIn {
		t.reportMissing(severity, kind, e, attribute)
	}
	return found
}

func (t *translator) typeByKey(key typeKey) *entityType {
	if known := t.typeOf[key]; known != nil {
		return known
	}
	return t.defineType(key, t.find(key))
}

func (t *translator) defineType(key typeKey, e *element) *entityType {
	if known := t.typeOf[key]; known != nil {
		return known
	}
	defined := &entityType{typeKey: key, cloutName: key.name.Local, element: e}
	if t.types.Has(key.kind+" "+defined.cloutName) || hasPrefix(defined.cloutName, "tosca.", "opentosca.") {
		defined.cloutName = "{" + key.name.Space + "}" + key.name.Local
	}
	t.typeOf[key] = defined
	t.types.Set(key.kind+" "+defined.cloutName, defined)
	if key.kind == "RelationshipType" {
		defined.base = relationshipBase(key.name.Local)
	}
	if e == nil {
		return defined
	}
	if key.name.Local == "" {
		t.Required(e, "name")
	}
	t.readParent(defined)
	t.readPropertyDefinitions(defined)
	t.readPorts(defined)
	t.readInterfaces(defined)
	return defined
}

func (t *translator) readParent(e *entityType) {
	from := e.element.First("DerivedFrom")
	if !refersBy(from, "typeRef") {
		return
	}
	// Only the parents of nodes and relationships bring operations.
	severity := diag.Warning
	if e.kind == "NodeType" || e.kind == "RelationshipType" {
		severity = diag.Error
	}
	var parent *entityType
	if t.openTypes < mostAncestors {
		e.isOpen = true
		t.openTypes++
		parent = t.typeNamed(e.kind, from, "typeRef", severity)
		t.openTypes--
	}
	switch {
	case parent == nil || parent.depth >= mostAncestors:
		t.Errorf(from, diag.CodeLimit, "the %s %q has too many ancestors: the limit is %d", e.kind, e.name.Local, mostAncestors)
	case parent.isOpen:
		t.Errorf(from, diag.CodeCycle, "the %s %q derives from itself", e.kind, e.name.Local)
	default:
		e.parent, e.depth = parent, parent.depth+1
		if parent.top().base == e.base {
			e.base = ""
		}
	}
	e.isOpen = false
}

// version is what Winery adds to a name, such as _1.0-w1-wip2.
var version = lazy.Regexp(`_([^_]*-)?w\d+(-wip\d+)?$`)

// relationshipBase returns the normative type that OpenTOSCA's base of this name means, or "".
func relationshipBase(name string) string {
	name = version().ReplaceAllString(name, "")
	switch strings.ToLower(strings.ReplaceAll(name[strings.LastIndexByte(name, '.')+1:], "_", "")) {
	case "hostedon", "deployedon":
		return hostedOn
	case "connectsto":
		return connectsTo
	case "dependson":
		return dependsOn
	}
	return ""
}

// chooseBases makes a Compute of each root type that only machines derive from.
func (t *translator) chooseBases() {
	others := map[*entityType]bool{}
	for _, n := range t.nodes.All() {
		others[n.typ.top()] = others[n.typ.top()] || !n.isLikeAMachine()
	}
	for top, hasOthers := range others {
		if !hasOthers {
			top.base = machineType
		}
	}
}

// putTypes adds the base types and those that have been read to a file.
func (t *translator) putTypes(file *node) {
	bases, _ := yamltree.Parse("", baseTypes)
	unplace(bases)
	file.Items = append(file.Items, bases.Items...)
	section := func(key string) *node {
		if file.Get(key) == nil {
			add(file, key, mapOf())
		}
		return file.Get(key)
	}
	for _, e := range t.types.All() {
		if key := sections[e.kind].key; key != "" {
			add(section(key), textAt(e.cloutName, e.element, "name"), t.writeType(e))
			for name := range e.interfaces.All() {
				if name != standard {
					add(section("interface_types"), e.interfaceType(name), e.writeInterface(name))
				}
			}
		}
	}
}

func unplace(n *node) {
	n.File = nil
	for _, item := range n.Items {
		unplace(item)
	}
}

func (t *translator) writeType(e *entityType) *node {
	parent, definers := cmp.Or(e.base, sections[e.kind].root), []*entityType{e}
	if e.base == "" && e.parent != nil {
		parent = e.parent.cloutName
	} else {
		// What the ancestors that the base replaces have defined stands here.
		for ancestor := range e.parent.ancestry() {
			definers = append(definers, ancestor)
		}
	}
	m := mapOf("derived_from", parent, "description", documentation(e.element), "metadata", metadataOf(e.element, "", ""))
	put(m, "properties", t.writePropertyDefinitions(definers))
	if e.takesAnyCapability {
		put(m, "valid_target_types", listOf(sections["CapabilityType"].root))
	}
	attributes, interfaces := mapOf(), mapOf()
	for name, output := range e.outputs.All() {
		if e.property(name) == nil && name != "state" {
			add(attributes, textAt(name, output, "name"), mapOf("type", "string"))
		}
	}
	for name := range e.interfaces.All() {
		if name != standard {
			add(interfaces, name, mapOf("type", e.interfaceType(name)))
		}
	}
	put(m, "attributes", attributes)
	e.putPorts(m)
	put(m, "interfaces", interfaces)
	return m
}
