// Puts a solved flow back into source order, where that changes nothing else.
'use strict';

const { addTo } = require('../base/lists');
const { entry } = require('../base/tables');
const { mayTake } = require('./candidates');

/** @import { Demand, Options, Slot } from './model' */

/**
 * Gives the earlier of two interchangeable demands the earlier slot.
 * @param {Demand[]} demands
 */
function restoreOrder(demands) {
  /** @type {Map<Options, Demand[]>} */
  const byOptions = new Map();
  for (const demand of demands) addTo(byOptions, demand.options, demand);
  /** @type {Map<Slot[], Map<Slot, number>>} */
  const positionsIn = new Map();
  for (const [options, equal] of byOptions) {
    if (equal.length === 1) continue;
    const positions = entry(positionsIn, (options.region?.space ?? options).slots, (slots) => new Map(slots.map((slot, position) => [slot, position])));
    /** @type {(a: Slot, b: Slot) => number} */
    const inOrder = (a, b) => Number(positions.get(a)) - Number(positions.get(b));
    for (const rank of new Set(equal.map((demand) => demand.rank))) {
      deal(equal.filter((demand) => demand.rank === rank && demand.group.size === 1), inOrder);
    }
  }
}

/**
 * @param {Demand[]} demands Each wants one slot, from the same list.
 * @param {(a: Slot, b: Slot) => number} inOrder
 */
function deal(demands, inOrder) {
  const slots = demands.flatMap((demand) => demand.chosen).sort(inOrder);
  if (!slots.every((slot, at) => mayTake(demands[at], slot))) return;
  demands.forEach((demand, at) => {
    demand.chosen = slots.slice(at, at + 1);
  });
}

module.exports = { restoreOrder };
