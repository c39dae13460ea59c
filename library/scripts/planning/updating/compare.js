// Decides what an update must do to each unit.
'use strict';

const { indexesIn, same } = require('partitura');
const { addTo } = require('../../base/lists');
const { reportOnce } = require('../../base/problems');
const { TARGET_CHANGED, find, implementsLifecycle } = require('../operations');
const { recipeOf } = require('../recipes');
const { actionOn, hasInstallWork, hasModule, isAddress, reachesRestart } = require('./actions');
const { isComplete, mayRun, troubleOf, watchIfHealed } = require('./condition');
const { newFate, note } = require('./fates');
const { haveOneKey, keyOf } = require('./keys');
const { compareLinks } = require('./links');
const { followTargets, maySet } = require('./modules');
const { isScript } = require('./texts');
const { Pair } = require('./values');

/**
 * @typedef {Planning.Fate} Fate
 * @typedef {Planning.Unit} Unit
 * @typedef {Fate & {old: Unit, unit: Unit}} Staying The fate of a unit that is deployed, and that the new Clout has.
 * @typedef {{fate: Staying, path: string[], names: string[]}} Reading A value that reads attributes of one instance.
 */

const WEIGHTS = ['keep', 'reconfigure', 'replace'];

/**
 * @param {Fate} fate
 * @returns {fate is Staying}
 */
function stays(fate) {
  return fate.old !== undefined && fate.unit !== undefined;
}

class Comparer {
  /**
   * @param {Planning.Topology} old
   * @param {Planning.Topology} topology
   * @param {boolean} isRolling
   */
  constructor(old, topology, isRolling) {
    this.old = old;
    this.topology = topology;
    this.isRolling = isRolling;
    /** @type {Planning.Comparison} */
    this.result = { fates: [], ofOld: new Map(), ofNew: new Map(), madeHosts: old.madeHosts };
    /**
     * The nodes that were last compared, whose instances come in a row.
     * @type {{old: Planning.Node, node: Planning.Node, pair: InstanceType<typeof Pair>} | undefined}
     */
    this.latest = undefined;
    /**
     * For each vertex and instance, the values that read its attributes.
     * @type {Map<string, Reading[]>}
     */
    this.readers = new Map();
    /** @type {Fate[]} */
    this.replaced = [];
    /** @type {Fate[]} */
    this.restarted = [];
    const links = topology.units.flatMap((unit) => unit.outgoing);
    /** The units that another comes up after. */
    this.awaited = new Set(links.map((link) => link.target));
    /** Those whose changes a relationship wants to hear of. */
    this.watched = new Set(links.filter(({ relation }) => find(relation.operations, TARGET_CHANGED)).map((link) => link.target));
    /**
     * What the unit that was last asked about comes up after.
     * @type {{unit: Unit, units: Set<Unit>} | undefined}
     */
    this.earlier = undefined;
  }

  match() {
    const { fates, ofOld, ofNew } = this.result;
    const [olds, units] = [this.old.units, this.topology.units];
    const matches = indexesIn(olds.map(keyOf), units.map(keyOf));
    for (let at = 0; at < units.length; at++) {
      const unit = units[at];
      const old = matches[at] < 0 ? undefined : olds[matches[at]];
      const fate = newFate(old, unit, old === undefined ? 'add' : 'keep');
      fates.push(fate);
      ofNew.set(unit, fate);
      if (old !== undefined) ofOld.set(old, fate);
      else this.replaced.push(fate);
    }
    for (const old of olds.filter((each) => !ofOld.has(each))) ofOld.set(old, fates[fates.push(newFate(old, undefined, 'remove')) - 1]);
  }

  /**
   * @param {Staying} fate
   * @param {Fate['action']} action
   * @param {string} reason
   */
  settle(fate, action, reason) {
    if (WEIGHTS.indexOf(action) <= WEIGHTS.indexOf(fate.action)) return;
    fate.action = action;
    fate.reason = reason;
    (action === 'replace' ? this.replaced : this.restarted).push(fate);
  }

  /**
   * Asks for an action, which becomes a replacement if nothing less will do, unless the operator keeps the unit.
   * @param {Staying} fate
   * @param {Fate['action']} needed
   * @param {string} reason
   * @param {string[]} [path] Of the value that is the cause.
   */
  raise(fate, needed, reason, path) {
    const canRestart = needed !== 'keep' && this.canReconfigure(fate);
    if (needed === 'keep' || (needed === 'reconfigure' && canRestart)) this.settle(fate, needed, reason);
    else if (fate.old.record?.order?.action !== 'keep')
      this.settle(fate, 'replace', needed === 'replace' ? reason : `${reason}, and its workflows cannot stop it and start it again`);
    else if (canRestart && path !== undefined && reachesRestart(this.topology, fate.unit.node, path)) this.settle(fate, 'reconfigure', reason);
    else if (fate.action === 'keep') fate.reason ??= `it is kept as it is, though ${reason}`;
  }

  /**
   * Asks for a replacement that nothing can stand in for.
   * @param {Staying} fate
   * @param {string} reason
   */
  replace(fate, reason) {
    if (fate.old.record?.order?.action === 'keep' && !fate.old.record.spare) {
      reportOnce({ code: 'state-conflict', message: `node "${fate.unit.node.name}" cannot be kept: ${reason}` });
    }
    this.settle(fate, 'replace', reason);
  }

  /** @param {Staying} fate */
  canReconfigure({ old, unit }) {
    /** @type {(recipe: Planning.Recipe | undefined, state: string) => boolean} */
    const sets = (recipe, state) => recipe?.states.has(state) ?? false;
    const canStop = !mayRun(old) || sets(recipeOf(old.origin ?? this.old, old.node, 'uninstall'), 'stopped');
    return canStop && (!isComplete(old) || sets(recipeOf(this.topology, unit.node, 'install'), 'created'));
  }

  /**
   * @param {Staying} fate
   * @param {string[]} path
   * @returns {Fate['action']}
   */
  actionOn({ old, unit }, path) {
    // Nothing of ours has made it, or OpenTofu judges it, so there is nothing to make again.
    const isSeen = this.watched.has(unit) || old.record?.module?.readsTosca;
    if (old.node.isDelegate && unit.node.isDelegate) return isSeen && path[1] !== 'scalable' ? 'reconfigure' : 'keep';
    // A create that has not finished runs again anyway, and may be mended meanwhile.
    if (old.record?.stage === 'creating' && isScript(path)) return 'keep';
    if (path[0] === 'type' && old.node.operations.length > 0) return 'replace';
    return actionOn(this.topology, unit.node, path);
  }

  /** @param {Staying} fate */
  compareUnit(fate) {
    const { old, unit } = fate;
    const { node } = unit;
    if (old.record?.spare) {
      this.replace(fate, 'a spare has its index');
      return;
    }
    if (old.node.isDelegate !== node.isDelegate && (implementsLifecycle(old.node) || implementsLifecycle(node))) {
      this.raise(fate, 'replace', 'it changes between being supplied and being implemented');
    }
    if (hasModule(old.node) !== hasModule(node)) this.raise(fate, 'replace', 'its create changes between a module and something else');
    const oldSite = { document: (old.origin ?? this.old).document, vertex: old.node.vertexID, index: old.instance };
    const site = { vertex: node.vertexID, index: unit.instance };
    if (!same(old.node.vertexes, node.vertexes, oldSite, site)) this.compareValues(fate, oldSite, site);
    const to = unit.hostedOn;
    if (!haveOneKey(old.hostedOn, to)) this.raise(fate, 'replace', to === undefined ? 'it is no longer hosted' : `it moves to ${to.id}`);
    fate.isAsDeployed = fate.action === 'keep';
    if (old.record !== undefined) this.followRecord(fate, old.record);
  }

  /**
   * @param {Staying} fate
   * @param {Site} oldSite
   * @param {Site} site
   */
  compareValues(fate, oldSite, site) {
    const { old, unit: { node } } = fate;
    if (this.latest?.node !== node || this.latest.old !== old.node)
      this.latest = { old: old.node, node, pair: new Pair(old.node.properties, node.properties) };
    const { differences, waiting } = this.latest.pair.compare(oldSite, site);
    fate.differences = differences;
    for (const difference of differences) {
      const { path } = difference;
      difference.sides = [{ entity: old.node.properties, root: (old.origin ?? this.old).root }, { entity: node.properties, root: this.topology.root }];
      this.raise(fate, this.actionOn(fate, path), `${path.join('.')} changes`, path);
    }
    for (const { path, reads } of waiting) this.noteReads(fate, path, reads);
  }

  /**
   * @param {Staying} fate
   * @param {string[]} path
   * @param {Unknown[]} reads
   */
  noteReads(fate, path, reads) {
    for (const { vertex, index, name } of reads) {
      const key = `${index ?? 0} ${vertex}`;
      const readings = this.readers.get(key) ?? [];
      this.readers.set(key, readings);
      if (readings[readings.length - 1]?.path !== path) readings.push({ fate, path, names: [] });
      readings[readings.length - 1].names.push(name);
    }
  }

  /**
   * @param {Staying} fate
   * @param {Planning.Recorded} record
   */
  followRecord(fate, { stage, order, altered }) {
    const host = fate.old.hostedOn;
    if (order?.action === 'replace') this.replace(fate, order.reason);
    if (order?.action === 'adjust') this.raise(fate, 'reconfigure', order.reason);
    if (altered) this.raise(fate, 'reconfigure', 'a call has given it other inputs');
    if (stage === 'deleting') this.replace(fate, 'a run ended while it was being deleted');
    if (host !== undefined && host.record === undefined && hasInstallWork(host.origin ?? this.old, host.node))
      this.replace(fate, `its host ${host.id} has been deleted`);
    const trouble = troubleOf(fate.old);
    if (trouble === undefined) return;
    if (this.canReconfigure(fate)) this.settle(fate, 'reconfigure', trouble);
    else this.replace(fate, `${trouble}, and its workflows cannot start it again`);
    if (stage === 'creating' && fate.action !== 'replace') this.replaced.push(fate);
  }

  /**
   * Brings up to date what has not read the attributes that an earlier run has set anew.
   * @param {Staying} fate Of the unit that has them.
   */
  catchUp({ old: { record }, unit }) {
    if (record === undefined || !(record.made || record.up || record.addressed || record.unread)) return;
    for (const reading of this.readers.get(`${unit.instance ?? 0} ${unit.node.vertexID}`) ?? []) {
      const reader = reading.fate.old.record;
      const isCreatedWithIt = this.actionOnReading(reading) === 'replace';
      const since = (isCreatedWithIt ? reader?.made : reader?.read) ?? 0;
      const isOther = reading.fate.unit !== unit && (reader?.settled !== undefined || !isCreatedWithIt);
      if ((record.addressed ?? 0) > since && reading.names.some(isAddress)) this.refresh(reading, unit, 'has a new address');
      else if (isOther && (record.made ?? 0) > since) this.refresh(reading, unit, 'has been replaced');
      else if ((record.up ?? 0) > (reader?.read ?? 0)) this.followRestart(reading, unit, 'has been restarted');
      else if (reading.names.some((name) => record.unread?.includes(name))) this.followRestart(reading, unit, 'has been healed');
    }
  }

  /**
   * Brings up to date what reads an attribute that OpenTofu's plan changes.
   * @param {Staying} fate Of the unit that has it.
   */
  followPlan({ old: { record }, unit }) {
    const changes = record?.order?.changes;
    if (changes === undefined) return;
    for (const reading of this.readers.get(`${unit.instance ?? 0} ${unit.node.vertexID}`) ?? []) {
      if (reading.fate.unit !== unit && reading.names.some((name) => changes.includes(name))) this.refresh(reading, unit, 'changes');
    }
  }

  /** Replaces what is hosted on a replaced unit, and brings up to date what reads attributes that are set anew. */
  spread() {
    /** @type {Map<Unit | undefined, Staying[]>} */
    const guests = new Map();
    for (const fate of this.replaced.length > 0 ? this.result.fates.filter(stays) : []) addTo(guests, fate.old.hostedOn, fate);
    // Both lists grow while they are walked. A restart replaces nothing, so the first is complete before the second.
    for (const fate of this.replaced) {
      const unit = /** @type {Unit} */ (fate.unit);
      for (const guest of (fate.action === 'replace' && guests.get(fate.old)) || []) this.replace(guest, `its host ${unit.id} is replaced`);
      for (const reading of this.takeReadings(unit)) {
        if (fate.action !== 'reconfigure' || reading.fate.old.record?.settled !== undefined) this.refresh(reading, unit, 'is replaced');
      }
    }
    for (const [fate, reason] of followTargets(this.result)) this.raise(/** @type {Staying} */ (fate), 'reconfigure', reason);
    for (const fate of this.restarted) {
      const unit = /** @type {Unit} */ (fate.unit);
      for (const reading of fate.action === 'reconfigure' ? this.takeReadings(unit) : []) this.followRestart(reading, unit, 'is restarted', fate);
    }
  }

  /**
   * @param {Unit} unit
   * @returns {Reading[]} Only once, as the installations of an instance share its readers.
   */
  takeReadings(unit) {
    const key = `${unit.instance ?? 0} ${unit.node.vertexID}`;
    const readings = this.readers.get(key) ?? [];
    this.readers.delete(key);
    return readings;
  }

  /** @param {Reading} reading */
  actionOnReading({ fate, path }) {
    // Attributes are read when they are needed, so one that mirrors another needs no work.
    return path.includes('attributes') ? 'keep' : this.actionOn(fate, path);
  }

  /**
   * The value may well stay the same, which is no reason to delete anything.
   * @param {Reading} reading
   * @param {Unit} unit Whose attribute is read.
   * @param {string} event
   * @param {Fate} [restarted] The unit's, if the restart is part of this update.
   */
  followRestart(reading, unit, event, restarted) {
    const { fate, path, names } = reading;
    if (fate.unit === unit || this.actionOnReading(reading) === 'keep' || !reachesRestart(this.topology, fate.unit.node, path)) return;
    const unsure = this.canReconfigure(fate) ? names.filter((name) => maySet(this.topology, this.result.ofNew.get(unit), name)) : [];
    if (unsure.length > 0 && !watchIfHealed(restarted, unsure)) this.refresh(reading, unit, event, true);
  }

  /**
   * @param {Reading} reading
   * @param {Unit} unit Whose attribute is read.
   * @param {string} event What happens to that unit.
   * @param {boolean} [isRestart]
   */
  refresh(reading, unit, event, isRestart) {
    const { fate, path } = reading;
    const action = isRestart ? 'reconfigure' : this.actionOnReading(reading);
    if (fate.action === 'replace' || action === 'keep') return;
    if (!fate.unit.outgoing.some(({ target }) => target === unit)) {
      if (!this.waitsFor(unit, fate.unit)) {
        note(fate, 'awaits', unit);
        this.awaited.add(unit);
      } else if (isRestart) {
        // It would be up again before the value is set.
        return;
      }
    }
    note(fate, 'differences', { path, reads: unit.id });
    this.raise(fate, action, `${path.join('.')} reads an attribute of ${unit.id}, which ${event}`, path);
  }

  /**
   * @param {Unit} unit
   * @param {Unit} other
   * @returns {boolean} Whether the unit is the other, or comes up after it.
   */
  waitsFor(unit, other) {
    // This spares a long chain of readers a walk for each.
    if (!this.awaited.has(other)) return unit === other;
    if (this.earlier?.unit !== unit) {
      const units = new Set([unit]);
      for (const member of units) {
        for (const { target } of member.outgoing) units.add(target);
        for (const awaited of this.result.ofNew.get(member)?.awaits ?? []) units.add(awaited);
      }
      this.earlier = { unit, units };
    }
    return this.earlier.units.has(other);
  }
}

/**
 * @param {Planning.Topology} old
 * @param {Planning.Topology} topology
 * @param {boolean} isRolling
 * @returns {Planning.Comparison}
 */
function compare(old, topology, isRolling) {
  const comparer = new Comparer(old, topology, isRolling);
  comparer.match();
  const { fates } = comparer.result;
  const staying = fates.filter(stays);
  for (let at = 0; at < staying.length; at++) comparer.compareUnit(staying[at]);
  const recorded = staying.filter((fate) => fate.old.record !== undefined);
  for (const fate of recorded) comparer.catchUp(fate);
  for (const fate of recorded) comparer.followPlan(fate);
  comparer.spread();
  for (let at = 0; at < fates.length; at++) compareLinks(comparer, fates[at]);
  return comparer.result;
}

module.exports = { compare };
