// Requirements that joining Clouts leaves open, or adds from a node's type.
'use strict';

const { clout, report } = require('partitura');
const { kindOf, typeMember } = require('../graph/graph');
const { ancestry, membersOf } = require('../graph/types');

/** @import { Part } from './model' */

/**
 * @param {string} type
 * @returns {any} A relationship with the type's defaults.
 */
function relationshipOfType(type) {
  /** @type {(section: string) => Map<string, Value>} */
  const defaults = (section) => new Map(Array.from(membersOf('relationships', type, section), ([name, member]) => [name, member.default]));
  const types = new Map(ancestry('relationships', type).map(([name, { parent }]) => [name, { parent }]));
  return { type, types, properties: defaults('properties'), attributes: defaults('attributes') };
}

/**
 * Appends a requirement that the node's type defines.
 * @param {NodeTemplate} node
 * @param {string} name
 * @param {Partial<Requirement>} settings
 * @returns {number} Its position, or -1 if the type has no such requirement.
 */
function addRequirement(node, name, settings) {
  const definition = typeMember('nodes', node.type, 'requirements', name);
  if (definition === undefined) return -1;
  const { node: nodeTypeName, capability: capabilityTypeName, relationship: type } = definition;
  const relationship = type === undefined ? undefined : relationshipOfType(type);
  return node.requirements.push(/** @type {Requirement} */ ({ name, nodeTypeName, capabilityTypeName, relationship, ...settings })) - 1;
}

/**
 * @param {Requirement} requirement
 * @param {string} name
 * @returns {boolean} Whether it has that name, and has yet to be given a target.
 */
function isDangling(requirement, name) {
  return requirement.name === name && !requirement.nodeTemplateName;
}

/**
 * Marks what a part's substitution mapping exposes, since the mapping itself is not in the result.
 * @param {Part} part
 */
function markExposed({ mapping }) {
  for (const pointer of mapping?.edgesOut ?? []) {
    const { target } = pointer.properties;
    /** @type {NodeTemplate} */
    const node = clout.vertexes[pointer.targetID].properties;
    if (kindOf(pointer) === 'CapabilityPointer' && target in node.capabilities) node.capabilities[target].exposed = true;
    if (kindOf(pointer) !== 'RequirementPointer' || target === undefined) continue;

    const dangling = node.requirements.filter((requirement) => isDangling(requirement, target));
    for (const requirement of dangling) requirement.exposed = true;
    if (dangling.length === 0 && addRequirement(node, target, { optional: true, exposed: true }) < 0) {
      report({ code: 'unknown-requirement', message: `node "${node.name}" has no requirement "${target}" to map`, location: pointer.properties.location });
    }
  }
}

module.exports = { addRequirement, isDangling, markExposed };
