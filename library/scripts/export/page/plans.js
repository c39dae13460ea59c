// Describes plans for the page, with their secrets masked.
'use strict';

const { pointsOf } = require('../order');
const { detailsOf, termsOf } = require('../steps');
const { actionOf, showTest, subjectOf } = require('../wording');
const { placeOf } = require('./topology');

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
 * @param {Map<string | undefined, number>} nodes
 * @returns {Page.Plan}
 */
function describePlan(plan, nodes) {
  /** @type {Map<string | undefined, {participant?: string, term?: string}>} */
  const scopes = new Map();
  for (const { id, parent, participant, handles, fault } of plan.scopes ?? []) {
    const around = scopes.get(handles ?? parent);
    scopes.set(id, { participant: participant ?? around?.participant, term: handles === undefined ? around?.term : `on ${fault ?? 'any fault'}` });
  }
  const steps = plan.steps.map((step) => {
    const scope = scopes.get(step.scope);
    const terms = termsOf(step).concat(scope?.term ?? []);
    return {
      id: step.id,
      subject: subjectOf(step) || (scope?.participant ?? ''),
      action: actionOf(step) || (step.origin ?? ''),
      kind: kindOf(step),
      terms,
      details: detailsOf(step),
      node: step.old ? undefined : nodes.get(step.node),
      place: placeOf(step.location),
      participant: scope?.participant,
    };
  });
  /** @param {Page.Step} step */
  const matters = ({ action, terms }) => action !== '' || terms.length > 0;
  // A node that only changes its state would vanish with the states, so its last one stays.
  const lastOf = new Map(steps.map((step) => [step.subject, step]));
  for (const { kind, subject } of steps) if (kind === 'operation' || kind === 'delegate') lastOf.delete(subject);
  /** @param {Page.Step} step */
  const isMereState = (step) => step.kind === 'state' && step.terms.length === 0 && lastOf.get(step.subject) !== step;
  return {
    name: plan.name,
    description: plan.description,
    needs: (plan.preconditions ?? []).map((test) => showTest(test)),
    steps,
    withStates: pointsOf(plan, (_, at) => matters(steps[at])),
    withoutStates: pointsOf(plan, (_, at) => matters(steps[at]) && !isMereState(steps[at])),
  };
}

module.exports = { describePlan };
