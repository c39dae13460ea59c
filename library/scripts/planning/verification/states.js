// Checks that each node's states come in one order, and that steps find the states that they need.
'use strict';

const { reportOnce, warnOnce } = require('../../base/problems');
const { STATES } = require('../normative');
const { STANDARD } = require('../operations');
const { machineOf } = require('../topology');
const { describe } = require('../wording');
const { Timeline, inWords, passes, stateAfter } = require('./timeline');

/** @typedef {Planning.Unit} Unit */

const TRANSITIONAL = ['creating', 'configuring', 'starting', 'stopping', 'deleting'];

/**
 * @param {Planning.Review} review
 * @param {number[]} steps
 * @returns {boolean} Whether each always runs, and follows the one before it.
 */
function isUnfilteredChain(review, steps) {
  for (let i = 0; i < steps.length; i++) {
    if (review.gateOf(steps[i]) !== '' || (i > 0 && !review.order.precedes(steps[i - 1], steps[i]))) return false;
  }
  return true;
}

/**
 * @param {Planning.Timeline} timeline
 * @returns {boolean} Whether no two states of a unit can be set in either order.
 */
function checkRaces({ review, changes }) {
  const { order } = review;
  let isSound = true;
  /** @type {(a: number, b: number) => void} */
  const reportRace = (a, b) => {
    const [first, second] = [order.steps[a], order.steps[b]];
    isSound = false;
    reportOnce({
      code: 'state-race',
      message: `nothing orders ${describe(second)} against its state "${stateAfter(first)}", so either can be set last`,
      location: second.location,
      notes: [{ message: 'the other is set here', location: first.location }],
      hint: 'link the two steps with on_success',
    });
  };
  for (const own of changes.values()) {
    if (isUnfilteredChain(review, own)) continue;
    /**
     * The latest step under each filter.
     * @type {Map<string, number>}
     */
    const latest = new Map();
    for (const at of own) {
      const gate = review.gateOf(at);
      const rivals = gate === '' ? Array.from(latest.values()) : [latest.get(gate) ?? -1, latest.get('') ?? -1];
      const rival = rivals.find((other) => other >= 0 && !order.precedes(other, at));
      if (rival !== undefined) {
        reportRace(rival, at);
        break;
      }
      if (gate === '') latest.clear();
      latest.set(gate, at);
    }
  }
  for (const [unit, recoveries] of review.recoveries) {
    const at = recoveries.find((other) => stateAfter(order.steps[other]) !== undefined);
    if (at === undefined) continue;
    const followsOne = (/** @type {number} */ other) =>
      order.steps[other].origin === order.steps[order.causes.get(at)?.[0] ?? at].origin;
    const rival = changes.get(unit)?.find((other) => !followsOne(other) && !order.leadsTo(other, at) && !order.excludes(at, other));
    if (rival !== undefined && !review.areAlternatives(rival, at)) reportRace(rival, at);
  }
  return isSound;
}

/**
 * @param {Planning.Timeline} timeline
 * @param {number} at
 */
function checkFilter(timeline, at) {
  const step = timeline.review.order.steps[at];
  let isSure = true;
  for (const test of step.filter ?? []) {
    const unit = timeline.find(test);
    const states = unit && timeline.statesAt(unit, at);
    const results = states?.map((state) => passes(test, state)) ?? [undefined];
    isSure &&= results.every((result) => result === true);
    // An inlined workflow is written for any state, and may rightly do nothing in this one.
    const isInlined = !step.id.startsWith(`${step.origin}:`) || step.origin?.includes('/');
    if (states === undefined || states.length === 0 || isInlined || results.some((result) => result !== false)) continue;
    const message = `the condition of step "${step.origin}" can never hold: node "${test.node}" is ${inWords(states)} by then`;
    reportOnce({ code: 'wrong-state', message, location: test.location ?? step.location });
  }
  if (isSure && (step.filteredWith ?? []).every((id) => timeline.passing.has(id))) timeline.passing.add(step.id);
}

/**
 * @param {Planning.Timeline} timeline
 * @param {Unit} unit
 * @param {number} at
 */
function checkActivity(timeline, unit, at) {
  const step = timeline.review.order.steps[at];
  /** @param {string} cause */
  const reportCause = (cause) =>
    reportOnce({ code: 'wrong-state', message: `${describe(step)} comes while ${cause}`, location: step.location });
  if (step.operation !== undefined) {
    const creates = unit.node.operations.some(
      (own) => own.fullName === step.operation && own.name === 'create' && own.aliases.includes(STANDARD),
    );
    if (!creates && timeline.statesAt(unit, at)?.join() === 'deleted') reportCause('the node is "deleted"');
    const host = machineOf(unit).unit;
    const down = host !== undefined && host !== unit && step.host === host.node.name ? timeline.downAt(host, at) : undefined;
    if (down !== undefined) reportCause(`its host "${step.host}" is ${down}`);
  }
  if (step.state !== 'started') return;
  for (const { relation, target } of unit.outgoing) {
    const down = timeline.downAt(target, at);
    if (down !== undefined) reportCause(`"${target.node.name}", which its requirement "${relation.name}" needs, is ${down}`);
  }
}

/** @param {Planning.Timeline} timeline */
function checkEnd(timeline) {
  const { plan, order, request } = timeline.review;
  const end = order.steps.length;
  /** @param {Unit} unit */
  const lastPlace = (unit) => order.steps[timeline.changes.get(unit)?.at(-1) ?? end]?.location;
  for (const [unit, changes] of timeline.changes) {
    const states = changes.length > 0 ? timeline.statesAt(unit, end) : undefined;
    if (states?.every((state) => TRANSITIONAL.includes(state))) {
      warnOnce({
        code: 'wrong-state',
        message: `workflow "${plan.name}" leaves node "${unit.node.name}" ${inWords(states)}`,
        location: lastPlace(unit),
      });
    }
  }
  for (const unit of request.units) {
    for (const { relation, target } of unit.outgoing) {
      const down = timeline.changes.get(target)?.length ? timeline.downAt(target, end) : undefined;
      if (down === undefined || timeline.statesAt(unit, end)?.join() !== 'started') continue;
      const message = `workflow "${plan.name}" leaves "${unit.node.name}" started, and the target "${target.node.name}" of its requirement "${relation.name}" ${down}`;
      warnOnce({ code: 'wrong-state', message, location: lastPlace(target) });
    }
  }
}

/**
 * @param {Planning.Review} review
 * @returns {boolean} Whether each unit's states come in one order.
 */
function checkStates(review) {
  const timeline = new Timeline(review);
  if (!checkRaces(timeline)) return false;
  if (!review.isWritten) return true;
  const { order, request } = review;
  order.steps.forEach((step, at) => {
    if ((step.filter !== undefined || step.filteredWith !== undefined) && !order.isRecovery(at)) checkFilter(timeline, at);
  });
  if (STATES.has(request.kind)) return true;
  for (const unit of review.firstOf.keys()) for (const at of review.stepsOf(unit)) checkActivity(timeline, unit, at);
  checkEnd(timeline);
  return true;
}

module.exports = { checkStates };
