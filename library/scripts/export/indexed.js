// Reads a Plan vertex, and indexes its steps.
'use strict';

const { clout, columns, copy, indexesIn, keysIn, report, rows } = require('partitura');
const { FEATURES, predecessors, sort } = require('../planning/model');
const { indexesOf } = require('./lists');

/**
 * @typedef {object} Index
 * @property {string[]} ids
 * @property {string[]} keys Those that any step has.
 * @property {(id: string) => number} positionOf
 * @property {import('./lists').Lists} after The positions that each step's `after` names.
 * @property {Uint8Array} isControlled Whether a step has one of the CONTROL_KEYS.
 * @property {Step[]} controlled Those steps. Most plans have none, and then need no further pass.
 * @typedef {Plan & Index} IndexedPlan
 */

const CONTROL_KEYS = ['when', 'join', 'atLeast', 'joinFailure', 'afterFailure', 'wait', 'race', 'filter', 'filteredWith', 'raise'];

/**
 * @param {Pick<IndexedPlan, 'steps' | 'keys'>} plan
 * @param {string[]} wanted
 * @returns {Uint8Array} Whether each step has one of those keys.
 */
function having({ steps, keys }, wanted) {
  const paths = wanted.filter((key) => keys.includes(key)).map((key) => [key]);
  const flags = new Uint8Array(steps.length);
  if (paths.length === 0) return flags;
  const found = rows({ first: columns(steps, ['*'], paths) }, flags.length);
  for (let at = 0, count = flags.length; at < count; at++) if (found[at] !== undefined) flags[at] = 1;
  return flags;
}

/**
 * @param {Step[]} steps
 * @returns {Index}
 */
function indexOf(steps) {
  const [ids, sizes] = columns(steps, ['*'], [['id'], ['after', '#']]);
  const [sources] = columns(steps, ['*', 'after', '*'], [[]]);
  const starts = [0];
  for (let at = 0, total = 0, count = ids.length; at < count; at++) starts[at + 1] = total += sizes[at];
  const keys = keysIn(steps);
  const isControlled = having({ steps, keys }, CONTROL_KEYS);
  /** @type {Map<string, number> | undefined} */
  let positions;
  /** @param {string} id */
  const positionOf = (id) => {
    if (positions === undefined) {
      positions = new Map();
      for (let at = 0; at < ids.length; at++) positions.set(ids[at], at);
    }
    return positions.get(id) ?? 0;
  };
  const controlled = indexesOf(isControlled, 1).map((at) => steps[at]);
  return { ids, keys, positionOf, after: { starts, items: indexesIn(ids, sources) }, isControlled, controlled };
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

module.exports = { CONTROL_KEYS, having, readPlan };
