package opentosca

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
)

// nodeTemplate is a node, under its ID.
type nodeTemplate struct {
	id                         string
	element                    *element
	typ                        *entityType
	values                     assignments
	fewest, most               int
	requirements, capabilities *data.Ordered[*portUse]
	relations                  []*relation
	// host is nil at the bottom of a stack. hasOpenHost says that merging may yet put one there.
	host        *nodeTemplate
	hasOpenHost bool
	artifacts   []*deploymentArtifact
	operations  data.Ordered[*implemented]
	// written has the names under which operations store outputs, and attributes those that begin with a value.
	written    map[string]bool
	attributes data.Ordered[*node]
	// createdBy names the host's operation that would create it, if only OpenTOSCA can run that.
	createdBy string
}

// relation is a relationship template or, with no target, an open requirement.
type relation struct {
	id                      string
	element                 *element
	typ                     *entityType
	values                  assignments
	source, target          *nodeTemplate
	requirement, capability *portUse
	operations              data.Ordered[*implemented]
}

// end is what an ID names: a node, or one of its ports.
type end struct {
	element       *element
	node          *nodeTemplate
	port          *portUse
	isRequirement bool
}

// addEnd lets relationships name a node or a port. Winery repeats the IDs of ports when
// it copies a node, which matters only to a relationship that names one.
func (t *translator) addEnd(e *element, named end) {
	id := e.Attribute("id")
	earlier, isTaken := t.ends[id]
	named.element = e
	switch {
	case id == "":
	case !isTaken || earlier.port != nil && named.port == nil:
		t.ends[id] = named
	case named.port == nil:
		t.Errorf(e, diag.CodeDuplicateName, "the ID %q is used on line %d already", id, earlier.element.At.Line)
	case earlier.port != nil:
		t.ends[id] = end{element: earlier.element, port: earlier.port}
	}
}

// relationID tells apart the relationships to which Winery has given one ID. Nothing refers to them by it.
func (t *translator) relationID(e *element) string {
	written := t.Required(e, "id")
	id := written
	if t.relationIDs[written] > 0 {
		id = written + "~" + strconv.Itoa(t.relationIDs[written]+1)
		t.Warnf(e, diag.CodeDuplicateName, "an earlier relationship has the ID %q, so this one is named %q", written, id)
	}
	t.relationIDs[written]++
	return id
}

// endNamed returns the zero end after reporting a reference that leads nowhere.
func (t *translator) endNamed(e *element, attribute string, severity diag.Severity) end {
	id := e.Attribute(attribute)
	named, isKnown := t.ends[id]
	problem := diag.Problem{Severity: severity, Code: diag.CodeUnknownNode, Range: e.AttributeAt(attribute)}
	switch {
	case named.node != nil:
		return named
	case isKnown:
		problem.Message = fmt.Sprintf("the ID %q names several requirements or capabilities", id)
	default:
		problem.Message = fmt.Sprintf("no node, requirement or capability has the ID %q", id)
		if len(t.Problems) < 50 {
			problem.Hint = spell.Hint(id, slices.Sorted(maps.Keys(t.ends)))
		}
	}
	t.Add(problem)
	return end{}
}

func (t *translator) readTopology(service *element) {
	for e := range service.All("TopologyTemplate", "NodeTemplate") {
		t.readNode(e)
	}
	for e := range service.All("TopologyTemplate", "RelationshipTemplate") {
		t.readRelation(e)
	}
	for _, n := range t.nodes.All() {
		t.settleRequirements(n)
	}
	t.checkStacks()
}

func (t *translator) readNode(e *element) {
	typ := t.typeNamed("NodeType", e, "type", diag.Error)
	n := &nodeTemplate{
		id: t.Required(e, "id"), element: e, typ: typ, fewest: t.bound(e, "minInstances"), most: t.bound(e, "maxInstances"),
		requirements: usesOf(typ, requirementsOf), capabilities: usesOf(typ, capabilitiesOf), written: map[string]bool{},
	}
	if e.Attribute("maxInstances") == "" {
		n.most = max(n.fewest, 1)
	} else if n.most != unbounded && n.most < n.fewest {
		t.Errorf(e, diag.CodeInvalidCount, "the maxInstances of node %q is below its minInstances", n.id)
	}
	t.addEnd(e, end{node: n})
	t.nodes.Set(n.id, n)
	t.assign(&n.values, typ, keysIn(e))
	for listing := range e.All("Requirements", "Requirement") {
		t.readListing(n, listing, n.requirements, &typ.requirements)
	}
	for listing := range e.All("Capabilities", "Capability") {
		t.readListing(n, listing, n.capabilities, &typ.capabilities)
	}
	t.readDeploymentArtifacts(n)
	t.readPolicies(e, n)
}

func (t *translator) readRelation(e *element) {
	r := &relation{id: t.relationID(e), element: e, typ: t.typeNamed("RelationshipType", e, "type", diag.Error)}
	var ends [2]end
	for i, name := range []string{"SourceElement", "TargetElement"} {
		if ref := e.First(name); ref == nil {
			t.Errorf(e, diag.CodeMissingKey, "relationship %q needs a %s", r.id, name)
		} else if ends[i] = t.endNamed(ref, "ref", diag.Error); ends[i].port != nil && ends[i].isRequirement != (i == 0) {
			t.Errorf(ref, diag.CodeInvalidTarget, "a relationship leads from a node or a requirement to a node or a capability")
		}
	}
	if r.source, r.requirement, r.target, r.capability = ends[0].node, ends[0].port, ends[1].node, ends[1].port; r.source != nil && r.target != nil {
		t.assign(&r.values, r.typ, keysIn(e))
		t.addRelation(r)
	}
}

func (t *translator) addRelation(r *relation) {
	for _, use := range []*portUse{r.requirement, r.capability} {
		if use != nil {
			use.relations++
		}
	}
	// A requirement has no values in YAML, so its relationship holds them.
	if r.requirement != nil {
		t.assign(&r.values, r.typ, keysIn(r.requirement.listing))
	}
	if r.typ.top().base == hostedOn && r.source.host == nil {
		r.source.host, r.source.hasOpenHost = r.target, r.target == nil
	}
	r.source.relations, t.relations = append(r.source.relations, r), append(t.relations, r)
}

// stack yields the node, and then those that it is hosted on.
func (n *nodeTemplate) stack() iter.Seq[*nodeTemplate] {
	return func(yield func(*nodeTemplate) bool) {
		for at := n; at != nil && yield(at); {
			at = at.host
		}
	}
}

// checkStacks refuses what would make a walk down a stack endless, or slow.
func (t *translator) checkStacks() {
	for _, n := range t.nodes.All() {
		height := 0
		for below := range n.host.stack() {
			if below == n {
				t.Errorf(n.element, diag.CodeCycle, "node %q is hosted on itself, through %q", n.id, n.host.id)
			} else if height++; height > mostAncestors {
				t.Errorf(n.element, diag.CodeLimit, "node %q has too many hosts below it, or they form a loop: the limit is %d", n.id, mostAncestors)
			} else {
				continue
			}
			return
		}
	}
}

func (n *nodeTemplate) hasCount() bool {
	return n.fewest > 1 || n.most != 1
}

func (t *translator) writeTopology() *node {
	// Binding an operation's parameters may give any node an attribute.
	interfaces := map[*nodeTemplate]*node{}
	for _, n := range t.nodes.All() {
		interfaces[n] = t.writeOperations(&n.operations, subject{node: n})
	}
	relationships := mapOf()
	for _, r := range t.relations {
		if r.target != nil {
			add(relationships, textAt(r.id, r.element, "id"), t.writeRelationship(r))
		}
	}
	requirements := map[*nodeTemplate][]*node{}
	for _, r := range t.relations {
		requirements[r.source] = append(requirements[r.source], t.writeRequirement(r))
	}
	nodes := mapOf()
	for id, n := range t.nodes.All() {
		m := n.write()
		put(m, "requirements", requirements[n])
		put(m, "interfaces", interfaces[n])
		add(nodes, textAt(id, n.element, "id"), m)
	}
	return mapOf("node_templates", nodes, "relationship_templates", relationships)
}

func (n *nodeTemplate) write() *node {
	metadata := metadataOf(n.element, "name", distinctName(n.element))
	put(metadata, "opentosca.created_by", n.createdBy)
	m := mapOf("type", textAt(n.typ.cloutName, n.element, "type"), "description", documentation(n.element))
	if n.hasCount() {
		put(m, "occurrences", writeBounds(n.fewest, n.most))
		put(metadata, "opentosca.instances", strconv.Itoa(n.fewest)+".."+cmp.Or(n.element.Attribute("maxInstances"), strconv.Itoa(n.most)))
	}
	capabilities := mapOf()
	for name, use := range n.capabilities.All() {
		put(capabilities, textAt(name, use.listing, "name"), mapOf("properties", writeAssignments(&use.values)))
	}
	put(m, "metadata", metadata)
	put(m, "properties", writeAssignments(&n.values))
	put(m, "attributes", mapFrom(&n.attributes))
	put(m, "capabilities", capabilities)
	put(m, "artifacts", n.writeArtifacts())
	return m
}

func (t *translator) writeRelationship(r *relation) *node {
	m := mapOf("type", textAt(r.typ.cloutName, r.element, "type"))
	if r.target != nil {
		put(m, "description", documentation(r.element))
		put(m, "metadata", metadataOf(r.element, "name", distinctName(r.element)))
	}
	put(m, "properties", writeAssignments(&r.values))
	put(m, "interfaces", t.writeOperations(&r.operations, subject{relation: r}))
	return m
}

// writeRequirement uses the ports of the base types for a relationship from node to node.
func (t *translator) writeRequirement(r *relation) *node {
	name, capability := "dependency", "feature"
	switch r.typ.top().base {
	case hostedOn:
		name, capability = "host", "host"
	case connectsTo:
		name, capability = "connection", "endpoint"
	}
	if r.requirement != nil {
		name = r.requirement.name
	}
	if r.capability == nil && r.target != nil && r.requirement != nil && r.requirement.needs != nil {
		for _, use := range r.target.capabilities.All() {
			if r.capability == nil && use.typ.derivesFrom(r.requirement.needs) {
				r.capability = use
			}
		}
	}
	if r.capability != nil {
		capability = r.capability.name
	}
	if r.target == nil || r.target.capabilities.Has(capability) {
		r.typ.top().takesAnyCapability = true
	}
	if r.target != nil {
		t.makeRoom(r, r.source, r.source.requirements.Get(name))
		t.makeRoom(r, r.target, r.target.capabilities.Get(capability))
		target := textAt(r.target.id, r.element.First("TargetElement"), "ref")
		return mapOf(textAt(name, r.element, "id"), mapOf("node", target, "capability", capability, "relationship", r.id))
	}
	m := mapOf("relationship", t.writeRelationship(r))
	if r.requirement.isExposed {
		put(m, "occurrences", listOf(0, 1))
	}
	return mapOf(textAt(name, r.element, "name"), m)
}
