// Explains a flow that falls short: which requirements compete for which too few slots, and which
// capabilities for which too few relationships.
'use strict';

const { report } = require('partitura');
const { addTo } = require('../base/lists');
const { notesOn } = require('../base/problems');
const { counted } = require('../base/text');
const { mayTake } = require('./candidates');
const { capacityOf } = require('./capacity');
const { inSourceOrder } = require('./edges');
const { EXPLAINED, onePerRequirement, reportOn, reportTooFew } = require('./misses');
const { placeOf, requirementName, slotName } = require('./wording');

/** @import { Demand, Options, Slot, Topology } from './model' */
/** @typedef {NonNullable<Problem['notes']>} Notes */

const LISTED = 6;

/**
 * @param {Demand[]} demands
 * @returns {Map<Slot, Demand[]>} A demand stands once for each relationship.
 */
function holdersOf(demands) {
  /** @type {Map<Slot, Demand[]>} */
  const holders = new Map();
  for (const demand of demands) {
    for (const slot of demand.chosen) addTo(holders, slot, demand);
  }
  return holders;
}

/**
 * Collects all that an augmenting path from an unmet demand could reach. Those demands want more
 * than those slots can give, whatever the others do.
 * @param {Demand} root
 * @param {Map<Slot, Demand[]>} holders
 * @returns {{ demands: Set<Demand>, slots: Set<Slot> }}
 */
function rivalry(root, holders) {
  const demands = new Set([root]);
  /** @type {Set<Slot>} */
  const slots = new Set();
  /** @type {Map<Options, Slot[]>} */
  const unreached = new Map();
  for (const demand of demands) {
    const { options, group, distinct } = demand;
    unreached.set(options, (unreached.get(options) ?? options.slots).filter((slot) => {
      if (slots.has(slot)) return false;
      if (!mayTake(demand, slot)) return true;
      const sibling = distinct && group.size > 1 ? holders.get(slot)?.find((holder) => holder.group === group && holder.distinct) : undefined;
      if (sibling !== undefined) return demands.add(sibling);
      slots.add(slot);
      for (const holder of holders.get(slot) ?? []) demands.add(holder);
      return false;
    }));
  }
  return { demands, slots };
}

/**
 * @param {Iterable<Demand>} demands
 * @param {(demand: Demand) => string} remark
 * @returns {Notes}
 */
function demandNotes(demands, remark) {
  const sorted = Array.from(demands).sort((a, b) =>
    a.source.node.order - b.source.node.order || (a.source.index ?? 0) - (b.source.index ?? 0) || a.position - b.position);
  const first = new Set(onePerRequirement(sorted.slice(0, LISTED)));
  return notesOn(sorted, (demand) => ({
    message: `${requirementName(demand.source, demand.position)} ${remark(demand)}`,
    location: first.has(demand) ? placeOf(demand.source.node, demand.position) : undefined,
  }), { most: LISTED, noun: 'requirement' });
}

/**
 * @param {Iterable<Slot>} slots
 * @param {(slot: Slot) => string} remark
 * @returns {Notes}
 */
function slotNotes(slots, remark) {
  const sorted = Array.from(slots).sort(inSourceOrder);
  return notesOn(sorted, (slot) => ({ message: `${slotName(slot)} ${remark(slot)}`, location: slot.target.index ? undefined : placeOfSlot(slot) }), { most: LISTED, noun: 'target' });
}

/**
 * @param {Slot} slot
 * @returns {SourceLocation | undefined}
 */
function placeOfSlot({ target, name }) {
  const { template } = target.node;
  return template.capabilities[name]?.location ?? template.location;
}

/**
 * @param {Slot} slot
 * @returns {string}
 */
function maximumOf(slot) {
  const { most, limitedBy, uneven } = slot;
  if (limitedBy === undefined) return `takes at most ${most}`;
  const { property, text } = limitedBy;
  return `takes at most ${most}: ${property} is ${capacityOf(slot, property)?.text}, and each allocates ${uneven ? 'at least ' : ''}${text}`;
}

/**
 * @param {Topology} topology
 * @param {Demand[]} demands
 * @param {number} rank
 */
function reportUnmet(topology, demands, rank) {
  const holders = holdersOf(demands);
  const unmet = demands.filter((demand) => demand.rank === rank && demand.chosen.length < demand.count);
  /** @type {Set<Slot | Demand>} */
  const covered = new Set();
  let explained = 0;
  for (const root of onePerRequirement(unmet)) {
    // One report speaks for all that compete for the same slots.
    const first = root.options.slots.find((slot) => mayTake(root, slot));
    if (covered.has(root) || (first !== undefined && covered.has(first))) continue;
    if (explained++ >= EXPLAINED) {
      reportOn(root, 'unsatisfied-requirement', `needs ${counted(root.count, 'target')}, but only ${root.chosen.length} can be had`);
      continue;
    }
    const rivals = rivalry(root, holders);
    for (const member of [...rivals.demands, ...rivals.slots]) covered.add(member);
    reportRivalry(topology, root, rivals);
  }
}

/**
 * @param {Topology} topology
 * @param {Demand} root
 * @param {ReturnType<typeof rivalry>} rivals
 */
function reportRivalry(topology, root, { demands, slots }) {
  let needed = 0;
  let found = 0;
  for (const { count, chosen } of demands) {
    needed += count;
    found += chosen.length;
  }
  if (slots.size === 0) {
    reportTooFew(topology, root, needed, found);
    return;
  }
  const cause = demands.size === 1
    ? `needs ${counted(needed, 'relationship')}, but there is room for ${found}`
    : `${demands.size} requirements compete for too few slots: they need ${needed}, and there is room for ${found}`;
  const notes = [...demandNotes(demands, ({ count }) => `needs ${count}`), ...slotNotes(slots, maximumOf)];
  reportOn(root, 'capacity-exceeded', cause, { notes });
}

/**
 * @param {Slot[]} short
 * @param {Demand[]} demands
 * @param {'least' | 'sought'} minimum
 */
function reportShort(short, demands, minimum) {
  const holders = holdersOf(demands);
  const covered = new Set();
  let explained = 0;
  for (const slot of short) {
    const { node } = slot.target;
    const key = `${node.order} ${slot.name}`;
    if (covered.has(key)) continue;
    covered.add(key);
    const load = holders.get(slot)?.length ?? 0;
    if (minimum === 'sought') {
      const message = `${slotName(slot)} has no relationship, though its type's occurrences start at 1`;
      report({ severity: 'warning', code: 'unused-capability', message, location: node.template.location });
      continue;
    }
    report({
      code: 'unmet-minimum',
      message: `${slotName(slot)} needs at least ${counted(slot.least, 'relationship')}, but can get only ${load}`,
      location: placeOfSlot(slot),
      notes: explained++ < EXPLAINED ? whyShort(slot, demands) : undefined,
    });
  }
}

/**
 * @param {Slot} slot
 * @param {Demand[]} demands
 * @returns {Notes}
 */
function whyShort(slot, demands) {
  if (slot.most < slot.least) return [{ message: `it ${maximumOf(slot)}` }];
  const lists = new Set(Array.from(new Set(demands.map((demand) => demand.options))).filter(({ slots }) => slots.includes(slot)));
  const suitors = demands.filter((demand) => lists.has(demand.options) && mayTake(demand, slot));
  if (suitors.length === 0) return [{ message: 'no requirement can have it as its target' }];
  const others = new Set(suitors.flatMap((demand) => demand.chosen).filter((other) => other !== slot && other.least > 0));
  return [
    ...demandNotes(suitors, ({ count }) => `could lead to it, and makes ${counted(count, 'relationship')}`),
    ...slotNotes(others, ({ least }) => `competes for them, and needs at least ${least}`),
  ];
}

module.exports = { demandNotes, holdersOf, maximumOf, reportShort, reportUnmet, rivalry, slotNotes };
