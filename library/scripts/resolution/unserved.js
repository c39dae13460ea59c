// Finds what the choices so far leave short: demands, and capabilities with a minimum.
'use strict';

/** @import { Demand, Slot, Topology } from './model' */

/**
 * @param {Demand} demand
 * @param {number} rank
 * @returns {boolean}
 */
function isUnmet(demand, rank) {
  return demand.rank === rank && demand.chosen.length < demand.count;
}

/**
 * @param {Topology} topology
 * @param {Demand[]} demands
 * @param {'least' | 'sought'} minimum
 * @returns {Slot[]} Those with fewer relationships than that minimum.
 */
function shortSlots({ wanting }, demands, minimum) {
  if (wanting.length === 0) return [];
  /** @type {Map<Slot, number>} */
  const loads = new Map();
  for (const { chosen } of demands) {
    for (const slot of chosen) loads.set(slot, (loads.get(slot) ?? 0) + 1);
  }
  return wanting.filter((slot) => (loads.get(slot) ?? 0) + slot.taken < slot[minimum]);
}

module.exports = { isUnmet, shortSlots };
