// Checks an install or an uninstall against the weaving of its relationships.
'use strict';

const { find: findIn } = require('partitura');
const { NO_LINKS, listOf } = require('../../base/links');
const { warnOnce } = require('../../base/problems');
const { find } = require('../operations');
const { isInside, patternOf } = require('../recipes');
const { locationOfLink } = require('../topology');
const { describe } = require('../wording');
const { nearestSteps } = require('./lifecycle');

/**
 * @typedef {Planning.Course} Course
 * @typedef {Planning.Breach} Breach
 */

/** Beyond this many pairs, each operation is checked against one on the other side. */
const MOST_PAIRS = 4096;

/**
 * A state that the plan skips stands for the nearest one that keeps a rule at least as strong.
 * @param {Course} course
 * @param {number} event
 * @param {'before' | 'next'} way
 * @returns {Planning.Links}
 */
function standIns(course, event, way) {
  const steps = course.found[event] ?? nearestSteps(course, event, way);
  return typeof steps === 'number' || steps.length > 0 ? steps : nearestSteps(course, event, way === 'next' ? 'before' : 'next');
}

/**
 * @param {Course} course
 * @param {number[]} events Those that a rule holds back.
 * @returns {number[]}
 */
function standInsOfAll(course, events) {
  return events.flatMap((event) => standIns(course, event, 'before'));
}

/**
 * @param {Planning.LifecycleCheck} check
 * @param {Planning.Link} link
 * @param {string} fullName
 * @returns {number[]} The steps that call that operation of the relationship.
 */
function stepsCalling({ review, steps }, link, fullName) {
  return (review.ofLinks.get(link) ?? []).filter((at) => steps[at].operation === fullName);
}

/**
 * @param {Planning.LifecycleCheck} check
 * @param {Planning.Link} link
 * @param {Planning.Pattern} pattern
 * @param {Course} source
 * @param {Course} target
 * @returns {Breach | undefined}
 */
function breachOfWeaving(check, link, pattern, source, target) {
  const operations = link.relation.operations;
  const threads = operations.length === 0 ? pattern.joins : pattern.threads;
  /** @type {Map<string, number[]> | undefined} */
  let slots;
  for (let i = 0; i < threads.length; i++) {
    const thread = threads[i];
    const own = thread.onTarget ? target : source;
    const far = thread.onTarget ? source : target;
    const at = own.recipe.states.get(thread.state);
    if (at === undefined) continue;
    const event = own.recipe.events[at];
    const awaited = thread.wait === undefined ? undefined : far.recipe.states.get(thread.wait);
    const farSteps = awaited === undefined ? NO_LINKS : standIns(far, awaited, 'next');
    let breach;
    if (thread.call === undefined) {
      const held = thread.isAfter && !isInside(event, thread) ? standInsOfAll(own, event.next) : standIns(own, at, 'before');
      breach = check.breach(farSteps, held);
    } else {
      const fullName = find(operations, thread.call)?.fullName;
      if (fullName === undefined) continue;
      const calls = stepsCalling(check, link, fullName);
      if (calls.length === 0) {
        check.reportUncalled(
          `operation "${fullName}" of requirement "${link.relation.name}" of "${link.source.node.name}"`,
          undefined,
        );
        continue;
      }
      slots ??= new Map();
      if (isInside(event, thread)) {
        // It cannot run inside a delegate's activity, so it must run after that.
        breach = check.kind === 'install' ? check.breach(own.found[at] ?? [], calls) : check.breach(calls, own.found[at] ?? []);
      } else {
        if (!isRepeated(pattern, thread)) {
          const earlier = listOf(nearestSteps(own, thread.isAfter ? at : event.before, 'before'));
          const later = nearestSteps(own, thread.isAfter ? event.next : at, 'next');
          breach = check.breach(earlier.concat(farSteps, slots.get(thread.slot) ?? []), calls) ?? check.breach(calls, later);
          noteWoven(own, at, thread.isAfter, calls);
        }
        slots.set(thread.slot, calls);
      }
    }
    if (breach !== undefined) return breach;
  }
  return undefined;
}

/**
 * @param {Planning.Pattern} pattern
 * @param {Planning.Thread} thread
 * @returns {boolean} Whether its operation has several places, so that a step cannot be matched to one.
 */
function isRepeated(pattern, thread) {
  return (
    pattern.isWritten && pattern.threads.some((other) => other !== thread && other.call?.operation === thread.call?.operation)
  );
}

/**
 * Reports operations that read an attribute of a source that does not exist yet.
 * @param {Planning.LifecycleCheck} check
 * @param {Planning.Link} link
 */
function checkEarlyReads(check, link) {
  const begins = check.review.firstOf.get(link.source) ?? 0;
  for (const at of check.review.ofLinks.get(link) ?? []) {
    if (at > begins || !check.order.leadsTo(at, begins)) continue;
    const step = check.steps[at];
    const operation = link.relation.operations.find((candidate) => candidate.fullName === step.operation);
    if (operation === undefined) continue;
    const { inputs } = link.relation.properties.interfaces[operation.interfaceName].operations[operation.name];
    for (const { $functionCall: call } of findIn(inputs, '$functionCall')) {
      const [entity, attribute] = call.arguments ?? [];
      if (call.name !== 'tosca.function.get_attribute' || ![entity?.$primitive, attribute?.$primitive].includes('SOURCE'))
        continue;
      warnOnce({
        code: 'early-read',
        message: `${describe(step)} reads an attribute of its source, and runs before that is created`,
        location: call,
        hint: 'read a property, move the work to add_source, or plan a ConnectsTo with -a connects=woven',
      });
    }
  }
}

/**
 * @param {Planning.LifecycleCheck} check
 * @param {Planning.Link} link
 */
function checkLink(check, link) {
  const source = check.courses.get(link.source);
  const target = check.courses.get(link.target);
  if (source === undefined || target === undefined) return;
  const { request, isWritten } = check.review;
  if (check.kind === 'install' && link.relation.operations.length > 0) checkEarlyReads(check, link);
  const pattern = patternOf(link.relation, check.kind, request.options.woven);
  const breach = breachOfWeaving(check, link, pattern, source, target);
  if (breach === undefined) return;
  const reason = `requirement "${link.relation.name}" of "${link.source.node.name}"`;
  const notes = [{ message: 'the requirement is here', location: locationOfLink(link) }];
  const woven = patternOf(link.relation, check.kind, true);
  if (isWritten && woven !== pattern && breachOfWeaving(check, link, woven, source, target) === undefined) {
    const hint =
      'the two ends may overlap like this only in the woven order of ConnectsTo; -a connects=woven says that it is meant';
    check.reportBreach(breach, `the strict order of ${reason}`, { severity: 'warning', notes, hint });
  } else {
    check.reportBreach(breach, reason, { notes });
  }
}

/**
 * @param {Course} course
 * @param {number} event
 * @param {boolean} isAfter
 * @param {number[]} calls
 */
function noteWoven(course, event, isAfter, calls) {
  course.woven ??= [];
  course.woven[event] ??= { before: [], after: [] };
  course.woven[event][isAfter ? 'after' : 'before'].push(...calls);
}

/**
 * Checks the order that passes through an operation that is left out: what any
 * relationship runs before its place precedes what any runs after it.
 * @param {Planning.LifecycleCheck} check
 * @param {Course} course
 */
function checkGaps(check, { recipe, found, woven }) {
  if (woven === undefined) return;
  recipe.events.forEach((event, at) => {
    if (found[at] !== undefined) return;
    const earlier = event.before.flatMap((other) => woven[other]?.after ?? []);
    const later = event.next.flatMap((other) => woven[other]?.before ?? []);
    const breach =
      earlier.length * later.length <= MOST_PAIRS
        ? check.breach(earlier, later)
        : (check.breach(earlier, later.slice(0, 1)) ?? check.breach(earlier.slice(0, 1), later));
    if (breach !== undefined) check.reportBreach(breach, "the node's lifecycle");
  });
}

module.exports = { checkLink, checkGaps };
