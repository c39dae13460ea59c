// Works out the states that a unit can have at each step of a plan in which nothing fails.
'use strict';

const { groupBy } = require('../../base/lists');
const { STATES } = require('../normative');
const { unitFinder } = require('../topology');

/** @typedef {Planning.Unit} Unit */

const DOWN = ['initial', 'stopping', 'stopped', 'deleting', 'deleted'];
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

class Timeline {
  /** @param {Planning.Review} review */
  constructor(review) {
    this.review = review;
    this.find = unitFinder(review.request.topology);
    const steps = review.order.steps;
    /** @type {Map<Unit, number[]>} */
    this.changes = new Map();
    const setsState = (/** @type {number} */ at) => (review.states[at] ?? stateAfter(steps[at])) !== undefined;
    review.firstOf.forEach((_, unit) => this.changes.set(unit, review.stepsOf(unit).filter(setsState)));
    this.guards = groupBy(review.plan.preconditions ?? [], this.find);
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

module.exports = { Timeline, stateAfter, passes, inWords };
