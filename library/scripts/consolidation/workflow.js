// A workflow's plan as a participant, with sends and receives added at the places that messages name.
'use strict';

const { addTo } = require('../base/lists');
const { Order } = require('../planning/order');
const { allOf, insertBefore, newParticipant, renameSources, stepsByNode } = require('./steps');

/**
 * @param {Named<string>} inputs
 * @param {(name: string) => string} variable
 */
function renameInputs(inputs, variable) {
  return Object.fromEntries(Object.entries(inputs).map(([input, name]) => [input, variable(name)]));
}

class Workflow {
  /**
   * @param {string} name The participant's.
   * @param {Plan} plan Its steps become the participant's.
   */
  constructor(name, plan) {
    this.name = name;
    this.plan = plan;
    /** The part that the workflow belongs to, with its slash. */
    this.prefix = plan.name.slice(0, plan.name.lastIndexOf('/') + 1);
    this.participant = newParticipant(name);
    const { sphere } = this.participant;
    if (plan.carryOn) sphere.carryOn = true;
    this.own = plan.steps.map((step) => this.adoptStep(step));
    this.participant.steps = this.own.slice();
    this.participant.scopes = (plan.scopes ?? []).map((scope) => this.adoptScope(scope));
    /** The order of the workflow's own steps, before any message. */
    this.order = new Order(this.own.slice());
    this.roots = new Set(this.own.filter((step) => step.after.length === 0 && step.afterFailure === undefined));
    /** @type {Step[]} The receives that hold back its start. */
    this.starters = [];
    /** @type {Step[]} The calls that hold back its end. */
    this.calls = [];
    /** @type {Step[]} The sends at its end. */
    this.closers = [];
    /** @type {Map<string, number[]> | undefined} */
    this.places = undefined;
    /** @type {Map<string | undefined, number[]> | undefined} */
    this.byNode = undefined;
  }

  /** @param {string} id */
  qualify(id) {
    return `${this.participant.sphere.id}:${id}`;
  }

  /** @param {string} name */
  variable(name) {
    return `${this.participant.sphere.id}/${name}`;
  }

  /**
   * @param {Step} original
   * @returns {Step}
   */
  adoptStep(original) {
    const qualify = (/** @type {string} */ id) => this.qualify(id);
    const step = { ...original, id: qualify(original.id), scope: original.scope === undefined ? this.participant.sphere.id : qualify(original.scope) };
    renameSources(step, qualify);
    if (step.afterFailure !== undefined) step.afterFailure = step.afterFailure.map(qualify);
    if (step.filteredWith !== undefined) step.filteredWith = step.filteredWith.map(qualify);
    if (step.wait !== undefined) step.wait = step.wait.map(qualify);
    if (step.race !== undefined) step.race = qualify(step.race);
    if (step.copy !== undefined) step.copy = step.copy.map((copy) => ({ ...copy, to: this.variable(copy.to), from: copy.from && this.variable(copy.from) }));
    if (step.task !== undefined) {
      const [reads, writes] = [step.task.reads, step.task.writes].map((names) => names?.map((name) => this.variable(name)));
      step.task = { ...step.task, reads, writes };
    }
    return step;
  }

  /**
   * @param {Scope} scope Of a process, or of a part that is a consolidated choreography itself.
   * @returns {Scope}
   */
  adoptScope(scope) {
    const qualify = (/** @type {string | undefined} */ id) => id && this.qualify(id);
    return {
      ...scope,
      id: this.qualify(scope.id),
      parent: qualify(scope.parent) ?? this.participant.sphere.id,
      participant: scope.participant && `${this.name}/${scope.participant}`,
      handles: qualify(scope.handles),
      start: qualify(scope.start),
      end: qualify(scope.end),
      inputs: scope.inputs && renameInputs(scope.inputs, (name) => this.variable(name)),
    };
  }

  /** @returns {Map<string, number[]>} The steps that each name stands for: a written step's, a node's or an ID. */
  namedPlaces() {
    if (this.places !== undefined) return this.places;
    /** @type {Map<string, number[]>[]} */
    const [nodes, ids, origins] = [new Map(), new Map(), new Map()];
    const short = (/** @type {string} */ name) => (name.startsWith(this.prefix) ? [name.slice(this.prefix.length), name] : [name]);
    this.plan.steps.forEach(({ id, node, origin }, at) => {
      for (const name of node === undefined ? [] : short(node)) addTo(nodes, name, at);
      for (const name of short(id)) addTo(ids, name, at);
      const path = origin?.split('/') ?? [];
      for (let depth = 1; depth <= path.length; depth++) addTo(origins, path.slice(0, depth).join('/'), at);
    });
    this.places = new Map([...origins, ...nodes, ...ids, ...origins]);
    return this.places;
  }

  /**
   * @param {string} node Its full name.
   * @returns {number[] | undefined} The steps on it, if there are any.
   */
  placeOfNode(node) {
    this.byNode ??= stepsByNode(this.plan.steps);
    return this.byNode.get(node);
  }

  /**
   * @param {number[]} place Positions of its own steps.
   * @returns {number[]} Those that have all succeeded when the place is passed.
   */
  lastOf(place) {
    const { order, own } = this;
    const normal = place.filter((at) => !order.isRecovery(at) && own[at].race === undefined && own[at].raise === undefined);
    const counted = normal.length > 0 ? normal : place;
    const passed = new Set(counted.flatMap((at) => order.links[at]));
    return counted.filter((at) => !passed.has(at));
  }

  /**
   * @param {number[]} place
   * @returns {number[]} Those that follow no other.
   */
  firstOf(place) {
    const inside = new Set(place);
    return place.filter((at) => !this.order.before(at).some((earlier) => inside.has(earlier)));
  }

  /**
   * @param {string} id
   * @param {string[]} after
   * @returns {Step}
   */
  add(id, after) {
    const step = { id: this.qualify(id), after, scope: this.participant.sphere.id };
    this.participant.steps.push(step);
    return step;
  }

  /**
   * @param {string} message
   * @param {number[] | undefined} place Undefined for the workflow's end.
   * @param {boolean} isCall Whether what follows the place waits for a reply.
   * @returns {Step}
   */
  addSend(message, place, isCall) {
    const last = place === undefined ? [] : this.lastOf(place);
    const send = this.add(`/send/${message}`, last.map((at) => this.own[at].id));
    if (place === undefined) this.closers.push(send);
    if (!isCall) return send;
    this.calls.push(send);
    const passed = new Set(last);
    this.own.forEach((step, at) => {
      if (this.order.before(at).some((earlier) => passed.has(earlier)) && !this.order.isRecovery(at)) {
        insertBefore(this.participant, step, this.qualify(`/resume/${message}/${at}`));
        step.after.push(send.id);
      }
    });
    return send;
  }

  /**
   * @param {string} message
   * @param {number[] | undefined} place Undefined for the workflow's start.
   * @returns {Step[]} One for each step that is held back, as those need not be ready together.
   */
  addReceives(message, place) {
    if (place === undefined) {
      this.starters.push(this.add(`/receive/${message}`, []));
      return this.starters.slice(-1);
    }
    return this.firstOf(place).map((at, i) => {
      const receive = insertBefore(this.participant, this.own[at], this.qualify(`/receive/${message}${i === 0 ? '' : `/${i + 1}~`}`));
      if (this.roots.delete(this.own[at])) this.roots.add(receive);
      return receive;
    });
  }

  /** Links the workflow to what holds back its start, and to what leaves at its end. */
  close() {
    let start = this.starters.map((step) => step.id);
    if (start.length > 1) start = [this.add('/start', start).id];
    if (this.plan.preconditions !== undefined) start = [this.addPreconditions(start, this.plan.preconditions)];
    for (const root of this.roots) root.after = start.concat(root.after);
    if (this.closers.length === 0) return;

    const last = this.lastOf(this.own.map((_, at) => at)).map((at) => this.own[at].id);
    const closers = new Set(this.closers);
    const earlierCalls = this.calls.filter((call) => !closers.has(call)).map((call) => call.id);
    let end = (last.length > 0 ? last : start).concat(earlierCalls);
    const others = this.stragglers(new Set(last));
    if (others.length > 0) end = [Object.assign(this.add('/end', end.concat(others)), { join: allOf(end) }).id];
    else if (end.length > 1 && closers.size > 1) end = [this.add('/end', end).id];
    const calls = this.calls.filter((call) => closers.has(call));
    // The workflow has not ended until its last calls are answered.
    const answered = end.concat(calls.map((call) => call.id));
    for (const send of closers) send.after = answered.slice();
    for (const call of calls) call.after = end.slice();
  }

  /**
   * @param {Set<string>} last
   * @returns {string[]} The steps that need not succeed, but must have ended when the workflow has.
   */
  stragglers(last) {
    const { order, own } = this;
    const awaited = new Set(own.flatMap((step, at) => (step.atLeast === undefined ? order.links[at] : [])));
    return own.filter((step, at) => !awaited.has(at) && !last.has(step.id)).map((step) => step.id);
  }

  /**
   * Tests the preconditions when the participant starts, as its messages may be what makes them hold.
   * @param {string[]} start
   * @param {Test[]} tests
   * @returns {string} The step that succeeds if they hold.
   */
  addPreconditions(start, tests) {
    const ready = this.add('/preconditions', start).id;
    const held = Object.assign(this.add('/preconditions/held', [ready]), { when: { [ready]: tests } }).id;
    Object.assign(this.add('/preconditions/broken', [ready, held]), { join: { and: [ready, { not: held }] }, raise: 'precondition' });
    return held;
  }
}

/**
 * @param {string} participant
 * @param {Plan} plan
 */
function takePart(participant, plan) {
  return new Workflow(participant, plan);
}

module.exports = { takePart };
