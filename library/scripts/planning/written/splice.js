// Copies the finished steps of one plan into the draft of another.
'use strict';

const { NO_LINKS } = require('../../base/links');
const { Order } = require('../order');

/**
 * @param {Planning.Draft} draft
 * @param {Step[]} steps
 * @param {number[]} entry What its initial steps wait for.
 * @param {(copy: Step) => void} [adapt] Changes each copy before it is added, and may add to `filteredWith`.
 * @returns {{order: Planning.Order, added: number[], finals: number[]}} `finals` have all succeeded when the plan has.
 */
function splice(draft, steps, entry, adapt) {
  const order = new Order(steps);
  /** @type {number[]} */
  const added = [];
  /** @param {string} id */
  const addedAt = (id) => added[order.positionOf(id) ?? 0];
  /** @param {string[] | undefined} ids */
  const positions = (ids) => (ids === undefined ? NO_LINKS : ids.map(addedAt));
  const isFinal = steps.map((_, at) => !order.isRecovery(at));
  steps.forEach((step, at) => {
    const copy = { ...step };
    const failing = positions(step.afterFailure);
    const gates = positions(step.filteredWith);
    const before = step.after.length === 0 && failing.length === 0 ? entry.slice() : positions(step.after);
    if (failing.length > 0) copy.afterFailure = draft.idsOf(failing);
    if (gates.length > 0) copy.filteredWith = draft.idsOf(gates);
    if (typeof step.join === 'string') copy.join = draft.idsOf(positions([step.join]))[0];
    adapt?.(copy);
    added.push(draft.add(copy, before));
    if (failing.length > 0) draft.mentions.set(added[at], failing);
    if (order.isRecovery(at) || step.atLeast !== undefined || step.afterFailure !== undefined) return;
    for (const earlier of order.before(at)) isFinal[earlier] = false;
  });
  return { order, added, finals: steps.length === 0 ? entry : added.filter((_, at) => isFinal[at]) };
}

/**
 * @param {Subject} subject
 * @returns {string}
 */
function subjectKey({ node, instance, installation }) {
  return `${instance} ${installation} ${node}`;
}

/**
 * Turns a workflow's preconditions into filters that are tested once, before its first step. A step on an
 * instance depends on that instance's tests, and on those of all instances of the other nodes.
 * @param {Step[]} steps
 * @param {Test[]} preconditions
 * @returns {Step[]}
 */
function guarded(steps, preconditions) {
  if (preconditions.length === 0) return steps;
  /** @type {Map<string | undefined, Map<string, Step>>} */
  const byNode = new Map();
  /** @type {Step[]} */
  const gates = [];
  for (const test of preconditions) {
    const ofNode = byNode.get(test.node) ?? new Map();
    byNode.set(test.node, ofNode);
    const key = subjectKey(test);
    if (!ofNode.has(key)) ofNode.set(key, gates[gates.push({ id: `/precondition${gates.length}`, filter: [], after: [] }) - 1]);
    ofNode.get(key).filter.push(test);
  }
  /** @type {Map<string | undefined, string>} */
  const whole = new Map();
  for (const [node, ofNode] of byNode) {
    const ids = Array.from(ofNode.values(), (gate) => gate.id);
    if (ids.length > 1) gates.push({ id: `${ids[0]}.all`, filteredWith: ids, after: ids });
    whole.set(node, ids.length > 1 ? `${ids[0]}.all` : ids[0]);
  }
  const all = Array.from(whole.values());
  if (all.length > 1) gates.push({ id: '/preconditions', filteredWith: all, after: all });
  const last = gates[gates.length - 1].id;
  const opened = steps.map((step) => {
    const ofNode = byNode.get(step.node);
    const own = ofNode !== undefined && ofNode.size > 1 ? ofNode.get(subjectKey(step))?.id : undefined;
    const tested = own === undefined ? [last] : all.map((id) => (id === whole.get(step.node) ? own : id));
    const after = step.after.length === 0 && step.afterFailure === undefined ? [last] : step.after;
    return { ...step, filteredWith: tested.concat(step.filteredWith ?? []), after };
  });
  return gates.concat(opened);
}

module.exports = { splice, guarded, subjectKey };
