// Reduces a plan to the order of the steps that an export shows.
'use strict';

const { predecessors, sort } = require('../planning/model');
const { listsOf, newLists } = require('./lists');

const SEARCH_BUDGET = 40;

/**
 * @typedef {import('./lists').Lists} Lists
 * @typedef {object} Order The steps, and after them the openings and ends of scopes, as in `predecessors`.
 * @property {number} stepCount
 * @property {Lists} before
 * @property {number[]} [sorted] Each after its predecessors, unless they stand so anyway.
 * @typedef {object} Points Each comes after its predecessors.
 * @property {(number | undefined)[]} positions That of each one's step. A point without one only joins.
 * @property {Lists} before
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
  const stepCount = plan.ids.length;
  if (plan.controlled.length === 0 && !plan.scopes?.length) return { stepCount, before: plan.after };
  const before = leanPredecessors(plan);
  return { stepCount, before: listsOf(before), sorted: sort(before).order };
}

/**
 * Returns a function that drops the predecessors that others follow anyway. Its search is short, which keeps the whole linear.
 * @param {Lists} before The points so far.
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
 * @param {(position: number) => boolean} isShown
 * @returns {Points}
 */
function pointsOf({ stepCount, before: { starts, items }, sorted }, isShown) {
  const count = starts.length - 1;
  /** @type {Points} */
  const points = { positions: [], before: newLists() };
  const { positions, before: { starts: pointStarts, items: sources } } = points;
  const withoutImplied = impliedDropper(points.before, count);
  // What is not shown and joins nothing stands for the point before it, or with -1 for none.
  const pointAt = new Int32Array(count);
  for (let rank = 0, made = 0, total = 0; rank < count; rank++) {
    const at = sorted === undefined ? rank : sorted[rank];
    const start = starts[at];
    const size = starts[at + 1] - start;
    const position = at < stepCount && isShown(at) ? at : undefined;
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
    if (position === undefined && !isJoin) {
      pointAt[at] = only;
      continue;
    }
    if (only >= 0) sources[total++] = only;
    pointAt[at] = made;
    positions[made++] = position;
    pointStarts[made] = total;
  }
  return points;
}

module.exports = { orderOf, pointsOf };
