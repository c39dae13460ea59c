// The parts of a BPMN process that decide which steps run, and deal with their failures.
//
// Every flow of the process carries exactly one token, also past a step that is skipped or
// fails. The choice is made inside the step's own sub-process, so no flows need merging,
// on which engines disagree.
'use strict';

const { isForgivable, isWork } = require('../steps');
const { escapeText } = require('../xml');

/**
 * @typedef {import('./flow').Node} Node
 * @typedef {InstanceType<typeof import('./flow').Flow>} Graph
 */

const RULES = 'environment.services.plan()';
/** What the ID of a sub-process adds to that of its task. */
const SUFFIX = '-step';

/**
 * @param {import('../indexed').IndexedPlan} plan
 * @returns {boolean} Whether a step can be left out while the plan goes on.
 */
function needsRules(plan) {
  if (plan.preconditions?.length || plan.scopes?.length) return true;
  return plan.controlled.some((step) => (step.when ?? step.join ?? step.atLeast ?? step.afterFailure ?? step.race ?? step.filter ?? step.raise) !== undefined);
}

/**
 * @param {string} id
 * @param {string} name
 * @param {string} script
 * @param {string} [ending] What lets the token go on.
 * @returns {Node}
 */
function scriptTask(id, name, script, ending = '\nnext();') {
  return { kind: 'scriptTask', id, name, attributes: ' scriptFormat="javascript"', child: `<script>${escapeText(script)}${ending}</script>` };
}

/**
 * @param {Step} step
 * @returns {import('./rules').StepRule} It has no values, and so no secrets.
 */
function ruleOf(step) {
  const { id, after, join, atLeast, joinFailure, afterFailure, wait, race, filteredWith, scope, raise, when } = step;
  return {
    id, after, join, atLeast, joinFailure, afterFailure, wait, race, filteredWith, scope, raise,
    works: isWork(step) || undefined,
    forgivable: isForgivable(step) || undefined,
    filtered: Boolean(step.filter?.length) || undefined,
    tested: when && Object.keys(when),
  };
}

/**
 * @param {Plan} plan
 * @returns {Node}
 */
function loadingOfRules(plan) {
  /** @param {object[]} items */
  const list = (items) => `[${items.map((item) => `\n  ${JSON.stringify(item)}`).join(',')}]`;
  const flags = `carryOn: ${plan.carryOn === true}, tested: ${Boolean(plan.preconditions?.length)}`;
  const script = [
    String(require('./rules').rulesOf),
    `const plan = {${flags}, scopes: ${list(plan.scopes ?? [])}, steps: ${list(plan.steps.map(ruleOf))}};`,
    'const rules = rulesOf(plan, (tests) => environment.services.holds(tests));',
    "environment.addService('plan', () => rules);",
    'environment.variables.faults = {};',
  ];
  return scriptTask('plan-rules', 'load the rules', script.join('\n'));
}

/**
 * Ends a process that has rules with the plan's outcome.
 * @param {Graph} flow
 * @param {number} last
 */
function addOutcome(flow, last) {
  const noted = flow.add(scriptTask('plan-outcome', 'note the outcome', `Object.assign(environment.output, ${RULES}.outcome());`), last);
  const choice = flow.add({ kind: 'exclusiveGateway', id: 'plan-choice', name: 'succeeded?' }, noted);
  flow.add({ kind: 'endEvent', id: 'plan-end', name: 'succeeded' }, choice, 'next(null, environment.output.succeeded);');
  flow.addDefault({ kind: 'endEvent', id: 'plan-failed', name: 'failed' }, choice);
}

/**
 * @param {number} position
 * @param {Step} step
 * @returns {Node} It holds its token until the rules have decided the step, or it is released.
 */
function gate(position, step) {
  return scriptTask(`gate-no${position}`, `wait until ${step.id} is decided`, `${RULES}.decision(${position}).then(() => next());`, '');
}

/**
 * @param {number[]} positions One step, or the rivals of a race.
 * @param {Step} first
 * @returns {Node}
 */
function release(positions, first) {
  return scriptTask(`release-no${positions[0]}`, `end the wait for ${first.race ?? first.id}`, `${RULES}.release([${positions.join(', ')}]);`);
}

/**
 * Adds the inside of a sub-process that runs the task if the rules say so, and tells them how it ended.
 * @param {Graph} flow
 * @param {Node} task
 * @param {boolean} namesFaults Whether the task's service can raise other faults than `failure`.
 */
function addRuled(flow, task, namesFaults) {
  const id = `${task.id}${SUFFIX}`;
  const position = task.step;
  const start = flow.add({ kind: 'startEvent', id: `${id}-start`, name: 'start' });
  const choice = flow.add({ kind: 'exclusiveGateway', id: `${id}-choice`, name: 'due?' }, start);
  const work = flow.add(task, choice, `next(null, ${RULES}.start(${position}));`);
  const success = flow.add(scriptTask(`${id}-success`, 'note the success', `${RULES}.end(${position});`), work);
  flow.add({ kind: 'endEvent', id: `${id}-succeeded`, name: 'succeeded' }, success);
  const fault = namesFaults ? `environment.variables.faults[${position}] ?? 'failure'` : "'failure'";
  const caught = flow.addCatch(`${id}-error`, work);
  const failure = flow.add(scriptTask(`${id}-failure`, 'note the failure', `${RULES}.end(${position}, ${fault});`), caught);
  flow.add({ kind: 'endEvent', id: `${id}-failed`, name: 'failed' }, failure);
  flow.addDefault({ kind: 'endEvent', id: `${id}-skipped`, name: 'not run' }, choice);
}

/**
 * Adds the inside of a sub-process that ends in the same way whether the task fails or not.
 * @param {Graph} flow
 * @param {Node} task
 */
function addForgiven(flow, task) {
  const id = `${task.id}${SUFFIX}`;
  const work = flow.add(task, flow.add({ kind: 'startEvent', id: `${id}-start`, name: 'start' }));
  flow.add({ kind: 'endEvent', id: `${id}-succeeded`, name: 'succeeded' }, work);
  flow.add({ kind: 'endEvent', id: `${id}-failed`, name: 'failed' }, flow.addCatch(`${id}-error`, work));
}

module.exports = { SUFFIX, needsRules, loadingOfRules, addOutcome, gate, release, addRuled, addForgiven };
