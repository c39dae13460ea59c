// Chooses the hosts of each request, or says why there are too few.
'use strict';

const { fingerprint, nearest, report } = require('partitura');
const { known } = require('../base/known');
const { own } = require('../base/plain');
const { entry } = require('../base/tables');
const { counted } = require('../base/text');
const { checkAttributes } = require('./declarations');
const { keyOf } = require('./earlier');
const { readSelector } = require('./grammar');
const { obstacles, truthOf } = require('./selector');
const { Supply } = require('./supply');

/** @import { Facts, Host, Offering, Placement, Provider, Request, Selector } from './model' */

/**
 * @typedef {object} Matches What one selector finds at one provider.
 * @property {Host[]} hosts By name.
 * @property {Map<string, number>} positions In `hosts`.
 * @property {Offering[]} offerings
 */

const MISSES_SHOWN = 10;

class Chooser {
  /** @param {Facts} facts */
  constructor({ providers, earlier = [] }) {
    /** @type {Map<string, Provider>} */
    this.providers = new Map(Object.entries(providers).map(([name, { hosts = [], offerings = [] }]) => [name, { hosts, offerings }]));
    this.earlier = new Map(earlier.map((choice) => [keyOf(choice), choice.hosts]));
    /** @type {Map<string, Selector | undefined>} */
    this.selectors = new Map();
    /** @type {Map<Selector, Matches>} */
    this.matches = new Map();
    /** @type {Map<string, boolean>} Whether the inventory suits a provider's capability. */
    this.checked = new Map();
    /** @type {Map<Provider, Supply>} */
    this.supplies = new Map();
    /** @type {Set<string>} The requirements that fell short, whose other instances need no report. */
    this.reported = new Set();
  }

  /**
   * @param {Request} request
   * @returns {Placement[]} Empty after a report.
   */
  choose(request) {
    const { edge, vertex, hostCount } = request;
    const { name, sourceIndex, targetIndex, capability } = edge.properties;
    const target = JSON.stringify([edge.targetID, capability]);
    const selector = entry(this.selectors, `${target} ${targetIndex} ${fingerprint(request.selector)}`, () => readSelector(request));
    if (selector === undefined || hostCount === 0) return [];
    const provider = this.providers.get(request.provider);
    if (provider === undefined) return this.reportAbsent(request);
    if (!entry(this.checked, target, () => checkAttributes(request.provider, request.providerNode, capability))) return [];

    const matches = entry(this.matches, selector, () => match(selector, provider));
    const earlier = this.earlier.get(keyOf({ node: vertex.properties.name, index: sourceIndex, requirement: name, provider: request.provider })) ?? [];
    const hosts = existingHosts(matches, hostCount, earlier);
    if (hosts.length === hostCount) return hosts;

    const obstacle = whyNotProvision(request);
    if (obstacle !== undefined) return this.reportShortfall(request, selector, hosts.length, obstacle, [provider.hosts]);
    const supply = entry(this.supplies, provider, () => new Supply(provider));
    const created = supply.provide(matches.offerings, hostCount - hosts.length, earlier);
    if (hosts.length + created.length === hostCount) return hosts.concat(created);
    const cause = matches.offerings.length > 0 ? `the limits of the offerings allow only ${created.length} more` : 'no offering matches';
    return this.reportShortfall(request, selector, hosts.length, cause, [provider.hosts, provider.offerings]);
  }

  /**
   * @param {Request} request
   * @param {Omit<Problem, 'code'>} problem
   * @returns {[]}
   */
  reportOnce({ vertex, edge, what, location }, problem) {
    const key = `${vertex.properties.name} ${edge.properties.requirement}`;
    if (!this.reported.has(key)) report({ ...problem, code: 'too-few-hosts', message: `${what}: ${problem.message}`, location });
    this.reported.add(key);
    return [];
  }

  /**
   * @param {Request} request
   * @returns {[]}
   */
  reportAbsent(request) {
    const { provider, hostCount } = request;
    const meant = nearest(provider, Array.from(this.providers.keys()));
    return this.reportOnce(request, {
      message: `wants ${counted(hostCount, 'host')}, but no inventory lists the provider "${provider}"`,
      hint: meant === undefined ? 'list it under "providers" in the file given as --with inventory=FILE' : `the inventory has "${meant}"`,
    });
  }

  /**
   * @param {Request} request
   * @param {Selector} selector
   * @param {number} matched
   * @param {string} cause Why the rest cannot be created.
   * @param {Host[][]} lists The hosts, and the offerings if they were asked.
   * @returns {[]}
   */
  reportShortfall(request, selector, matched, cause, lists) {
    const notes = lists.flatMap((list, at) => {
      const noun = at === 0 ? 'host' : 'offering';
      const misses = list.filter((host) => truthOf(selector, host) !== true);
      const shown = misses.slice(0, MISSES_SHOWN).map((host) => `${noun} ${host.name}: ${obstacles(selector, host, true).join('; ')}`);
      if (misses.length > MISSES_SHOWN) shown.push(`and ${counted(misses.length - MISSES_SHOWN, `more ${noun}`)}`);
      return shown.map((message) => ({ message }));
    });
    const found = `${matched} of the ${lists[0].length} at "${request.provider}" ${matched === 1 ? 'matches' : 'match'}`;
    return this.reportOnce(request, { message: `wants ${counted(request.hostCount, 'host')}, but ${found}, and ${cause}`, notes });
  }
}

/**
 * @param {Selector} selector
 * @param {Provider} provider
 * @returns {Matches}
 */
function match(selector, provider) {
  const hosts = provider.hosts.filter((host) => truthOf(selector, host));
  const offerings = provider.offerings.filter((offering) => truthOf(selector, offering));
  return { hosts, offerings, positions: new Map(hosts.map((host, at) => [host.name, at])) };
}

/**
 * @param {Matches} matches
 * @param {number} count
 * @param {string[]} earlier
 * @returns {Placement[]} The earlier ones that still match, then the first by name; listed by name.
 */
function existingHosts({ hosts, positions }, count, earlier) {
  const chosen = new Set(earlier.flatMap((name) => positions.get(name) ?? []).slice(0, count));
  for (let at = 0; at < hosts.length && chosen.size < count; at++) chosen.add(at);
  return Array.from(chosen).sort((a, b) => a - b).map((at) => hosts[at]);
}

/**
 * @param {Request} request
 * @returns {string | undefined}
 */
function whyNotProvision({ provision, providerNode, providerSite }) {
  if (!provision) return 'provision is false';
  const value = own(providerNode.properties, 'can_provision');
  const what = `property "can_provision" of node "${providerNode.name}"`;
  const able = value === undefined || known(value, providerSite, () => [what, providerNode.location]) !== false;
  return able ? undefined : "the provider's can_provision is false";
}

module.exports = { Chooser };
