// Finds what is wrong with a stored plan, so that the exporters can trust what they read.
'use strict';

const { predecessors, sort } = require('../planning/model');

/** @typedef {(value: any) => boolean} Shape */

/** @type {Shape} */
const isText = (value) => typeof value === 'string';
/** @type {Shape} */
const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
/** @type {(fits: Shape) => Shape} */
const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);
const isTexts = listOf(isText);
const isMaps = listOf(isMap);
/** @type {Shape} */
const isJoin = (join) => isText(join) || typeof join === 'boolean' || (isMap(join) && listOf(isJoin)(join.and ?? join.or ?? [join.not]));

/** @type {Map<string, Shape>} */
const SHAPES = new Map(Object.entries({
  name: isText, features: isTexts, steps: isMaps, scopes: isMaps, preconditions: isMaps,
  id: isText, after: isTexts, afterFailure: isTexts, wait: isTexts, filteredWith: isTexts, join: isJoin, atLeast: Number.isInteger,
  when: (/** @type {any} */ when) => isMap(when) && Object.values(when).every(isMaps),
  filter: isMaps, copy: isMaps, task: isMap, inputs: isMap,
  state: isText, operation: isText, delegate: isText, raise: isText, race: isText, fault: isText, participant: isText,
}));

const KEYS_OF_EVERY_STEP = ['id', 'after'];

/**
 * @param {any} map A plan, a step or a scope.
 * @param {string[]} required
 * @returns {string | undefined}
 */
function wrongKey(map, required) {
  const keys = Object.keys(map);
  for (let at = 0; at < keys.length; at++) if (SHAPES.get(keys[at])?.(map[keys[at]]) === false) return keys[at];
  for (let at = 0; at < required.length; at++) if (map[required[at]] === undefined) return required[at];
  return undefined;
}

/**
 * @param {Join} join
 * @returns {string[]} The links that it names.
 */
function linksOf(join) {
  if (typeof join !== 'object') return typeof join === 'string' ? [join] : [];
  return (join.and ?? join.or ?? [join.not ?? false]).flatMap(linksOf);
}

/**
 * @param {Plan} plan
 * @returns {string | undefined} What is wrong with it, as only a Clout that was changed by hand can have it.
 */
function damageOf(plan) {
  const own = wrongKey(plan, ['name', 'steps']);
  if (own !== undefined) return `"${own}" is missing or of the wrong type`;
  const steps = new Set();
  const scopes = new Set(/** @type {unknown[]} */ ([undefined]));
  for (const [at, scope] of (plan.scopes ?? []).entries()) {
    const key = wrongKey(scope, ['id']);
    if (key !== undefined) return `"scopes.${at}.${key}" is missing or of the wrong type`;
    if (scopes.has(scope.id) || !scopes.has(scope.parent) || !scopes.has(scope.handles)) return `"scopes.${at}" is repeated, or names no earlier scope`;
    scopes.add(scope.id);
  }
  /** @param {string} id */
  const isEarlier = (id) => steps.has(id);
  /** @param {string[] | undefined} ids */
  const areEarlier = (ids) => ids === undefined || ids.every(isEarlier);
  for (let at = 0, count = plan.steps.length; at < count; at++) {
    const step = plan.steps[at];
    const key = wrongKey(step, KEYS_OF_EVERY_STEP);
    if (key !== undefined) return `"steps.${at}.${key}" is missing or of the wrong type`;
    if (steps.has(step.id) || !areEarlier(step.after) || !areEarlier(step.afterFailure) || !areEarlier(step.wait) || !areEarlier(step.filteredWith)) {
      return `"steps.${at}" is repeated, or names no earlier step`;
    }
    if (!scopes.has(step.scope)) return `"steps.${at}.scope" names no scope`;
    if (step.join !== undefined || step.when !== undefined) {
      const links = new Set(step.after);
      if (![...linksOf(step.join ?? true), ...Object.keys(step.when ?? {})].every((id) => links.has(id))) return `"steps.${at}" names a link that is not in its "after"`;
    }
    steps.add(step.id);
  }
  if (plan.scopes === undefined) return undefined;
  steps.add(undefined);
  if (!plan.scopes.every(({ start, end }) => steps.has(start) && steps.has(end))) return 'a scope starts or ends at no step';
  return sort(predecessors(plan)).cycle && 'its scopes wait for each other';
}

module.exports = { damageOf };
