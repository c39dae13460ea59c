// The type rules: which capabilities of a node may be the target of a requirement.
'use strict';

const { isA, typeMember } = require('../graph/graph');

/** @import { Fit, Node, Shape, Topology } from './model' */

/** How near a miss is, by the rule that it broke. */
const NEARNESS = { capability: 0, nodeType: 1, validTypes: 2, filter: 3, capacity: 4 };

/**
 * @param {Topology} topology
 * @param {Shape} shape
 * @param {Node} source
 * @param {Node} target
 * @returns {Fit}
 */
function fit(topology, shape, source, target) {
  const key = `${shape.typeKey}\n${source.type}\n${target.type}`;
  let found = topology.fits.get(key);
  if (found === undefined) {
    found = applyRules(shape, source.template, target.template);
    topology.fits.set(key, found);
  }
  return topology.scopes[target.order] === undefined || found.miss !== undefined ? found : withinScope(found, source, target);
}

/**
 * A capability's directives say whether it serves its own service, others, or both.
 * @param {Fit} found
 * @param {Node} source
 * @param {Node} target
 * @returns {Fit}
 */
function withinScope(found, source, target) {
  const scope = source.part === target.part ? 'internal' : 'external';
  const capabilities = found.capabilities.filter((name) => {
    const directives = target.template.capabilities[name]?.directives ?? [];
    return directives.length === 0 || directives.includes(scope);
  });
  return capabilities.length > 0 ? { capabilities } : missed(`its capability "${found.capabilities[0]}" lacks the directive "${scope}"`, NEARNESS.validTypes);
}

/**
 * @param {Shape} shape
 * @param {NodeTemplate} source
 * @param {NodeTemplate} target
 * @returns {Fit}
 */
function applyRules(shape, source, target) {
  const { nodeType, capabilityName, capabilityType, relationship } = shape;
  const capabilities = target.capabilities;
  const offered = Object.keys(capabilities).filter((name) =>
    (capabilityName === undefined || name === capabilityName) &&
    (capabilityType === undefined || isA(capabilities[name], capabilityType)));
  const asksForCapability = capabilityName !== undefined || capabilityType !== undefined;

  if (nodeType !== undefined && !isA(target, nodeType)) {
    return missed(`its type is ${target.type}, needs ${nodeType}`, offered.length > 0 ? NEARNESS.nodeType : NEARNESS.capability);
  }
  if (offered.length === 0 && asksForCapability) return missed(lackOfCapability(shape, capabilities), NEARNESS.capability);

  const ends = refusal(relationship, 'validSourceNodeTypes', source, 'starts only at') ??
    refusal(relationship, 'validTargetNodeTypes', target, 'leads only to');
  if (ends !== undefined) return missed(ends, NEARNESS.validTypes);
  if (offered.length === 0) return { capabilities: [''] };

  const refusals = offered.map((name) => capabilityRefusal(name, capabilities[name], source, relationship));
  const allowed = offered.filter((_, at) => refusals[at] === undefined);
  return allowed.length > 0 ? { capabilities: allowed } : missed(refusals[0] ?? '', NEARNESS.validTypes);
}

/**
 * @param {string} reason
 * @param {number} nearness
 * @returns {Fit}
 */
function missed(reason, nearness) {
  return { capabilities: [], miss: { reason, nearness } };
}

/**
 * @param {Shape} shape
 * @param {Named<Capability>} capabilities
 * @returns {string}
 */
function lackOfCapability({ capabilityName, capabilityType }, capabilities) {
  if (capabilityName === undefined) return `it has no capability of type ${capabilityType}`;
  if (!Object.hasOwn(capabilities, capabilityName)) return `it has no capability "${capabilityName}"`;
  return `its capability "${capabilityName}" has the type ${capabilities[capabilityName].type}, needs ${capabilityType}`;
}

/**
 * @param {string[] | undefined} valid Empty or absent allows all.
 * @param {Typed} typed
 * @returns {boolean}
 */
function allows(valid, typed) {
  return valid === undefined || valid.length === 0 || valid.some((type) => isA(typed, type));
}

/**
 * @param {Relationship | undefined} relationship
 * @param {string} list One of the relationship type's lists of valid types.
 * @param {Typed} end
 * @param {string} rule
 * @returns {string | undefined}
 */
function refusal(relationship, list, end, rule) {
  const valid = typeMember('relationships', relationship?.type, list);
  return allows(valid, end) ? undefined : `relationship ${relationship?.type} ${rule} ${valid.join(' or ')}, not ${end.type}`;
}

/**
 * @param {string} name
 * @param {Capability} capability
 * @param {NodeTemplate} source
 * @param {Relationship | undefined} relationship
 * @returns {string | undefined}
 */
function capabilityRefusal(name, capability, source, relationship) {
  const { validSourceTypes, validRelationshipTypes } = capability;
  if (!allows(validSourceTypes, source)) {
    return `its capability "${name}" accepts only sources of type ${validSourceTypes.join(' or ')}, not ${source.type}`;
  }
  if (relationship !== undefined && !allows(validRelationshipTypes, relationship)) {
    return `its capability "${name}" accepts only relationships of type ${validRelationshipTypes.join(' or ')}, not ${relationship.type}`;
  }
  return refusal(relationship, 'validCapabilityTypes', capability, 'leads only to a capability of type');
}

module.exports = { fit, NEARNESS };
