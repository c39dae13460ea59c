// Small changes to steps, and the names that keep participants apart.
'use strict';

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
 * @template K, V
 * @param {Map<K, V[]>} lists
 * @param {K} key
 * @param {V} item
 */
function addTo(lists, key, item) {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [item]);
  else list.push(item);
}

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => string} keyOf
 * @returns {T[]}
 */
function sortedBy(items, keyOf) {
  const keyed = Array.from(items, (item) => ({ item, key: keyOf(item) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ item }) => item);
}

module.exports = { newParticipant, insertBefore, mapJoin, allOf, renameSources, isWork, addTo, sortedBy };
