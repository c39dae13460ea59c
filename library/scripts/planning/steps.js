// Makes the steps of a plan. A draft fills in `after`.
'use strict';

const { STANDARD } = require('./operations');
const { machineOf } = require('./topology');

/**
 * @template {Subject} S
 * @param {S} into
 * @param {Planning.Unit} unit
 * @param {Planning.Link} [link]
 * @returns {S}
 */
function about(into, unit, link) {
  into.node = unit.node.name;
  if (unit.instance !== undefined) into.instance = unit.instance;
  if (unit.installation !== undefined) into.installation = unit.installation;
  if (link === undefined) return into;
  const target = link.target;
  into.requirement = link.relation.name;
  into.edge = link.relation.position;
  into.target = target.node.name;
  if (target.instance !== undefined) into.targetInstance = target.instance;
  if (target.installation !== undefined) into.targetInstallation = target.installation;
  return into;
}

/**
 * @param {string} what The last part of the ID.
 * @param {Planning.Unit} unit
 * @param {Planning.Link} [link]
 * @returns {Step}
 */
function stepOn(what, unit, link) {
  let id = unit.id;
  if (link !== undefined) {
    const { relation, target } = link;
    id += target.id === target.node.name ? `.${relation.name}` : `.${relation.name}(${target.id})`;
  }
  return about(/** @type {Step} */ ({ id: `${id}.${what}` }), unit, link);
}

/**
 * @param {string} state
 * @param {Planning.Unit} unit
 * @param {Planning.Link} [link]
 * @returns {Step}
 */
function stateStep(state, unit, link) {
  const step = stepOn(state, unit, link);
  step.state = state;
  return step;
}

/**
 * @param {string} workflow
 * @param {Planning.Unit} unit
 * @returns {Step}
 */
function delegateStep(workflow, unit) {
  const step = stepOn(workflow, unit);
  step.delegate = workflow;
  return step;
}

/**
 * @param {Step} step
 * @param {Planning.Host | undefined} host
 * @returns {Step}
 */
function runOn(step, host) {
  if (host === undefined) return step;
  step.host = host.name;
  if (host.instance !== undefined) step.hostInstance = host.instance;
  if (host.provider !== undefined) step.provider = host.provider.node.name;
  return step;
}

/**
 * @param {Planning.Implemented} operation
 * @param {Planning.Unit} unit
 * @param {Planning.Link} [link]
 * @param {boolean} [onTarget] The side of a relationship's operation, unless its implementation names one.
 * @param {string} [named] The `operation_host` that applies.
 * @returns {Planning.Host | undefined} Undefined for the orchestrator.
 */
function hostOf(operation, unit, link, onTarget, named = operation.host) {
  if (named === 'ORCHESTRATOR') return undefined;
  if (link !== undefined) {
    const isTarget = named === 'TARGET' || (onTarget === true && named !== 'SOURCE');
    // To an installation, its provider is the allocated host.
    return machineOf(isTarget && unit.machine?.provider !== link.target ? link.target : unit);
  }
  // A machine that is hosted is created, started and deleted from outside.
  const fromOutside = named === 'HOST' || (named !== 'SELF' && operation.aliases.includes(STANDARD));
  return machineOf(fromOutside && unit.machine?.provider === undefined ? (unit.hostedOn ?? unit) : unit);
}

/**
 * @param {Planning.Implemented} operation
 * @param {Named<Value> | undefined} inputs Those of the call.
 * @param {Planning.Host | undefined} host
 * @param {Planning.Unit} unit
 * @param {Planning.Link} [link]
 * @returns {Step}
 */
function operationStep(operation, inputs, host, unit, link) {
  const step = stepOn(operation.name, unit, link);
  step.operation = operation.fullName;
  runOn(step, host);
  if (inputs !== undefined && Object.keys(inputs).length > 0) step.inputs = inputs;
  return step;
}

/**
 * @param {'provision' | 'release' | 'check'} workflow
 * @param {Planning.Host} host An allocated one.
 * @returns {Step}
 */
function providerStep(workflow, host) {
  const step = stepOn(`${workflow}(${host.name})`, /** @type {Planning.Unit} */ (host.provider));
  step.delegate = workflow;
  return runOn(step, host);
}

/**
 * @param {Partial<Step>} step
 * @returns {string} The same text for all steps on one host.
 */
function hostKey(step) {
  return `${step.hostInstance ?? 0} ${step.provider ?? ''} ${step.host}`;
}

module.exports = { about, stepOn, stateStep, delegateStep, operationStep, providerStep, hostOf, hostKey };
