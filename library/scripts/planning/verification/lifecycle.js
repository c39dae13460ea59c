// Checks an install or an uninstall against the nodes' lifecycles.
'use strict';

const { listOf, withLink } = require('../../base/links');
const { reportOnce, warnOnce } = require('../../base/problems');
const { STATES } = require('../normative');
const { implementsLifecycle } = require('../operations');
const { blanksFor, dutiesOf, recipeOf, standardRecipe } = require('../recipes');
const { hostKey } = require('../steps');
const { describe } = require('../wording');

/**
 * @typedef {Planning.Unit} Unit
 * @typedef {Planning.Course} Course
 * @typedef {Planning.Breach} Breach
 * @typedef {Planning.Links} Links
 */

/** Up to this many instances, a barrier is checked for each pair. */
const MOST_PAIRED = 16;

/**
 * Returns the steps of the nearest events that the plan has, going one way from some events.
 * @param {Course} course
 * @param {Links} from
 * @param {'before' | 'next'} way
 * @returns {Links}
 */
function nearestSteps({ recipe, found }, from, way) {
  let events = from;
  while (typeof events === 'number' || events.length === 1) {
    const only = typeof events === 'number' ? events : events[0];
    const steps = found[only];
    if (steps !== undefined) return steps;
    events = recipe.events[only][way];
  }
  if (events.length === 0) return events;
  const steps = [];
  const seen = new Set(events);
  for (const at of seen) {
    if (found[at] !== undefined) for (const step of listOf(found[at])) steps.push(step);
    else for (const further of recipe.events[at][way]) seen.add(further);
  }
  return steps;
}

/**
 * @param {Course['found']} found
 * @param {Planning.Duties} duties
 * @param {Step} step
 * @returns {number | undefined} Of the events that call the step's operation, the first that has no step yet, or else the first.
 */
function eventOfCall(found, { calls }, step) {
  const operation = step.operation;
  if (operation === undefined || step.group !== undefined) return undefined;
  let first;
  for (let event = 0, count = calls.length; event < count; event++) {
    if (calls[event]?.fullName !== operation) continue;
    if (found[event] === undefined) return event;
    first ??= event;
  }
  return first;
}

class LifecycleCheck {
  /** @param {Planning.Review} review */
  constructor(review) {
    this.review = review;
    this.order = review.order;
    this.steps = review.order.steps;
    this.kind = review.request.kind;
    this.goal = STATES.get(this.kind)?.at(-1);
    /** @type {Map<Unit, Course>} */
    this.courses = new Map();
  }

  /**
   * @param {Links} earlier
   * @param {Links} later
   * @returns {Breach | undefined} A pair that is not in that order.
   */
  breach(earlier, later) {
    let breach;
    if (typeof earlier !== 'number') {
      for (let i = 0; i < earlier.length && breach === undefined; i++) breach = this.breach(earlier[i], later);
    } else if (typeof later !== 'number') {
      for (let i = 0; i < later.length && breach === undefined; i++) breach = this.breach(earlier, later[i]);
    } else if (!this.order.leadsTo(earlier, later) && earlier !== later && !this.review.areAlternatives(earlier, later)) {
      breach = { earlier, later };
    }
    return breach;
  }

  /**
   * @param {Breach} breach
   * @param {string} reason
   * @param {Partial<Problem>} [more]
   */
  reportBreach({ earlier, later }, reason, more) {
    const [first, second] = [this.steps[earlier], this.steps[later]];
    const fault = this.order.leadsTo(later, earlier) ? 'comes before' : 'does not wait for';
    reportOnce({
      code: 'workflow-order',
      message: `${describe(second)} ${fault} ${describe(first)}, against ${reason}`,
      location: second.location ?? first.location,
      ...more,
      notes: [
        ...(first.location && second.location ? [{ message: 'it must come after this', location: first.location }] : []),
        ...(more?.notes ?? []),
      ],
    });
  }

  /**
   * @param {Planning.Recipe} recipe The node's own.
   * @param {number[]} own
   * @returns {Planning.Recipe} The same, unless the written plan treats the node otherwise.
   */
  recipeInWritten(recipe, own) {
    const isDelegated = own.some((at) => this.steps[at].delegate === this.kind);
    if (isDelegated === recipe.events.some((event) => event.delegate === this.kind)) return recipe;
    return /** @type {Planning.Recipe} */ (standardRecipe(this.kind, isDelegated));
  }

  /** @param {Unit} unit */
  checkUnit(unit) {
    const { review, steps, kind, goal, order } = this;
    const { node } = unit;
    let recipe = /** @type {Planning.Recipe} */ (recipeOf(review.request.topology, node, kind));
    if (review.isWritten) recipe = this.recipeInWritten(recipe, review.stepsOf(unit));
    const { states } = recipe;
    const { links } = order;
    const { next, states: stateAt } = review;
    /** @type {Course['found']} */
    const found = blanksFor(recipe);
    // In the usual case, a sequence, each step is simply linked to that of the event before.
    let isChain = recipe.isSequence;
    let last = -1;
    for (let at = review.firstOf.get(unit) ?? -1, latest = -1, previous = -1; at >= 0; at = next[at] ?? at + 1) {
      const state = stateAt[at] ?? (steps[at].delegate === kind ? goal : undefined);
      let event;
      if (state === undefined) event = eventOfCall(found, dutiesOf(node, recipe), steps[at]);
      else {
        event = states.get(state);
        last = at;
      }
      if (event === undefined) continue;
      if (event > latest) {
        found[event] = at;
        latest = event;
        if (links[at] !== previous && previous >= 0 && !order.isDirect(previous, at)) isChain = false;
      } else {
        found[event] = withLink(found[event], at);
        isChain = false;
      }
      previous = at;
    }
    if (!this.checkGoal(unit, last)) return;
    const course = { recipe, found };
    this.courses.set(unit, course);
    if (!isChain || node.operations.length > 0) this.checkEvents(unit, course, isChain, last);
    if (unit.machine?.provision) this.checkProvision(unit.machine, review.stepsOf(unit));
  }

  /**
   * Checks that each implemented operation is called, and that each event follows those before it.
   * @param {Unit} unit
   * @param {Course} course
   * @param {boolean} isInOrder Whether the latter is known.
   * @param {number} last The last step that sets its state.
   */
  checkEvents({ node }, course, isInOrder, last) {
    const { recipe, found } = course;
    const { calls } = dutiesOf(node, recipe);
    for (let event = 0, count = found.length; event < count; event++) {
      const at = found[event];
      if (at === undefined) {
        if (calls[event] !== undefined) this.reportUncalled(`operation "${calls[event]?.fullName}" of node "${node.name}"`, this.steps[last].location);
      } else if (!isInOrder) {
        const breach = this.breach(nearestSteps(course, recipe.events[event].before, 'before'), at);
        if (breach !== undefined) this.reportBreach(breach, "the node's lifecycle");
      }
    }
  }

  /**
   * @param {Unit} unit
   * @param {number} last The last step that sets its state, or -1.
   * @returns {boolean}
   */
  checkGoal(unit, last) {
    const state = last < 0 ? undefined : (this.review.states[last] ?? this.goal);
    if (state === this.goal) return true;
    const { plan, isWritten, request } = this.review;
    const { node } = unit;
    const left = state === undefined ? `never sets the state of node "${node.name}"` : `leaves node "${node.name}" "${state}"`;
    const add = node.isDelegate && !implementsLifecycle(node) ? `delegate: ${this.kind}` : `set_state: ${this.goal}`;
    reportOnce({
      code: 'wrong-state',
      message: `workflow "${plan.name}" ${left}, which must end "${this.goal}"`,
      location:
        this.steps[last]?.location ?? plan.location ?? recipeOf(request.topology, node, this.kind)?.location ?? node.properties.location,
      hint:
        isWritten && state === undefined
          ? `add a step with "${add}", or leave the node to be generated with "partial: true"`
          : undefined,
    });
    return false;
  }

  /**
   * @param {string} what
   * @param {SourceLocation | undefined} location
   */
  reportUncalled(what, location) {
    const { plan, isWritten } = this.review;
    const message = `workflow "${plan.name}" never calls ${what}, which has an implementation`;
    reportOnce({
      severity: isWritten ? 'warning' : 'error',
      code: 'uncalled-operation',
      message,
      location: location ?? plan.location,
    });
  }

  /**
   * @param {Planning.Host} host
   * @param {number[]} own The steps of a unit on it.
   */
  checkProvision(host, own) {
    const at = this.review.provided.get(hostKey({ host: host.name, provider: host.provider?.node.name }));
    const isInstall = this.kind === 'install';
    if (at === undefined) {
      const { plan } = this.review;
      const message = `workflow "${plan.name}" never ${isInstall ? 'provisions' : 'releases'} the allocated host "${host.name}"`;
      warnOnce({
        code: 'uncalled-operation',
        message,
        location: plan.location,
        hint: 'that step is generated with "partial: true"',
      });
      return;
    }
    const provider = this.review.stepsOf(/** @type {Unit} */ (host.provider));
    const [earlier, later] = isInstall ? [provider, own] : [own, provider];
    const breach = this.breach(earlier.slice(-1), at) ?? this.breach(at, later.slice(0, 1));
    if (breach !== undefined) this.reportBreach(breach, `the allocation of host "${host.name}"`);
  }

  /** @param {Planning.Node} node */
  checkBarriers(node) {
    const courses = node.units.flatMap((unit) => this.courses.get(unit) ?? []);
    for (const state of recipeOf(this.review.request.topology, node, this.kind)?.barriers ?? []) {
      const sides = courses.map((course) => {
        const event = course.recipe.states.get(state);
        if (event === undefined) return { reached: [], next: [] };
        return {
          reached: nearestSteps(course, event, 'before'),
          next: nearestSteps(course, course.recipe.events[event].next, 'next'),
        };
      });
      for (const side of sides) {
        for (const other of sides.length > MOST_PAIRED ? sides.slice(0, 1) : sides) {
          const breach = this.breach(side.reached, other.next) ?? this.breach(other.reached, side.next);
          if (breach !== undefined) this.reportBreach(breach, `the barrier at "${state}" across the node's instances`);
        }
      }
    }
  }
}

module.exports = { LifecycleCheck, nearestSteps };
