// Warns of what a choreography's messages leave unordered: connections, and operations on one host.
'use strict';

const { Order } = require('../planning/order');
const plans = require('../planning/plans');
const { describe, warnOnce } = require('../planning/problems');
const { hostKey } = require('../planning/steps');
const { locationOfLink, machineOf } = require('../planning/topology');
const { crossings } = require('./connections');
const { addTo } = require('./steps');

/**
 * @param {Plan} plan
 * @param {Planning.Order} order
 * @param {string} prefix
 * @param {string} kind
 */
function checkConnections(plan, order, prefix, kind) {
  /** @type {Map<string | undefined, number[]>} */
  const byNode = new Map();
  plan.steps.forEach((step, at) => addTo(byNode, step.node, at));
  for (const { source, requirement, target, link } of crossings(prefix)) {
    const [ofSource, ofTarget] = [byNode.get(source), byNode.get(target)];
    if (ofSource === undefined || ofTarget === undefined) continue;
    if (kind !== 'uninstall' && anyFollows(order, ofTarget, ofSource)) continue;
    if (kind !== 'install' && anyFollows(order, ofSource, ofTarget)) continue;
    const [first, second] = kind === 'uninstall' ? [source, target] : [target, source];
    warnOnce({
      code: 'unordered-connection',
      message: `choreography "${plan.name}" leaves requirement "${requirement}" of "${source}" unordered: no step of "${second}" waits for "${first}"`,
      location: plan.location ?? locationOfLink(link),
      notes: [{ message: 'the connection is here', location: locationOfLink(link) }],
      hint: 'add a message between their participants',
    });
  }
}

/**
 * @param {Planning.Order} order
 * @param {number[]} earlier In order.
 * @param {number[]} later
 * @returns {boolean} Whether links lead from any of the first steps to any of the others.
 */
function anyFollows({ before }, earlier, later) {
  const wanted = new Set(earlier);
  const seen = new Set(later);
  for (const at of seen) {
    for (const source of before[at]) {
      if (wanted.has(source)) return true;
      if (source > earlier[0]) seen.add(source);
    }
  }
  return false;
}

/**
 * @param {Plan} plan
 * @param {Planning.Order} order
 */
function checkHosts(plan, order) {
  /** @type {Map<string, number>} */
  const latest = new Map();
  /** @type {Set<string>} */
  const reported = new Set();
  plan.steps.forEach((step, at) => {
    if (step.host === undefined || step.operation === undefined || order.isRecovery(at)) return;
    const key = hostKey(step);
    const earlier = latest.get(key) ?? at;
    latest.set(key, at);
    if (reported.has(key) || plan.steps[earlier].scope === step.scope || order.leadsTo(earlier, at)) return;
    const unit = step.provider === undefined ? plans.topology().nodes.get(step.host)?.units[step.hostInstance ?? 0] : undefined;
    if (unit !== undefined && machineOf(unit).concurrent) return;
    reported.add(key);
    warnOnce({
      code: 'host-overlap',
      message: `choreography "${plan.name}" can run two operations at once on host "${step.host}"`,
      location: plan.location ?? step.location,
      notes: [{ message: `${describe(plan.steps[earlier])} is not ordered against ${describe(step)}` }],
      hint: 'order them with a message, or give the host the metadata "partitura.concurrent: true"',
    });
  });
}

/**
 * @param {Plan} plan Its steps are in order.
 * @param {string} prefix The part that the choreography belongs to, with its slash.
 * @param {string} kind Its name there.
 * @param {boolean} isConcurrent Whether operations may overlap on a host.
 */
function review(plan, prefix, kind, isConcurrent) {
  const order = new Order(plan.steps);
  checkConnections(plan, order, prefix, kind);
  if (!isConcurrent) checkHosts(plan, order);
}

module.exports = { review };
