package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
)

// In 1.x a requirement occurs once unless it says otherwise, so a node that
// leaves it out gets a target chosen for it. Libraries written for tools that
// never choose mean no such thing. This file tells those cases apart.

// contradictsItself reports whether a requirement asks for a capability that its own relationship cannot lead to.
func (def *requirementDef) contradictsItself() bool {
	valid := def.relationship.typeOrNil().inherited().validCapabilities
	return !def.capability.isAmong(valid) && !slices.ContainsFunc(valid, func(t *entityType) bool { return t.derivesFrom(def.capability) })
}

// admitCapability lets the relationship lead to the capability all the same, for a template that assigns it.
func (def *requirementDef) admitCapability() {
	if def.isUnmeetable && def.contradictsItself() {
		t := def.relationship.typ
		t.validCapabilities = append(slices.Clip(t.validCapabilities), def.capability)
	}
}

// admitSources lets a 1.x library's node types reach the type that they ask for, where the
// library's own valid sources rule that out. Their tools never read such lists.
func (f topologyReader) admitSources() {
	for _, source := range f.topology.nodeTypes {
		for name, def := range source.requirements.All() {
			if !f.dialect.lenient || def.unit == nil || def.nodeType == nil || def.capability == nil {
				continue
			}
			for _, target := range f.topology.nodeTypes {
				if !target.broken && target.derivesFrom(def.nodeType) {
					f.admitSource(source, name, target)
				}
			}
		}
	}
}

func (f topologyReader) admitSource(source *entityType, requirement string, target *entityType) {
	def := source.requirements.Get(requirement)
	hasRequirement := func(valid *entityType) bool { return valid.complete().requirements.Get(requirement) == def }
	for name, c := range target.capabilities.All() {
		if c.unit == nil || c.isUncertain() || !c.typ.derivesFrom(def.capability) || source.isAmong(c.validSources) {
			continue
		}
		// A derived type may narrow the list on purpose, but not by repeating what the specification lists for a Compute.
		repeatsListing := target.isNamed("tosca.nodes.Compute") && c.validSources[0].name == "tosca.nodes.SoftwareComponent"
		isNeverMet := def.nodeType.complete().capabilities.Get(name) == c && !slices.ContainsFunc(c.validSources, hasRequirement)
		if repeatsListing || isNeverMet {
			f.warnf(source.key, diag.CodeInvalidTarget, "%s is admitted to %s, whose valid sources leave it out", source, memberOf("capability", name, target.String())).
				Hint = `add it to "valid_source_types"`
			c.validSources, c.unassigned = append(slices.Clip(c.validSources), source), nil
		}
	}
}

// demandsNothing reports whether a type could never be deployed if its
// requirements were demands, and so cannot mean them as such.
func (t *entityType) demandsNothing() bool {
	for _, def := range t.inherited().requirements.All() {
		if !def.isBounded && def.isUnmeetable {
			return true
		}
	}
	return false
}

// isLeftOpen reports whether a requirement that a node of the type leaves out stays without a target.
func (f topologyReader) isLeftOpen(t *entityType, def *requirementDef) bool {
	return f.isSDC() || !def.isBounded && def.unit != nil && t.demandsNothing()
}

// standsAlone reports a container runtime that has no machine to run on, and so stands for a platform that exists.
func (f topologyReader) standsAlone(t *entityType, def *requirementDef, name string, owner assignee) bool {
	runtime := f.normative.types[nodeFamily]["tosca.nodes.Container.Runtime"]
	if runtime == nil || name != "host" || t != runtime || def.nodeType == nil ||
		slices.ContainsFunc(f.topology.nodeTypes, func(other *entityType) bool { return other.derivesFrom(def.nodeType) }) {
		return false
	}
	f.warnf(owner.at, diag.CodeUnsatisfiedRequirement, "%s has no host, and is assumed to be an existing platform", owner.what)
	return true
}
