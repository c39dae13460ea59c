// Reduces a plan to the order of the steps that an export shows.
'use strict';

const { predecessors, sort } = require('../planning/model');
const { listsOf } = require('./lists');

const SEARCH_BUDGET = 40;

/**
 * @typedef {import('./lists').Lists} Lists
 * @typedef {object} Order The steps, and after them the openings and ends of scopes, as in `predecessors`.
 * @property {Lists} before
 * @property {number[]} [sorted] Each after its predecessors, unless they stand so anyway.
 * @typedef {object} Points Each comes after its predecessors.
 * @property {Int32Array} positions That of each one's step, or -1 for a point that only joins.
 * @property {{starts: Int32Array, items: Int32Array}} before As Lists.
 */

/**
 * @param {Plan} plan
 * @returns {number[][]} As `predecessors`, less the ties of a step to its scope that a link within the scope implies.
 */
function leanPredecessors(plan) {
  const before = predecessors(plan);
  const count = plan.steps.length;
  if (before.length === count) return before;
  const scopeOf = plan.steps.map((step) => step.scope);
  const isContinued = new Uint8Array(count);
  scopeOf.forEach((scope, at) => {
    if (scope === undefined) return;
    const neighbours = before[at].filter((from) => scopeOf[from] === scope);
    for (const from of neighbours) isContinued[from] = 1;
    // The opening of a step's own scope is its last predecessor.
    if (neighbours.length > 0) before[at].pop();
  });
  for (let opening = count; opening < before.length; opening += 3) {
    const body = before[opening + 1].filter((from) => from !== opening && !isContinued[from]);
    if (body.length > 0) before[opening + 1] = body;
  }
  return before;
}

/**
 * @param {import('./indexed').IndexedPlan} plan
 * @returns {Order}
 */
function orderOf(plan) {
  if (plan.controlled.length === 0 && !plan.scopes?.length) return { before: plan.after };
  const before = leanPredecessors(plan);
  return { before: listsOf(before), sorted: sort(before).order };
}

/**
 * Returns a function that drops the predecessors that others follow anyway. Its search is short, which keeps the whole linear.
 * @param {Points['before']} before The points so far.
 * @param {number} most How many there can be.
 * @returns {(earlier: number[]) => number[]}
 */
function impliedDropper({ starts, items }, most) {
  // A point is marked with the number of a search, so that no mark needs clearing.
  const seen = new Int32Array(most);
  const kept = new Int32Array(most);
  let searches = 0;
  /** @param {number} point */
  const isKept = (point) => kept[point] === searches;
  return (earlier) => {
    const search = ++searches;
    /** @type {number[]} */
    const agenda = [];
    let size = 0;
    let first = most;
    for (let at = 0, count = earlier.length; at < count; at++) {
      const point = earlier[at];
      if (point < 0 || seen[point] === search) continue;
      seen[point] = search;
      kept[point] = search;
      agenda[size++] = point;
      if (point < first) first = point;
    }
    const given = size;
    for (let at = 0, left = given, budget = SEARCH_BUDGET + given; at < size && left > 1 && budget > 0; at++) {
      for (let next = starts[agenda[at]], end = starts[agenda[at] + 1]; next < end && budget-- > 0; next++) {
        const point = items[next];
        if (seen[point] !== search) {
          seen[point] = search;
          if (point > first) agenda[size++] = point;
        } else if (kept[point] === search) {
          kept[point] = 0;
          left--;
        }
      }
    }
    agenda.length = given;
    return agenda.filter(isKept);
  };
}

/**
 * @param {Order} order
 * @param {Uint8Array} isShown By position.
 * @returns {Points}
 */
function pointsOf({ before: { starts, items }, sorted }, isShown) {
  const count = starts.length - 1;
  const positions = new Int32Array(count);
  const pointStarts = new Int32Array(count + 1);
  const sources = new Int32Array(items.length);
  const withoutImplied = impliedDropper({ starts: pointStarts, items: sources }, count);
  // What is not shown and joins nothing stands for the point before it, or with -1 for none.
  const pointAt = new Int32Array(count);
  let made = 0;
  let total = 0;
  for (let rank = 0; rank < count; rank++) {
    const at = sorted === undefined ? rank : sorted[rank];
    const start = starts[at];
    const size = starts[at + 1] - start;
    const position = isShown[at] === 1 ? at : -1;
    let only = size === 1 ? pointAt[items[start]] : -1;
    let isJoin = false;
    if (size > 1) {
      const earlier = [];
      for (let link = 0; link < size; link++) earlier[link] = pointAt[items[start + link]];
      const kept = withoutImplied(earlier);
      isJoin = kept.length > 1;
      if (isJoin) for (let link = 0; link < kept.length; link++) sources[total++] = kept[link];
      else only = kept[0] ?? -1;
    }
    if (position < 0 && !isJoin) {
      pointAt[at] = only;
      continue;
    }
    if (only >= 0) sources[total++] = only;
    pointAt[at] = made;
    positions[made++] = position;
    pointStarts[made] = total;
  }
  return { positions: positions.subarray(0, made), before: { starts: pointStarts.subarray(0, made + 1), items: sources.subarray(0, total) } };
}

module.exports = { orderOf, pointsOf };
