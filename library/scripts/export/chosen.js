// Gets the plan that an exporter is asked for.
'use strict';

const { args, clout, failed, report, run, stringify } = require('partitura');
const { predecessors, sort } = require('../planning/model');
const { canonical } = require('../planning/normative');

const FEATURES = ['preconditions', 'filters', 'conditions', 'joins', 'waits', 'failures', 'scopes', 'data', 'tasks', 'spares', 'expressions'];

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

/**
 * @param {any} map A plan, a step or a scope.
 * @param {string[]} required
 * @returns {string | undefined}
 */
function wrongKey(map, required) {
  for (const key in map) if (SHAPES.get(key)?.(map[key]) === false) return key;
  return required.find((key) => map[key] === undefined);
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
  for (let at = 0; at < plan.steps.length; at++) {
    const step = plan.steps[at];
    const key = wrongKey(step, ['id', 'after']);
    if (key !== undefined) return `"steps.${at}.${key}" is missing or of the wrong type`;
    const earlier = step.after.concat(step.afterFailure ?? [], step.wait ?? [], step.filteredWith ?? []);
    if (steps.has(step.id) || !earlier.every((id) => steps.has(id))) return `"steps.${at}" is repeated, or names no earlier step`;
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

/**
 * @param {string} id A Plan vertex.
 * @returns {Plan | undefined} Plain objects, which are far quicker to read than views. Undefined after reporting why.
 */
function readPlan(id) {
  /** @type {Plan} */
  const plan = JSON.parse(stringify({ ...clout.vertexes[id].properties, previous: undefined }, 'json'));
  const damage = damageOf(plan);
  const feature = damage === undefined ? plan.features?.find((name) => !FEATURES.includes(name)) : undefined;
  if (damage !== undefined) report({ code: 'invalid-clout', message: `vertex "${id}": ${damage}` });
  if (feature !== undefined) {
    report({ code: 'unsupported', message: `plan "${plan.name}" needs the feature "${feature}", which this release does not know` });
  }
  return (damage ?? feature) === undefined ? plan : undefined;
}

/**
 * @param {string} name
 * @returns {string} The ID of the workflow's Plan vertex.
 */
function planID(name) {
  const start = name.lastIndexOf('/') + 1;
  return `plan:${name.slice(0, start)}${canonical(name.slice(start))}`;
}

/** @returns {Plan | undefined} The plan named with -a workflow=NAME, or else `install`. Undefined after reporting why. */
function chosenPlan() {
  const states = args.states ?? 'true';
  if (states !== 'true' && states !== 'false') {
    report({ code: 'invalid-argument', message: `argument "states" is ${JSON.stringify(states)}, and must be true or false` });
    return undefined;
  }
  run('tosca.plan', args);
  const plan = failed() ? undefined : readPlan(planID(args.workflow ?? 'install'));
  if (states === 'false') for (const step of plan?.steps ?? []) step.state = undefined;
  return plan;
}

module.exports = { chosenPlan, readPlan, planID };
