// The short way for most choices: if each demand can have its first candidate with room, and no
// minimum pulls elsewhere, that is what the flow would answer too.
'use strict';

const { mayTake } = require('./candidates');

/** @import { Demand, Options, Slot } from './model' */

/**
 * @param {Demand[]} demands
 * @returns {boolean} Whether each has `chosen` its target, and no rule is left to check.
 */
function fitFirst(demands) {
  /** @type {Map<Options, number>} How many of its leading slots are full. */
  const full = new Map();
  /** @type {Map<Slot, number>} */
  const loads = new Map();
  for (let at = 0; at < demands.length; at++) {
    const demand = demands[at];
    const { options } = demand;
    if (demand.group.size > 1 || demand.rank !== demands[0].rank || demand.shape.allocation !== undefined) return false;
    if ((options.doubtful ?? options.lacks ?? options.ladder) !== undefined) return false;
    const { slots } = options;
    let position = full.get(options) ?? 0;
    while (position < slots.length && (loads.get(slots[position]) ?? 0) >= slots[position].most) position++;
    const slot = slots[position];
    if (slot === undefined || !mayTake(demand, slot)) return false;
    full.set(options, position);
    loads.set(slot, (loads.get(slot) ?? 0) + 1);
    demand.chosen = [slot];
  }
  return true;
}

module.exports = { fitFirst };
