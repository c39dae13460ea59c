// Warns of each variable of an imported process that is read before anything can have written it.
'use strict';

const { warnOnce } = require('../../base/problems');
const { predecessors } = require('../../planning/model');

/**
 * What is known of a variable: its first writer, the positions that follow a writer, and those that do not.
 * @typedef {{ first: number, set: Set<number>, unset: Set<number> }} Trail
 */

/**
 * @param {number[][]} before
 * @param {number} reader
 * @param {Trail} trail It keeps the answer, so that a long row of readers takes linear time.
 * @param {number} steps How many positions are steps.
 * @returns {boolean}
 */
function followsWriter(before, reader, { first, set, unset }, steps) {
  const seen = new Set([reader]);
  for (const at of seen) {
    if (before[at].some((earlier) => set.has(earlier))) {
      set.add(reader);
      return true;
    }
    for (const earlier of before[at]) if ((earlier > first || earlier >= steps) && !unset.has(earlier)) seen.add(earlier);
  }
  for (const at of seen) unset.add(at);
  return false;
}

/** @param {Plan} plan Its steps are in order. */
function checkProducers(plan) {
  const { steps } = plan;
  /** @type {Map<string, Trail>} */
  const trails = new Map();
  /** @type {number[][] | undefined} */
  let before;
  steps.forEach((step, at) => {
    if (step.copy === undefined && step.task === undefined) return;
    // An activity such as a loop or an assign can read what it has just written.
    const own = step.task?.kind === 'invoke' ? [] : (step.task?.writes ?? []).concat(step.copy?.map((copy) => copy.to) ?? []);
    for (const variable of step.task?.reads ?? step.copy?.flatMap((copy) => copy.from ?? []) ?? []) {
      // A buffer is written by the step that is waited for.
      if (own.includes(variable) || step.wait?.some((id) => variable.startsWith(`${id}>`))) continue;
      const trail = trails.get(variable);
      before ??= predecessors(plan);
      if (trail !== undefined && followsWriter(before, at, trail, steps.length)) continue;
      const message = `variable "${variable.slice(variable.lastIndexOf('/') + 1)}" has no producer before this activity reads it`;
      warnOnce({ code: 'missing-producer', message, location: step.location });
    }
    for (const variable of step.task?.writes ?? own) {
      if (!trails.has(variable)) trails.set(variable, { first: at, set: new Set(), unset: new Set() });
      trails.get(variable)?.set.add(at);
    }
  });
}

module.exports = { checkProducers };
