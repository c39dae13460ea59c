// Lets the flow serve what a search has yet to decide, and finds the choices to blame if it cannot.
'use strict';

const { entry } = require('../base/tables');
const { mayTake } = require('./candidates');
const { roomFor } = require('./capacity');
const { holdersOf, rivalry } = require('./contention');
const { assign } = require('./flow');
const { REQUIRED } = require('./ranks');
const { isUnmet, shortSlots } = require('./unserved');

/** @import { Demand, Options, Slot } from './model' */
/** @import { Choice, Trial } from './trial' */

/**
 * @typedef {object} Shortage
 * @property {Choice[]} culprits While these stand, the shortage does.
 * @property {Demand} [unmet] A demand without room, or else
 * @property {Slot} [short] a slot under its minimum,
 * @property {Set<Slot>} [starved] and the slots that a relationship must go to if it is to help.
 */

/** Following a chain of minimums takes a pass for each; past this many, all choices are blamed. */
const MAX_PASSES = 8;

/**
 * Sets what each of the demands has `chosen`.
 * @param {Trial} trial
 * @param {Demand[]} demands
 * @returns {Shortage | undefined}
 */
function serve(trial, demands) {
  const maximums = new Map(trial.choices.flatMap(({ slot }) => (slot?.uneven ? [[slot, slot.most]] : [])));
  for (const [slot, most] of maximums) slot.most = Math.min(most, slot.taken + roomFor(slot, trial.of(slot).at(-1)?.totals));
  assign(demands);
  const shortage = findUnmet(trial, demands) ?? findShort(trial, demands);
  for (const [slot, most] of maximums) slot.most = most;
  return shortage;
}

/**
 * @param {Trial} trial
 * @param {Demand[]} demands
 * @returns {Shortage | undefined}
 */
function findUnmet(trial, demands) {
  const unmet = demands.find((demand) => isUnmet(demand, REQUIRED));
  return unmet && { unmet, culprits: Array.from(rivalry(unmet, holdersOf(demands)).slots).flatMap((slot) => trial.of(slot)) };
}

/**
 * @param {Trial} trial
 * @param {Demand[]} demands
 * @returns {Shortage | undefined}
 */
function findShort(trial, demands) {
  const wanting = shortSlots(trial.topology, demands, 'least');
  const overfull = wanting.find((slot) => slot.most < slot.least);
  if (overfull !== undefined) return { short: overfull, culprits: trial.of(overfull).slice() };
  if (wanting.length === 0) return undefined;

  // A flexible demand could bring a relationship from another slot, were that not needed there.
  const starved = new Set([wanting[0]]);
  /** @type {Map<Options, Slot[]>} */
  const reach = new Map();
  /** @type {(demand: Demand) => boolean} */
  const couldFeed = (demand) =>
    entry(reach, demand.options, ({ slots }) => slots.filter((slot) => starved.has(slot))).some((slot) => mayTake(demand, slot));
  const holders = holdersOf(demands);
  /** @type {(slot: Slot) => boolean} */
  const isTight = (slot) => (holders.get(slot)?.length ?? 0) + slot.taken <= slot.least;
  for (let size = 0, passes = 0; size < starved.size; passes++) {
    if (passes === MAX_PASSES) return { short: wanting[0], culprits: trial.choices.slice() };
    size = starved.size;
    reach.clear();
    for (const slot of demands.filter(couldFeed).flatMap((demand) => demand.chosen).filter(isTight)) starved.add(slot);
  }
  const culprits = trial.choices.filter(({ demand, slot }) => slot !== wanting[0] && couldFeed(demand));
  return { short: wanting[0], starved, culprits };
}

/**
 * Looks for a shortage that fewer choices already cause, as going back to those saves trying all
 * that came after them. The demands still to decide are served as if nothing tangled them.
 * @param {Trial} trial Is left with the culprits made, and perhaps nothing after them.
 * @param {Shortage} shortage
 * @param {() => void} charge Pays for one flow.
 * @returns {Shortage}
 */
function earliest(trial, shortage, charge) {
  const choices = trial.choices.slice();
  /** @type {(depth: number) => void} */
  const keep = (depth) => {
    while (trial.choices.length > depth) trial.undo();
    while (trial.choices.length < depth) trial.make(choices[trial.choices.length]);
  };
  let found = shortage;
  for (let stride = 1; ; stride *= 2) {
    const depth = found.culprits.reduce((most, { level }) => Math.max(most, level + 1), 0);
    if (depth === 0) return found;
    keep(Math.max(0, depth - stride));
    charge();
    const rest = Array.from(trial.open).filter((demand) => !trial.isDecided(demand));
    const earlier = serve(trial, rest.map((demand) => ({ ...demand, count: demand.count - trial.of(demand).length })));
    if (earlier === undefined) {
      keep(depth);
      return found;
    }
    found = earlier;
  }
}

module.exports = { serve, earliest };
