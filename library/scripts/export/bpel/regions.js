// The flows of a BPEL process, one for the plan and one for each scope, and the links that they declare.
'use strict';

const { pluck } = require('partitura');
const { sort } = require('../../planning/model');

/**
 * @typedef {object} Region
 * @property {number} place Steps and scopes have places: first the steps, by their positions, and then the scopes.
 * @property {Scope} [scope]
 * @property {Region} [around]
 * @property {number} depth
 * @property {boolean} carryOn
 * @property {Region[]} handlers
 * @property {Region} [handler] The nearest handler that it is or lies in.
 * @property {number[]} links
 * @property {import('./elements').Part[]} activities
 * @property {boolean} [isEntered] Whether a link leads into it from outside.
 */

class Regions {
  /** @param {Plan} plan */
  constructor(plan) {
    const stepCount = plan.steps.length;
    /** @type {Region} */
    this.root = { place: -1, depth: 0, carryOn: plan.carryOn === true, handlers: [], links: [], activities: [] };
    /** @type {Map<string | undefined, Region>} */
    this.byID = new Map();
    this.all = (plan.scopes ?? []).map((scope, at) => {
      const around = this.of(scope.parent);
      const carryOn = around.carryOn || scope.carryOn === true;
      /** @type {Region} */
      const region = { place: stepCount + at, scope, around, depth: around.depth + 1, carryOn, handlers: [], links: [], activities: [] };
      region.handler = scope.handles === undefined ? around.handler : region;
      if (scope.handles !== undefined) this.of(scope.handles).handlers.push(region);
      this.byID.set(scope.id, region);
      return region;
    });
    /** @type {(string | undefined)[] | undefined} */
    const scopeIDs = pluck(plan.steps, ['*', 'scope']);
    /** @type {Region[]} The region in whose flow each place stands. */
    this.around = scopeIDs?.map((id) => this.of(id)) ?? new Array(stepCount).fill(this.root);
    for (const region of this.all) this.around.push(region.around ?? this.root);
    this.linkCount = 0;
    /**
     * For each place, those in the same flow from which, or from inside which, a link comes. One scope alone needs none.
     * @type {number[][] | undefined}
     */
    this.peersBefore = this.all.length < 2 ? undefined : this.around.map(() => []);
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
   * @param {number} source A place.
   * @param {number} target
   * @returns {number}
   */
  link(source, target) {
    let from = source;
    let to = target;
    let left = this.around[from];
    let entered = this.around[to];
    while (left !== entered) {
      if (left.depth > entered.depth) {
        from = left.place;
        left = this.around[from];
      } else {
        entered.isEntered = true;
        to = entered.place;
        entered = this.around[to];
      }
    }
    if (from !== to) this.peersBefore?.[to].push(from);
    left.links.push(++this.linkCount);
    return this.linkCount;
  }

  /** @returns {Scope[]} Two or more scopes side by side whose links lead from each to the next and back, if there are such. */
  entangled() {
    if (this.peersBefore === undefined) return [];
    const first = this.all[0].place;
    const scopes = (sort(this.peersBefore).cycle ?? []).flatMap((place) => this.all[place - first]?.scope ?? []);
    return scopes.length > 1 ? scopes : [];
  }
}

module.exports = { Regions };
