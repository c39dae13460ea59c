// For scripts that connect the parts of a Clout: which nodes fit a requirement, in its part or in any.
'use strict';

const { Candidates } = require('./candidates');
const { Shapes } = require('./shapes');
const { readTopology } = require('./topology');

/** @import { Demand } from './model' */

/**
 * Indexes the nodes as they are now, and reports nothing. The function that it returns gives the IDs
 * of the other nodes that a requirement's types and filter allow, in source order. A filter that
 * cannot be told yet allows the node; counts and limits play no part.
 * @returns {(vertexID: string, position: number, acrossParts?: boolean) => string[]}
 */
function fitting() {
  const topology = readTopology(() => 1);
  const anywhere = new Candidates(topology, { acrossParts: true });
  const atHome = new Candidates(topology);
  const shapes = new Shapes();
  return (vertexID, position, acrossParts = true) => {
    const candidates = acrossParts ? anywhere : atHome;
    const node = topology.byID.get(vertexID);
    if (node === undefined) return [];
    const shape = shapes.withTargets(node, shapes.untargeted(node) ?? [])[position];
    const { slots } = candidates.optionsOf(/** @type {Demand} */ ({ source: node.instances[0], shape, position }));
    return Array.from(new Set(slots.map((slot) => slot.target.node.id))).filter((id) => id !== vertexID);
  };
}

module.exports = { fitting };
