// What the verifier's checks know about the plan under review.
'use strict';

const { columns, keysIn } = require('partitura');
const { withLink } = require('../../base/links');
const { addTo, filled } = require('../../base/lists');
const { hostKey } = require('../steps');

class Review {
  /**
   * @param {Plan} plan
   * @param {Planning.Order} order
   * @param {Planning.Request} request
   * @param {boolean} isWritten
   */
  constructor(plan, order, request, isWritten) {
    this.plan = plan;
    this.order = order;
    this.request = request;
    this.isWritten = isWritten;
    /**
     * The state that each step sets. Most steps do nothing else, and so need not be looked at.
     * @type {(string | undefined)[]}
     */
    this.states = columns(order.view, ['*'], [['state']])[0];
    /** @type {boolean | undefined} */
    this.hasFilters = undefined;
    /**
     * The first of each unit's states, operations and delegates when nothing fails. An array for each would cost far more.
     * @type {Map<Planning.Unit, number>}
     */
    this.firstOf = new Map();
    /**
     * For each of those steps its unit's next, or -1. Undefined stands for its neighbour.
     * @type {(number | undefined)[]}
     */
    this.next = filled(this.states.length, undefined);
    /** For each unit's first step, its last. */
    this.last = filled(this.states.length, -1);
    /** @type {Map<Planning.Unit, number[]>} */
    this.recoveries = new Map();
    /** @type {Map<Planning.Link, number[]>} */
    this.ofLinks = new Map();
    /** @type {Map<string, Planning.Links>} */
    this.ofHosts = new Map();
    /**
     * The step that provisions or releases each allocated host.
     * @type {Map<string, number>}
     */
    this.provided = new Map();
    /** @type {Map<Planning.Link[], Map<string, Planning.Link>>} */
    this.links = new Map();
  }

  /**
   * @param {Planning.Unit} unit
   * @param {number} at
   */
  addToUnit(unit, at) {
    if (this.order.isRecovery(at)) addTo(this.recoveries, unit, at);
    else this.append(unit, at, at);
  }

  /**
   * Adds neighbours that run when nothing fails.
   * @param {Planning.Unit} unit
   * @param {number} from
   * @param {number} to
   */
  append(unit, from, to) {
    const first = this.firstOf.get(unit);
    if (first === undefined) this.firstOf.set(unit, from);
    else this.next[this.last[first]] = from;
    this.last[first ?? from] = to;
    this.next[to] = -1;
  }

  /**
   * @param {Planning.Unit} unit
   * @returns {number[]} Its steps when nothing fails, in the plan's order.
   */
  stepsOf(unit) {
    const own = [];
    for (let at = this.firstOf.get(unit) ?? -1; at >= 0; at = this.next[at] ?? at + 1) own.push(at);
    return own;
  }

  /** @param {number} at An operation. */
  addToHost(at) {
    const step = this.order.steps[at];
    if (step.host === undefined || this.order.isRecovery(at)) return;
    const key = hostKey(step);
    this.ofHosts.set(key, withLink(this.ofHosts.get(key), at));
  }

  /**
   * @param {Planning.Unit} unit
   * @param {Step} step
   * @returns {Planning.Link | undefined}
   */
  linkOf(unit, step) {
    const { outgoing } = unit;
    const links =
      this.links.get(outgoing) ??
      new Map(outgoing.map((link) => [`${link.relation.position} ${link.target.installation}`, link]));
    this.links.set(outgoing, links);
    const link = links.get(`${step.edge} ${step.targetInstallation}`);
    return link?.relation.name === step.requirement ? link : undefined;
  }

  /**
   * @param {number} at
   * @returns {string} The filters that a step depends on; empty if it always runs.
   */
  gateOf(at) {
    this.hasFilters ??= keysIn(this.order.view).some((key) => key === 'filter' || key === 'filteredWith');
    if (!this.hasFilters) return '';
    const { id, filter, filteredWith } = this.order.steps[at];
    return (filter === undefined ? filteredWith : [...(filteredWith ?? []), id])?.join('\n') ?? '';
  }

  /**
   * Tells whether two steps of one unit have different filters, which may well exclude each other.
   * @param {number} a
   * @param {number} b
   * @returns {boolean}
   */
  areAlternatives(a, b) {
    const [first, second] = [this.order.steps[a], this.order.steps[b]];
    if (first.node !== second.node || first.instance !== second.instance) return false;
    const gates = [this.gateOf(a), this.gateOf(b)];
    return gates[0] !== gates[1] && !gates.includes('');
  }
}

module.exports = { Review };
