// Plans the way from what is deployed to a Clout: in each round, the part of the old
// uninstall and the part of the new install that the changes call for.
'use strict';

const { copy, pluck } = require('partitura');
const { watchErrors } = require('../../base/problems');
const { asView } = require('../columns');
const { Draft } = require('../draft');
const { addAllBarriers, addProviderSteps, finishDraft } = require('../generate');
const { TARGET_CHANGED, find } = require('../operations');
const { hostOf, operationStep } = require('../steps');
const { beginningsOf, endsOf } = require('../weave');
const { compare } = require('./compare');
const { isComplete, mayRun } = require('./condition');
const { Down, Up } = require('./half');
const { inOrder, loneHostStep, outlastsApply } = require('./modules');

/**
 * @typedef {Planning.Fate} Fate
 * @typedef {Planning.Unit} Unit
 * @typedef {Planning.Link} Link
 * @typedef {Planning.Life} Life
 * @typedef {{fates: Fate[], dropped: Link[], added: Link[], kept: [Link | undefined, Link][]}} Round
 */

/** @param {Unit[]} units */
const provisionedFor = (units) => new Set(units.flatMap(({ machine }) => (machine?.provision ? [machine.id] : [])));

class Update {
  /**
   * @param {Planning.Request} request Its units are those that are there in the end.
   * @param {Planning.Topology} old
   * @param {Planning.Comparison} comparison
   * @param {Planning.WrittenInstall} [written]
   */
  constructor(request, old, comparison, written) {
    this.request = request;
    this.old = old;
    this.comparison = comparison;
    this.written = written;
    this.draft = new Draft();
    this.oldHosts = provisionedFor(old.units);
    this.newHosts = provisionedFor(request.units);
    /** @type {Set<Planning.Host>} */
    this.provisioned = new Set();
    /** What OpenTofu's plans ask for the hosts that it has made, by their IDs. */
    this.hostOrders = new Map((comparison.madeHosts ?? []).map(({ id, order }) => [id, order?.action]));
    /** @type {Set<string>} Those of the hosts that have a step. */
    this.stepped = new Set();
  }

  /**
   * @param {Round} round
   * @param {boolean} isRolling
   */
  addRound({ fates, dropped, added, kept }, isRolling) {
    const { draft, request, comparison, written } = this;
    const down = new Down(draft, request, 'uninstall', this.old, isRolling);
    const up = new Up(draft, request, 'install', request.topology, isRolling);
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
      const life = down.place(fate);
      beforeTurn(fate, life);
      // What leaves a host frees its ports and files before something new takes them.
      const host = action === 'remove' && old.hostedOn !== undefined ? comparison.ofOld.get(old.hostedOn) : undefined;
      if (host?.action === 'keep') beforeTurn(host, life);
    }
    const outlasting = dropped.filter((link) => down.lives.has(link.target) && outlastsApply(comparison, link));
    for (const link of dropped) {
      if (outlasting.includes(link)) continue;
      const life = down.drop(link);
      const source = comparison.ofOld.get(link.source);
      if (source?.action === 'keep') beforeTurn(source, life);
      // A target that is gone is made anew only when nothing uses it any more.
      if (link.target.origin !== undefined && link.target.record === undefined) beforeTurn(link.successor && comparison.ofNew.get(link.successor.target), life);
    }
    for (const fate of fates) {
      const { unit, action } = fate;
      if (unit === undefined) continue;
      const life = up.place(fate, written);
      afterTurn(fate, life);
      if (action === 'add' && unit.hostedOn !== undefined) afterTurn(comparison.ofNew.get(unit.hostedOn), life);
    }
    for (const { source, target } of outlasting) inOrder(draft, up.lifeOf(/** @type {Unit} */ (comparison.ofOld.get(source)?.unit)), down.lifeOf(target));
    written?.keepOrder(draft);
    for (const { unit, awaits } of fates.filter((fate) => fate.action === 'reconfigure')) {
      const ends = awaits.flatMap((other) => (up.lives.has(other) ? endsOf(up.lifeOf(other)) : []));
      for (const point of beginningsOf(up.lifeOf(/** @type {Unit} */ (unit)))) for (const end of ends) draft.link(end, point);
    }
    addAllBarriers(draft, this.old, 'uninstall', down.lives);
    addAllBarriers(draft, request.topology, 'install', up.lives);
    for (const link of added) {
      written?.checkLink(link);
      const life = up.weave(link);
      const source = comparison.ofNew.get(link.source);
      if (source?.action === 'keep') afterTurn(source, life);
    }
    for (const [before, link] of kept) {
      if (before !== undefined) down.pass(before);
      this.addKept(up, link);
    }
    this.addHosts(down, up);
  }

  /**
   * A relationship that stays takes part in configuring an end again, and its source hears of a changed target.
   * @param {InstanceType<typeof Up>} up
   * @param {Link} link
   */
  addKept(up, link) {
    const { source, target, relation } = link;
    const sourceLife = up.weave(link, (thread) => {
      const unit = thread.onTarget ? target : source;
      const done = up.reconfigured.get(unit);
      if (done === undefined || unit.node.isDelegate) return false;
      const { recipe } = up.lifeOf(unit);
      const at = recipe.states.get(thread.state) ?? 0;
      return !done.has(at) && !(thread.isAfter && recipe.events[at].next.length === 0);
    });
    const operation = up.reconfigured.has(target) || link.owesNotice ? find(relation.operations, TARGET_CHANGED) : undefined;
    if (operation === undefined) return;
    link.owesNotice = false;
    const host = hostOf(operation, source, link, false);
    const before = [...endsOf(up.lifeOf(target)), ...endsOf(sourceLife)];
    this.draft.addOperation(operationStep(operation, undefined, host, source, link), host, before);
  }

  /**
   * @param {InstanceType<typeof Down>} down
   * @param {InstanceType<typeof Up>} up
   */
  addHosts(down, up) {
    const { draft, comparison } = this;
    /** @type {(host: Planning.Host, of: Map<Unit, Fate>) => boolean} */
    const isReplaced = ({ id, provider }, of) => this.hostOrders.get(id) === 'replace' || of.get(/** @type {Unit} */ (provider))?.action === 'replace';
    /** @type {Map<string, number>} */
    const releases = new Map();
    if (this.oldHosts.size > 0) {
      /** @param {Planning.Host} host */
      const goes = (host) => !this.newHosts.has(host.id) || isReplaced(host, comparison.ofOld);
      for (const [{ id }, at] of down.marked(undefined, false, () => addProviderSteps(draft, down.lives, 'release', goes))) releases.set(id, at);
    }
    for (const id of releases.keys()) this.stepped.add(id);
    if (this.newHosts.size === 0) return;
    /** @param {Planning.Host} host */
    const comes = (host) =>
      !this.provisioned.has(host) && (!this.oldHosts.has(host.id) || this.hostOrders.get(host.id) === 'adjust' || isReplaced(host, comparison.ofNew));
    for (const [{ id }, at] of addProviderSteps(draft, up.lives, 'provision', comes)) {
      this.stepped.add(id);
      if (releases.has(id)) draft.link(Number(releases.get(id)), at);
    }
    for (const { machine } of up.lives.keys()) if (machine !== undefined) this.provisioned.add(machine);
  }

  /**
   * @param {Round[]} rounds
   * @param {Planning.Lister} [list]
   * @returns {Step[] | undefined} Undefined after reporting a loop.
   */
  stepsOf(rounds, list) {
    const { draft } = this;
    /** @type {number | undefined} */
    let previous;
    for (const round of rounds) {
      const first = draft.size;
      this.addRound(round, rounds.length > 1);
      if (rounds.length === 1) break;
      const awaited = new Set();
      for (let at = first; at < draft.size; at++) {
        const before = draft.before[at];
        if (typeof before === 'number') awaited.add(before);
        else if (before.length > 0) for (const earlier of before) awaited.add(earlier);
        else if (previous !== undefined) draft.link(previous, at);
      }
      const last = [];
      for (let at = first; at < draft.size; at++) if (!awaited.has(at)) last.push(at);
      if (last.length > 0) previous = draft.add(undefined, last);
    }
    for (const host of this.comparison.madeHosts ?? []) {
      if (this.stepped.has(host.id)) continue;
      if (!this.newHosts.has(host.id)) draft.add(loneHostStep('release', host), []);
      else if (host.order?.action === 'adjust') draft.add(loneHostStep('provision', host), []);
    }
    return finishDraft(draft, this.request, this.old.isRecord ? undefined : this.old, list);
  }
}

/**
 * A relationship goes with the first of its ends, and comes as soon as both are up.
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
  /** @param {Link} link */
  const add = (link) => {
    const [source, target] = [ofNew.get(link.source), ofNew.get(link.target)];
    const servesUntilLater = source?.action === 'reconfigure' && source.old && mayRun(source.old) && isComplete(source.old);
    if (servesUntilLater && target !== undefined && target.action !== 'keep' && target.round < source.round && link.target.instance !== undefined) {
      rounds[target.round].added.push(link);
      if (link.target.like === undefined) rounds[source.round].kept.push([undefined, link]);
    } else rounds[Math.max(0, ...roundsOfEnds(link, ofNew))].added.push(link);
  };
  for (const fate of fates) {
    if (fate.action !== 'keep') rounds[fate.round].fates.push(fate);
    for (const link of fate.dropped) {
      // One whose target is gone already has nothing to wait for.
      const ends = ofOld.has(link.target) || link.target.origin === undefined ? roundsOfEnds(link, ofOld) : [];
      const again = link.successor && fate.added.includes(link.successor) ? Math.max(0, ...roundsOfEnds(link.successor, ofNew)) : Infinity;
      rounds[Math.min(again, ends.length === 0 ? 0 : Math.min(...ends))].dropped.push(link);
    }
    fate.added.forEach(add);
    for (const pair of fate.kept) {
      const ends = count === 1 ? [0] : roundsOfEnds(pair[1], ofNew);
      for (const round of new Set(ends.length === 0 && pair[1].owesNotice ? [0] : ends)) rounds[round].kept.push(pair);
    }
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

/** @type {(fate: Fate) => boolean} */
const needsWork = ({ action, dropped, added, kept }) =>
  action !== 'keep' || dropped.length + added.length > 0 || kept.some(([, link]) => link.owesNotice);

/** @type {(fate: Fate) => boolean} */
const installs = ({ action, old, unit, added }) => unit !== undefined && (action === 'replace' || added.length > 0 || old === undefined || !isComplete(old));

/**
 * @param {Planning.Request} request
 * @param {Planning.Topology} old
 * @param {() => Plan | undefined} writtenInstall Gives the plan of the install, if that is written.
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function planUpdate(request, old, writtenInstall) {
  const failed = watchErrors();
  const { batch, surge } = request.options;
  const comparison = compare(old, request.topology, batch !== undefined);
  /** @type {Plan} */
  const plan = { name: request.name, features: undefined, inputs: undefined, changes: undefined, spares: undefined, steps: [] };
  const wanted = old.madeHosts && provisionedFor(request.units);
  if (!comparison.fates.some(needsWork) && !old.madeHosts?.some(({ id, order }) => order?.action === 'adjust' || !wanted?.has(id))) return plan;
  if (old.isRecord) plan.changes = require('./changes').listActions(comparison);

  const install = comparison.fates.some(installs) ? writtenInstall() : undefined;
  const written = install && new (require('./written').WrittenInstall)(install);
  const spares = surge === undefined ? [] : require('./spares').addSpares(comparison, old, request);
  const count = batch === undefined ? 1 : require('./rounds').assignRounds(comparison, batch);
  const steps = failed() ? undefined : new Update(request, old, comparison, written).stepsOf(roundsOf(comparison, count), asView);
  if (steps === undefined) return undefined;
  plan.steps = steps;
  if (written?.isUsed && Object.keys(install?.inputs ?? {}).length > 0) plan.inputs = install?.inputs;
  if (spares.length > 0) plan.spares = spares;
  if (!old.isRecord && pluck(steps, ['*', 'old']) !== undefined) plan.previous = withoutPlans(old.root);
  return plan;
}

/**
 * @param {Planning.Request} request Its units are those that stay.
 * @param {Planning.Topology} old
 * @param {Fate[]} fates They are removed.
 * @param {Link[]} dropped
 * @param {Planning.MadeHost[]} [madeHosts] Those that go, though nothing may be on them.
 * @returns {Step[] | undefined} Undefined after reporting a loop.
 */
function stepsToRemove(request, old, fates, dropped, madeHosts) {
  const comparison = { fates, ofOld: new Map(fates.map((fate) => [/** @type {Unit} */ (fate.old), fate])), ofNew: new Map(), madeHosts };
  return new Update(request, old, comparison).stepsOf([{ fates, dropped, added: [], kept: [] }]);
}

module.exports = { planUpdate, stepsToRemove };
