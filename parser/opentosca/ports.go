package opentosca

import (
	"encoding/xml"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/lazy"
)

const unbounded = -1

// port is the definition of a requirement or of a capability.
type port struct {
	name    string
	element *element
	typ     *entityType
	// needs is the capability type that a requirement asks for, or nil for any.
	needs        *entityType
	lower, upper int
}

// portUse is a requirement or a capability of one node.
type portUse struct {
	*port
	// listing is nil unless the node template lists it.
	listing *element
	values  assignments
	// relations counts those that begin or end here.
	relations int
	// written counts them again as they are written, with those that only take this port by its name.
	written int
	// isExposed is set on a requirement that the boundary offers to other templates.
	isExposed bool
}

func requirementsOf(e *entityType) *data.Ordered[*port] { return &e.requirements }
func capabilitiesOf(e *entityType) *data.Ordered[*port] { return &e.capabilities }

// bound reads a number of instances or relationships, which is 1 unless it is written.
func (t *translator) bound(e *element, attribute string) int {
	written := e.Attribute(attribute)
	number, err := strconv.ParseUint(written, 10, 31)
	switch {
	case written == "":
		return 1
	case (strings.EqualFold(written, "unbounded") || written == "∞") && attribute != "lowerBound" && attribute != "minInstances":
		return unbounded
	case err != nil:
		problem := diag.Problem{Code: diag.CodeInvalidCount, Range: e.AttributeAt(attribute), Message: attribute + " must be a whole number, not " + strconv.Quote(written)}
		if e.At.File != t.entry.Name {
			problem.Severity, problem.Message = diag.Warning, problem.Message+", and is read as 1"
		}
		t.Add(problem)
		return 1
	}
	return int(number)
}

// makeRoom lifts an upper bound that the drawn relationships exceed. Neither Winery nor OpenTOSCA checks it.
func (t *translator) makeRoom(r *relation, n *nodeTemplate, use *portUse) {
	if use == nil || use.upper == unbounded {
		return
	}
	if use.written++; use.written <= use.upper {
		return
	}
	if use.relations > use.upper {
		t.Warnf(r.element, diag.CodeInvalidCount, "%q of node %q has more relationships than its upperBound of %d, which is ignored", use.name, n.id, use.upper)
	}
	use.upper = unbounded
}

func writeBounds(lower, upper int) *node {
	if upper == unbounded {
		return listOf(lower, "UNBOUNDED")
	}
	return listOf(lower, upper)
}

func (t *translator) readPorts(e *entityType) {
	for definition := range e.element.All("RequirementDefinitions", "RequirementDefinition") {
		p := t.newPort(definition, "RequirementType", "requirementType", diag.Warning)
		e.requirements.Set(p.name, p)
	}
	for definition := range e.element.All("CapabilityDefinitions", "CapabilityDefinition") {
		p := t.newPort(definition, "CapabilityType", "capabilityType", diag.Warning)
		// The default of 1 does not say that the capability must be used.
		if e.capabilities.Set(p.name, p); p.lower == 1 {
			p.lower = 0
		}
	}
}

func (t *translator) newPort(e *element, kind, attribute string, severity diag.Severity) *port {
	p := &port{name: e.Attribute("name"), element: e, typ: t.typeNamed(kind, e, attribute, severity), lower: t.bound(e, "lowerBound"), upper: t.bound(e, "upperBound")}
	if p.name == "" {
		p.name = p.typ.name.Local
	}
	if p.upper != unbounded {
		p.lower = min(p.lower, p.upper)
	}
	for ancestor := range p.typ.ancestry() {
		if p.needs == nil && ancestor.element.Attribute("requiredCapabilityType") != "" {
			p.needs = t.typeNamed("CapabilityType", ancestor.element, "requiredCapabilityType", diag.Warning)
		}
	}
	return p
}

func (e *entityType) putPorts(m *node) {
	capabilities := mapOf()
	for name, p := range e.capabilities.All() {
		add(capabilities, textAt(name, p.element, "name"), mapOf("type", p.typ.cloutName, "occurrences", writeBounds(p.lower, p.upper)))
	}
	var requirements []*node
	for name, p := range e.requirements.All() {
		capability := sections["CapabilityType"].root
		if p.needs != nil {
			capability = p.needs.cloutName
		}
		requirements = append(requirements, mapOf(textAt(name, p.element, "name"), mapOf("capability", capability, "occurrences", writeBounds(p.lower, p.upper))))
	}
	put(m, "capabilities", capabilities)
	put(m, "requirements", requirements)
}

// usesOf returns a node's use of each port that its type has.
func usesOf(e *entityType, ports func(*entityType) *data.Ordered[*port]) *data.Ordered[*portUse] {
	uses := &data.Ordered[*portUse]{}
	for ancestor := range e.ancestry() {
		for name, p := range ports(ancestor).All() {
			if !uses.Has(name) {
				uses.Set(name, &portUse{port: p})
			}
		}
	}
	return uses
}

// readListing finds the definition that a template's Requirement or Capability means. Winery
// lets a template have one that its type does not define, which is then added to the type.
func (t *translator) readListing(n *nodeTemplate, e *element, uses *data.Ordered[*portUse], own *data.Ordered[*port]) *portUse {
	severity := diag.Error
	if uses.Has(e.Attribute("name")) {
		// The definition says what it is.
		severity = diag.Warning
	}
	written := t.newPort(e, e.Name.Local+"Type", "type", severity)
	use := uses.Get(written.name)
	for _, other := range uses.All() {
		if use == nil && other.listing == nil && other.typ == written.typ {
			use = other
		}
	}
	if use == nil {
		written.lower, written.upper = 0, unbounded
		own.Set(written.name, written)
		use = &portUse{port: written}
		uses.Set(written.name, use)
	}
	use.listing = e
	t.assign(&use.values, use.typ, keysIn(e))
	t.addEnd(e, end{node: n, port: use, isRequirement: uses == n.requirements})
	return use
}

var hostingWords = lazy.Regexp(`(?i)host|container`)

// relationshipFor returns the type of the relationship that will fulfil an open requirement.
func (t *translator) relationshipFor(requirement *portUse) *entityType {
	if fitting := t.referringTo("RelationshipType", "typeRef", requirement.typ.name); len(fitting) > 0 {
		return t.defineType(typeKey{"RelationshipType", nameOf(fitting[0])}, fitting[0])
	}
	name, hosts := "ConnectsTo", func(e *entityType) bool { return hostingWords().MatchString(e.name.Local) }
	if hostingWords().MatchString(requirement.name) || requirement.typ.has(hosts) || requirement.needs.has(hosts) {
		name = "HostedOn"
	}
	return t.typeByKey(typeKey{"RelationshipType", xml.Name{Space: baseNamespace, Local: name}})
}

// settleRequirements gives each listed requirement its relationship. OpenTOSCA
// looks at no other, so a lower bound holds only as far as the templates keep it.
func (t *translator) settleRequirements(n *nodeTemplate) {
	for _, use := range n.requirements.All() {
		if use.listing != nil && use.relations == 0 && !use.takeDrawnRelation(n) {
			r := &relation{element: use.listing, typ: t.relationshipFor(use), source: n, requirement: use}
			if r.typ.top().base != hostedOn || n.host == nil {
				t.addRelation(r)
			}
		}
		use.lower = min(use.lower, use.relations)
	}
}

// takeDrawnRelation looks for a relationship from node to node that fulfils the requirement.
func (use *portUse) takeDrawnRelation(n *nodeTemplate) bool {
	for _, r := range n.relations {
		if r.requirement != nil || r.target == nil {
			continue
		}
		for _, capability := range r.target.capabilities.All() {
			if use.needs == nil || !capability.typ.derivesFrom(use.needs) {
				continue
			}
			if r.capability == nil && capability.relations != capability.upper {
				r.capability = capability
				capability.relations++
			}
			if r.capability == capability {
				r.requirement = use
				use.relations++
			}
			return true
		}
	}
	return false
}
