// Describes a plan for the page, with its secrets masked.
'use strict';

const { write } = require('partitura');
const { orderOf, pointsOf } = require('../order');
const { detailsOf, termsOf } = require('../steps');
const { actionOf, placeOf, showTest, subjectOf } = require('../wording');
const { optional, quoted, quotedList } = require('./json');

/** @typedef {import('../indexed').IndexedPlan} IndexedPlan */

/** When a step is drawn. One that neither acts nor has terms never is. */
const WITH_STATES = 1;
const ALWAYS = 2;

/**
 * @param {Step} step
 * @returns {string}
 */
function kindOf(step) {
  if (step.state !== undefined) return 'state';
  if (step.delegate !== undefined) return 'delegate';
  return (step.operation ?? step.task) === undefined ? 'control' : 'operation';
}

/**
 * @param {Plan} plan
 * @returns {Map<string | undefined, {participant?: string, term?: string}>} What each scope says about its steps.
 */
function scopesOf(plan) {
  const scopes = new Map();
  for (const { id, parent, participant, handles, fault } of plan.scopes ?? []) {
    const around = scopes.get(handles ?? parent);
    scopes.set(id, { participant: participant ?? around?.participant, term: handles === undefined ? around?.term : `on ${fault ?? 'any fault'}` });
  }
  return scopes;
}

/**
 * Writes each Page.Step.
 * @param {IndexedPlan} plan
 * @param {Map<string | undefined, number>} nodes
 * @returns {Uint8Array} When each is drawn.
 */
function writeSteps(plan, nodes) {
  const { steps, ids, isControlled } = plan;
  const scopes = scopesOf(plan);
  const drawn = new Uint8Array(ids.length);
  /** @type {Map<string, number>} The last step of each subject, or -1 if it has work. */
  const lastOf = new Map();
  for (let at = 0, count = ids.length; at < count; at++) {
    const step = steps[at];
    const scope = scopes.get(step.scope);
    const subject = subjectOf(step) || (scope?.participant ?? '');
    const action = actionOf(step) || (step.origin ?? '');
    const kind = kindOf(step);
    const terms = isControlled[at] || scope?.term !== undefined ? quotedList(termsOf(step).concat(scope?.term ?? [])) : '[]';
    const node = optional('node', step.old ? undefined : nodes.get(step.node));
    const rest = `"details":${quotedList(detailsOf(step))}${node}${optional('place', placeOf(step.location))}${optional('participant', scope?.participant)}`;
    write(`${at === 0 ? '' : ','}{"id":${quoted(ids[at])},"subject":${quoted(subject)},"action":${quoted(action)},"kind":"${kind}","terms":${terms},${rest}}`);
    if (terms !== '[]') drawn[at] = ALWAYS;
    else if (action !== '') drawn[at] = kind === 'state' ? WITH_STATES : ALWAYS;
    if (lastOf.get(subject) !== -1) lastOf.set(subject, kind === 'operation' || kind === 'delegate' ? -1 : at);
  }
  // A node that only changes its state would vanish with the states, so its last one stays.
  lastOf.forEach((at) => {
    if (at >= 0 && drawn[at] === WITH_STATES) drawn[at] = ALWAYS;
  });
  return drawn;
}

/**
 * Writes each Page.Point.
 * @param {import('../order').Points} points
 */
function writePoints({ positions, before: { starts, items } }) {
  for (let at = 0, count = positions.length; at < count; at++) {
    const start = starts[at];
    const before = starts[at + 1] === start + 1 ? items[start] : items.slice(start, starts[at + 1]).join();
    write(`${at === 0 ? '' : ','}{${positions[at] === undefined ? '' : `"position":${positions[at]},`}"before":[${before}]}`);
  }
}

/**
 * Writes a Page.Plan.
 * @param {IndexedPlan} plan
 * @param {Map<string | undefined, number>} nodes The number of each node template in the model.
 */
function writePlan(plan, nodes) {
  const needs = (plan.preconditions ?? []).map((test) => showTest(test));
  write(`{"name":${quoted(plan.name)}${optional('description', plan.description)},"needs":${quotedList(needs)},"steps":[`);
  const drawn = writeSteps(plan, nodes);
  const order = orderOf(plan);
  write('],"withStates":[');
  writePoints(pointsOf(order, (at) => drawn[at] >= WITH_STATES));
  write('],"withoutStates":[');
  writePoints(pointsOf(order, (at) => drawn[at] === ALWAYS));
  write(']}');
}

module.exports = { writePlan };
