// Orders plans and names their features. It reads no Clout.
'use strict';

const { sort } = require('./links');

/**
 * @param {Step} step
 * @returns {string[]} The steps that it has a link of any kind from.
 */
function sourcesOf({ after, afterFailure, wait }) {
  return afterFailure === undefined && wait === undefined ? after : after.concat(afterFailure ?? [], wait ?? []);
}

/**
 * Returns what each step can wait for. Positions from `plan.steps.length` on stand
 * for the openings and ends of scopes, which keeps the graph linear in size.
 * @param {Plan} plan
 * @returns {number[][]}
 */
function predecessors(plan) {
  const steps = plan.steps;
  /** @type {Map<string, number>} */
  const positions = new Map();
  for (let at = 0, count = steps.length; at < count; at++) positions.set(steps[at].id, at);
  /** @param {string} id */
  const position = (id) => {
    const at = positions.get(id);
    if (at === undefined) throw new Error(`plan "${plan.name}" has no step "${id}"`);
    return at;
  };
  const before = steps.map((step) => sourcesOf(step).map(position));
  addScopes(plan, before, position);
  return before;
}

/**
 * Gives each scope three points: it opens, its body has ended, its handlers have ended.
 * @param {Plan} plan
 * @param {number[][]} before
 * @param {(id: string) => number} position
 */
function addScopes(plan, before, position) {
  const scopes = plan.scopes ?? [];
  if (scopes.length === 0) return;
  /** @type {Map<string, number>} */
  const openings = new Map();
  for (const scope of scopes) {
    const opens = before.length;
    openings.set(scope.id, opens);
    before.push([], [opens], [opens + 1]);
  }
  /** @param {string} id */
  const opening = (id) => {
    const at = openings.get(id);
    if (at === undefined) throw new Error(`plan "${plan.name}" has no scope "${id}"`);
    return at;
  };
  for (const scope of scopes) {
    const opens = opening(scope.id);
    if (scope.start !== undefined) before[opens].push(position(scope.start));
    if (scope.end !== undefined) before[position(scope.end)].push(opens + 2);
    if (scope.handles !== undefined) {
      before[opens].push(opening(scope.handles) + 1);
      before[opening(scope.handles) + 2].push(opens + 2);
    } else if (scope.parent !== undefined) {
      before[opens].push(opening(scope.parent));
      before[opening(scope.parent) + 1].push(opens + 2);
    }
  }
  plan.steps.forEach((step, at) => {
    if (step.scope === undefined) return;
    before[at].push(opening(step.scope));
    before[opening(step.scope) + 1].push(at);
  });
}

/**
 * @param {ArrayLike<unknown> | undefined} list
 * @returns {boolean}
 */
function some(list) {
  return list !== undefined && list.length > 0;
}

/** @param {(Test | Copy)[] | undefined} parts */
function hasExpression(parts) {
  return parts !== undefined && parts.some((part) => part.expression !== undefined);
}

/** @type {[string, (step: Step) => boolean][]} */
const STEP_FEATURES = [
  ['filters', (step) => some(step.filter) || some(step.filteredWith)],
  ['conditions', (step) => step.when !== undefined && some(Object.keys(step.when))],
  ['joins', (step) => step.join !== undefined || step.atLeast !== undefined],
  ['waits', (step) => some(step.wait) || step.race !== undefined],
  ['failures', (step) => some(step.afterFailure)],
  ['scopes', (step) => step.raise !== undefined || step.joinFailure === true],
  ['data', (step) => some(step.copy) || some(step.task?.reads) || some(step.task?.writes)],
  ['tasks', (step) => step.task !== undefined],
  [
    'expressions',
    (step) => hasExpression(step.filter) || hasExpression(step.copy) || (step.when !== undefined && Object.values(step.when).some(hasExpression)),
  ],
];

/**
 * @param {Plan} plan
 * @returns {string[]} The features that the plan uses.
 */
function features(plan) {
  const scopes = plan.scopes ?? [];
  /** @type {Named<boolean>} */
  const ofPlan = {
    scopes: scopes.length > 0,
    data: scopes.some((scope) => some(Object.keys(scope.inputs ?? {}))),
    expressions: hasExpression(plan.preconditions),
  };
  const used = STEP_FEATURES.filter(([name, uses]) => ofPlan[name] || plan.steps.some(uses)).map(([name]) => name);
  if (some(plan.preconditions)) used.unshift('preconditions');
  if (some(plan.spares)) used.push('spares');
  return used;
}

/**
 * Puts a plan's steps in an order that can be run, and sets its features.
 * @param {Plan} plan
 * @returns {Step[] | undefined} The steps of a cycle, if there is one; the plan is then unchanged.
 */
function finish(plan) {
  const steps = plan.steps;
  /** @param {number[]} positions */
  const stepsAt = (positions) => positions.filter((at) => at < steps.length).map((at) => steps[at]);
  const sorted = sort(predecessors(plan));
  if (sorted.cycle !== undefined) return stepsAt(sorted.cycle);
  plan.steps = stepsAt(sorted.order);
  const used = features(plan);
  if (used.length > 0) plan.features = used;
  else delete plan.features;
  return undefined;
}

module.exports = { sourcesOf, predecessors, sort, features, finish };
