// Finds the requirements that their own part cannot satisfy, and the nodes of other parts that can.
'use strict';

const { clout, columns, evaluate, pluck, report } = require('partitura');
const { isAbstract, isStandIn } = require('../graph/directives');
const { ancestry } = require('../graph/types');
const { qualifiedID } = require('./names');
const { compositionOf, isInsideANode } = require('./record');
const { addRequirement } = require('./requirements');
const { isNormative } = require('./unify');

/** @import { Part } from './model' */

/** @typedef {{ node: NodeTemplate, position: number, fits: NodeTemplate[] }} OpenRequirement */

const LISTED = 10;
const MOST_REPORTS = 100;

/** @type {number[]} */
const NO_POSITIONS = [];

/**
 * @param {Part[]} parts
 * @returns {Map<string, number[]>} By node ID, the positions of the requirements that had relationships in their part.
 */
function satisfiedRequirements(parts) {
  const satisfied = new Map();
  for (const part of parts) {
    const ids = Object.keys(part.source.vertexes);
    const positions = pluck(part.source.vertexes, ['*', 'edgesOut', '*', 'properties', 'requirement']) ?? [];
    for (let at = 0; at < positions.length; at++) {
      if (positions[at] !== undefined) satisfied.set(qualifiedID(part, ids[at]), positions[at]);
    }
  }
  return satisfied;
}

/**
 * Finds, without a view of any node, the requirements that name no target, and had none in their part or prefer another's.
 * @param {Part[]} parts All that the Clout has.
 * @returns {Map<string, Set<number>>} Their positions, by node ID in source order.
 */
function unservedRequirements(parts) {
  const ids = Object.keys(clout.vertexes);
  const [lengths] = columns(clout.vertexes, ['*'], [['properties', 'requirements', '#']]);
  const [targetNames, scopes] = columns(clout.vertexes, ['*', 'properties', 'requirements', '*'], [['nodeTemplateName'], ['directives', '*']]);
  /** @type {Map<string, number[]> | undefined} */
  let satisfied;
  /** @type {Map<string, Set<number>>} */
  const unserved = new Map();
  for (let order = 0, row = 0; order < ids.length; order++) {
    for (let position = 0; position < lengths[order]; position++, row++) {
      if (targetNames[row]) continue;
      satisfied ??= satisfiedRequirements(parts);
      if (scopes[row]?.[0] !== 'external' && (satisfied.get(ids[order]) ?? NO_POSITIONS).includes(position)) continue;
      unserved.set(ids[order], (unserved.get(ids[order]) ?? new Set()).add(position));
    }
  }
  return unserved;
}

/**
 * @param {Part[]} parts
 * @returns {Generator<OpenRequirement>}
 */
function* openRequirements(parts) {
  /** @type {ReturnType<typeof import('../resolution/fitting').fitting> | undefined} */
  let fits;
  for (const [id, unserved] of unservedRequirements(parts)) {
    /** @type {NodeTemplate} */
    const node = clout.vertexes[id].properties;
    /** @type {Map<string, number>} */
    const taken = new Map();
    for (const [position, requirement] of node.requirements.entries()) {
      if (requirement.nodeTemplateName || requirement.part !== undefined) continue;
      const before = taken.get(requirement.name) ?? 0;
      const count = countOf(requirement, id);
      taken.set(requirement.name, before + count);
      if (count === 0 || !unserved.has(position) || !mayLeave(node, requirement)) continue;

      fits ??= require('../resolution/fitting').fitting();
      if (!looksOutsideFirst(requirement) && fits(id, position, false, before + 1).length > before) continue;
      const others = fits(id, position, true).map((other) => clout.vertexes[other].properties);
      const offered = others.filter((other) => other.part !== node.part && !isInsideANode(other.part) && other.selected === undefined);
      yield { node, position, fits: offered.every(isStandIn) ? offered : offered.filter((other) => !isStandIn(other)) };
    }
  }
}

/**
 * @param {Requirement} requirement
 * @param {string} vertex
 * @returns {number} 1 if it cannot be told yet.
 */
function countOf({ count }, vertex) {
  const value = count === undefined ? 1 : evaluate(count, { vertex }).value;
  return typeof value === 'number' ? value : 1;
}

/**
 * @param {NodeTemplate} node
 * @param {Requirement} requirement
 * @returns {boolean}
 */
function mayLeave(node, { directives, implicit }) {
  if (directives.includes('internal') && !directives.includes('external')) return false;
  // What an abstract node's type demands is for its implementation to provide.
  return !(implicit && (isAbstract(node) || isStandIn(node))) && !isInsideANode(node.part);
}

/**
 * @param {Requirement} requirement
 * @returns {boolean}
 */
function looksOutsideFirst({ directives, exposed }) {
  return exposed === true || directives[0] === 'external';
}

/**
 * Connects each open requirement that exactly one node fits. The resolver explains those that none fits.
 * @param {Part[]} parts
 */
function connectOpen(parts) {
  /** @type {OpenRequirement[]} */
  const decided = [];
  let reports = 0;
  for (const open of openRequirements(parts)) {
    if (open.fits.length === 1) decided.push(open);
    if (open.fits.length > 1 && reportAmbiguous(open) && ++reports === MOST_REPORTS) return;
  }
  // Writing sooner would make the host forget what it has evaluated.
  for (const { node, position, fits: [target] } of decided) {
    const requirement = node.requirements[position];
    requirement.part = target.part;
    requirement.directives = requirement.directives.filter((directive) => directive !== 'external');
    delete requirement.exposed;
    compositionOf().connections.push({ source: node.name, requirement: requirement.name, position, target: target.name });
  }
}

/**
 * @param {OpenRequirement} open
 * @returns {boolean} Whether it is an error.
 */
function reportAmbiguous({ node, position, fits }) {
  const { name, optional, location = node.location } = node.requirements[position];
  const listed = fits.slice(0, LISTED).map((other) => `"${other.name}"`).join(', ');
  const more = fits.length > LISTED ? ` and ${fits.length - LISTED} more` : '';
  report({
    severity: optional ? 'warning' : 'error',
    code: 'ambiguous-connection',
    message: `requirement "${name}" of node "${node.name}" fits ${fits.length} nodes of other parts: ${listed}${more}`,
    location,
    hint: 'choose one in a composition: --suggest prints one to start from, and --with composition=FILE gives it',
  });
  return !optional;
}

/**
 * @param {Part[]} parts
 * @returns {{ source: string, requirement: string, target: string, alternatives?: string[] }[]}
 */
function suggestConnections(parts) {
  for (const id of parts.flatMap((part) => part.nodes)) addUnassigned(clout.vertexes[id].properties);
  return Array.from(openRequirements(parts)).filter(({ fits }) => fits.length > 0).map(({ node, position, fits }) => ({
    source: node.name,
    requirement: node.requirements[position].name,
    target: fits[0].name,
    alternatives: fits.length > 1 ? fits.slice(1).map((other) => other.name) : undefined,
  }));
}

/**
 * Adds the optional requirements of the node's own types. Normative ones, such as `dependency`, fit too much.
 * @param {NodeTemplate} node
 */
function addUnassigned(node) {
  const assigned = new Set(node.requirements.map(({ name }) => name));
  for (const [typeName, type] of ancestry('nodes', node.type)) {
    for (const name of isNormative(typeName) || typeName.startsWith('opentosca.nodes.') ? [] : Object.keys(type.requirements)) {
      if (!assigned.has(name) && type.requirements[name].maxCount !== 0) addRequirement(node, name, { optional: true });
      assigned.add(name);
    }
  }
}

module.exports = { connectOpen, suggestConnections };
