// Warns of what a choreography's messages leave unordered: connections, and operations on one host.
'use strict';

const { addTo } = require('../base/lists');
const { warnOnce } = require('../base/problems');
const { Order } = require('../planning/order');
const planner = require('../planning/planner');
const { hostKey } = require('../planning/steps');
const { locationOfLink, runsConcurrently } = require('../planning/topology');
const { describe } = require('../planning/wording');
const { crossings } = require('./connections');
const { stepsByNode } = require('./steps');

/**
 * @param {Plan} plan
 * @param {Planning.Order} order
 * @param {string} prefix
 * @param {string} kind
 */
function checkConnections(plan, order, prefix, kind) {
  const byNode = stepsByNode(plan.steps);
  const connections = crossings(prefix).filter(({ source, target }) => byNode.has(source) && byNode.has(target));
  /** @type {Map<string, string[]>} For each node, those that it should wait for. */
  const wanted = new Map();
  for (const { source, target } of connections) {
    if (kind !== 'uninstall') addTo(wanted, source, target);
    if (kind !== 'install') addTo(wanted, target, source);
  }
  const awaited = new Map(Array.from(wanted, ([node, others]) => [node, awaitedAmong(order, byNode, node, others)]));
  for (const { source, requirement, target, link } of connections) {
    if ((kind !== 'uninstall' && awaited.get(source)?.has(target)) || (kind !== 'install' && awaited.get(target)?.has(source))) continue;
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
 * @param {Map<string | undefined, number[]>} byNode
 * @param {string} node
 * @param {string[]} others
 * @returns {Set<string | undefined>} Those of the others from whose steps links lead to a step of the node.
 */
function awaitedAmong(order, byNode, node, others) {
  const { steps } = order;
  const last = byNode.get(node)?.at(-1) ?? 0;
  // A walk for each node would take quadratic time, so it is kept for when the likeliest pair is not in order.
  if (others.every((other) => order.leadsTo(byNode.get(other)?.[0] ?? last, last))) return new Set(others);
  /** @type {Set<string | undefined>[]} */
  const [wanted, found] = [new Set(others), new Set()];
  const earliest = others.reduce((least, other) => Math.min(least, byNode.get(other)?.[0] ?? least), steps.length);
  const seen = new Set(byNode.get(node));
  for (const at of seen) {
    if (wanted.has(steps[at].node) && found.add(steps[at].node).size === wanted.size) break;
    for (const source of order.before(at)) if (source >= earliest) seen.add(source);
  }
  return found;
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
    if (runsConcurrently(planner.topology(), step)) return;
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
