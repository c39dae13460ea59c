// Adds the spare instances that stand in while a rolling update takes others down.
'use strict';

const { addTo } = require('../../base/lists');
const { reportOnce, warnOnce } = require('../../base/problems');
const { machineOf } = require('../topology');
const { newFate } = require('./fates');

/**
 * @typedef {Planning.Unit} Unit
 * @typedef {{unit: Unit, model: Unit, ordinal: number}} Spare
 */

class Spares {
  /**
   * @param {Planning.Comparison} comparison
   * @param {Planning.Topology} old
   */
  constructor(comparison, old) {
    this.comparison = comparison;
    /**
     * For each node, the first index past those that are deployed.
     * @type {Map<string, number>}
     */
    this.deployed = new Map();
    for (const { node, instance = 0 } of old.units) this.deployed.set(node.name, Math.max(instance + 1, this.deployed.get(node.name) ?? 0));
    /** @type {Map<string, Spare>} */
    this.made = new Map();
    /** @type {Map<Planning.Node, number>} */
    this.nextIndex = new Map();
  }

  /**
   * @param {Unit} model
   * @param {number} ordinal Spares with one ordinal belong together.
   * @returns {Unit}
   */
  spareOf(model, ordinal) {
    const key = `${ordinal} ${model.id}`;
    const known = this.made.get(key);
    if (known !== undefined) return known.unit;
    const { node } = model;
    const instance = this.nextIndex.get(node) ?? Math.max(node.units.length, this.deployed.get(node.name) ?? 0);
    this.nextIndex.set(node, instance + 1);
    const unit = { id: `${node.name}[${instance}]`, node, instance, outgoing: [], like: model };
    this.made.set(key, { unit, model, ordinal });
    return unit;
  }

  /**
   * A spare shares its model's host, unless each instance has a host of its own or the host is replaced.
   * @param {Unit} model
   * @returns {boolean}
   */
  needsOwnHost(model) {
    const host = model.hostedOn;
    if (host === undefined) return false;
    const isReplaced = this.comparison.ofNew.get(host)?.action === 'replace';
    if (host.instance !== undefined) return isReplaced || host.node.units.length >= model.node.units.length;
    if (isReplaced) {
      const message = `node "${model.node.name}" cannot have a spare: its host "${host.node.name}" is replaced, and has no count`;
      reportOnce({ code: 'cannot-roll', message, location: model.node.properties.location, hint: 'leave out -a surge' });
    }
    return false;
  }

  /** @param {Spare} spare */
  connect({ unit, model, ordinal }) {
    const ownHost = this.needsOwnHost(model);
    unit.outgoing = model.outgoing.map(({ relation, target }) => {
      const isLocal =
        target === model.hostedOn ||
        (target.instance !== undefined && target.node !== model.node && machineOf(target) === machineOf(model));
      const copy = ownHost && isLocal ? this.spareOf(target, ordinal) : target;
      if (target === model.hostedOn) unit.hostedOn = copy;
      return { relation, source: unit, target: copy };
    });
  }

  /**
   * @param {Planning.Topology} topology
   * @returns {Map<Unit, Planning.Link[]>} The links to each instance from those that use all instances of its node alike.
   */
  sharedLinks(topology) {
    /** @type {Map<Unit, Planning.Link[]>} */
    const incoming = new Map();
    for (const source of topology.units) {
      const links = source.outgoing.filter(
        (link) => this.nextIndex.has(link.target.node) && !link.relation.isHosting && link.target.node !== source.node,
      );
      /** @type {Map<string, number>} */
      const counts = new Map();
      /** @param {Planning.Link} link */
      const keyOf = (link) => `${link.relation.name}\n${link.target.node.name}`;
      for (const link of links) counts.set(keyOf(link), (counts.get(keyOf(link)) ?? 0) + 1);
      for (const link of links) if (counts.get(keyOf(link)) === link.target.node.units.length) addTo(incoming, link.target, link);
    }
    return incoming;
  }
}

/**
 * Gives each node with a count whose instances go down some spares, each with one fate to come and one to go.
 * @param {Planning.Comparison} comparison
 * @param {Planning.Topology} old
 * @param {Planning.Request} request
 * @returns {Spared[]}
 */
function addSpares(comparison, old, { topology, options }) {
  const spares = new Spares(comparison, old);
  const rolled = comparison.fates.flatMap(({ action, unit }) =>
    (action === 'replace' || (action === 'reconfigure' && !unit?.node.isDelegate)) && unit?.instance !== undefined ? [unit.node] : [],
  );
  for (const node of new Set(rolled)) {
    if (node.units[0].installation !== undefined) {
      warnOnce({
        code: 'no-effect',
        message: `node "${node.name}" gets no spares, because no hosts are allocated for them`,
        location: node.properties.location,
      });
      continue;
    }
    for (let ordinal = 0; ordinal < (options.surge ?? 0); ordinal++)
      spares.spareOf(node.units[ordinal % node.units.length], ordinal);
  }
  // Connecting a spare can make more, which the loop then reaches.
  for (const spare of spares.made.values()) spares.connect(spare);

  const incoming = spares.sharedLinks(topology);
  return Array.from(spares.made.values(), ({ unit, model }) => {
    const links = unit.outgoing.concat((incoming.get(model) ?? []).map((link) => ({ ...link, target: unit })));
    const coming = { ...newFate(undefined, unit, 'add'), added: links };
    const going = { ...newFate(unit, undefined, 'remove'), dropped: links };
    comparison.fates.push(coming, going);
    comparison.ofNew.set(unit, coming);
    comparison.ofOld.set(unit, going);
    const targets = unit.outgoing
      .filter(({ target }) => target.like !== undefined)
      .map(({ relation, target }) => ({ edge: relation.position, targetInstance: target.instance ?? 0 }));
    return { node: unit.node.name, instance: unit.instance ?? 0, like: model.instance ?? 0, targets: targets.length > 0 ? targets : undefined };
  });
}

module.exports = { addSpares };
