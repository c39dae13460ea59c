// Finds what each step of a plan is about, and files it in the review.
'use strict';

const { runs } = require('partitura');
const { addTo } = require('../../base/lists');
const { reportOnce } = require('../../base/problems');
const { hostKey } = require('../steps');
const { unitFinder } = require('../topology');
const { describe } = require('../wording');

/** All that a Finder goes by. Neighbours that agree on these keys are about one unit, and most steps are such. */
const SUBJECT_AND_WORK = ['node', 'instance', 'installation', 'old', 'clout', 'requirement', 'operation'];

/** @typedef {(step: Step) => Planning.Unit | undefined} Finder */

/**
 * @param {Planning.Topology} record
 * @param {Finder} findNew
 * @returns {Finder} It takes operations and relationships from the Clout that a step names, or else from the new one.
 */
function recordFinder({ units, origins = new Map() }, findNew) {
  const { keyOf, keyOfSubject } = require('../updating/keys');
  const recorded = new Map(units.map((unit) => [keyOf(unit), unit]));
  const finders = new Map(Array.from(origins, ([digest, origin]) => [digest, unitFinder(origin)]));
  return (step) => {
    const unit = recorded.get(keyOfSubject(step));
    if (step.operation === undefined && step.requirement === undefined) return unit ?? findNew(step);
    const find = step.clout === undefined ? findNew : finders.get(step.clout);
    return find?.({ ...step, instance: unit?.record?.spare?.like ?? step.instance });
  };
}

/**
 * @param {Planning.Review} review
 * @param {Planning.Topology} [old]
 * @returns {Finder}
 */
function subjectFinder({ plan, request }, old) {
  const find = unitFinder(request.topology);
  if (old === undefined && plan.spares === undefined) return find;
  /** @type {Map<string, Planning.Unit>} */
  const spares = new Map();
  for (const { node, instance, like } of plan.spares ?? []) {
    const model = find({ node, instance: like });
    if (model !== undefined) spares.set(`${instance} ${node}`, { ...model, id: `${node}[${instance}]`, instance });
  }
  /** @type {Finder} */
  const findNew = (step) => find(step) ?? spares.get(`${step.instance} ${step.node}`);
  const findOld = old?.isRecord ? recordFinder(old, findNew) : old && unitFinder(old);
  return (step) => {
    const unit = findNew(step);
    if (!step.old) return unit;
    // An instance that both Clouts have has one state.
    const before = findOld?.(step);
    return before !== undefined && step.operation === undefined && step.requirement === undefined ? (unit ?? before) : before;
  };
}

/**
 * @param {Planning.Implemented[]} operations
 * @param {Step} step
 * @returns {boolean} False after reporting that the step's operation is not among them.
 */
function isImplemented(operations, step) {
  for (let i = 0; i < operations.length; i++) if (operations[i].fullName === step.operation) return true;
  if (step.group !== undefined) return true;
  reportOnce({ code: 'unknown-operation', message: `${describe(step)} has no implementation`, location: step.location });
  return false;
}

/**
 * Sorts the steps by the unit, the relationship and the host that they concern.
 * @param {Planning.Review} review
 * @param {Planning.Topology} [old] What the `old` steps of an update refer to.
 * @returns {boolean} Whether all of those exist.
 */
function collect(review, old) {
  const find = subjectFinder(review, old);
  const { order, states } = review;
  const starts = runs(order.view, SUBJECT_AND_WORK);
  let isSound = true;
  for (let i = 1, count = starts.length, stateless = -1; i < count; i++) {
    const first = starts[i - 1];
    const end = starts[i];
    const step = order.steps[first];
    if (step.node === undefined) continue;
    // The first step from here on that sets no state. As an unsigned number, -1 is beyond all.
    if (stateless < first) stateless = states.indexOf(undefined, first) >>> 0;
    const unit = find(step);
    if (stateless >= end && unit !== undefined && step.requirement === undefined && !order.hasRecovery) review.append(unit, first, end - 1);
    else for (let at = first; at < end; at++) isSound = collectStep(review, unit, at) && isSound;
  }
  return isSound;
}

/**
 * @param {Planning.Review} review
 * @param {Planning.Unit | undefined} unit
 * @param {number} at
 * @returns {boolean}
 */
function collectStep(review, unit, at) {
  const step = review.order.steps[at];
  // A host that a run has made can outlast its provider's node.
  if (unit === undefined && step.delegate === 'release') return true;
  if (unit === undefined) {
    reportOnce({
      code: 'unknown-node',
      message: `step "${step.id}" is about a node or an instance that does not exist`,
      location: step.location,
    });
    return false;
  }
  if (step.requirement !== undefined) return collectOnLink(review, unit, at);
  if (review.states[at] !== undefined) {
    review.addToUnit(unit, at);
  } else if (step.operation !== undefined) {
    review.addToUnit(unit, at);
    review.addToHost(at);
    return isImplemented(unit.node.operations, step);
  } else if (step.delegate !== undefined) {
    if (step.provider === undefined) review.addToUnit(unit, at);
    else review.provided.set(hostKey(step), at);
  }
  return true;
}

/**
 * @param {Planning.Review} review
 * @param {Planning.Unit} unit
 * @param {number} at
 * @returns {boolean}
 */
function collectOnLink(review, unit, at) {
  const step = review.order.steps[at];
  const link = review.linkOf(unit, step);
  if (link === undefined) {
    const message = `step "${step.id}" is about a requirement "${step.requirement}" that node "${step.node}" has no relationship for`;
    reportOnce({ code: 'unknown-requirement', message, location: step.location });
    return false;
  }
  if (step.operation === undefined) return true;
  if (!isImplemented(link.relation.operations, step)) return false;
  review.addToHost(at);
  if (!review.order.isRecovery(at)) addTo(review.ofLinks, link, at);
  return true;
}

module.exports = { collect };
