// Reads a Plan vertex, and indexes its steps.
'use strict';

const { clout, columns, copy, keysIn, pluck, report } = require('partitura');
const { FEATURES, predecessors, sort } = require('../planning/model');
const { newLists } = require('./lists');

/**
 * @typedef {object} Index
 * @property {string[]} ids
 * @property {string[]} keys Those that any step has.
 * @property {Map<string, number>} positions
 * @property {import('./lists').Lists} after The positions that each step's `after` names.
 * @property {Uint8Array} isControlled Whether a step has one of the CONTROL_KEYS.
 * @property {Step[]} controlled Those steps. Most plans have none, and then need no further pass.
 * @typedef {Plan & Index} IndexedPlan
 */

const CONTROL_KEYS = ['when', 'join', 'atLeast', 'joinFailure', 'afterFailure', 'wait', 'race', 'filter', 'filteredWith', 'raise'];

/**
 * @param {Step[]} steps
 * @returns {Index}
 */
function indexOf(steps) {
  const [ids, sizes] = columns(steps, ['*'], [['id'], ['after', '#']]);
  const [sources] = columns(steps, ['*', 'after', '*'], [[]]);
  const count = ids.length;
  const positions = new Map();
  const after = newLists();
  const { starts, items } = after;
  for (let at = 0, total = 0; at < count; at++) {
    for (const end = total + sizes[at]; total < end; total++) items[total] = positions.get(sources[total]);
    starts[at + 1] = total;
    positions.set(ids[at], at);
  }
  const isControlled = new Uint8Array(count);
  const keys = keysIn(steps);
  for (const key of CONTROL_KEYS.filter((own) => keys.includes(own))) {
    pluck(steps, ['*', key])?.forEach((/** @type {unknown} */ value, /** @type {number} */ at) => {
      if (value !== undefined) isControlled[at] = 1;
    });
  }
  const controlled = [];
  for (let at = isControlled.indexOf(1); at >= 0; at = isControlled.indexOf(1, at + 1)) controlled.push(steps[at]);
  return { ids, keys, positions, after, isControlled, controlled };
}

/**
 * @param {string} id A Plan vertex.
 * @param {boolean} wasStored Whether it came with the Clout. One that was made in this run has been verified.
 * @returns {IndexedPlan | undefined} A copy, which the caller may change. Undefined after reporting why.
 */
function readPlan(id, wasStored) {
  /** @type {Plan} */
  const plan = copy(clout.vertexes[id].properties);
  // Reading the Clout has checked the plan's shape and links.
  if (wasStored && plan.scopes !== undefined && sort(predecessors(plan)).cycle) {
    report({ code: 'invalid-clout', message: `vertex "${id}": its scopes wait for each other` });
    return undefined;
  }
  const feature = plan.features?.find((name) => !FEATURES.includes(name));
  if (feature !== undefined) {
    report({ code: 'unsupported', message: `plan "${plan.name}" needs the feature "${feature}", which this release does not know` });
    return undefined;
  }
  return { ...plan, ...indexOf(plan.steps) };
}

module.exports = { readPlan };
