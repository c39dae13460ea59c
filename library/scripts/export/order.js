// Reduces a plan to the order of the steps that an export shows.
'use strict';

const { predecessors, sort } = require('../planning/model');

const SEARCH_BUDGET = 40;

/**
 * @typedef {object} Point
 * @property {number} [position] That of its step. A point without one only joins.
 * @property {number[]} before Earlier points.
 */

/**
 * @param {Plan} plan
 * @returns {number[][]} As `predecessors`, less the ties of a step to its scope that a link within the scope implies.
 */
function leanPredecessors(plan) {
  const before = predecessors(plan);
  const steps = plan.steps;
  if (before.length === steps.length) return before;
  const isContinued = new Uint8Array(steps.length);
  steps.forEach(({ scope }, at) => {
    if (scope === undefined) return;
    const neighbours = before[at].filter((from) => steps[from]?.scope === scope);
    for (const from of neighbours) isContinued[from] = 1;
    // The opening of a step's own scope is its last predecessor.
    if (neighbours.length > 0) before[at].pop();
  });
  (plan.scopes ?? []).forEach((_, index) => {
    const opening = steps.length + 3 * index;
    const body = before[opening + 1].filter((from) => from !== opening && !isContinued[from]);
    if (body.length > 0) before[opening + 1] = body;
  });
  return before;
}

/**
 * Drops the predecessors that others follow anyway. The search is short, which keeps the whole linear.
 * @param {number[]} earlier
 * @param {Point[]} points
 * @returns {number[]}
 */
function withoutImplied(earlier, points) {
  const first = earlier.reduce((least, point) => Math.min(least, point));
  const agenda = Array.from(new Set(earlier));
  const kept = new Set(agenda);
  const seen = new Set(agenda);
  let budget = SEARCH_BUDGET + agenda.length;
  for (let at = 0; at < agenda.length && kept.size > 1 && budget > 0; at++) {
    const { before } = points[agenda[at]];
    for (let next = 0; next < before.length && budget-- > 0; next++) {
      const point = before[next];
      kept.delete(point);
      if (point > first && !seen.has(point)) agenda.push(point);
      seen.add(point);
    }
  }
  return Array.from(kept);
}

/**
 * @param {Plan} plan
 * @param {(step: Step, position: number) => boolean} isShown
 * @returns {Point[]} Each after its predecessors.
 */
function pointsOf(plan, isShown) {
  const before = leanPredecessors(plan);
  const pointAt = new Int32Array(before.length);
  /** @type {Point[]} */
  const points = [];
  for (const at of sort(before).order ?? []) {
    let earlier = before[at].map((from) => pointAt[from]).filter((point) => point >= 0);
    if (earlier.length > 1) earlier = withoutImplied(earlier, points);
    const position = at < plan.steps.length && isShown(plan.steps[at], at) ? at : undefined;
    pointAt[at] = position === undefined && earlier.length < 2 ? (earlier[0] ?? -1) : points.push({ position, before: earlier }) - 1;
  }
  return points;
}

module.exports = { pointsOf };
