// Shares out the targets of an abstract node's requirement among the mappings of that requirement.
'use strict';

const { clout } = require('partitura');
const { entry } = require('../base/tables');
const { isDangling } = require('./requirements');

/**
 * @typedef {object} Mapping
 * @property {number | undefined} count As written; -1 is unbounded.
 * @property {Edge[]} pointers Each gets all of the mapping's targets.
 */

/**
 * @param {Edge[]} pointers Of one requirement, as written.
 * @returns {Mapping[]}
 */
function mappingsOf(pointers) {
  /** @type {Map<unknown, Mapping>} */
  const mappings = new Map();
  for (const pointer of pointers) {
    const { mapping = pointer, count } = pointer.properties;
    entry(mappings, mapping, () => ({ count, pointers: [] })).pointers.push(pointer);
  }
  return Array.from(mappings.values());
}

/**
 * @param {Edge} pointer
 * @returns {boolean}
 */
function isMandatory({ targetID, properties: { target } }) {
  /** @type {NodeTemplate} */
  const node = clout.vertexes[targetID].properties;
  return target === undefined || node.requirements.some((requirement) => isDangling(requirement, target) && !requirement.optional);
}

/**
 * A lone mapping without a count takes all targets. Otherwise each takes its count, in the order
 * written, but mandatory ones first where the type does not promise enough for all.
 * @template T
 * @param {Edge[]} pointers Of one requirement, as written.
 * @param {T[]} targets
 * @param {number} promised The requirement's least count on the abstract node's type.
 * @returns {[Edge, T[]][]} Each pointer with its targets.
 */
function share(pointers, targets, promised) {
  let mappings = mappingsOf(pointers);
  /** @type {(mapping: Mapping) => number} */
  const sizeOf = ({ count }) => (count === -1 || (count === undefined && mappings.length === 1) ? Infinity : (count ?? 1));
  const bounded = mappings.filter((mapping) => sizeOf(mapping) < Infinity);
  if (bounded.reduce((sum, mapping) => sum + sizeOf(mapping), 0) > promised) {
    mappings = Array.from(new Set([...bounded.filter((mapping) => mapping.pointers.some(isMandatory)), ...mappings]));
  }
  // An unbounded mapping comes last, so one target is kept back for it if it cannot do without.
  const last = mappings.at(-1);
  const isKept = last !== undefined && sizeOf(last) === Infinity && last.pointers.some(isMandatory);

  let next = 0;
  return mappings.flatMap((mapping) => {
    const end = isKept && !mapping.pointers.some(isMandatory) ? targets.length - 1 : targets.length;
    const taken = targets.slice(next, Math.max(next, Math.min(end, next + sizeOf(mapping))));
    next += taken.length;
    return mapping.pointers.map((pointer) => /** @type {[Edge, T[]]} */ ([pointer, taken]));
  });
}

module.exports = { share };
