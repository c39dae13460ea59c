// The short way for most choices: if each demand can have its first candidate with room, and no
// minimum pulls elsewhere, that is what the flow would answer too.
'use strict';

const { entry } = require('../base/tables');
const { mayTake } = require('./candidates');

/** @import { Followers } from './followers' */
/** @import { Demand, Options, Rank, Slot } from './model' */
/** @import { Region, Space } from './space' */

/** @type {(space: Space) => Int32Array} */
const copyOfFirsts = ({ firsts }) => firsts.slice();

/** What the slots have left, as demands of one rank take them in turn. */
class Room {
  /** @param {Rank} rank */
  constructor(rank) {
    this.rank = rank;
    /** @type {Map<Options, number>} How many of its leading slots are full. */
    this.full = new Map();
    /** @type {Map<Space, Int32Array>} Its table, in which the slots that were found full are closed. */
    this.firsts = new Map();
    /** @type {Map<Slot, number>} */
    this.loads = new Map();
    /** @param {Slot} slot */
    this.isFull = (slot) => (this.loads.get(slot) ?? 0) >= slot.most;
  }

  /**
   * @param {Demand} demand
   * @returns {Slot | undefined} Undefined if none has room, or if more than room decides.
   */
  takeFirst({ options, group, rank, shape }) {
    if (group.size > 1 || rank !== this.rank || (shape.allocation ?? options.doubtful ?? options.lacks) !== undefined) return undefined;
    const slot = options.region === undefined ? this.firstListed(options) : this.firstIn(options.region);
    if (slot !== undefined) this.loads.set(slot, (this.loads.get(slot) ?? 0) + 1);
    return slot;
  }

  /**
   * @param {Options} options
   * @returns {Slot | undefined}
   */
  firstListed(options) {
    const { slots } = options;
    let position = this.full.get(options) ?? 0;
    while (position < slots.length && this.isFull(slots[position])) position++;
    this.full.set(options, position);
    return slots[position];
  }

  /**
   * @param {Region} region
   * @returns {Slot | undefined}
   */
  firstIn(region) {
    const { space } = region;
    return space.slots[region.nextOpen(entry(this.firsts, space, copyOfFirsts), 0, space.slots, this.isFull)];
  }
}

/**
 * @param {Demand[]} demands At least one.
 * @param {Followers} followers
 * @returns {boolean} Whether all have `chosen` their targets, and no rule is left to check.
 */
function fitFirst(demands, { orders, groups, chosen }) {
  const room = new Room(demands[0].rank);
  let next = 0;
  /** @param {number} end An order. */
  const fitFollowersBefore = (end) => {
    for (; next < orders.length && orders[next] < end; next++) {
      const borrowed = groups[next];
      for (let at = 0; at < borrowed.length; at++) {
        const slot = room.takeFirst(borrowed[at].demands[0]);
        if (slot === undefined || slot.target.node.order === orders[next]) return false;
        chosen.push(slot);
      }
    }
    return true;
  };
  for (let at = 0; at < demands.length; at++) {
    const demand = demands[at];
    if (next < orders.length && !fitFollowersBefore(demand.source.node.order)) return false;
    const slot = room.takeFirst(demand);
    if (slot === undefined || !mayTake(demand, slot)) return false;
    demand.chosen = [slot];
  }
  return fitFollowersBefore(Infinity);
}

module.exports = { fitFirst };
