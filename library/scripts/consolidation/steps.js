// Small changes to steps, and the names that keep participants apart.
'use strict';

const { addTo } = require('../base/lists');

/** @import { Participant } from './model' */

const INCOMING = /** @type {const} */ (['when', 'join', 'atLeast', 'joinFailure', 'afterFailure']);

/**
 * @param {string} name
 * @returns {Participant} One with no steps yet. No sphere's ID is a prefix of another's steps, scopes or variables.
 */
function newParticipant(name) {
  return { sphere: { id: name.replace(/[%/:]/g, encodeURIComponent), participant: name }, scopes: [], steps: [] };
}

/**
 * Adds a step that takes over another's incoming links and join, and that the other then follows.
 * @param {Participant} owner
 * @param {Step} step
 * @param {string} id
 * @returns {Step}
 */
function insertBefore(owner, step, id) {
  /** @type {Step} */
  const earlier = { id, after: step.after, scope: step.scope, location: step.location };
  for (const key of INCOMING) {
    if (step[key] === undefined) continue;
    Object.assign(earlier, { [key]: step[key] });
    delete step[key];
  }
  step.after = [id];
  owner.steps.push(earlier);
  return earlier;
}

/**
 * @param {Join} join
 * @param {(id: string) => Join} change
 * @returns {Join}
 */
function mapJoin(join, change) {
  if (typeof join === 'string') return change(join);
  if (typeof join === 'boolean') return join;
  if (join.not !== undefined) return { not: mapJoin(join.not, change) };
  const operands = Array.from(join.and ?? join.or ?? [], (operand) => mapJoin(operand, change));
  return join.and === undefined ? { or: operands } : { and: operands };
}

/**
 * @param {Join[]} operands
 * @returns {Join}
 */
function allOf(operands) {
  return operands.length > 1 ? { and: operands } : (operands[0] ?? true);
}

/**
 * Renames the sources of a step's links in `after`.
 * @param {Step} step
 * @param {(id: string) => string} rename
 */
function renameSources(step, rename) {
  step.after = step.after.map(rename);
  if (step.join !== undefined) step.join = mapJoin(step.join, rename);
  if (step.when !== undefined) step.when = Object.fromEntries(Object.entries(step.when).map(([id, tests]) => [rename(id), tests]));
}

/**
 * @param {Step} step
 * @returns {boolean} Whether it takes time.
 */
function isWork(step) {
  return step.operation !== undefined || step.delegate !== undefined || step.task !== undefined;
}

/**
 * @param {Step[]} steps
 * @returns {Map<string | undefined, number[]>} The positions of the steps on each node.
 */
function stepsByNode(steps) {
  const byNode = new Map();
  for (let at = 0; at < steps.length; at++) addTo(byNode, steps[at].node, at);
  return byNode;
}

module.exports = { newParticipant, insertBefore, mapJoin, allOf, renameSources, isWork, stepsByNode };
