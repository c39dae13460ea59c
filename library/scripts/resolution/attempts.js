// Runs the search within its budget, and reports when it finds no answer.
'use strict';

const { args, report } = require('partitura');
const { entry } = require('../base/tables');
const { mayTake } = require('./candidates');
const { capacityOf, fitsIn, shareOf } = require('./capacity');
const { demandNotes, slotNotes } = require('./contention');
const { onePerRequirement, reportOn, reportTooFew } = require('./misses');
const { REQUIRED } = require('./ranks');
const { Search } = require('./search');
const { placeOf, requirementName } = require('./wording');

/** @import { Candidates } from './candidates' */
/** @import { Amount, Demand, Group, Options, Slot, Topology } from './model' */

const BASE_STEPS = 500000;
const STEPS_PER_RELATIONSHIP = 500;
/** The packer looks at about this many allocations in the time of one step. */
const LOOKS_PER_STEP = 8;

/**
 * @param {Topology} topology
 * @param {Demand[]} demands As the flow left them.
 * @param {Set<Group>} tangled
 * @param {Candidates} candidates
 */
function decide(topology, demands, tangled, candidates) {
  const required = demands.filter((demand) => demand.rank === REQUIRED);
  const budget = budgetFor(demands);
  if (budget === undefined || !haveEnoughNodes(topology, required) || !haveEnoughCapacity(required)) return;

  // What has no choice goes first, so that no choice is made in its way.
  /** @type {(demand: Demand) => boolean} */
  const isForced = (demand) => demand.rank === REQUIRED && demand.pin !== undefined && demand.options.slots.length === 1;
  const forced = demands.filter(isForced);
  const free = demands.filter((demand) => tangled.has(demand.group) && !isForced(demand));
  const flowed = new Map(free.map((demand) => [demand, demand.chosen]));
  const shares = new Map(free.map((demand) => [demand, shareOf(demand, demand.options.slots[0])]));
  const largestFirst = free.toSorted((a, b) => a.rank - b.rank || Number(shares.get(b)) - Number(shares.get(a)));
  /** @type {(order: Demand[], preferredBy: (demand: Demand) => Slot[] | undefined, steps: number) => boolean} */
  const decides = (order, preferredBy, steps) => {
    const search = new Search(topology, demands, candidates, (demand) => preferredBy(demand) ?? []);
    const outcome = search.run(forced.concat(order), steps);
    if (outcome === 'impossible') reportImpossible(search, free[0] ?? forced[0]);
    return outcome !== 'undecided';
  };

  // Source order, which is what users expect.
  if (decides(free.toSorted((a, b) => a.rank - b.rank), (demand) => flowed.get(demand)?.filter((slot) => slot.sought > 0), Math.floor(budget / 2))) return;
  // The largest allocations first, and where the flow found room: this packs better.
  /** @type {(demand: Demand) => Slot[] | undefined} */
  const asFlowed = (demand) => flowed.get(demand)?.filter((slot) => slot.sought > 0 || !slot.uneven);
  if (decides(largestFirst, asFlowed, Math.ceil(budget / 2))) return;
  // Host by host, which packs best but owes nothing to the source order.
  const packed = packHosts(required, budget);
  if (packed === undefined) return;
  if (packed.size > 0 && decides(largestFirst, (demand) => packed.get(demand) ?? asFlowed(demand), Math.ceil(budget / 2))) return;

  const { source, position } = free[0] ?? forced[0];
  report({
    code: 'undecided',
    message: `${requirementName(source, position)}: undecided, as the search for its target and those that depend on it reached the limit of ${budget} steps`,
    location: placeOf(source.node, position),
    hint: 'name some of the targets, or give tosca.resolve more steps with -a budget=STEPS',
  });
}

/**
 * @param {Demand[]} demands
 * @returns {number | undefined} Undefined after a report.
 */
function budgetFor(demands) {
  if (args.budget === undefined) return demands.reduce((steps, { count }) => steps + count * STEPS_PER_RELATIONSHIP, BASE_STEPS);
  if (/^\d+$/.test(args.budget)) return Number(args.budget);
  report({ code: 'invalid-argument', message: `argument "budget": "${args.budget}" is not a number of steps` });
  return undefined;
}

/**
 * The flow counted capabilities, of which a node may offer several.
 * @param {Topology} topology
 * @param {Demand[]} demands
 * @returns {boolean} False after a report.
 */
function haveEnoughNodes(topology, demands) {
  /** @type {(demand: Demand) => number} */
  const nodesFor = (demand) => {
    const targets = new Set();
    demand.options.slots.some((slot) => mayTake(demand, slot) && targets.add(slot.target).size === demand.count);
    return targets.size;
  };
  const short = demands.filter((demand) => demand.distinct && demand.count > 1 && nodesFor(demand) < demand.count);
  for (const demand of onePerRequirement(short)) reportTooFew(topology, demand, demand.count, nodesFor(demand));
  return short.length === 0;
}

/**
 * Compares the allocations of demands that share candidates with all that those have. A search
 * would try every packing before it saw that none can work.
 * @param {Demand[]} demands
 * @returns {boolean} False after a report.
 */
function haveEnoughCapacity(demands) {
  const properties = new Set(demands.flatMap(({ allocation }) => allocation?.amounts.map(({ property }) => property) ?? []));
  let enough = true;
  for (const property of properties) {
    /** @type {(demand: Demand) => Amount | undefined} */
    const amountOf = ({ allocation }) => allocation?.amounts.find((amount) => amount.property === property);
    for (const { members, slots } of sharingCandidates(demands.filter(amountOf))) {
      const needed = members.reduce((sum, demand) => sum + demand.count * Number(amountOf(demand)?.size), 0);
      const available = slots.reduce((sum, slot) => sum + Number(capacityOf(slot, property)?.size), 0);
      if (fitsIn(needed, available)) continue;
      enough = false;
      reportExcess(members, slots, `${members.length} requirements allocate more ${property} than their candidates have together`, property);
    }
  }
  return enough;
}

/**
 * @param {Demand[]} demands
 * @param {number} steps
 * @returns {Map<Demand, Slot[]> | undefined} Targets for the unequal allocations that it could pack. Undefined after a report.
 */
function packHosts(demands, steps) {
  const budget = { looks: steps * LOOKS_PER_STEP };
  /** @type {Map<Demand, Slot[]>} */
  const packed = new Map();
  for (const { members, slots } of sharingCandidates(demands.filter((demand) => demand.allocation !== undefined))) {
    if (!slots.some((slot) => slot.uneven)) continue;
    const targets = require('./packer').pack(members, slots, budget);
    if (targets === undefined && budget.looks > 0) {
      reportExcess(members, slots, `the allocations of ${members.length} requirements fit into their candidates in no arrangement`);
      return undefined;
    }
    for (const [demand, chosen] of targets ?? []) packed.set(demand, chosen);
  }
  return packed;
}

/**
 * @param {Demand[]} members
 * @param {Slot[]} slots
 * @param {string} cause
 * @param {string} [only] The property that is short, if one alone is.
 */
function reportExcess(members, slots, cause, only) {
  /** @type {(amounts: (Amount | undefined)[]) => string} */
  const shown = (amounts) => amounts.flatMap((amount) => {
    if (amount === undefined) return [];
    if (only === undefined) return `${amount.property} ${amount.text}`;
    return amount.property === only ? amount.text : [];
  }).join(' and ');
  const notes = [
    ...demandNotes(members, ({ count, allocation }) => `allocates ${count > 1 ? `${count} times ` : ''}${shown(allocation?.amounts ?? [])}`),
    ...slotNotes(slots, ({ capacities }) => `has ${shown(Array.from(capacities?.values() ?? []))}`),
  ];
  reportOn(members[members.length - 1], 'capacity-exceeded', cause, { notes });
}

/**
 * @param {Demand[]} demands
 * @returns {{ members: Demand[], slots: Slot[] }[]} The sets that have no candidate in common.
 */
function sharingCandidates(demands) {
  /** @type {Map<Slot, Slot>} */
  const parents = new Map();
  /** @type {(slot: Slot) => Slot} */
  const rootOf = (slot) => {
    let root = slot;
    for (let parent = parents.get(root); parent !== undefined && parent !== root; parent = parents.get(root)) {
      parents.set(root, parents.get(parent) ?? parent);
      root = parent;
    }
    return root;
  };
  /** @type {Set<Options>} */
  const lists = new Set(demands.map((demand) => demand.options));
  for (const { slots } of lists) {
    for (const slot of slots) parents.set(rootOf(slot), rootOf(slots[0]));
  }
  /** @type {Map<Slot, { members: Demand[], slots: Slot[] }>} */
  const sets = new Map();
  for (const slot of parents.keys()) entry(sets, rootOf(slot), () => ({ members: [], slots: [] })).slots.push(slot);
  for (const demand of demands) sets.get(rootOf(demand.options.slots[0]))?.members.push(demand);
  return Array.from(sets.values());
}

/**
 * @param {Search} search
 * @param {Demand} fallback
 */
function reportImpossible({ deadEnds, involved }, fallback) {
  const blamed = deadEnds.find(({ demand }) => demand?.rank === REQUIRED)?.demand ?? fallback;
  const others = Array.from(involved).filter((demand) => demand !== blamed);
  const cause = others.length === 0 ? 'no choice of targets satisfies it' : 'no choice of targets satisfies it together with the requirements that it depends on';
  const notes = [...deadEnds.map(({ text }) => ({ message: text })), ...demandNotes(others, () => 'takes part')];
  reportOn({ ...blamed, rank: REQUIRED }, 'unsatisfied-requirement', cause, { notes });
}

module.exports = { decide };
