// Reads a deployment's record as the topology that an update starts from. Each instance, and each
// relationship, is described by the Clout that it was deployed with, which is the document of that digest.
'use strict';

const { documents } = require('partitura');
const { sort } = require('../../base/links');
const { groupBy } = require('../../base/lists');
const { entry } = require('../../base/tables');
const { find } = require('../operations');
const { patternOf } = require('../recipes');
const { readTopology } = require('../topology');
const { keyOf, keyOfSubject } = require('./keys');

/**
 * @typedef {Planning.Unit} Unit
 * @typedef {Planning.Link} Link
 * @typedef {Planning.Topology} Topology
 */

/** @type {(link: Link) => string} */
const linkKey = ({ relation, target }) => `${relation.name}\n${keyOf(target)}`;

/** @param {Link} link */
function hasInstallWork({ relation }) {
  return patternOf(relation, 'install', false).threads.some(({ call }) => call && find(relation.operations, call));
}

class RecordReader {
  constructor() {
    /** @type {Map<string, {origin: Topology, units: Map<string, Unit>}>} */
    this.clouts = new Map();
    /**
     * The recorded units, and those that are gone while a relationship still leads to them.
     * @type {Map<string, Unit>}
     */
    this.units = new Map();
    /** @type {Map<string, Planning.Host>} */
    this.machines = new Map();
  }

  /** @param {string} digest */
  clout(digest) {
    return entry(this.clouts, digest, () => {
      const origin = readTopology(documents[digest], digest);
      return { origin, units: new Map(origin.units.map((unit) => [keyOf(unit), unit])) };
    });
  }

  /**
   * @param {Planning.Recorded} record
   * @param {string} digest
   * @returns {Unit | undefined} What that Clout says of the instance or, for a spare, of the one that it copies.
   */
  modelOf(record, digest) {
    return this.clout(digest).units.get(keyOfSubject({ ...record, instance: record.spare?.like ?? record.instance }));
  }

  /**
   * @param {Unit} model
   * @param {Topology} origin
   * @param {number | undefined} [instance]
   * @returns {Unit} The one unit that stands for it, whichever Clout names it.
   */
  unitFor(model, origin, instance = model.instance) {
    const { node, installation } = model;
    const id = instance === model.instance ? model.id : `${node.name}[${instance}]`;
    /** @type {Unit} */
    const unit = { id, node, instance, installation, outgoing: [], origin };
    return entry(this.units, keyOf(unit), () => unit);
  }

  /**
   * @param {Planning.Recorded} record
   * @param {string} digest
   * @returns {Link[]} The instance's links in that Clout.
   */
  linksIn(record, digest) {
    const { origin } = this.clout(digest);
    const source = /** @type {Unit} */ (this.units.get(keyOfSubject(record)));
    return (this.modelOf(record, digest)?.outgoing ?? []).map(({ relation, target }) => {
      const moved = record.spare?.targets?.find(({ edge }) => edge === relation.position)?.targetInstance;
      return { relation, source, target: this.unitFor(target, origin, moved), origin };
    });
  }

  /**
   * Gives a unit its host, and so on down through the hosts that are gone.
   * @param {Unit} unit
   * @param {Unit} model
   */
  host(unit, model) {
    const origin = /** @type {Topology} */ (unit.origin);
    const { hostedOn, machine } = model;
    if (model.installation !== undefined && machine?.provider !== undefined) {
      const provider = this.unitFor(machine.provider, origin);
      unit.machine = entry(this.machines, machine.id, () => ({ ...machine, provider }));
    }
    if (hostedOn === undefined || unit.hostedOn !== undefined) return;
    const edge = model.outgoing.find(({ target }) => target === hostedOn)?.relation.position;
    const moved = unit.record?.spare?.targets?.find((target) => target.edge === edge)?.targetInstance;
    unit.hostedOn = this.unitFor(hostedOn, origin, moved);
    if (unit.hostedOn.record === undefined) this.host(unit.hostedOn, hostedOn);
  }

  /**
   * What runs have noted of a relationship counts first, then the latest Clout that was wholly deployed.
   * @param {Planning.Recorded} record
   * @returns {Link[]}
   */
  linksOf(record) {
    const own = groupBy(this.linksIn(record, record.clout), linkKey);
    const isSettled = record.settled === record.clout;
    for (const link of isSettled ? [] : Array.from(own.values()).flat()) {
      link.at = record.read;
      if (!record.complete || hasInstallWork(link)) link.presence = 'absent';
    }
    if (record.settled !== undefined && !isSettled) {
      for (const [key, links] of groupBy(this.linksIn(record, record.settled), linkKey)) own.set(key, links);
    }
    const described = new Map();
    for (const noted of record.links ?? []) {
      const key = `${noted.requirement}\n${keyOfSubject({ node: noted.target, instance: noted.targetInstance, installation: noted.targetInstallation })}`;
      if (noted.stage === 'removed') {
        for (const link of own.get(key) ?? []) link.presence = 'absent';
        continue;
      }
      const all = entry(described, noted.clout, (digest) => this.linksIn(record, digest));
      const links = this.notedLinks(all, noted, key);
      for (const link of links) {
        link.at = noted.at;
        if (noted.stage !== 'added') link.presence = 'unsure';
        // An instance that never started has only prepared its relationships.
        else if (!record.complete && !patternOf(link.relation, 'install', false).isWritten) link.presence = 'absent';
      }
      own.set(key, links);
    }
    return Array.from(own.values()).flat();
  }

  /**
   * @param {Link[]} links The source's, in the Clout that the note names.
   * @param {Planning.RecordedLink} noted
   * @param {string} key
   * @returns {Link[]}
   */
  notedLinks(links, noted, key) {
    const same = links.filter((link) => linkKey(link) === key);
    // The link to a spare has the edge of the instance that the spare copies.
    const model = links.find(({ relation }) => relation.position === noted.edge);
    if (same.length > 0 || model?.origin === undefined) return same;
    return [{ ...model, target: this.unitFor(model.target, model.origin, noted.targetInstance ?? 0) }];
  }
}

/**
 * Instances from different Clouts can need each other in a loop, which must not keep them from being taken down.
 * @param {Unit[]} units
 */
function loosenLoops(units) {
  const positions = new Map(units.map((unit, at) => [unit, at]));
  /** @type {(unit: Unit) => Link[]} */
  const tight = (unit) => unit.outgoing.filter((link) => !link.isLoose && positions.has(link.target));
  for (;;) {
    const { cycle } = sort(units.map((unit) => tight(unit).map(({ target }) => Number(positions.get(target)))));
    if (cycle === undefined) return;
    const links = cycle.flatMap((at, i) => tight(units[at]).filter(({ target }) => target === units[cycle.at(i - 1) ?? at]));
    (links.find((link) => link.presence === 'absent') ?? links.find((link) => !link.relation.isHosting) ?? links[0]).isLoose = true;
  }
}

/**
 * @param {Planning.DeploymentRecord} deployment
 * @returns {Topology} Its root is the latest Clout that was deployed.
 */
function readRecord(deployment) {
  const reader = new RecordReader();
  /** @type {[Unit, Unit][]} */
  const pairs = [];
  for (const record of deployment.instances) {
    const model = reader.modelOf(record, record.clout);
    if (model === undefined) continue;
    const unit = reader.unitFor(model, reader.clout(record.clout).origin, record.spare ? (record.instance ?? 0) : model.instance);
    unit.record = record;
    pairs.push([unit, model]);
  }
  for (const [unit, model] of pairs) {
    reader.host(unit, model);
    unit.outgoing = reader.linksOf(/** @type {Planning.Recorded} */ (unit.record));
  }
  const units = pairs.map(([unit]) => unit);
  if (reader.clouts.size > 1) loosenLoops(units);
  const { root, document } = reader.clout(deployment.deployed).origin;
  const origins = new Map(Array.from(reader.clouts, ([digest, { origin }]) => [digest, origin]));
  return { root, document, origins, nodes: new Map(units.map(({ node }) => [node.name, node])), units, isRecord: true, madeHosts: deployment.hosts };
}

module.exports = { readRecord };
