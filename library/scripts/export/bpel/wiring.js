// Names the BPEL links of each step and scope.
'use strict';

const { element } = require('../xml');
const { invoke, linked } = require('./activities');

/**
 * @typedef {import('./regions').Region} Region
 * @typedef {import('./regions').Place} Place
 * @typedef {object} Context
 * @property {InstanceType<typeof import('./service').Service>} service
 * @property {InstanceType<typeof import('./regions').Regions>} regions
 * @property {InstanceType<typeof import('./variables').Variables>} variables
 */

/**
 * @typedef {object} Wired A step and the names of its links.
 * @property {Step} step
 * @property {Place} place
 * @property {Map<string, string>} after
 * @property {string[]} afterFailure
 * @property {string[]} wait
 * @property {string[]} ordering Links that its join does not name.
 * @property {string[][]} ends For each scope that it ends, the link from that scope, and then those from its handlers.
 * @property {string[]} onSuccess
 * @property {string[]} onFailure
 * @typedef {{targets: string[], sources: {name: string}[]}} ScopeLinks
 */

/**
 * Makes the links between steps, and the activities that stand in a link for its tests.
 * @param {Plan} plan
 * @param {Context} context
 * @returns {Map<string, Wired>}
 */
function wire(plan, { service, regions, variables }) {
  /** @type {Map<string, Wired>} */
  const all = new Map();
  plan.steps.forEach((step, number) => {
    const place = { number, region: regions.of(step.scope) };
    /** @type {Wired} */
    const wired = { step, place, after: new Map(), afterFailure: [], wait: [], ordering: [], ends: [], onSuccess: [], onFailure: [] };
    /** @type {(id: string, outcome: 'onSuccess' | 'onFailure') => string} */
    const linkFrom = (id, outcome) => {
      const source = /** @type {Wired} */ (all.get(id));
      const name = regions.link(source.place, place);
      source[outcome].push(name);
      return name;
    };
    for (const id of step.after) if (!wired.after.has(id)) wired.after.set(id, linkFrom(id, 'onSuccess'));
    for (const id of new Set(step.afterFailure)) wired.afterFailure.push(linkFrom(id, 'onFailure'));
    for (const id of new Set(step.wait)) wired.wait.push(linkFrom(id, 'onSuccess'));
    for (const id of Object.keys(step.when ?? {})) {
      const test = variables.verdict(service.testOf(step, id));
      const name = regions.link(place, place);
      place.region.activities.push(linked(invoke(test, test), { targets: [wired.after.get(id) ?? ''], sources: [{ name, condition: `$${test}.holds` }] }));
      wired.after.set(id, name);
    }
    // Only an activity with a link can have a join.
    if (step.after.length + wired.afterFailure.length === 0 && (step.join ?? step.atLeast) !== undefined) {
      wired.ordering.push(regions.link(place, place));
      place.region.activities.push(linked(element('empty'), { sources: [{ name: wired.ordering[0] }] }));
    }
    all.set(step.id, wired);
  });
  return all;
}

/**
 * @param {Region} region
 * @returns {Place}
 */
function placeOf(region) {
  return { number: region.number, region: region.around ?? region };
}

/**
 * Makes the links that start and end scopes. No link may enter a fault handler, so a handler
 * that one enters stands beside its scope, and the scope's end must wait for it as well.
 * @param {Map<string | undefined, Wired>} steps
 * @param {Context} context
 * @returns {ScopeLinks[]} For each scope.
 */
function wireScopes(steps, { regions }) {
  /** @type {Map<Region, ScopeLinks>} */
  const links = new Map(regions.all.map((region) => [region, { targets: [], sources: [] }]));
  for (const region of regions.all) {
    const start = steps.get(region.scope?.start);
    if (start === undefined) continue;
    const name = regions.link(start.place, placeOf(region));
    start.onSuccess.push(name);
    links.get(region)?.targets.push(name);
  }
  for (const region of regions.all.toReversed()) region.isEntered ||= region.handlers.some((handler) => handler.isEntered);
  for (const region of regions.all) {
    const end = steps.get(region.scope?.end);
    if (end === undefined) continue;
    const awaited = [region];
    for (const { handlers } of awaited) awaited.push(...handlers.filter((handler) => handler.isEntered));
    end.ends.push(awaited.map((one) => {
      const name = regions.link(placeOf(one), end.place);
      links.get(one)?.sources.push({ name });
      return name;
    }));
  }
  return Array.from(links.values());
}

module.exports = { wire, wireScopes, placeOf };
