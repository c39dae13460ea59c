// What the verifier's checks know about the plan under review.
'use strict';

const { withLink } = require('../../base/links');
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
     * The states, operations and delegates of each unit when nothing fails, in the plan's order.
     * @type {Map<Planning.Unit, number[]>}
     */
    this.ofUnits = new Map();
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
    const lists = this.order.hasRecovery && this.order.isRecovery(at) ? this.recoveries : this.ofUnits;
    const list = lists.get(unit);
    if (list === undefined) lists.set(unit, [at]);
    else list[list.length] = at;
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
