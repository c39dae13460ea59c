// Turns the structured activities of an imported process into steps and scopes, and unrolls its loops.
'use strict';

const { reportOnce } = require('../../base/problems');
const { allOf, mapJoin } = require('../steps');
const { Builder, at, faultData } = require('./builder');
const { descendants, describe } = require('./tree');

/** @import { Activity, Context, Expression, Point, Role } from './model' */

/** @type {Point} */
const START = { gate: [], order: [] };

/**
 * @param {Context} context
 * @returns {Context} For what may be left out of any of the rounds around it.
 */
function doubtful(context) {
  return { ...context, irregular: context.rounds.length };
}

class Lowering extends Builder {
  /** @param {Activity} process */
  lowerProcess(process) {
    const { sphere } = this.participant;
    const context = { scope: sphere.id, variables: new Map(), links: new Map(), rounds: [], irregular: 0, hasDeadPaths: descendants(process).some(makesDeadPaths), isCaught: false };
    this.fill(sphere, process, context);
  }

  /**
   * @param {Activity} activity
   * @param {Point} point
   * @param {Context} context
   * @returns {Point} Where what follows it begins.
   */
  lower(activity, point, context) {
    const id = this.newID(activity.name ?? activity.id ?? activity.kind, context);
    const isTarget = activity.targets !== undefined;
    const begin = isTarget ? this.addJoin(id, activity, point, context) : point;
    const end = this.lowerKind(id, activity, begin, isTarget && context.hasDeadPaths ? doubtful(context) : context);
    if (activity.sources !== undefined) {
      const done = this.single(`${id}/done`, end, context);
      for (const { link, condition } of activity.sources) {
        this.add(String(context.links.get(link)), at(done), context, condition && { when: { [done]: [{ ...condition }] } });
      }
    }
    // What follows an activity in a sequence runs even if its links skip it.
    return isTarget && context.hasDeadPaths ? { gate: point.gate, order: end.gate.concat(end.order) } : end;
  }

  /**
   * @param {string} id
   * @param {Activity} activity
   * @param {Point} point
   * @param {Context} context
   * @returns {Point}
   */
  addJoin(id, { targets = [], join, joinFailure, location }, { gate, order }, context) {
    const stepOf = (/** @type {string} */ link) => String(context.links.get(link));
    const links = targets.map(stepOf);
    // Where no link can be false, every join is the same, and none fails.
    if (!context.hasDeadPaths) return at(this.add(`${id}/join`, { gate: Array.from(new Set(gate.concat(order, links))), order: [] }, context).id);
    const anyLink = links.length > 1 ? { or: links } : links[0];
    const holds = join === undefined ? anyLink : mapJoin(join, stepOf);
    const waited = order.concat(links);
    if (joinFailure) {
      waited.push(this.add(`${id}/joinFailure`, { gate, order: waited }, context, { raise: 'joinFailure', join: allOf([...gate, { not: holds }]), location }).id);
    }
    if (holds === links[0] && waited.length === 1) return at(this.add(`${id}/join`, { gate: gate.concat(links), order: [] }, context).id);
    return at(this.add(`${id}/join`, { gate, order: waited }, context, { join: allOf([...gate, holds]) }).id);
  }

  /**
   * @param {string} id
   * @param {Activity} activity
   * @param {Point} point
   * @param {Context} context
   * @returns {Point}
   */
  lowerKind(id, activity, point, context) {
    switch (activity.kind) {
      case 'sequence':
        return this.lowerAll(activity, point, context);
      case 'flow':
        return this.lowerFlow(id, activity, point, context);
      case 'scope':
        return this.lowerScope(id, activity, point, context);
      case 'if':
        return this.lowerIf(id, activity, point, context);
      case 'pick':
        return this.lowerPick(id, activity, point, context);
      case 'forEach':
      case 'while':
      case 'repeatUntil':
        return this.lowerLoop(id, activity, point, context);
      case 'throw':
      case 'rethrow':
      case 'exit':
        return this.lowerFault(id, activity, point, context);
      default:
        return at(this.addBasic(id, activity, point, context).id);
    }
  }

  /**
   * @param {Activity} holder
   * @param {Point} point
   * @param {Context} context
   * @returns {Point} The end of its activities, run in turn.
   */
  lowerAll({ activities = [] }, point, context) {
    return activities.reduce((reached, activity) => this.lower(activity, reached, context), point);
  }

  /**
   * @param {string} id
   * @param {Activity} activity
   * @param {Point} point
   * @param {Context} context
   * @returns {Step}
   */
  addBasic(id, activity, point, context) {
    const { kind, name, location, copies, attributes } = activity;
    const variable = (/** @type {string} */ local) => this.variable(local, context).name;
    const step = this.add(id, point, context, { origin: name, location });
    if (this.role.linked.has(String(activity.id))) {
      this.addPort(activity, step, context);
    } else if (copies !== undefined) {
      step.copy = copies.map(({ from, to }) => ({ to: variable(to), from: variable(from) }));
    } else if (kind !== 'empty') {
      step.task = { name: name ?? activity.id ?? kind, kind, reads: activity.reads?.map(variable), writes: activity.writes?.map(variable), attributes };
    }
    return step;
  }

  /** @type {Lowering['lowerKind']} */
  lowerFault(id, { kind, name, fault = kind, reads, location }, point, context) {
    if (kind === 'exit' && context.isCaught) {
      reportOnce({ code: 'unsupported', message: 'a plan cannot hold an exit inside a scope with a catchAll', location });
    }
    const copy = reads?.map((local) => ({ to: faultData(this.participant.sphere, fault), from: this.variable(local, context).name }));
    const ready = copy === undefined ? point : at(this.add(`${id}/data`, point, context, { copy, location }).id);
    return at(this.add(id, ready, context, { raise: kind === 'rethrow' ? '*' : fault, origin: name, location }).id);
  }

  /** @type {Lowering['lowerKind']} */
  lowerFlow(id, { links, activities = [] }, point, context) {
    const inner = links === undefined ? context : { ...context, links: new Map(context.links) };
    for (const link of links ?? []) inner.links.set(link, `${this.newID(link, context)}/link`);
    return this.meet(`${id}/end`, [...(activities.length === 0 ? [point] : []), ...activities.map((activity) => this.lower(activity, point, inner))], context);
  }

  /**
   * @param {string} id
   * @param {string} decision The step after which the condition is tested.
   * @param {Expression | undefined} condition
   * @param {boolean} wanted
   * @param {Context} context
   * @returns {Step}
   */
  addTest(id, decision, condition, wanted, context) {
    return this.add(id, at(decision), context, { when: { [decision]: [{ ...condition, not: wanted ? undefined : true }] } });
  }

  /** @type {Lowering['lowerKind']} */
  lowerIf(id, { activities = [] }, point, context) {
    const entry = this.add(id, point, context).id;
    let open = entry;
    const order = activities.flatMap((branch, i) => {
      const { condition } = branch;
      const taken = condition === undefined ? open : this.addTest(`${id}/case${i + 1}`, open, condition, true, context).id;
      if (i + 1 < activities.length) open = this.addTest(`${id}/else${i + 1}`, open, condition, false, context).id;
      const end = this.lowerAll(branch, at(taken), doubtful(context));
      return end.gate.concat(end.order);
    });
    return at(this.add(`${id}/end`, { gate: [entry], order }, context).id);
  }

  /** @type {Lowering['lowerKind']} */
  lowerPick(id, { activities = [] }, point, context) {
    const entry = this.single(`${id}/ready`, point, context);
    const inner = activities.length > 1 ? doubtful(context) : context;
    const order = activities.flatMap((branch) => {
      const event = this.addBasic(this.newID(branch.id ?? branch.kind, context), branch, at(entry), inner);
      if (activities.length > 1) event.race = id;
      const end = this.lowerAll(branch, at(event.id), inner);
      return end.gate.concat(end.order);
    });
    return at(this.add(`${id}/end`, { gate: [entry], order }, context).id);
  }

  /** @type {Lowering['lowerKind']} */
  lowerScope(id, activity, point, context) {
    if (activity.variables === undefined && activity.handlers === undefined) return this.lowerAll(activity, point, context);
    const start = this.add(`${id}/start`, point, context).id;
    const scope = { id, parent: context.scope, start, end: `${id}/end` };
    this.participant.scopes.push(scope);
    this.fill(scope, activity, context);
    return at(this.add(scope.end, at(start), context).id);
  }

  /**
   * Gives a scope its variables, its steps and its handlers.
   * @param {Scope} scope
   * @param {Activity} activity
   * @param {Context} outer
   */
  fill(scope, activity, outer) {
    const { variables, handlers = [] } = activity;
    const context = { ...outer, scope: scope.id, variables: variables === undefined ? outer.variables : new Map(outer.variables) };
    if (variables !== undefined) {
      for (const local of Object.keys(variables)) context.variables.set(local, { name: `${scope.id}/${local}`, type: variables[local] || undefined });
      scope.inputs = Object.fromEntries(Object.keys(variables).map((local) => [local, `${scope.id}/${local}`]));
    }
    const catches = handlers.filter((handler) => handler.kind === 'catch');
    const isCaught = outer.isCaught || catches.some((handler) => handler.fault === undefined);
    this.lowerAll(activity, START, catches.length > 0 ? { ...doubtful(context), isCaught } : context);
    for (const handler of handlers) {
      if (handler.kind === 'catch') this.lowerCatch(scope, handler, doubtful(context));
      else this.leaveOut(handler, context);
    }
  }

  /**
   * @param {Scope} handled
   * @param {Activity} handler
   * @param {Context} outer
   */
  lowerCatch(handled, handler, outer) {
    const { fault, writes } = handler;
    /** @type {Scope} */
    const scope = { id: `${this.newID(fault ?? 'all', outer)}/catch`, parent: handled.parent, handles: handled.id, fault, inputs: handled.inputs };
    const context = { ...outer, scope: scope.id };
    if (writes !== undefined && fault !== undefined) {
      const name = faultData(this.participant.sphere, fault);
      context.variables = new Map(outer.variables).set(writes[0], { name });
      scope.inputs = { ...scope.inputs, [writes[0]]: name };
    }
    this.participant.scopes.push(scope);
    this.lowerAll(handler, START, context);
  }

  /**
   * @param {Activity} handler One that a plan has no place for.
   * @param {Context} context
   */
  leaveOut(handler, context) {
    const inside = descendants(handler);
    const doesNothing = inside.slice(1).every(({ kind, sources }) => ['empty', 'sequence', 'flow', 'scope'].includes(kind) && sources === undefined);
    if (!this.noteLeftOut(handler) && !doesNothing) {
      const message = `the plan leaves out ${describe(handler)}: it has fault handlers only`;
      reportOnce({ recoverable: true, code: 'left-out', message, location: handler.location });
    }
    // A link that leaves a handler that never runs is false.
    const own = new Set(inside.flatMap((activity) => activity.links ?? []));
    for (const { link } of inside.flatMap((activity) => activity.sources ?? [])) {
      if (!own.has(link)) this.add(String(context.links.get(link)), START, context, { join: false });
    }
  }

  /**
   * @param {Activity} holder
   * @returns {boolean} Whether message links lead into it.
   */
  noteLeftOut(holder) {
    const linked = descendants(holder).filter(({ id }) => this.role.linked.has(String(id)));
    for (const { id } of linked) this.leftOut.set(String(id), holder);
    return linked.length > 0;
  }

  /** @type {Lowering['lowerKind']} */
  lowerLoop(id, loop, point, context) {
    if (loop.rounds === undefined) {
      // With no message link inside, a loop is one piece of work to all other participants.
      this.noteLeftOut(loop);
      return at(this.addBasic(id, loop, point, context).id);
    }
    // No link crosses a loop.
    const hasDeadPaths = descendants({ ...loop, join: undefined, sources: undefined }).some(makesDeadPaths);
    const set = this.role.sets.get(String(loop.id));
    const outer = loop.kind === 'forEach' ? context : doubtful(context);
    const rounds = Array.from({ length: loop.rounds }, (_, round) => ({ ...outer, hasDeadPaths, rounds: [...context.rounds, { loop, round, set }] }));
    if (loop.kind !== 'forEach') return this.lowerTested(id, loop, point, context, rounds);
    if (!loop.parallel || rounds.length === 0) return rounds.reduce((reached, inner, i) => this.lowerRound(`${id}/${i + 1}`, loop, reached, inner), point);
    return this.meet(`${id}/end`, rounds.map((inner, i) => this.lowerRound(`${id}/${i + 1}`, loop, point, inner)), context);
  }

  /** @type {Lowering['lowerKind']} */
  lowerRound(id, loop, point, context) {
    if (loop.counter === undefined) return this.lowerAll(loop, point, context);
    const value = { $primitive: (loop.first ?? 1) + context.rounds[context.rounds.length - 1].round };
    const start = this.add(`${id}/counter`, point, context, { copy: [{ to: `${id}/${loop.counter}`, value }] });
    return this.lowerScope(id, { kind: 'scope', variables: { [loop.counter]: '' }, activities: loop.activities }, at(start.id), context);
  }

  /**
   * Unrolls a while or a repeatUntil. A round beyond its bound is the fault `loopBound`.
   * @param {string} id
   * @param {Activity} loop
   * @param {Point} point
   * @param {Context} context
   * @param {Context[]} rounds
   * @returns {Point}
   */
  lowerTested(id, loop, point, context, rounds) {
    const entry = this.add(id, point, context).id;
    const isWhile = loop.kind === 'while';
    /** @type {(last: string, round: number) => Step} */
    const begin = (last, round) =>
      isWhile || round > 0 ? this.addTest(`${id}/${round + 1}`, last, loop.condition, isWhile, context) : this.add(`${id}/1`, at(last), context);
    const last = rounds.reduce((reached, inner, i) => this.single(`${id}/${i + 1}/end`, this.lowerAll(loop, at(begin(reached, i).id), inner), context), entry);
    const beyond = Object.assign(begin(last, rounds.length), { raise: 'loopBound', location: loop.location });
    return at(this.add(`${id}/end`, { gate: [entry], order: [beyond.id] }, context).id);
  }
}

/**
 * @param {Activity} activity
 * @returns {boolean}
 */
function makesDeadPaths({ kind, join, sources = [] }) {
  return ['if', 'pick', 'catch', 'terminationHandler'].includes(kind) || join !== undefined || sources.some((source) => source.condition !== undefined);
}

/**
 * @param {string} name
 * @param {Activity} process
 * @param {Role} role
 */
function instantiate(name, process, role) {
  const lowering = new Lowering(name, role);
  lowering.lowerProcess(process);
  const { participant, ports, leftOut } = lowering;
  return { participant, ports, leftOut };
}

module.exports = { instantiate };
