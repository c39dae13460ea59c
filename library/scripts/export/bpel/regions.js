// The flows of a BPEL process, one for the plan and one for each scope, and the links that they declare.
'use strict';

const { sort } = require('../../planning/model');

/**
 * @typedef {import('../xml').Element} Element
 * @typedef {object} Region
 * @property {number} number Its place among the steps and regions.
 * @property {Scope} [scope]
 * @property {Region} [around]
 * @property {number} depth
 * @property {boolean} carryOn
 * @property {Region[]} handlers
 * @property {Region} [handler] The nearest handler that it is or lies in.
 * @property {string[]} links
 * @property {Element[]} activities
 * @property {boolean} [isEntered] Whether a link leads into it from outside.
 * @typedef {{number: number, region: Region}} Place A step, or a scope as a whole.
 */

class Regions {
  /** @param {Plan} plan */
  constructor(plan) {
    /** @type {Region} */
    this.root = { number: -1, depth: 0, carryOn: plan.carryOn === true, handlers: [], links: [], activities: [] };
    /** @type {Map<string | undefined, Region>} */
    this.byID = new Map();
    this.all = (plan.scopes ?? []).map((scope, at) => {
      const around = this.of(scope.parent);
      const carryOn = around.carryOn || scope.carryOn === true;
      /** @type {Region} */
      const region = { number: plan.steps.length + at, scope, around, depth: around.depth + 1, carryOn, handlers: [], links: [], activities: [] };
      region.handler = scope.handles === undefined ? around.handler : region;
      if (scope.handles !== undefined) this.of(scope.handles).handlers.push(region);
      this.byID.set(scope.id, region);
      return region;
    });
    this.count = 0;
    /**
     * For each step and scope, those in the same flow from which, or from inside which, a link comes.
     * @type {number[][]}
     */
    this.peersBefore = [...plan.steps, ...this.all].map(() => []);
  }

  /**
   * @param {string | undefined} id
   * @returns {Region}
   */
  of(id) {
    return this.byID.get(id) ?? this.root;
  }

  /**
   * Declares a link in the innermost flow that has both of its ends.
   * @param {Place} source
   * @param {Place} target
   * @returns {string} Its name.
   */
  link(source, target) {
    let { number: from, region: left } = source;
    let { number: to, region: entered } = target;
    while (left !== entered) {
      if (left.depth > entered.depth) {
        from = left.number;
        left = left.around ?? this.root;
      } else {
        entered.isEntered = true;
        to = entered.number;
        entered = entered.around ?? this.root;
      }
    }
    if (from !== to) this.peersBefore[to].push(from);
    const name = `link${++this.count}`;
    left.links.push(name);
    return name;
  }

  /** @returns {Scope[]} Two or more scopes side by side whose links lead from each to the next and back, if there are such. */
  entangled() {
    if (this.all.length < 2) return [];
    const first = this.all[0].number;
    const scopes = (sort(this.peersBefore).cycle ?? []).flatMap((number) => this.all[number - first]?.scope ?? []);
    return scopes.length > 1 ? scopes : [];
  }
}

module.exports = { Regions };
