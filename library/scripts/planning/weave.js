// Places nodes' workflows in a draft, and weaves their relationships into them.
'use strict';

const { reportOnce, warnOnce } = require('../base/problems');
const { find, show } = require('./operations');
const { dutiesOf, isInside } = require('./recipes');
const { delegateStep, hostOf, operationStep } = require('./steps');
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
  const { offsets, stateOf } = recipe;
  const { id, node, instance, installation } = unit;
  const count = offsets.length;
  const start = draft.addPoints(count);
  const life = { recipe, start, offsets };
  const { before, columns } = draft;
  const { id: ids, state: states } = columns;
  // goja slows a function down whose variables a closure holds, so the busiest ones have none.
  for (let i = 0, at = start, previous = before[at]; i < count; i++, previous = at++) {
    before[at] = previous;
    const state = stateOf[i];
    if (state === undefined || (happens !== undefined && !happens(i))) continue;
    ids[at] = `${id}.${state}`;
    states[at] = state;
  }
  if (!recipe.isSequence) for (let i = 1; i < count; i++) before[start + i] = pointsAt(life, recipe.events[i].before);
  const { calls, work } = dutiesOf(node, recipe);
  for (let i = 0; i < work.length; i++) {
    if (happens === undefined || happens(work[i])) putWork(draft, start + work[i], unit, recipe.events[work[i]], calls[work[i]]);
  }
  draft.fill(start, 'node', node.name);
  if (instance !== undefined) draft.fill(start, 'instance', instance);
  if (installation !== undefined) draft.fill(start, 'installation', installation);
  return life;
}

/**
 * @param {Life} life
 * @param {number} event
 * @returns {number} Its position in the draft.
 */
function pointAt(life, event) {
  return life.start + life.offsets[event];
}

/**
 * @param {Life} life
 * @param {number[]} events
 * @returns {number[]}
 */
function pointsAt(life, events) {
  return events.map((event) => pointAt(life, event));
}

/**
 * @param {Planning.Draft} draft
 * @param {number} at
 * @param {Planning.Unit} unit
 * @param {Planning.Event} event
 * @param {Planning.Implemented | undefined} operation What it calls.
 */
function putWork(draft, at, unit, { delegate, call }, operation) {
  if (delegate !== undefined) {
    draft.put(at, delegateStep(delegate, unit));
  } else if (operation !== undefined) {
    const host = hostOf(operation, unit);
    draft.put(at, operationStep(operation, call?.inputs, host, unit), host);
  }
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
  return pointsAt(life, life.recipe.beginnings);
}

/**
 * @param {Life} life
 * @returns {number[]}
 */
function endsOf(life) {
  return pointsAt(life, life.recipe.ends);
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
      draft.link(pointAt(life, at), barrier);
      for (const next of life.recipe.events[at].next) draft.link(barrier, pointAt(life, next));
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

/**
 * @param {Planning.Link} link
 * @param {Planning.Thread} thread
 * @param {Life} far The end that the thread is not on.
 * @returns {number | undefined} The point there that it waits for.
 */
function farPoint(link, thread, far) {
  const wait = thread.wait;
  if (wait === undefined) return undefined;
  const at = eventOf(link, thread, far, !thread.onTarget, wait);
  return at === undefined ? undefined : (far.barriers?.get(wait) ?? pointAt(far, at));
}

/**
 * Adds the order of a thread that has no operation.
 * @param {Planning.Draft} draft
 * @param {Planning.Link} link
 * @param {Planning.Thread} thread
 * @param {Life} source
 * @param {Life} target
 */
function join(draft, link, thread, source, target) {
  const onTarget = thread.onTarget;
  const own = onTarget ? target : source;
  const at = eventOf(link, thread, own, onTarget, thread.state);
  const far = farPoint(link, thread, onTarget ? source : target);
  if (at === undefined || far === undefined) return;
  if (!thread.isAfter || isInside(own.recipe.events[at], thread)) draft.link(far, pointAt(own, at));
  else for (const next of own.recipe.events[at].next) draft.link(far, pointAt(own, next));
}

/** Weaves one relationship that has operations. */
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
    const far = farPoint(this.link, thread, thread.onTarget ? this.source : this.target);
    return far === undefined ? [] : [far];
  }

  /**
   * @param {Planning.Thread[]} threads
   * @param {(thread: Planning.Thread, operation: Planning.Implemented) => boolean} [wanted]
   */
  weave(threads, wanted) {
    const { draft, link } = this;
    /** @type {Map<string, number[]>} */
    const slots = new Map();
    /** @type {{operation: Planning.Implemented, call: Planning.OperationName, onTarget: boolean}[]} */
    const postponed = [];
    /** @type {number[]} */
    const finals = [];
    for (const thread of threads) {
      const call = thread.call;
      if (call === undefined) {
        join(draft, link, thread, this.source, this.target);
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
        if (this.mayPostpone(thread, call)) postponed.push({ operation, call, onTarget: thread.runsOnTarget && !link.relation.traits.attaches });
        continue;
      }
      const earlier = thread.isAfter ? [own.barriers?.get(thread.state) ?? pointAt(own, at)] : pointsAt(own, event.before);
      const host = hostOf(operation, link.source, link, thread.runsOnTarget);
      const before = earlier.concat(slots.get(thread.slot) ?? [], this.farPoints(thread));
      const added = draft.addOperation(operationStep(operation, call.inputs, host, link.source, link), host, before);
      for (const later of thread.isAfter ? event.next : [at]) draft.link(added, pointAt(own, later));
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
    const comesUp = !(thread.onTarget ? this.target : this.source).recipe.states.has('deleted');
    if (comesUp && source.node.traits.isCompute && target.node.traits.isCompute) return true;
    if (comesUp && relation.traits.attaches) {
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
   * @param {{operation: Planning.Implemented, call: Planning.OperationName, onTarget: boolean}[]} postponed
   * @param {number[]} finals The operations that take the relationship into use.
   */
  addPostponed(postponed, finals) {
    const { draft, link } = this;
    /** @param {{operation: Planning.Implemented}} entry */
    const phase = (entry) => Number(entry.operation.name.startsWith('post_'));
    let before = [...endsOf(this.source), ...endsOf(this.target)];
    for (const { operation, call, onTarget } of postponed.sort((a, b) => phase(a) - phase(b))) {
      const host = hostOf(operation, link.source, link, onTarget);
      before = [draft.addOperation(operationStep(operation, call.inputs, host, link.source, link), host, before)];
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
  if (link.relation.operations.length > 0) new Loom(draft, link, source, target).weave(pattern.threads, wanted);
  else for (let i = 0; i < pattern.joins.length; i++) join(draft, link, pattern.joins[i], source, target);
}

module.exports = { place, placeIdle, pointAt, pointsAt, beginningsOf, endsOf, addBarriers, weave };
