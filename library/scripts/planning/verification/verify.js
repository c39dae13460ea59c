// Verifies a plan, whether it was written, generated or read from a file.
'use strict';

const { clout, repeatsIn } = require('partitura');
const { notesOn, reportOnce, suggestion, warnOnce } = require('../../base/problems');
const { STATES } = require('../normative');
const { Order } = require('../order');
const { runsConcurrently } = require('../topology');
const { describe } = require('../wording');
const { collect } = require('./collect');
const { Review } = require('./review');

const KNOWN_STATES = ['initial', ...Array.from(STATES.values()).flat(), 'error'];
/** Beyond this many operations on a host, only neighbours are compared. */
const MOST_PAIRED = 40;

/**
 * @param {Planning.Review} review
 * @returns {boolean} Whether every link leads back to a step of the plan.
 */
function checkLinks({ plan, order }) {
  const { steps, ids, dangling } = order;
  const repeated = repeatsIn(ids);
  const location = plan.location;
  if (repeated.length > 0) {
    reportOnce({ code: 'duplicate-name', message: `plan "${plan.name}" has two steps "${ids[repeated[0]]}"`, location });
    return false;
  }
  const unknown = dangling.filter(({ id }) => order.positionOf(id) === undefined);
  for (const { step, id } of unknown) {
    reportOnce({
      code: 'unknown-step',
      message: `${describe(step)} waits for "${id}", which is not a step of plan "${plan.name}"`,
      location: step.location,
    });
  }
  if (dangling.length === 0 || unknown.length > 0) return dangling.length === 0;
  const cycle = require('../model').finish({ name: plan.name, scopes: plan.scopes, steps: Array.from(steps) });
  const message =
    cycle === undefined ? `lists "${dangling[0].step.id}" before "${dangling[0].id}", which it waits for` : 'has a loop';
  const notes = notesOn(cycle ?? [], (step) => ({ message: describe(step), location: step.location }));
  reportOnce({
    code: cycle === undefined ? 'workflow-order' : 'cycle',
    message: `plan "${plan.name}" ${message}`,
    location,
    notes,
  });
  return false;
}

/** @param {Planning.Review} review */
function checkStateNames({ order }) {
  for (const { state, location } of order.steps) {
    if (state === undefined || KNOWN_STATES.includes(state)) continue;
    warnOnce({
      code: 'unknown-state',
      message: `"${state}" is not one of TOSCA's states`,
      location,
      hint: suggestion(state, KNOWN_STATES),
    });
  }
}

/** @param {Step} step */
function inFull(step) {
  return describe(step, step.instance === undefined ? step.node : `${step.node}[${step.instance}]`);
}

/**
 * @param {Planning.Review} review
 * @param {Planning.Topology} [old]
 */
function checkHosts(review, old) {
  const { order, request } = review;
  const steps = order.steps;
  const topologies = [request.topology, ...(old === undefined ? [] : (old.origins?.values() ?? [old]))];
  for (const turns of review.ofHosts.values()) {
    if (typeof turns === 'number' || turns.every((at, i) => i === 0 || order.precedes(turns[i - 1], at))) continue;
    if (topologies.some((topology) => runsConcurrently(topology, steps[turns[0]]))) continue;
    const pairs = turns
      .flatMap((later, i) =>
        turns.slice(turns.length > MOST_PAIRED ? Math.max(0, i - 1) : 0, i).map((earlier) => [earlier, later]),
      )
      .filter(([earlier, later]) => !order.precedes(earlier, later) && !review.areAlternatives(earlier, later));
    if (pairs.length === 0) continue;
    reportOnce({
      severity: review.isWritten ? 'warning' : 'error',
      code: 'host-overlap',
      message: `workflow "${review.plan.name}" can run two operations at once on host "${steps[turns[0]].host}"`,
      location: steps[pairs[0][1]].location,
      notes: notesOn(pairs, ([a, b]) => ({
        message: `${inFull(steps[a])} is not ordered against ${inFull(steps[b])}`,
        location: steps[a].location,
      })),
      hint: 'order them with on_success, or give the host the metadata "partitura.concurrent: true"',
    });
  }
}

/** @param {Planning.Review} review */
function checkLifecycle(review) {
  const { LifecycleCheck } = require('./lifecycle');
  const { checkGaps, checkLink } = require('./weaving');
  const check = new LifecycleCheck(review);
  const units = review.request.units;
  for (let i = 0; i < units.length; i++) check.checkUnit(units[i]);
  for (let i = 0; i < units.length; i++) {
    const { outgoing, node } = units[i];
    for (let j = 0; j < outgoing.length; j++) checkLink(check, outgoing[j]);
    if (node.hasWorkflows && node.units.length > 1 && node.units[0] === units[i]) check.checkBarriers(node);
  }
  if (review.ofLinks.size > 0) for (const course of check.courses.values()) checkGaps(check, course);
}

/**
 * Reports the problems of a plan.
 * @param {Plan} plan
 * @param {Planning.Request} request
 * @param {boolean} isWritten
 * @param {Planning.Topology} [old] What the `old` steps of an update refer to.
 */
function verify(plan, request, isWritten, old) {
  const review = new Review(plan, new Order(plan.steps), request, isWritten);
  if (!checkLinks(review) || !collect(review, old)) return;
  if ('opentosca.artifacts.Service' in clout.properties.tosca.definitions.artifacts || 'opentosca.nodes.Machine' in clout.properties.tosca.definitions.nodes) {
    require('./opentosca').checkServices(plan);
  }
  // What an imported process or a file in another language does is not known.
  if (plan.scopes !== undefined || plan.features?.includes('tasks')) return;
  // A packaged choreography was verified in its parts, and only its messages order those.
  const metadata = isWritten ? clout.vertexes[`workflow:${plan.name}`]?.properties.metadata : undefined;
  if (metadata?.['partitura.consolidated'] === 'true') return;
  // OpenTOSCA holds a plan to no lifecycle.
  if (metadata?.['opentosca.plan'] !== undefined) return;
  if (isWritten) checkStateNames(review);
  const isLifecycle = STATES.has(request.kind);
  // In a generated install or uninstall, the lifecycle's own check covers the order of states.
  const hasOrderedStates = (isLifecycle && !isWritten) || require('./states').checkStates(review);
  if (isLifecycle && hasOrderedStates) checkLifecycle(review);
  if (!request.options.concurrent) checkHosts(review, old);
}

module.exports = { verify };
