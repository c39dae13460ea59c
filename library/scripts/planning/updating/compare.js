// Decides what an update must do to each unit and relationship.
'use strict';

const { addTo, groupBy } = require('../../base/lists');
const { TARGET_CHANGED, find, implementsLifecycle } = require('../operations');
const { recipeOf } = require('../recipes');
const { actionOn, restartMaySet } = require('./actions');
const { Pair } = require('./values');

/**
 * @typedef {Planning.Fate} Fate
 * @typedef {Planning.Unit} Unit
 * @typedef {Planning.Link} Link
 * @typedef {{fate: Fate, path: string[], names: string[]}} Reading A value that reads attributes of one instance.
 */

const WEIGHTS = ['keep', 'reconfigure', 'replace'];
/** Operations that a deployed relationship has not run yet, so that a change to them needs no work. */
const LATER_OPERATIONS = ['remove_target', 'remove_source', 'target_changed'];

/**
 * @param {Unit} unit
 * @returns {string} The same for one unit in both Clouts, even if its node has gained a count.
 */
function keyOf(unit) {
  return `${unit.instance ?? 0} ${unit.installation ?? ''} ${unit.node.name}`;
}

/**
 * @param {Unit | undefined} old
 * @param {Unit | undefined} unit
 * @param {Fate['action']} action
 * @returns {Fate}
 */
function newFate(old, unit, action) {
  return { old, unit, action, differences: [], dropped: [], added: [], kept: [], awaits: [], round: 0 };
}

class Comparer {
  /**
   * @param {Planning.Topology} old
   * @param {Planning.Topology} topology
   */
  constructor(old, topology) {
    this.old = old;
    this.topology = topology;
    /** @type {Planning.Comparison} */
    this.result = { fates: [], ofOld: new Map(), ofNew: new Map() };
    /**
     * The node that was last compared, whose instances come in a row.
     * @type {{node: Planning.Node, pair: InstanceType<typeof Pair>} | undefined}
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
    /** The units that another comes up after. */
    this.awaited = new Set(topology.units.flatMap((unit) => unit.outgoing.map((link) => link.target)));
    /**
     * What the unit that was last asked about comes up after.
     * @type {{unit: Unit, units: Set<Unit>} | undefined}
     */
    this.earlier = undefined;
  }

  match() {
    const { fates, ofOld, ofNew } = this.result;
    const unmatched = new Map(this.old.units.map((unit) => [keyOf(unit), unit]));
    for (const unit of this.topology.units) {
      const key = keyOf(unit);
      const old = unmatched.get(key);
      unmatched.delete(key);
      const fate = newFate(old, unit, old === undefined ? 'add' : 'keep');
      fates.push(fate);
      ofNew.set(unit, fate);
      if (old !== undefined) ofOld.set(old, fate);
    }
    for (const old of unmatched.values()) ofOld.set(old, fates[fates.push(newFate(old, undefined, 'remove')) - 1]);
  }

  /**
   * @param {Fate} fate Of a unit that both Clouts have.
   * @param {Fate['action']} needed
   * @param {string} reason
   */
  raise(fate, needed, reason) {
    const { old, unit } = /** @type {{old: Unit, unit: Unit}} */ (fate);
    let action = needed;
    let cause = reason;
    if (action === 'reconfigure' && !this.canReconfigure(old.node, unit.node)) {
      action = 'replace';
      cause = `${reason}, and ${unit.node.isDelegate ? 'the orchestrator supplies it whole' : 'its workflows cannot stop it and start it again'}`;
    }
    if (WEIGHTS.indexOf(action) <= WEIGHTS.indexOf(fate.action)) return;
    fate.action = action;
    fate.reason = cause;
    (action === 'replace' ? this.replaced : this.restarted).push(fate);
  }

  /**
   * @param {Planning.Node} old
   * @param {Planning.Node} node
   */
  canReconfigure(old, node) {
    /** @type {(recipe: Planning.Recipe | undefined, state: string) => boolean} */
    const sets = (recipe, state) => recipe?.events.some((event) => event.state === state) ?? false;
    return sets(recipeOf(this.old, old, 'uninstall'), 'stopped') && sets(recipeOf(this.topology, node, 'install'), 'created');
  }

  /**
   * @param {Fate} fate
   * @param {Unit} old
   * @param {Unit} unit
   */
  compareUnit(fate, old, unit) {
    const { node } = unit;
    if (this.latest?.node !== node) this.latest = { node, pair: new Pair(old.node.properties, node.properties) };
    const oldSite = { document: this.old.document, vertex: old.node.vertexID, index: old.instance };
    const { differences, waiting } = this.latest.pair.compare(oldSite, { vertex: node.vertexID, index: unit.instance });
    fate.differences = differences;
    if (old.node.isDelegate !== node.isDelegate && (implementsLifecycle(old.node) || implementsLifecycle(node))) {
      this.raise(fate, 'replace', 'it changes between being supplied and being implemented');
    }
    for (const { path } of differences) this.raise(fate, actionOn(this.topology, node, path), `${path.join('.')} changes`);
    for (const { path, reads } of waiting) {
      for (const { vertex, index, name } of reads) {
        const key = `${index ?? 0} ${vertex}`;
        const readings = this.readers.get(key) ?? [];
        this.readers.set(key, readings);
        if (readings[readings.length - 1]?.path !== path) readings.push({ fate, path, names: [] });
        readings[readings.length - 1].names.push(name);
      }
    }
    const [from, to] = [old.hostedOn, unit.hostedOn];
    if ((from && keyOf(from)) !== (to && keyOf(to)))
      this.raise(fate, 'replace', to === undefined ? 'it is no longer hosted' : `it moves to ${to.id}`);
  }

  /** Replaces what is hosted on a replaced unit, and brings up to date what reads attributes that are set anew. */
  spread() {
    /** @type {Map<Unit | undefined, Fate[]>} */
    const guests = new Map();
    for (const fate of this.replaced.length > 0 ? this.result.fates : []) {
      if (fate.old !== undefined && fate.unit !== undefined) addTo(guests, fate.old.hostedOn, fate);
    }
    // Both lists grow while they are walked. A restart replaces nothing, so the first is complete before the second.
    for (const fate of this.replaced) {
      const unit = /** @type {Unit} */ (fate.unit);
      for (const guest of guests.get(fate.old) ?? []) this.raise(guest, 'replace', `its host ${unit.id} is replaced`);
      for (const reading of this.takeReadings(unit)) this.refresh(reading, unit, 'replaced');
    }
    for (const fate of this.restarted) {
      const unit = /** @type {Unit} */ (fate.unit);
      for (const reading of fate.action === 'reconfigure' ? this.takeReadings(unit) : []) {
        const { old, unit: reader } = /** @type {{old: Unit, unit: Unit}} */ (reading.fate);
        // The value may well stay the same, which is no reason to delete anything.
        const canRestart = this.actionOnReading(reading) === 'reconfigure' && this.canReconfigure(old.node, reader.node);
        if (reader !== unit && canRestart && reading.names.some((name) => restartMaySet(this.topology, unit.node, name)))
          this.refresh(reading, unit, 'restarted');
      }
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
    return path.includes('attributes') ? 'keep' : actionOn(this.topology, /** @type {Unit} */ (fate.unit).node, path);
  }

  /**
   * @param {Reading} reading
   * @param {Unit} unit Whose attribute is read.
   * @param {'replaced' | 'restarted'} event
   */
  refresh(reading, unit, event) {
    const { fate, path } = reading;
    const reader = /** @type {Unit} */ (fate.unit);
    const action = this.actionOnReading(reading);
    if (fate.action === 'replace' || action === 'keep') return;
    if (!reader.outgoing.some(({ target }) => target === unit)) {
      if (!this.waitsFor(unit, reader)) {
        fate.awaits.push(unit);
        this.awaited.add(unit);
      } else if (event === 'restarted') {
        // It would be up again before the value is set.
        return;
      }
    }
    fate.differences.push({ path, reads: unit.id });
    this.raise(fate, action, `${path.join('.')} reads an attribute of ${unit.id}, which is ${event}`);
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

  /**
   * @param {Link} old
   * @param {Link} link
   * @returns {Planning.Difference[]} Also the values that read what a restart of the target may set.
   */
  compareLink(old, link) {
    /** @type {(of: Link, document?: string) => Site} */
    const siteOf = ({ source, relation }, document) => ({
      document,
      vertex: source.node.vertexID,
      index: source.instance,
      edge: relation.edge,
    });
    const pair = new Pair(old.relation.properties, link.relation.properties);
    const { differences, waiting } = pair.compare(siteOf(old, this.old.document), siteOf(link));
    const { target, relation } = link;
    // A relationship that implements target_changed brings itself up to date.
    if (this.result.ofNew.get(target)?.action !== 'reconfigure' || find(relation.operations, TARGET_CHANGED) !== undefined)
      return differences;
    /** @param {Unknown} read */
    const mayChange = ({ vertex, name }) => vertex === target.node.vertexID && restartMaySet(this.topology, target.node, name);
    const stale = waiting.filter(({ path, reads }) => path[0] !== 'attributes' && reads.some(mayChange));
    return [...differences, ...stale.map(({ path }) => ({ path, reads: target.id }))];
  }

  /** @param {Fate} fate */
  compareLinks(fate) {
    /** @param {Link} link */
    const linkKey = ({ relation, target }) => `${relation.name}\n${relation.properties.capability}\n${keyOf(target)}`;
    const unmatched = groupBy(fate.old?.outgoing ?? [], linkKey);
    for (const link of fate.unit?.outgoing ?? []) {
      const old = unmatched.get(linkKey(link))?.shift();
      if (old === undefined) {
        fate.added.push(link);
        continue;
      }
      const differences = this.compareLink(old, link);
      for (const { path, ...rest } of differences)
        fate.differences.push({ path: ['requirements', link.relation.name, ...path], ...rest });
      // How many hosts are wanted, and which, shows in the installations that come and go.
      const isAllocation = link.relation.edge.metadata.partitura?.installations !== undefined;
      const matters = differences.some(
        ({ path }) => !(path[0] === 'interfaces' ? LATER_OPERATIONS.includes(path[3]) : isAllocation),
      );
      if (matters || fate.action === 'replace' || this.result.ofNew.get(link.target)?.action === 'replace') {
        fate.dropped.push(old);
        fate.added.push(link);
      } else {
        fate.kept.push([old, link]);
      }
    }
    for (const links of unmatched.values()) fate.dropped.push(...links);
  }
}

/**
 * @param {Planning.Topology} old
 * @param {Planning.Topology} topology
 * @returns {Planning.Comparison}
 */
function compare(old, topology) {
  const comparer = new Comparer(old, topology);
  comparer.match();
  const { fates } = comparer.result;
  for (const fate of fates)
    if (fate.old !== undefined && fate.unit !== undefined) comparer.compareUnit(fate, fate.old, fate.unit);
  comparer.spread();
  for (const fate of fates) comparer.compareLinks(fate);
  return comparer.result;
}

module.exports = { compare, newFate };
