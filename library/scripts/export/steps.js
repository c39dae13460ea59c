// What the exporters of whole plans need to know about a step.
'use strict';

const { columns } = require('partitura');
const { ROW, each, optional } = require('./patterns');
const { hostOf, showTest, showValue, subjectOf } = require('./wording');
const { inAttribute } = require('./xml');

/** @typedef {import('./indexed').IndexedPlan} IndexedPlan */

const NAMESPACE = 'urn:partitura:plan:1';
const BOUND_KEYS = ['node', 'instance', 'requirement', 'target', 'state', 'operation', 'delegate', 'host', 'task'];
/** Those that `isWork` and `detailsOf` read. */
const WORK_KEYS = ['state', 'operation', 'delegate', 'task', 'copy'];
const DETAIL_KEYS = ['host', 'inputs', 'copy'];
/** @type {readonly string[]} */
const NONE = [];

/**
 * @param {Step} step
 * @returns {boolean} Whether something outside the engine must carry it out.
 */
function isWork(step) {
  return (step.state ?? step.operation ?? step.delegate ?? step.task ?? step.copy) !== undefined;
}

/**
 * @param {Step} step
 * @returns {boolean} Whether `carryOn` covers its failure.
 */
function isForgivable(step) {
  return step.operation !== undefined || step.delegate !== undefined;
}

/**
 * @param {IndexedPlan} plan
 * @returns {Pattern} For each step, the XML attributes that tell a service which step is meant.
 */
function referencesOf({ ids }) {
  return each` partitura:step="${inAttribute(ids)}" partitura:position="${ROW}"`;
}

/**
 * @param {IndexedPlan} plan
 * @returns {Pattern} Those, and the attributes that tell it the step's work.
 */
function bindingsOf(plan) {
  const keys = BOUND_KEYS.filter((key) => plan.keys.includes(key));
  const values = columns(plan.steps, ['*'], keys.map((key) => (key === 'task' ? [key, 'name'] : [key])));
  return { all: [referencesOf(plan), ...keys.map((key, at) => optional(each` partitura:${key}="${inAttribute(values[at])}"`))] };
}

/**
 * @param {Join} join
 * @returns {string}
 */
function showJoin(join) {
  if (typeof join !== 'object') return String(join);
  if (join.not !== undefined) return `not ${showJoin(join.not)}`;
  return `(${(join.or ?? join.and ?? []).map(showJoin).join(join.or === undefined ? ' and ' : ' or ')})`;
}

/**
 * @param {Step} step
 * @returns {boolean} Whether its join says more than that it needs each link that is not also a `wait`.
 */
function hasOwnJoin({ join, after, wait = [] }) {
  if (join === undefined) return false;
  const needed = join === true ? [] : typeof join === 'object' ? (join.and ?? [join]) : [join];
  const named = new Set([...needed, ...wait]);
  return needed.some((part) => typeof part !== 'string') || !after.every((id) => named.has(id));
}

/**
 * @param {Step} step
 * @returns {string[]} When it runs, where that is not simply after its predecessors.
 */
function termsOf(step) {
  const terms = [];
  if (hasOwnJoin(step)) terms.push(`joins ${showJoin(step.join ?? true)}`);
  if (step.atLeast !== undefined) terms.push(`after ${step.atLeast} of ${step.after.length}`);
  if (step.when !== undefined) {
    for (const [id, tests] of Object.entries(step.when)) terms.push(`after ${id} if ${tests.map((test) => showTest(test)).join(' and ')}`);
  }
  if (step.afterFailure?.length) terms.push(`if ${step.afterFailure.join(' or ')} fails`);
  if (step.wait?.length) terms.push(`waits for ${step.wait.join(' and ')}`);
  if (step.race !== undefined) terms.push(`if it is first in ${step.race}`);
  if (step.filter?.length) terms.push(`if ${step.filter.map((test) => showTest(test, subjectOf(step))).join(' and ')}`);
  if (step.filteredWith?.length) terms.push(`unless ${step.filteredWith.join(' or ')} is filtered out`);
  return terms;
}

/**
 * @param {Step} step
 * @returns {readonly string[]} Where it runs and with what, with secrets masked.
 */
function detailsOf(step) {
  const { host, inputs, copy } = step;
  if ((host ?? inputs ?? copy) === undefined) return NONE;
  const details = host === undefined ? [] : [`on ${hostOf(step)}`];
  for (const name in inputs) details.push(`${name}: ${showValue(inputs[name], name)}`);
  if (copy === undefined) return details;
  for (const { to, from, value, expression } of copy) details.push(`${to} ← ${value === undefined ? (from ?? expression) : showValue(value, to)}`);
  return details;
}

module.exports = { NAMESPACE, WORK_KEYS, DETAIL_KEYS, isWork, isForgivable, referencesOf, bindingsOf, termsOf, detailsOf };
