// Two things that spare the search most packings of unequal allocations: empty slots that nothing
// tells apart need only one try, and no more capacity may be wasted than there is to spare.
'use strict';

const { addTo } = require('../base/lists');
const { entry } = require('../base/tables');
const { capacityOf, fitsIn, roomFor } = require('./capacity');
const { REQUIRED } = require('./ranks');

/** @import { Demand, Instance, Options, Slot } from './model' */
/** @import { Choice, Trial } from './trial' */

/**
 * @typedef {object} Waste The slots that are too full for any more, the latest first.
 * @property {Slot} slot
 * @property {Map<string, number>} totals What all of them have left, by property.
 * @property {Waste | undefined} earlier
 */

class Packing {
  /** @param {Demand[]} demands */
  constructor(demands) {
    /** @type {Map<Slot, Options[]>} */
    const listings = new Map();
    for (const options of new Set(demands.map((demand) => demand.options))) {
      for (const slot of options.slots) addTo(listings, slot, options);
    }
    this.kinds = kindsOf(demands, listings);

    /** @type {Map<string, { needed: number, available: number }>} */
    this.balances = new Map();
    for (const { allocation, rank, count } of demands) {
      for (const { property, size } of rank === REQUIRED ? allocation?.amounts ?? [] : []) {
        entry(this.balances, property, () => ({ needed: 0, available: 0 })).needed += size * count;
      }
    }
    for (const [property, balance] of this.balances) {
      for (const slot of listings.keys()) balance.available += slot.capacities?.get(property)?.size ?? 0;
    }
  }

  /**
   * @param {Slot} slot
   * @returns {string | undefined} The same for slots that could be swapped in any answer.
   */
  kindOf(slot) {
    return slot.taken === 0 ? this.kinds.get(slot) : undefined;
  }

  /**
   * @param {Trial} trial
   * @param {Choice} choice The last made.
   * @returns {Choice[] | undefined} The culprits, if what is left cannot hold what is required.
   */
  overspent(trial, choice) {
    const { slot, totals: used } = choice;
    const earlier = trial.choices[choice.level - 1]?.waste;
    choice.waste = earlier;
    if (slot?.smallest === undefined || (slot.taken < slot.most && roomFor(slot, used) > 0)) return undefined;

    const totals = new Map(earlier?.totals);
    for (const { property } of slot.smallest) {
      totals.set(property, (totals.get(property) ?? 0) + Number(capacityOf(slot, property)?.size) - (used?.get(property) ?? 0));
    }
    choice.waste = { slot, totals, earlier };
    if (Array.from(this.balances).every(([property, { needed, available }]) => fitsIn(needed + (totals.get(property) ?? 0), available))) return undefined;

    const closed = [];
    for (let /** @type {Waste | undefined} */ waste = choice.waste; waste !== undefined; waste = waste.earlier) closed.push(waste.slot);
    return closed.flatMap((each) => trial.of(each));
  }
}

/**
 * @param {Demand[]} demands
 * @param {Map<Slot, Options[]>} listings
 * @returns {Map<Slot, string>} Without the slots that are one of a kind.
 */
function kindsOf(demands, listings) {
  /** @type {Map<Slot, string>} */
  const kinds = new Map();
  // A filter that reads a choice can tell any two targets apart.
  if (demands.some((demand) => demand.options.doubtful !== undefined)) return kinds;

  const reserved = new Set(demands.flatMap(({ group }) => Array.from(group.reserved ?? [])));
  /** @type {Map<Instance, Slot[]>} */
  const byTarget = new Map();
  for (const slot of listings.keys()) addTo(byTarget, slot.target, slot);
  const needsDistinct = demands.some(({ group }) => group.size > 1);
  /** @type {Map<Options, number>} */
  const numbers = new Map();
  for (const [slot, lists] of listings) {
    const { target } = slot;
    const barsItself = target.groups.some((group) => group.demands.some(({ options }) => lists.includes(options)));
    if (slot.sought > 0 || barsItself || reserved.has(target) || (needsDistinct && Number(byTarget.get(target)?.length) > 1)) continue;
    const capacities = Array.from(slot.capacities ?? [], ([property, capacity]) => [property, String(capacity?.size)]);
    kinds.set(slot, JSON.stringify([lists.map((options) => entry(numbers, options, () => numbers.size)), String(slot.most), capacities]));
  }
  return kinds;
}

exports.Packing = Packing;
