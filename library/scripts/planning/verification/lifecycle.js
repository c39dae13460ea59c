// Checks an install or an uninstall against the nodes' lifecycles.
'use strict';

const { STATES } = require('../normative');
const { STANDARD, find } = require('../operations');
const { describe, reportOnce, warnOnce } = require('../problems');
const { recipeOf, standardRecipe } = require('../recipes');

/**
 * @typedef {Planning.Unit} Unit
 * @typedef {Planning.Course} Course
 * @typedef {Planning.Breach} Breach
 */

/** Up to this many instances, a barrier is checked for each pair. */
const MOST_PAIRED = 16;

/**
 * Returns the steps of the nearest events that the plan has, going one way from some events.
 * @param {Course} course
 * @param {number[]} from
 * @param {'before' | 'next'} way
 * @returns {number[]}
 */
function nearestSteps({ recipe, found }, from, way) {
  let events = from;
  while (events.length === 1) {
    const steps = found[events[0]];
    if (steps !== undefined) return steps;
    events = recipe.events[events[0]][way];
  }
  if (events.length === 0) return events;
  const steps = [];
  const seen = new Set(events);
  for (const at of seen) {
    if (found[at] !== undefined) steps.push(...found[at]);
    else for (const further of recipe.events[at][way]) seen.add(further);
  }
  return steps;
}

/**
 * @param {Planning.Node} node
 * @param {Planning.Recipe} recipe
 * @returns {(string | undefined)[]} The implemented operation of each event.
 */
function callsOf(node, recipe) {
  return recipe.events.map((event) => event.call && find(node.operations, event.call)?.fullName);
}

/**
 * @param {Course} course
 * @param {(string | undefined)[] | undefined} calls
 * @param {Step} step
 * @returns {number | undefined} Of the events that call the step's operation, the first that has no step yet.
 */
function eventOfCall({ found }, calls, step) {
  if (calls === undefined || step.operation === undefined || step.group !== undefined) return undefined;
  const first = calls.indexOf(step.operation);
  if (first < 0) return undefined;
  return found[first] === undefined
    ? first
    : Math.max(
        first,
        calls.findIndex((name, at) => name === step.operation && found[at] === undefined),
      );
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
   * @param {number[]} earlier
   * @param {number[]} later
   * @returns {Breach | undefined} A pair that is not in that order.
   */
  breach(earlier, later) {
    for (let i = 0; i < earlier.length; i++) {
      for (let j = 0; j < later.length; j++) {
        const a = earlier[i];
        const b = later[j];
        if (!this.order.leadsTo(a, b) && a !== b && !this.review.areAlternatives(a, b)) return { earlier: a, later: b };
      }
    }
    return undefined;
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
   * @param {Unit} unit
   * @param {number[]} own
   * @returns {Planning.Recipe} The node's own, unless a written plan treats it otherwise.
   */
  recipeFor(unit, own) {
    const recipe = /** @type {Planning.Recipe} */ (recipeOf(this.review.request.topology, unit.node, this.kind));
    if (!this.review.isWritten) return recipe;
    const isDelegated = own.some((at) => this.steps[at].delegate === this.kind);
    if (isDelegated === recipe.events.some((event) => event.delegate === this.kind)) return recipe;
    return /** @type {Planning.Recipe} */ (standardRecipe(this.kind, isDelegated));
  }

  /** @param {Unit} unit */
  checkUnit(unit) {
    const own = this.review.ofUnits.get(unit) ?? [];
    const recipe = this.recipeFor(unit, own);
    const events = recipe.events;
    /** @type {Course} */
    const course = { recipe, found: new Array(events.length).fill(undefined) };
    const found = course.found;
    const calls = unit.node.operations.length === 0 ? undefined : callsOf(unit.node, recipe);
    const { steps, goal } = this;
    let last;
    for (let i = 0, count = own.length; i < count; i++) {
      const step = steps[own[i]];
      const state = step.state ?? (step.delegate === this.kind ? goal : undefined);
      if (state !== undefined) last = step;
      const event = state === undefined ? eventOfCall(course, calls, step) : recipe.states.get(state);
      if (event !== undefined) found[event] = found[event]?.concat(own[i]) ?? [own[i]];
    }
    if (!this.checkGoal(unit, last)) return;
    this.courses.set(unit, course);

    const before = this.order.before;
    for (let event = 0, count = events.length, previous = -1; event < count; event++) {
      const at = found[event];
      if (at === undefined) {
        if (calls?.[event] !== undefined)
          this.reportUncalled(`operation "${calls[event]}" of node "${unit.node.name}"`, last?.location);
        continue;
      }
      // In the usual case, a sequence, each step is simply linked to the one before.
      const isLinked = recipe.isSequence && at.length === 1 && before[at[0]][0] === previous;
      previous = at.length === 1 ? at[0] : -1;
      const breach = isLinked ? undefined : this.breach(nearestSteps(course, events[event].before, 'before'), at);
      if (breach !== undefined) this.reportBreach(breach, "the node's lifecycle");
    }
    if (unit.machine?.provision) this.checkProvision(unit.machine, own);
  }

  /**
   * @param {Unit} unit
   * @param {Step | undefined} last The last step that sets its state.
   * @returns {boolean}
   */
  checkGoal(unit, last) {
    const state = last === undefined ? undefined : (last.state ?? this.goal);
    if (state === this.goal) return true;
    const { plan, isWritten, request } = this.review;
    const { node } = unit;
    const left = state === undefined ? `never sets the state of node "${node.name}"` : `leaves node "${node.name}" "${state}"`;
    const add =
      node.isDelegate && !node.operations.some((own) => own.aliases.includes(STANDARD))
        ? `delegate: ${this.kind}`
        : `set_state: ${this.goal}`;
    reportOnce({
      code: 'wrong-state',
      message: `workflow "${plan.name}" ${left}, which must end "${this.goal}"`,
      location:
        last?.location ?? plan.location ?? recipeOf(request.topology, node, this.kind)?.location ?? node.properties.location,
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
    const at = this.review.provided.get(`0 ${host.provider?.node.name} ${host.name}`);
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
    const provider = this.review.ofUnits.get(/** @type {Unit} */ (host.provider)) ?? [];
    const [earlier, later] = isInstall ? [provider, own] : [own, provider];
    const breach = this.breach(earlier.slice(-1), [at]) ?? this.breach([at], later.slice(0, 1));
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
          reached: nearestSteps(course, [event], 'before'),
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
