// Lets a step go on before all of its flows have come, which a parallel gateway cannot.
//
// Such a step gets its token from the start, through a gate that waits until the rules have decided
// the step. Its flows lead to a release, which opens the gate if the step is blocked for good.
'use strict';

const { addTo } = require('../../base/lists');
const { predecessors, sort } = require('../../planning/model');
const { earlyJoins } = require('../inexact');
const { listsOf } = require('../lists');
const { orderOf } = require('../order');

/**
 * @typedef {import('../indexed').IndexedPlan} IndexedPlan
 * @typedef {object} Gates
 * @property {import('../order').Order} order It has a place for each release, after the others.
 * @property {Set<number>} gated The positions of the steps that have a gate.
 * @property {Map<number, number[]>} releases The steps of each, by its place in the order.
 * @property {Step[]} entangled The rivals that are released one by one, as some wait for others.
 */

/**
 * @param {IndexedPlan} plan
 * @returns {Step[]} Those that can be skipped while their senders are at work, where a later step may then run.
 */
function skippableReceivers({ steps, controlled, scopes = [] }) {
  const handlers = new Set(scopes.filter(({ handles }) => handles !== undefined).map(({ id }) => id));
  const outlivesSkips =
    controlled.some((step) => (step.join ?? step.atLeast ?? step.afterFailure ?? step.joinFailure) !== undefined) ||
    scopes.some(({ end, parent }) => end !== undefined || handlers.has(String(parent))) ||
    steps.some(({ scope }) => handlers.has(String(scope)));
  return controlled.filter(({ after, afterFailure, atLeast, join, wait = [] }) => {
    const awaited = new Set(after);
    return outlivesSkips && (after.length > 0 || (afterFailure ?? atLeast ?? join) !== undefined) && !wait.every((id) => awaited.has(id));
  });
}

/**
 * @param {number[][]} before
 * @param {number[][]} groups
 * @param {boolean} waitsForRelease Otherwise a gated step waits for nothing.
 * @returns {number[][]} The order with a release for each group, which takes over the predecessors of its steps.
 */
function withReleases(before, groups, waitsForRelease) {
  const changed = before.concat(groups.map((group) => group.flatMap((at) => before[at])));
  groups.forEach((group, index) => {
    for (const at of group) changed[at] = waitsForRelease ? [before.length + index] : [];
  });
  return changed;
}

/**
 * @param {IndexedPlan} plan One that has rules.
 * @returns {Gates}
 */
function gatesOf(plan) {
  const rivals = plan.controlled.filter(({ race }) => race !== undefined);
  const gated = new Set([...earlyJoins(plan), ...skippableReceivers(plan), ...rivals].map(({ id }) => plan.positionOf(id)));
  if (gated.size === 0) return ungated(plan);
  const before = predecessors(plan);
  // A rival is not blocked for good while another can still win.
  /** @type {Map<string | number, number[]>} */
  const byRace = new Map();
  for (const at of gated) addTo(byRace, plan.steps[at].race ?? at, at);
  const isEntangled = sort(withReleases(before, Array.from(byRace.values()), true)).cycle !== undefined;
  const groups = isEntangled ? Array.from(gated, (at) => [at]) : Array.from(byRace.values());
  const changed = withReleases(before, groups, false);
  return {
    order: { before: listsOf(changed), sorted: sort(changed).order },
    gated,
    releases: new Map(groups.map((group, index) => [before.length + index, group])),
    entangled: isEntangled ? rivals : [],
  };
}

/**
 * @param {IndexedPlan} plan
 * @returns {Gates}
 */
function ungated(plan) {
  return { order: orderOf(plan), gated: new Set(), releases: new Map(), entangled: [] };
}

module.exports = { gatesOf, ungated };
