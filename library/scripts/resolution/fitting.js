// For scripts that connect the parts of a Clout: which nodes fit a requirement, in its part or in any.
'use strict';

const { Candidates, someSlot } = require('./candidates');
const { Shapes } = require('./shapes');
const { Topology } = require('./topology');

/** @import { Demand } from './model' */

/**
 * Indexes the nodes as they are now, and reports nothing. The function that it returns gives the IDs
 * of the other nodes that a requirement's types and filter allow, in source order. A filter that
 * cannot be told yet allows the node; counts and limits play no part.
 * @returns {(vertexID: string, position: number, acrossParts?: boolean, limit?: number) => string[]}
 */
function fitting() {
  const topology = new Topology(() => 1);
  const anywhere = new Candidates(topology, { acrossParts: true });
  const atHome = new Candidates(topology);
  const shapes = new Shapes(topology);
  return (vertexID, position, acrossParts = true, limit = Infinity) => {
    const candidates = acrossParts ? anywhere : atHome;
    const node = topology.withID(vertexID);
    if (node === undefined) return [];
    const shape = shapes.withTargets(node.order)[position];
    const options = candidates.optionsOf(/** @type {Demand} */ ({ source: node.instances[0], shape, position }));
    /** @type {Set<string>} */
    const found = new Set();
    someSlot(options, ({ target }) => target.node !== node && found.add(target.node.id).size >= limit);
    return Array.from(found);
  };
}

module.exports = { fitting };
