// Packs allocations host by host, where the search goes requirement by requirement. That suits a packing with
// little to spare, as a host can then be filled in few ways. Equal allocations and equal hosts are only counted,
// so none is tried in another's place, and a remainder that has failed is not tried again.
//
// It knows nothing of minimums, of filters that read a choice, or of requirements that allocate nothing.
// So there is no answer if it finds no packing, but one that it finds is only a proposal to the search.
'use strict';

const { addTo, groupBy } = require('../base/lists');
const { entry } = require('../base/tables');
const { mayTake } = require('./candidates');
const { ROUNDING, roomFor, shareOf } = require('./capacity');
const { Remainder } = require('./fillings');

/** @import { Filling } from './fillings' */
/** @import { Demand, Group, Options, Slot } from './model' */

/**
 * @typedef {object} Size The relationships that could be swapped in any packing.
 * @property {Demand[]} demands One for each relationship.
 * @property {number[]} amounts
 * @property {Group | undefined} group Which can have only one on each host.
 * @property {number} left How many are yet to be packed.
 *
 * @typedef {object} Host The slots that could be swapped in any packing.
 * @property {Slot[]} slots
 * @property {number[]} room
 * @property {number[]} roughly A little more, so that the rounding of a sum rules nothing out.
 * @property {Set<Size>} takes
 * @property {number} left How many are yet to be filled.
 */

/** Stands among the properties for the number of relationships. */
const RELATIONSHIPS = '';
/** Past this many, it matters little which of two lists of fillings is shorter. */
const FEW = 30;

/**
 * @param {Demand[]} demands
 * @param {Slot[]} slots
 * @returns {string[]} What the slots can run out of.
 */
function measuresOf(demands, slots) {
  const properties = new Set(demands.flatMap(({ allocation }) => allocation?.amounts.map(({ property }) => property) ?? []));
  if (slots.some((slot) => slot.most < roomFor(slot, undefined))) properties.add(RELATIONSHIPS);
  return Array.from(properties);
}

/**
 * @param {Demand[]} demands
 * @param {Slot[]} slots
 * @param {string[]} measures
 * @returns {Size[]} The hardest to place come first.
 */
function sizesOf(demands, slots, measures) {
  const targets = new Set(slots.map((slot) => slot.target));
  // Equal allocations from one list of candidates share their options.
  /** @type {(demand: Demand) => Demand | Options} */
  const likeness = (demand) => (demand.group.size > 1 || targets.has(demand.source) ? demand : demand.options);
  const lists = Array.from(groupBy(demands, likeness).values());
  lists.sort(([a], [b]) => a.options.slots.length - b.options.slots.length || shareOf(b, slots[0]) - shareOf(a, slots[0]));
  return lists.map((equal) => {
    const [{ allocation, distinct, group }] = equal;
    const each = equal.flatMap((demand) => Array(demand.count).fill(demand));
    const amounts = measures.map((measure) => (measure === RELATIONSHIPS ? 1 : allocation?.amounts.find(({ property }) => property === measure)?.size ?? 0));
    return { demands: each, amounts, group: distinct && group.size > 1 ? group : undefined, left: each.length };
  });
}

/**
 * @param {Size[]} sizes
 * @param {string[]} measures
 * @returns {Host[]} The smallest come first.
 */
function hostsOf(sizes, measures) {
  /** @type {Map<Slot, number[]>} */
  const takers = new Map();
  sizes.forEach(({ demands: [demand] }, position) => {
    for (const slot of demand.options.slots) if (mayTake(demand, slot)) addTo(takers, slot, position);
  });
  /** @type {Map<string, Host>} */
  const hosts = new Map();
  for (const [slot, positions] of takers) {
    const room = measures.map((measure) => (1 + ROUNDING) * (measure === RELATIONSHIPS ? slot.most : slot.capacities?.get(measure)?.size ?? 0));
    const host = entry(hosts, `${room} ${positions}`, () =>
      ({ slots: [], room, roughly: room.map((size) => (1 + ROUNDING) * size), takes: new Set(positions.map((at) => sizes[at])), left: 0 }));
    host.left = host.slots.push(slot);
  }
  return Array.from(hosts.values()).sort((a, b) => a.room[0] - b.room[0] || 0);
}

/**
 * @param {Remainder} remainder
 * @returns {Generator<Filling, void>} Those that place the first size.
 */
function* placings(remainder) {
  for (const host of remainder.hosts) yield* remainder.fillings(host, true);
}

/**
 * Every packing places the first size, and every packing fills the first host, so either list has the way to one.
 * @param {Remainder} remainder
 * @returns {Generator<Filling, void>} The shorter.
 */
function* nextFillings(remainder) {
  if (remainder.isTooLarge || remainder.hosts.length === 0) return;
  const lists = [placings(remainder)];
  if (remainder.hosts.length > 1) lists.push(remainder.fillings(remainder.hosts[0], false));
  /** @type {Filling[][]} */
  const starts = lists.map(() => []);
  while (lists.length > 1 && starts[0].length < FEW) {
    for (const [at, list] of lists.entries()) {
      const { done, value } = list.next();
      if (done) return yield* starts[at];
      starts[at].push(value);
    }
  }
  yield* starts[0];
  yield* lists[0];
}

/**
 * @param {Filling} filling
 * @param {1 | -1} change
 */
function recount({ host, sizes }, change) {
  host.left += change;
  for (const size of sizes) size.left += change;
}

/**
 * @param {Size[]} sizes
 * @param {Host[]} hosts
 * @param {{ looks: number }} budget
 * @returns {Filling[] | undefined} Undefined if there is no packing, or the budget has run out.
 */
function fillHosts(sizes, hosts, budget) {
  const counts = [...sizes, ...hosts];
  /** @type {Set<string>} A remainder that comes up again has failed, as each on the path is smaller than the last. */
  const tried = new Set();
  /** @type {Filling[]} */
  const made = [];
  /** @type {Generator<Filling, void>[]} The alternatives to each of those, and to the next. */
  const open = [];
  while (sizes.some(({ left }) => left > 0)) {
    const key = counts.map(({ left }) => left).join();
    budget.looks -= counts.length;
    if (!tried.has(key)) open.push(nextFillings(new Remainder(sizes, hosts, budget)));
    tried.add(key);
    for (;;) {
      if (open.length === 0 || budget.looks <= 0) return undefined;
      if (made.length === open.length) recount(/** @type {Filling} */ (made.pop()), 1);
      const { done, value } = open[open.length - 1].next();
      if (!done) {
        made.push(value);
        recount(value, -1);
        break;
      }
      open.pop();
    }
  }
  return made;
}

/**
 * @param {Demand[]} demands Each allocates.
 * @param {Slot[]} slots All their candidates.
 * @param {{ looks: number }} budget Is lowered by the work done.
 * @returns {Map<Demand, Slot[]> | undefined} Undefined if there is no packing, or the budget has run out.
 */
function pack(demands, slots, budget) {
  const measures = measuresOf(demands, slots);
  const sizes = sizesOf(demands, slots, measures);
  for (const { demands: [{ options }] } of sizes) budget.looks -= options.slots.length;
  const fillings = budget.looks > 0 ? fillHosts(sizes, hostsOf(sizes, measures), budget) : undefined;
  if (fillings === undefined) return undefined;
  /** @type {Map<Demand, Slot[]>} */
  const packed = new Map();
  for (const { host, sizes: held } of fillings) {
    const slot = host.slots.shift();
    for (const size of held) addTo(packed, size.demands.shift(), slot);
  }
  return packed;
}

module.exports = { pack };
