// Makes the BPEL links of each step and scope.
'use strict';

const { invoke, withSources, withTargets } = require('./activities');
const { element, finished } = require('./elements');

/**
 * @typedef {import('./regions').Region} Region
 * @typedef {object} Context
 * @property {import('../indexed').IndexedPlan} plan
 * @property {InstanceType<typeof import('./names').Names>} names
 * @property {InstanceType<typeof import('./regions').Regions>} regions
 * @property {InstanceType<typeof import('./variables').Variables>} variables
 * @property {boolean} skipsBlocked Whether a step is skipped where the plan leaves it blocked.
 * @property {Set<Step>} early The steps whose join needs only some of its links.
 * @typedef {object} RareLinks Those that few steps have.
 * @property {Map<string, number>} afterByID The links of `after`, if the step is controlled.
 * @property {number[]} afterFailure
 * @property {number[]} wait
 * @property {number[]} ordering Links that its join does not name.
 * @property {number[][]} ends For each scope that it ends, the link from that scope, and then those from its handlers.
 * @property {number[]} onFailure
 * @typedef {{targets: number[], sources: number[]}} ScopeLinks
 */

/** @returns {RareLinks} */
function noRareLinks() {
  return { afterByID: new Map(), afterFailure: [], wait: [], ordering: [], ends: [], onFailure: [] };
}

const NO_RARE_LINKS = noRareLinks();

class Wiring {
  /** @param {Context} context */
  constructor(context) {
    this.context = context;
    const { ids, after, isControlled } = context.plan;
    /** The link for each entry of the plan's `after`, or 0 where a step repeats one. */
    this.afterLinks = new Int32Array(after.items.length);
    /** The links that leave a step on its success are a linked list, from the last to the first. */
    this.lastSuccess = new Int32Array(ids.length);
    /** @type {number[]} By link. */
    this.earlierSuccess = [];
    /** @type {Map<number, RareLinks>} */
    this.rare = new Map();

    const { starts, items } = after;
    const lastTarget = new Int32Array(ids.length);
    for (let position = 0, at = 0, count = ids.length; position < count; position++) {
      for (const end = starts[position + 1]; at < end; at++) {
        const source = items[at];
        if (lastTarget[source] !== position) this.afterLinks[at] = this.linkSuccess(source, position);
        lastTarget[source] = position;
      }
      if (isControlled[position]) this.wireControls(position);
    }
    /** For each scope. */
    this.scopeLinks = this.wireScopes();
  }

  /**
   * @param {number} source A step.
   * @param {number} target A place.
   * @returns {number}
   */
  linkSuccess(source, target) {
    const link = this.context.regions.link(source, target);
    this.earlierSuccess[link] = this.lastSuccess[source];
    this.lastSuccess[source] = link;
    return link;
  }

  /**
   * @param {number} position
   * @returns {RareLinks} To add to.
   */
  ownRareLinks(position) {
    const links = this.rare.get(position) ?? noRareLinks();
    this.rare.set(position, links);
    return links;
  }

  /**
   * Makes a step's links other than those of `after`, and the activities that stand in a link for its tests.
   * @param {number} position
   */
  wireControls(position) {
    const { plan, names, regions, variables } = this.context;
    const step = plan.steps[position];
    const { afterByID, afterFailure, wait, ordering } = this.ownRareLinks(position);
    const { activities } = regions.around[position];
    /** @param {string[] | undefined} ids */
    const positionsOf = (ids) => Array.from(new Set(ids), (id) => plan.positionOf(id));
    step.after.forEach((id, at) => {
      if (!afterByID.has(id)) afterByID.set(id, this.afterLinks[plan.after.starts[position] + at]);
    });
    for (const source of positionsOf(step.afterFailure)) {
      const link = regions.link(source, position);
      this.ownRareLinks(source).onFailure.push(link);
      afterFailure.push(link);
    }
    for (const source of positionsOf(step.wait)) wait.push(this.linkSuccess(source, position));
    for (const id of Object.keys(step.when ?? {})) {
      const test = variables.verdict(names.testOf(position, id));
      const link = regions.link(position, position);
      activities.push(finished(withSources(withTargets(invoke(test, test), [afterByID.get(id) ?? 0]), [link], `$${test}.holds`)));
      afterByID.set(id, link);
    }
    // Only an activity with a link can have a join.
    if (afterByID.size + afterFailure.length === 0 && (step.join ?? step.atLeast) !== undefined) {
      ordering.push(regions.link(position, position));
      activities.push(finished(withSources(element('empty'), ordering)));
    }
  }

  /**
   * Makes the links that start and end scopes. No link may enter a fault handler, so a handler
   * that one enters stands beside its scope, and the scope's end must wait for it as well.
   * @returns {Map<Region, ScopeLinks>}
   */
  wireScopes() {
    const { plan, regions } = this.context;
    /** @type {Map<Region, ScopeLinks>} */
    const links = new Map();
    for (const region of regions.all) {
      const start = region.scope?.start;
      links.set(region, { targets: start === undefined ? [] : [this.linkSuccess(plan.positionOf(start), region.place)], sources: [] });
    }
    for (const region of regions.all.toReversed()) region.isEntered ||= region.handlers.some((handler) => handler.isEntered);
    for (const region of regions.all) {
      if (region.scope?.end === undefined) continue;
      const end = plan.positionOf(region.scope.end);
      const awaited = [region];
      for (const { handlers } of awaited) awaited.push(...handlers.filter((handler) => handler.isEntered));
      this.ownRareLinks(end).ends.push(awaited.map((one) => {
        const link = regions.link(one.place, end);
        links.get(one)?.sources.push(link);
        return link;
      }));
    }
    return links;
  }

  /**
   * @param {number} position
   * @returns {RareLinks} To read.
   */
  rareLinksOf(position) {
    return this.rare.get(position) ?? NO_RARE_LINKS;
  }

  /**
   * @param {number} position
   * @returns {number[]} The links of a step's `after`.
   */
  afterOf(position) {
    const { after: { starts }, isControlled } = this.context.plan;
    if (isControlled[position]) return Array.from(this.rareLinksOf(position).afterByID.values());
    const links = [];
    for (let at = starts[position], end = starts[position + 1]; at < end; at++) if (this.afterLinks[at] > 0) links.push(this.afterLinks[at]);
    return links;
  }

  /**
   * @param {number} position
   * @returns {number[]} The links that leave a step on its success.
   */
  onSuccessOf(position) {
    const links = [];
    for (let link = this.lastSuccess[position]; link > 0; link = this.earlierSuccess[link]) links.push(link);
    return links.reverse();
  }
}

module.exports = { Wiring };
