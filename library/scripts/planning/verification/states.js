// Checks that each node's states come in one order, and that steps find the states that they need.
'use strict';

const { STATES } = require('../normative');
const { STANDARD } = require('../operations');
const { describe, reportOnce, warnOnce } = require('../problems');
const { machineOf, unitFinder } = require('../topology');

/** @typedef {Planning.Unit} Unit */

const DOWN = ['initial', 'stopping', 'stopped', 'deleting', 'deleted'];
const TRANSITIONAL = ['creating', 'configuring', 'starting', 'stopping', 'deleting'];
/** After this many steps that may or may not have set it, a state counts as unknown. */
const MOST_CANDIDATES = 32;

/**
 * @param {Step} step
 * @returns {string | undefined}
 */
function stateAfter(step) {
  return step.state ?? STATES.get(step.delegate ?? '')?.at(-1);
}

/**
 * @param {any} value
 * @returns {any} The plain data of a literal, also in a coerced Clout.
 */
function literal(value) {
  if (value === null || typeof value !== 'object') return value;
  const list = Array.isArray(value) ? value : value.$list;
  return list === undefined ? value.$primitive : Array.from(list, literal);
}

/**
 * @param {Value} condition
 * @param {string} state
 * @returns {boolean | undefined} Undefined if the state alone does not decide it.
 */
function holds(condition, state) {
  const call = condition?.$functionCall;
  if (call === undefined) return undefined;
  const name = call.name.slice(call.name.lastIndexOf('.') + 1);
  const operands = Array.from(call.arguments ?? []);
  if (name === 'and' || name === 'or' || name === 'not') {
    const results = operands.map((operand) => holds(operand, state));
    const deciding = name === 'or';
    const result = results.includes(deciding) ? deciding : results.includes(undefined) ? undefined : !deciding;
    return name === 'not' && result !== undefined ? !result : result;
  }
  const read = operands[0]?.$functionCall;
  if (read?.name !== 'tosca.function.get_attribute' || Array.from(read.arguments, literal).join() !== 'SELF,state')
    return undefined;
  const allowed = operands.slice(1).flatMap(literal);
  return (name === 'equal' || name === 'valid_values') && !allowed.includes(undefined) ? allowed.includes(state) : undefined;
}

/**
 * @param {Test} test
 * @param {string} state
 * @returns {boolean | undefined}
 */
function passes(test, state) {
  const result = test.requirement === undefined && test.condition !== undefined ? holds(test.condition, state) : undefined;
  return result !== undefined && test.not ? !result : result;
}

/** Follows the states of all units through a plan in which nothing fails. */
class Timeline {
  /** @param {Planning.Review} review */
  constructor(review) {
    this.review = review;
    this.find = unitFinder(review.request.topology);
    const steps = review.order.steps;
    /** @type {Map<Unit, number[]>} */
    this.changes = new Map();
    for (const [unit, own] of review.ofUnits)
      this.changes.set(
        unit,
        own.filter((at) => stateAfter(steps[at]) !== undefined),
      );
    /** @type {Map<Unit | undefined, Test[]>} */
    this.guards = new Map();
    for (const test of review.plan.preconditions ?? [])
      this.guards.set(this.find(test), [...(this.guards.get(this.find(test)) ?? []), test]);
    /**
     * The steps whose filters are sure to hold.
     * @type {Set<string>}
     */
    this.passing = new Set();
  }

  /**
   * @param {Unit} unit
   * @returns {string[] | undefined} Undefined if it can start in any state.
   */
  initialStates(unit) {
    const kind = this.review.request.kind;
    if (STATES.has(kind)) return [kind === 'install' ? 'initial' : 'started'];
    const tests = this.guards.get(unit) ?? [];
    const allows = (/** @type {string} */ state) => tests.every((test) => passes(test, state) !== false);
    if (allows('')) return undefined;
    const allowed = [
      'initial',
      'error',
      ...Array.from(STATES.values()).flat(),
      ...tests.flatMap((test) => textsIn(test.condition)),
    ].filter(allows);
    return Array.from(new Set(allowed));
  }

  /** @param {Step} step */
  isSure(step) {
    return (
      (step.filter === undefined || this.passing.has(step.id)) && (step.filteredWith ?? []).every((id) => this.passing.has(id))
    );
  }

  /**
   * @param {Unit} unit
   * @param {number} at A step, or the number of steps for the plan's end.
   * @returns {string[] | undefined} The states that the unit can have when the step begins; undefined for any.
   */
  statesAt(unit, at) {
    const { order } = this.review;
    const changes = this.changes.get(unit) ?? [];
    const isEnd = at === order.steps.length;
    let next = 0;
    for (let high = changes.length; next < high; ) {
      const middle = (next + high) >> 1;
      if (changes[middle] < at) next = middle + 1;
      else high = middle;
    }
    /** @type {number[]} */
    const candidates = [];
    for (let i = next; i < changes.length && candidates.length < MOST_CANDIDATES; i++) {
      if (changes[i] === at || order.leadsTo(at, changes[i])) break;
      candidates.push(changes[i]);
    }
    const states = () => candidates.map((candidate) => String(stateAfter(order.steps[candidate])));
    for (let i = next - 1; i >= 0 && candidates.length < MOST_CANDIDATES; i--) {
      candidates.push(changes[i]);
      const runs = this.isSure(order.steps[changes[i]]) || (!isEnd && this.review.gateOf(changes[i]) === this.review.gateOf(at));
      if (runs && (isEnd || order.precedes(changes[i], at))) return Array.from(new Set(states()));
    }
    const initial = candidates.length < MOST_CANDIDATES ? this.initialStates(unit) : undefined;
    return initial && Array.from(new Set([...states(), ...initial]));
  }

  /**
   * @param {Unit} unit
   * @param {number} at
   * @returns {string | undefined} Its states in words, if it is sure not to be running.
   */
  downAt(unit, at) {
    const states = this.statesAt(unit, at);
    return states?.length && states.every((state) => DOWN.includes(state)) ? inWords(states) : undefined;
  }
}

/**
 * @param {Value | undefined} value
 * @returns {string[]}
 */
function textsIn(value) {
  const parts = value?.$functionCall?.arguments ?? value?.$list;
  if (parts !== undefined) return Array.from(parts).flatMap(textsIn);
  return [literal(value)].flat().filter((text) => typeof text === 'string');
}

/** @param {string[]} states */
function inWords(states) {
  return states.map((state) => `"${state}"`).join(' or ');
}

/**
 * @param {Timeline} timeline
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
    // A step that comes after all that can fail is skipped whenever the recovery runs.
    const isExcluded = (/** @type {number} */ other) =>
      order.causes.get(at)?.every((cause) => cause === other || order.leadsTo(cause, other));
    const followsOne = (/** @type {number} */ other) =>
      order.steps[other].origin === order.steps[order.causes.get(at)?.[0] ?? at].origin;
    const rival = changes.get(unit)?.find((other) => !order.leadsTo(other, at) && !isExcluded(other) && !followsOne(other));
    if (rival !== undefined && !review.areAlternatives(rival, at)) reportRace(rival, at);
  }
  return isSound;
}

/**
 * @param {Timeline} timeline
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
 * @param {Timeline} timeline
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

/** @param {Timeline} timeline */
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
  for (const [unit, own] of review.ofUnits) for (const at of own) checkActivity(timeline, unit, at);
  checkEnd(timeline);
  return true;
}

module.exports = { checkStates };
