// Gives an allocated instance, and all that is hosted on it, one unit for each installation.
'use strict';

const { groupBy } = require('../base/lists');

/** @typedef {Planning.Unit} Unit */

/**
 * @param {Unit} unit
 * @param {string} installation
 * @param {Planning.Host} machine
 * @param {Unit} hostedOn
 * @returns {Unit}
 */
function installed(unit, installation, machine, hostedOn) {
  const { node, instance } = unit;
  return { id: `${unit.id}@${installation}`, node, instance, installation, outgoing: [], machine, hostedOn };
}

/**
 * @param {Planning.Topology} topology
 * @returns {Map<Unit, Unit[]>} The installations of each allocated instance.
 */
function allocated(topology) {
  const vertexes = topology.root.vertexes;
  /** @type {Map<string, Planning.Host>} */
  const hosts = new Map();
  /** @type {Map<Unit, Unit[]>} */
  const copies = new Map();
  for (const node of topology.nodes.values()) {
    /** @type {Map<string, Planning.Link>} */
    const links = new Map();
    for (const link of node.units.flatMap((unit) => unit.outgoing)) {
      if (link.relation.edge.metadata.partitura?.installations === undefined) continue;
      link.relation.isHosting = true;
      links.set(`${link.source.instance} ${link.relation.properties.requirement} ${link.target.node.name}`, link);
      copies.set(link.source, []);
    }
    if (links.size === 0) continue;
    const taken = new Set();
    for (const edge of vertexes[node.vertexID].edgesOut) {
      if (edge.metadata.puccini.kind !== 'Installation') continue;
      const { name, provider, provision } = vertexes[edge.targetID].properties;
      const { sourceIndex, requirement, index } = edge.properties;
      const link = links.get(`${sourceIndex} ${requirement} ${provider}`);
      if (link === undefined) throw new Error(`an installation of node "${node.name}" has no relationship`);
      const machine = hosts.get(edge.targetID) ?? { id: edge.targetID, name, provider: link.target, provision };
      hosts.set(edge.targetID, machine);
      // Two relationships of one instance may share a host.
      let ordinal = index ?? 0;
      while (taken.has(`${sourceIndex} ${ordinal} ${edge.targetID}`)) ordinal++;
      taken.add(`${sourceIndex} ${ordinal} ${edge.targetID}`);
      copies.get(link.source)?.push(installed(link.source, `${provider}/${name}/${ordinal}`, machine, link.target));
    }
  }
  return copies;
}

/**
 * Replaces the units and links of a topology's nodes.
 * @param {Planning.Topology} topology
 */
function split(topology) {
  const copies = allocated(topology);
  const originals = Array.from(topology.nodes.values()).flatMap((node) => node.units);
  const guests = groupBy(originals, (unit) => unit.hostedOn);
  // Iterating a Map also visits what is added meanwhile.
  for (const [host, hostCopies] of copies) {
    for (const guest of guests.get(host) ?? []) {
      if (copies.has(guest)) continue;
      const machineOf = (/** @type {Unit} */ copy) => /** @type {Planning.Host} */ (copy.machine);
      copies.set(
        guest,
        hostCopies.map((copy) => installed(guest, String(copy.installation), machineOf(copy), copy)),
      );
    }
  }

  /** @param {Unit} unit */
  const unitsOf = (unit) => copies.get(unit) ?? [unit];
  for (const unit of originals) {
    const outgoing = unit.outgoing;
    for (const source of unitsOf(unit)) {
      source.outgoing = outgoing.flatMap(({ relation, target }) => {
        const isAllocation = relation.edge.metadata.partitura?.installations !== undefined;
        if (isAllocation) return target === source.hostedOn ? [{ relation, source, target }] : [];
        if (source.hostedOn !== undefined && relation.isHosting && target === unit.hostedOn) {
          return [{ relation, source, target: source.hostedOn }];
        }
        return unitsOf(target).map((copy) => ({ relation, source, target: copy }));
      });
    }
  }
  for (const node of topology.nodes.values()) node.units = node.units.flatMap(unitsOf);
}

module.exports = { split };
