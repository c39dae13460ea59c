// Finds the demands that a flow cannot decide: those whose filter reads another choice, whose
// allocations differ in size, or whose group could reach one node through two capabilities.
'use strict';

const { entry, memoized } = require('../base/tables');

/** @import { Candidates } from './candidates' */
/** @import { Demand, Group, Options, Topology } from './model' */

/**
 * @param {Group} group
 * @returns {boolean} Whether the flow gave it one node twice.
 */
function repeatsTarget({ demands, size }) {
  if (size < 2) return false;
  const targets = demands.flatMap((demand) => (demand.distinct ? demand.chosen.map((slot) => slot.target) : []));
  return new Set(targets).size < targets.length;
}

/** @returns {(group: Group) => boolean} Whether a flow could give the group one node twice. */
function ambiguityTest() {
  let made = 0;
  /** @type {(options: Options) => number} */
  const idOf = memoized(() => made++);
  /** @type {Map<string, boolean>} */
  const answers = new Map();
  return ({ demands, size }) => {
    if (size < 2) return false;
    const lists = Array.from(new Set(demands.filter((demand) => demand.distinct).map((demand) => demand.options)));
    return entry(answers, lists.map(idOf).join(), () => {
      const slots = new Set(lists.flatMap((options) => options.slots));
      return new Set(Array.from(slots, (slot) => slot.target)).size < slots.size;
    });
  };
}

/**
 * Corrects the flow's answer by a search, if it may break a rule that the flow ignores.
 * @param {Topology} topology
 * @param {Demand[]} demands
 * @param {Candidates} candidates
 */
function untangle(topology, demands, candidates) {
  /** @type {(options: Options) => boolean} */
  const hasUnevenSlot = memoized(({ slots }) => slots.some((slot) => slot.uneven));
  /** @type {Set<Group>} */
  const tangled = new Set();
  for (const { options, allocation, group } of demands) {
    if (options.doubtful !== undefined || (allocation !== undefined && hasUnevenSlot(options))) tangled.add(group);
  }
  const groups = Array.from(new Set(demands.map((demand) => demand.group)));
  if (tangled.size === 0 && !groups.some(repeatsTarget)) return;

  for (const group of groups.filter(ambiguityTest())) tangled.add(group);
  require('./attempts').decide(topology, demands, tangled, candidates);
}

module.exports = { untangle };
