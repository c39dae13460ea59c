// Warns of each variable of an imported process that is read before anything can have written it.
'use strict';

const { predecessors } = require('../../planning/model');
const { warnOnce } = require('../../planning/problems');
const { addTo } = require('../steps');

/**
 * @param {number[][]} before
 * @param {number} reader
 * @param {number[]} writers In order.
 * @param {number} steps How many positions are steps.
 * @returns {boolean}
 */
function followsAny(before, reader, writers, steps) {
  const wanted = new Set(writers);
  const seen = new Set([reader]);
  for (const at of seen) {
    for (const earlier of before[at]) {
      if (wanted.has(earlier)) return true;
      if (earlier > writers[0] || earlier >= steps) seen.add(earlier);
    }
  }
  return false;
}

/** @param {Plan} plan Its steps are in order. */
function checkProducers(plan) {
  const { steps } = plan;
  /** @type {Map<string, number[]>} */
  const writers = new Map();
  /** @type {number[][] | undefined} */
  let before;
  steps.forEach((step, at) => {
    if (step.copy === undefined && step.task === undefined) return;
    // An activity such as a loop or an assign can read what it has just written.
    const own = step.task?.kind === 'invoke' ? [] : (step.task?.writes ?? []).concat(step.copy?.map((copy) => copy.to) ?? []);
    for (const variable of step.task?.reads ?? step.copy?.flatMap((copy) => copy.from ?? []) ?? []) {
      // A buffer is written by the step that is waited for.
      if (own.includes(variable) || step.wait?.some((id) => variable.startsWith(`${id}>`))) continue;
      const earlier = writers.get(variable);
      if (earlier !== undefined) before ??= predecessors(plan);
      if (earlier !== undefined && followsAny(before ?? [], at, earlier, steps.length)) continue;
      const message = `variable "${variable.slice(variable.lastIndexOf('/') + 1)}" has no producer before this activity reads it`;
      warnOnce({ code: 'missing-producer', message, location: step.location });
    }
    for (const variable of step.task?.writes ?? own) addTo(writers, variable, at);
  });
}

module.exports = { checkProducers };
