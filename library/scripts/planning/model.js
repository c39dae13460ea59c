// Orders plans and names their features. It reads no Clout.
'use strict';

const { sort } = require('../base/links');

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

const FEATURES = ['preconditions', 'filters', 'conditions', 'joins', 'waits', 'failures', 'scopes', 'data', 'tasks', 'expressions', 'spares'];

/**
 * @param {Step} step
 * @param {Named<boolean>} used Gets its features.
 */
function noteFeatures(step, used) {
  const { filter, when, copy, task } = step;
  if (filter?.length || step.filteredWith?.length) used.filters = true;
  if (when !== undefined && some(Object.keys(when))) used.conditions = true;
  if (step.join !== undefined || step.atLeast !== undefined) used.joins = true;
  if (step.wait?.length || step.race !== undefined) used.waits = true;
  if (step.afterFailure?.length) used.failures = true;
  if (step.raise !== undefined || step.joinFailure === true) used.scopes = true;
  if (copy?.length || task?.reads?.length || task?.writes?.length) used.data = true;
  if (task !== undefined) used.tasks = true;
  if ((filter ?? copy ?? when) === undefined) return;
  used.expressions ||= hasExpression(filter) || hasExpression(copy) || Object.values(when ?? {}).some(hasExpression);
}

/**
 * @param {Plan} plan
 * @returns {string[]} The features that the plan uses.
 */
function features({ steps, scopes = [], preconditions, spares }) {
  /** @type {Named<boolean>} */
  const used = {
    preconditions: some(preconditions),
    scopes: some(scopes),
    data: scopes.some((scope) => some(Object.keys(scope.inputs ?? {}))),
    expressions: hasExpression(preconditions),
    spares: some(spares),
  };
  for (let at = 0, count = steps.length; at < count; at++) noteFeatures(steps[at], used);
  return FEATURES.filter((name) => used[name]);
}

/** @param {Plan} plan */
function nameFeatures(plan) {
  const used = features(plan);
  if (used.length > 0) plan.features = used;
  else delete plan.features;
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
  nameFeatures(plan);
  return undefined;
}

module.exports = { FEATURES, sourcesOf, predecessors, sort, features, nameFeatures, finish };
