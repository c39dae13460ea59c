// Plans the uninstall of all that a record holds. A written uninstall serves for the instances that it knows.
'use strict';

const { nameFeatures } = require('../model');
const { STANDARD } = require('../operations');
const { hostOf, operationStep } = require('../steps');
const { compare } = require('./compare');
const { newFate } = require('./fates');
const { mayRun } = require('./condition');
const { keyOf, keyOfSubject } = require('./keys');
const { loneHostStep } = require('./modules');
const { stepsToRemove } = require('./plan');

/**
 * @typedef {Planning.Fate} Fate
 * @typedef {Planning.Unit} Unit
 */

const CONTROL = /** @type {const} */ (['when', 'join', 'atLeast', 'joinFailure', 'afterFailure', 'wait', 'race', 'scope', 'origin', 'location']);

/** @param {Fate} fate */
const deployedOf = (fate) => /** @type {Unit} */ (fate.old);

/**
 * @param {Step} step
 * @returns {Step} One that keeps its place in the order, and does nothing.
 */
function idle(step) {
  const kept = CONTROL.filter((key) => Object.hasOwn(step, key)).map((key) => [key, step[key]]);
  return { id: step.id, ...Object.fromEntries(kept), after: step.after };
}

/**
 * @param {Step} step Of a written uninstall.
 * @param {Fate | undefined} fate Of its subject, if that is deployed.
 * @returns {Step} The same step for the instance as it was deployed.
 */
function asDeployed(step, fate) {
  if (fate === undefined) return idle(step);
  const old = deployedOf(fate);
  if (step.requirement !== undefined) {
    const isThere = old.outgoing.some((link) => link.presence !== 'absent' && link.successor?.relation.position === step.edge);
    return isThere ? { ...step } : idle(step);
  }
  const operation = old.node.operations.find(({ fullName }) => fullName === step.operation);
  if (operation?.name === 'stop' && operation.aliases.includes(STANDARD) && !mayRun(old)) return idle(step);
  if (operation === undefined || fate.isAsDeployed || step.group !== undefined) return { ...step };
  const { host, hostInstance, provider } = operationStep(operation, undefined, hostOf(operation, old), old);
  return { ...step, host, hostInstance, provider, old: true, clout: old.origin?.document };
}

/**
 * @param {Fate} fate
 * @returns {boolean} Whether the Clout's own uninstall has a step for each of the instance's operations.
 */
function isCovered({ old, successor }) {
  if (old === undefined || successor === undefined || old.record?.spare) return false;
  return old.node.operations.every(({ fullName }) => successor.node.operations.some((own) => own.fullName === fullName));
}

/**
 * @param {Step[]} steps
 * @param {Step[]} later They all come after those.
 * @param {string} id Of the step between the two.
 * @returns {Step[]}
 */
function inTurn(steps, later, id) {
  if (steps.length === 0 || later.length === 0) return steps.concat(later);
  const between = { id, join: true, after: steps.map((step) => step.id) };
  const isFirst = (/** @type {Step} */ step) => step.after.length === 0 && !step.afterFailure?.length;
  return [...steps, between, ...later.map((step) => (isFirst(step) ? { ...step, after: [id] } : step))];
}

/**
 * What the written uninstall does not know goes before it or, if one of its instances needs that, after it.
 * @param {Planning.Request} request
 * @param {Planning.Topology} old
 * @param {Fate[]} fates
 * @param {Plan} written
 * @returns {Step[] | undefined}
 */
function aroundWritten(request, old, fates, written) {
  const covered = new Map(fates.filter(isCovered).map((fate) => [keyOf(deployedOf(fate)), fate]));
  const needed = new Set(Array.from(covered.values(), deployedOf));
  for (const unit of needed) for (const { target } of unit.outgoing) needed.add(target);
  /** @type {(prefix: string, isNeeded: boolean, links: Planning.Link[]) => Step[] | undefined} */
  const generated = (prefix, isNeeded, links) => {
    const own = fates.filter((fate) => !isCovered(fate) && needed.has(deployedOf(fate)) === isNeeded);
    const steps = stepsToRemove({ ...request, units: isNeeded ? request.topology.units : Array.from(needed) }, old, own, links.concat(own.flatMap((fate) => deployedOf(fate).outgoing)));
    return steps?.map((step) => ({ ...step, id: prefix + step.id, after: step.after.map((id) => prefix + id) }));
  };
  const unknownLinks = Array.from(covered.values()).flatMap((fate) => deployedOf(fate).outgoing.filter((link) => link.successor === undefined));
  const [first, last] = [generated('before/', false, unknownLinks), generated('after/', true, [])];
  const steps = Array.from(written.steps, (step) => (step.node === undefined ? { ...step } : asDeployed(step, covered.get(keyOfSubject(step)))));
  const all = first && last && inTurn(inTurn(first, steps, 'before/done'), last, 'after/ready');
  const released = new Set(all?.filter(({ delegate }) => delegate === 'release').map(({ provider, host }) => `${provider}/${host}`));
  const left = (old.madeHosts ?? []).filter(({ provider, name }) => !released.has(`${provider}/${name}`));
  return all && inTurn(all, left.map((host) => ({ ...loneHostStep('release', host), after: [] })), 'hosts/ready');
}

/**
 * @param {Planning.Request} request
 * @param {Planning.Topology} old
 * @param {Plan | undefined} written The plan of the Clout's uninstall, if that is written.
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function planRemoval(request, old, written) {
  const fates = compare(old, request.topology, false)
    .fates.filter((fate) => fate.old !== undefined)
    .map((fate) => ({ ...newFate(fate.old, undefined, 'remove'), isAsDeployed: fate.isAsDeployed, successor: fate.unit }));
  if (written === undefined) {
    const steps = stepsToRemove({ ...request, units: [] }, old, fates, old.units.flatMap((unit) => unit.outgoing), old.madeHosts);
    return steps && { name: request.name, carryOn: true, steps };
  }
  const steps = aroundWritten(request, old, fates, written);
  if (steps === undefined) return undefined;
  const plan = { ...written, steps };
  nameFeatures(plan);
  return plan;
}

module.exports = { planRemoval };
