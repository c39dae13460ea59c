// Keeps a relationship with the target that it is deployed with, where resolution was free to choose.
'use strict';

const { run } = require('partitura');
const { addTo } = require('../../base/lists');
const { keyOf } = require('./keys');

/**
 * @param {Planning.Unit} unit
 * @param {string} requirement
 */
function isChosen({ node }, requirement) {
  return node.properties.requirements.some(({ name, nodeTemplateName, targetIndex }) => {
    const isOpen = nodeTemplateName === undefined || (targetIndex === undefined && node.vertexes[`node:${nodeTemplateName}`]?.properties.count !== undefined);
    return name === requirement && isOpen;
  });
}

/**
 * Resolves the Clout again, with a preference for the deployed targets, if it has left one that is still there.
 * @param {Planning.Topology} old
 * @param {Planning.Topology} topology As it is resolved now.
 */
function keepTargets(old, topology) {
  const units = new Map(topology.units.map((unit) => [keyOf({ ...unit, installation: undefined }), unit]));
  /** @type {(unit: Planning.Unit) => Planning.Unit | undefined} */
  const successorOf = (unit) => (unit.record?.spare ? undefined : units.get(keyOf({ ...unit, installation: undefined })));
  /** @type {Map<string, string[]>} */
  const earlier = new Map();
  let hasMoved = false;
  for (const { relation, source, target } of old.units.flatMap((unit) => unit.outgoing)) {
    const [from, to] = [successorOf(source), successorOf(target)];
    if (from === undefined || to === undefined) continue;
    addTo(earlier, `${from.instance ?? 0} ${from.node.name}\n${relation.name}`, `${to.instance ?? 0} ${to.node.name}`);
    const stays = from.outgoing.some((link) => link.relation.name === relation.name && link.target.node === to.node && link.target.instance === to.instance);
    hasMoved ||= !stays && isChosen(from, relation.name);
  }
  if (hasMoved) run('tosca.resolve', { earlier: JSON.stringify(Array.from(earlier)) });
}

module.exports = { keepTargets };
