// Plans the way from one Clout to another: in each round, the part of the old
// uninstall and the part of the new install that the changes call for.
'use strict';

const { copy } = require('partitura');
const { watchErrors } = require('../../base/problems');
const { Draft } = require('../draft');
const { addAllBarriers, addProviderSteps, finishDraft } = require('../generate');
const { TARGET_CHANGED, find } = require('../operations');
const { patternOf, recipeOf } = require('../recipes');
const { hostOf, operationStep } = require('../steps');
const { beginningsOf, endsOf, place, placeIdle, weave } = require('../weave');
const { compare } = require('./compare');

/**
 * @typedef {Planning.Fate} Fate
 * @typedef {Planning.Unit} Unit
 * @typedef {Planning.Link} Link
 * @typedef {Planning.Life} Life
 * @typedef {{fates: Fate[], dropped: Link[], added: Link[], kept: [Link, Link][]}} Round
 */

const NO_OPERATIONS = () => false;

/**
 * @param {Planning.Recipe} recipe
 * @param {string} state
 * @returns {Set<number>} The event that sets the state, and those that lead to it.
 */
function eventsUpTo(recipe, state) {
  const events = new Set([recipe.states.get(state) ?? 0]);
  for (const at of events) for (const earlier of recipe.events[at].before) events.add(earlier);
  return events;
}

/** One direction of a round: what goes down, or what comes up. */
class Half {
  /**
   * @param {Planning.Draft} draft
   * @param {Planning.Request} request
   * @param {'install' | 'uninstall'} kind
   * @param {Planning.Topology} topology
   * @param {boolean} isRolling
   */
  constructor(draft, request, kind, topology, isRolling) {
    this.draft = draft;
    this.woven = request.options.woven;
    this.kind = kind;
    this.topology = topology;
    this.isRolling = isRolling;
    /** @type {Map<Unit, Life>} */
    this.lives = new Map();
    /** @type {Set<Unit>} */
    this.reconfigured = new Set();
  }

  /** @param {Unit} unit */
  recipeFor(unit) {
    return /** @type {Planning.Recipe} */ (recipeOf(this.topology, unit.node, this.kind));
  }

  /**
   * @param {Unit} unit
   * @param {boolean} isReconfigured Whether it is only stopped, or only configured and started.
   * @returns {Life}
   */
  place(unit, isReconfigured) {
    const recipe = this.recipeFor(unit);
    const isInstall = this.kind === 'install';
    const early = isReconfigured ? eventsUpTo(recipe, isInstall ? 'created' : 'stopped') : undefined;
    const life = place(this.draft, unit, recipe, early && ((at) => early.has(at) !== isInstall));
    this.lives.set(unit, life);
    if (isReconfigured) this.reconfigured.add(unit);
    return life;
  }

  /**
   * A unit with nothing to do passes order on. In a rolling update the rounds do
   * that, and one that serves several rounds must not tie them together.
   * @param {Unit} unit
   * @returns {Life}
   */
  lifeOf(unit) {
    let life = this.lives.get(unit);
    if (life !== undefined) return life;
    life = placeIdle(this.draft, unit, this.recipeFor(unit));
    if (!this.isRolling) this.lives.set(unit, life);
    return life;
  }

  /**
   * @param {Link} link
   * @param {(thread: Planning.Thread) => boolean} [wanted]
   * @returns {Life} The source's.
   */
  weave(link, wanted) {
    const source = this.lifeOf(link.source);
    weave(this.draft, link, patternOf(link.relation, this.kind, this.woven), source, this.lifeOf(link.target), wanted);
    return source;
  }
}

class Update {
  /**
   * @param {Planning.Request} request
   * @param {Planning.Topology} old
   * @param {Planning.Comparison} comparison
   * @param {boolean} isRolling
   */
  constructor(request, old, comparison, isRolling) {
    this.request = request;
    this.old = old;
    this.comparison = comparison;
    this.isRolling = isRolling;
    this.draft = new Draft();
    /** @param {Planning.Topology} topology */
    const hostsOf = (topology) => new Set(topology.units.flatMap(({ machine }) => (machine?.provision ? [machine.id] : [])));
    this.oldHosts = hostsOf(old);
    this.newHosts = hostsOf(request.topology);
    /** @type {Set<Planning.Host>} */
    this.provisioned = new Set();
  }

  /**
   * Marks the steps that `add` adds as about the old Clout.
   * @template T
   * @param {boolean} isOld False for spares, which only the new one describes.
   * @param {() => T} add
   * @returns {T}
   */
  inOld(isOld, add) {
    const steps = this.draft.steps;
    const first = steps.length;
    const result = add();
    for (let at = first; isOld && at < steps.length; at++) {
      const step = steps[at];
      if (step !== undefined) step.old = true;
    }
    return result;
  }

  /** @param {Round} round */
  addRound({ fates, dropped, added, kept }) {
    const { draft, request, comparison } = this;
    const down = new Half(draft, request, 'uninstall', this.old, this.isRolling);
    const up = new Half(draft, request, 'install', request.topology, this.isRolling);
    /**
     * For each unit, the point between what it loses and what it gains.
     * @type {Map<Fate | undefined, number>}
     */
    const turns = new Map();
    /** @type {(fate: Fate | undefined, life: Life) => void} */
    const beforeTurn = (fate, life) => {
      const turn = turns.get(fate) ?? draft.add(undefined, []);
      turns.set(fate, turn);
      for (const point of endsOf(life)) draft.link(point, turn);
    };
    /** @type {(fate: Fate | undefined, life: Life) => void} */
    const afterTurn = (fate, life) => {
      const turn = fate && turns.get(fate);
      if (turn !== undefined) for (const point of beginningsOf(life)) draft.link(turn, point);
    };

    for (const fate of fates) {
      const { old, action } = fate;
      if (old === undefined) continue;
      const life = this.inOld(old.like === undefined, () => down.place(old, action === 'reconfigure'));
      beforeTurn(fate, life);
      // What leaves a host frees its ports and files before something new takes them.
      const host = action === 'remove' && old.hostedOn !== undefined ? comparison.ofOld.get(old.hostedOn) : undefined;
      if (host?.action === 'keep') beforeTurn(host, life);
    }
    for (const link of dropped) {
      const life = this.inOld(link.source.like === undefined && link.target.like === undefined, () => down.weave(link));
      const source = comparison.ofOld.get(link.source);
      if (source?.action === 'keep') beforeTurn(source, life);
    }
    for (const fate of fates) {
      const { unit, action } = fate;
      if (unit === undefined) continue;
      const life = up.place(unit, action === 'reconfigure');
      afterTurn(fate, life);
      if (action === 'add' && unit.hostedOn !== undefined) afterTurn(comparison.ofNew.get(unit.hostedOn), life);
    }
    for (const { unit, awaits } of fates.filter((fate) => fate.action === 'reconfigure')) {
      const ends = awaits.flatMap((other) => (up.lives.has(other) ? endsOf(up.lifeOf(other)) : []));
      for (const point of beginningsOf(up.lifeOf(/** @type {Unit} */ (unit)))) for (const end of ends) draft.link(end, point);
    }
    addAllBarriers(draft, this.old, 'uninstall', down.lives);
    addAllBarriers(draft, request.topology, 'install', up.lives);
    for (const link of added) {
      const life = up.weave(link);
      const source = comparison.ofNew.get(link.source);
      if (source?.action === 'keep') afterTurn(source, life);
    }
    for (const [before, link] of kept) {
      down.weave(before, NO_OPERATIONS);
      this.addKept(up, link);
    }
    this.addHosts(down, up);
  }

  /**
   * A relationship that stays takes part in configuring an end again, and its source hears of a changed target.
   * @param {Half} up
   * @param {Link} link
   */
  addKept(up, link) {
    const { source, target, relation } = link;
    const sourceLife = up.weave(link, (thread) => {
      const unit = thread.onTarget ? target : source;
      if (!up.reconfigured.has(unit)) return false;
      const recipe = up.recipeFor(unit);
      const at = recipe.states.get(thread.state) ?? 0;
      return !eventsUpTo(recipe, 'created').has(at) && !(thread.isAfter && recipe.events[at].next.length === 0);
    });
    const operation = up.reconfigured.has(target) ? find(relation.operations, TARGET_CHANGED) : undefined;
    if (operation === undefined) return;
    const host = hostOf(operation, source, link, false);
    const before = [...endsOf(up.lifeOf(target)), ...endsOf(sourceLife)];
    this.draft.addOperation(operationStep(operation, undefined, host, source, link), host, before);
  }

  /**
   * @param {Half} down
   * @param {Half} up
   */
  addHosts(down, up) {
    const { draft, comparison } = this;
    if (this.oldHosts.size > 0) {
      /** @param {Planning.Host} host */
      const goes = ({ id, provider }) =>
        !this.newHosts.has(id) || comparison.ofOld.get(/** @type {Unit} */ (provider))?.action === 'replace';
      this.inOld(true, () => addProviderSteps(draft, down.lives, 'release', goes));
    }
    if (this.newHosts.size === 0) return;
    /** @param {Planning.Host} host */
    const comes = (host) =>
      !this.provisioned.has(host) &&
      (!this.oldHosts.has(host.id) || comparison.ofNew.get(/** @type {Unit} */ (host.provider))?.action === 'replace');
    addProviderSteps(draft, up.lives, 'provision', comes);
    for (const { machine } of up.lives.keys()) if (machine !== undefined) this.provisioned.add(machine);
  }

  /** @param {Round[]} rounds */
  addInTurn(rounds) {
    const { draft } = this;
    /** @type {number | undefined} */
    let previous;
    for (const round of rounds) {
      const first = draft.steps.length;
      this.addRound(round);
      if (rounds.length === 1) return;
      const awaited = new Set();
      for (let at = first; at < draft.steps.length; at++) {
        const before = draft.before[at];
        if (typeof before === 'number') awaited.add(before);
        else if (before.length > 0) for (const earlier of before) awaited.add(earlier);
        else if (previous !== undefined) draft.link(previous, at);
      }
      const last = [];
      for (let at = first; at < draft.steps.length; at++) if (!awaited.has(at)) last.push(at);
      if (last.length > 0) previous = draft.add(undefined, last);
    }
  }
}

/**
 * A relationship goes with the first of its ends, and comes with the last.
 * @param {Planning.Comparison} comparison
 * @param {number} count
 * @returns {Round[]}
 */
function roundsOf({ fates, ofOld, ofNew }, count) {
  /** @type {Round[]} */
  const rounds = Array.from({ length: count }, () => ({ fates: [], dropped: [], added: [], kept: [] }));
  /** @type {(link: Link, of: Map<Unit, Fate>) => number[]} */
  const roundsOfEnds = (link, of) =>
    [of.get(link.source), of.get(link.target)].flatMap((end) => (end === undefined || end.action === 'keep' ? [] : [end.round]));
  for (const fate of fates) {
    if (fate.action !== 'keep') rounds[fate.round].fates.push(fate);
    for (const link of fate.dropped) {
      const ends = roundsOfEnds(link, ofOld);
      rounds[ends.length === 0 ? 0 : Math.min(...ends)].dropped.push(link);
    }
    for (const link of fate.added) rounds[Math.max(0, ...roundsOfEnds(link, ofNew))].added.push(link);
    for (const pair of fate.kept)
      for (const round of count === 1 ? [0] : new Set(roundsOfEnds(pair[1], ofNew))) rounds[round].kept.push(pair);
  }
  return rounds;
}

/**
 * @param {Clout} root
 * @returns {Clout} A copy without its plans, which would pile up from update to update.
 */
function withoutPlans(root) {
  const previous = copy(root);
  const vertexes = previous.vertexes;
  for (const id of Object.keys(vertexes)) if (id.startsWith('plan:')) delete vertexes[id];
  previous.metadata.partitura.stages = previous.metadata.partitura.stages?.filter((stage) => stage !== 'workflows');
  return previous;
}

/**
 * @param {Planning.Request} request
 * @param {Planning.Topology} old
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function planUpdate(request, old) {
  const comparison = compare(old, request.topology);
  /** @type {Plan} */
  const plan = { name: request.name, features: undefined, spares: undefined, steps: [] };
  if (comparison.fates.every(({ action, dropped, added }) => action === 'keep' && dropped.length + added.length === 0))
    return plan;

  const failed = watchErrors();
  const { batch, surge } = request.options;
  const spares = surge === undefined ? [] : require('./spares').addSpares(comparison, old, request);
  const count = batch === undefined ? 1 : require('./rounds').assignRounds(comparison, batch);
  if (failed()) return undefined;
  const update = new Update(request, old, comparison, count > 1);
  update.addInTurn(roundsOf(comparison, count));
  const steps = finishDraft(update.draft, request, old);
  if (steps === undefined) return undefined;
  plan.steps = steps;
  if (spares.length > 0)
    plan.spares = spares.map(({ node, instance, like }) => ({
      node: node.name,
      instance: instance ?? 0,
      like: like?.instance ?? 0,
    }));
  if (steps.some((step) => step.old)) plan.previous = withoutPlans(old.root);
  return plan;
}

module.exports = { planUpdate };
