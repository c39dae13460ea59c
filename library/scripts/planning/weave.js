// Places nodes' workflows in a draft, and weaves their relationships into them.
'use strict';

const { find, show } = require('./operations');
const { reportOnce, warnOnce } = require('./problems');
const { isInside } = require('./recipes');
const { delegateStep, hostOf, operationStep, stateStep } = require('./steps');
const { locationOfLink } = require('./topology');

/** @typedef {Planning.Life} Life */

/**
 * @param {Planning.Draft} draft
 * @param {Planning.Unit} unit
 * @param {Planning.Recipe} recipe
 * @param {(at: number) => boolean} [happens] Events for which it is false only pass order on.
 * @returns {Life}
 */
function place(draft, unit, recipe, happens) {
  const events = recipe.events;
  const hasOperations = unit.node.operations.length > 0;
  /** @type {number[]} */
  const points = [];
  // goja slows a function down whose variables a closure holds, so the busiest ones have none.
  for (let i = 0, count = events.length; i < count; i++) {
    const { state, call, delegate, before: earlier } = events[i];
    const before = earlier.length === 1 ? [points[earlier[0]]] : pointsAt(points, earlier);
    if (happens !== undefined && !happens(i)) points[i] = draft.add(undefined, before);
    else if (state !== undefined) points[i] = draft.add(stateStep(state, unit), before);
    else if (delegate !== undefined) points[i] = draft.add(delegateStep(delegate, unit), before);
    else if (call !== undefined && hasOperations) points[i] = addCall(draft, unit, call, before);
    else points[i] = draft.add(undefined, before);
  }
  return { recipe, points };
}

/**
 * @param {number[]} points
 * @param {number[]} events
 * @returns {number[]}
 */
function pointsAt(points, events) {
  return events.map((at) => points[at]);
}

/**
 * @param {Planning.Draft} draft
 * @param {Planning.Unit} unit
 * @param {Planning.OperationName} call
 * @param {number[]} before
 * @returns {number} A point, if the operation has no implementation.
 */
function addCall(draft, unit, call, before) {
  const operation = find(unit.node.operations, call);
  if (operation === undefined) return draft.add(undefined, before);
  const host = hostOf(operation, unit);
  return draft.addOperation(operationStep(operation, call, host, unit), host, before);
}

const NEVER = () => false;

/**
 * Places the workflow of a unit that has nothing to do, so that relationships can be woven into it.
 * @param {Planning.Draft} draft
 * @param {Planning.Unit} unit
 * @param {Planning.Recipe} recipe
 * @returns {Life}
 */
function placeIdle(draft, unit, recipe) {
  return place(draft, unit, recipe, NEVER);
}

/**
 * @param {Life} life
 * @returns {number[]}
 */
function beginningsOf(life) {
  return life.points.filter((_, at) => life.recipe.events[at].before.length === 0);
}

/**
 * @param {Life} life
 * @returns {number[]}
 */
function endsOf(life) {
  return life.points.filter((_, at) => life.recipe.events[at].next.length === 0);
}

/**
 * Lets no instance of a node go past a barrier's state until all have reached it.
 * @param {Planning.Draft} draft
 * @param {Life[]} lives
 * @param {string[]} states
 */
function addBarriers(draft, lives, states) {
  for (const state of states) {
    const barrier = draft.add(undefined, []);
    for (const life of lives) {
      const at = life.recipe.states.get(state);
      if (at === undefined) continue;
      draft.link(life.points[at], barrier);
      for (const next of life.recipe.events[at].next) draft.link(barrier, life.points[next]);
      life.barriers = (life.barriers ?? new Map()).set(state, barrier);
    }
  }
}

/**
 * @param {Planning.Link} link
 * @param {Planning.Thread} thread
 * @param {Life} life
 * @param {boolean} isTarget
 * @param {string} state
 * @returns {number | undefined} The event that sets the state. Undefined after reporting that none does.
 */
function eventOf(link, thread, life, isTarget, state) {
  const at = life.recipe.states.get(state);
  if (at !== undefined) return at;
  const node = (isTarget ? link.target : link.source).node;
  const relationship = `requirement "${link.relation.name}" of "${link.source.node.name}"`;
  reportOnce({
    code: 'missing-state',
    message: `the workflow of node "${node.name}" never sets the state "${state}", which ${relationship} is woven around`,
    location: life.recipe.location ?? thread.location ?? locationOfLink(link),
    notes: [{ message: 'the relationship is here', location: locationOfLink(link) }],
  });
  return undefined;
}

/** Weaves one relationship. */
class Loom {
  /**
   * @param {Planning.Draft} draft
   * @param {Planning.Link} link
   * @param {Life} source
   * @param {Life} target
   */
  constructor(draft, link, source, target) {
    this.draft = draft;
    this.link = link;
    this.source = source;
    this.target = target;
  }

  /**
   * @param {Planning.Thread} thread
   * @returns {number[]} The point on the far end that the thread waits for, if any.
   */
  farPoints(thread) {
    if (thread.wait === undefined) return [];
    const far = thread.onTarget ? this.source : this.target;
    const at = eventOf(this.link, thread, far, !thread.onTarget, thread.wait);
    return at === undefined ? [] : [far.barriers?.get(thread.wait) ?? far.points[at]];
  }

  /**
   * Adds the order of a thread that has no operation.
   * @param {Planning.Thread} thread
   */
  join(thread) {
    const own = thread.onTarget ? this.target : this.source;
    const at = eventOf(this.link, thread, own, thread.onTarget, thread.state);
    const far = this.farPoints(thread)[0];
    if (at === undefined || far === undefined) return;
    const event = own.recipe.events[at];
    if (!thread.isAfter || isInside(event, thread)) this.draft.link(far, own.points[at]);
    else for (const next of event.next) this.draft.link(far, own.points[next]);
  }

  /**
   * @param {Planning.Thread[]} threads
   * @param {(thread: Planning.Thread, operation: Planning.Implemented) => boolean} [wanted]
   */
  weave(threads, wanted) {
    const { draft, link } = this;
    /** @type {Map<string, number[]>} */
    const slots = new Map();
    /** @type {{operation: Planning.Implemented, call: Planning.OperationName}[]} */
    const postponed = [];
    /** @type {number[]} */
    const finals = [];
    for (const thread of threads) {
      const call = thread.call;
      if (call === undefined) {
        this.join(thread);
        slots.set(thread.slot, this.farPoints(thread).concat(slots.get(thread.slot) ?? []));
        continue;
      }
      const operation = find(link.relation.operations, call);
      if (operation === undefined || wanted?.(thread, operation) === false) continue;
      const own = thread.onTarget ? this.target : this.source;
      const at = eventOf(link, thread, own, thread.onTarget, thread.state);
      if (at === undefined) continue;
      const event = own.recipe.events[at];
      if (isInside(event, thread)) {
        if (this.mayPostpone(thread, call)) postponed.push({ operation, call });
        continue;
      }
      const earlier = thread.isAfter ? [own.barriers?.get(thread.state) ?? own.points[at]] : pointsAt(own.points, event.before);
      const host = hostOf(operation, link.source, link, thread.runsOnTarget);
      const before = earlier.concat(slots.get(thread.slot) ?? [], this.farPoints(thread));
      const added = draft.addOperation(operationStep(operation, call, host, link.source, link), host, before);
      for (const later of thread.isAfter ? event.next : [at]) draft.link(added, own.points[later]);
      slots.set(thread.slot, [added]);
      if (thread.isAfter && event.next.length === 0) finals.push(added);
    }
    if (postponed.length > 0) this.addPostponed(postponed, finals);
  }

  /**
   * Reports an operation that falls inside a delegate's activity.
   * @param {Planning.Thread} thread
   * @param {Planning.OperationName} call
   * @returns {boolean} Whether it can run afterwards instead.
   */
  mayPostpone(thread, call) {
    const { relation, source, target } = this.link;
    const operation = `operation "${show(call)}" of requirement "${relation.name}" of "${source.node.name}"`;
    const delegate = `node "${(thread.onTarget ? target : source).node.name}", which the orchestrator supplies`;
    const problem = { code: 'inside-delegate', location: locationOfLink(this.link) };
    if (relation.traits.attaches && !(thread.onTarget ? this.target : this.source).recipe.states.has('deleted')) {
      warnOnce({
        ...problem,
        message: `${operation} cannot run inside ${delegate}, so it runs on the source once both ends have started`,
      });
      return true;
    }
    const hint = 'use add_target, add_source, remove_target or remove_source, which run outside it';
    reportOnce({ ...problem, message: `${operation} would run in the middle of ${delegate}`, hint });
    return false;
  }

  /**
   * @param {{operation: Planning.Implemented, call: Planning.OperationName}[]} postponed
   * @param {number[]} finals The operations that take the relationship into use.
   */
  addPostponed(postponed, finals) {
    const { draft, link } = this;
    /** @param {{operation: Planning.Implemented}} entry */
    const phase = (entry) => Number(entry.operation.name.startsWith('post_'));
    let before = [...endsOf(this.source), ...endsOf(this.target)];
    for (const { operation, call } of postponed.sort((a, b) => phase(a) - phase(b))) {
      const host = hostOf(operation, link.source, link, false);
      before = [draft.addOperation(operationStep(operation, call, host, link.source, link), host, before)];
    }
    for (const later of finals) draft.link(before[0], later);
  }
}

/**
 * @param {Planning.Draft} draft
 * @param {Planning.Link} link
 * @param {Planning.Pattern} pattern
 * @param {Life} source
 * @param {Life} target
 * @param {(thread: Planning.Thread, operation: Planning.Implemented) => boolean} [wanted] Which operations to add; by default all.
 */
function weave(draft, link, pattern, source, target, wanted) {
  const loom = new Loom(draft, link, source, target);
  if (link.relation.operations.length > 0) loom.weave(pattern.threads, wanted);
  else for (let i = 0; i < pattern.joins.length; i++) loom.join(pattern.joins[i]);
}

module.exports = { place, placeIdle, beginningsOf, endsOf, addBarriers, weave };
