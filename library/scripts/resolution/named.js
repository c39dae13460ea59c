// The short way for the commonest node: each of its requirements names a target that fits, and that
// takes any number. Whatever is more than that, or wrong, is left to the general rules.
'use strict';

const { edgeTo } = require('./edges');
const { fit } = require('./matching');

/** @import { Node, Shape, Topology } from './model' */

/**
 * @param {Topology} topology
 * @param {Node} node
 * @param {Shape[]} shapes
 * @param {string[]} targetNames
 * @returns {boolean} Whether it has written the node's edges.
 */
function connectNamed(topology, node, shapes, targetNames) {
  if (node.counted || node.ownEdges > 0) return false;
  const edges = [];
  for (let position = 0; position < shapes.length; position++) {
    const shape = shapes[position];
    const target = shape.plain && targetNames[position] ? topology.byID.get(`node:${targetNames[position]}`) : undefined;
    if (target === undefined || target.counted || target.bounded) return false;
    const capability = fit(topology, shape, node, target).capabilities[0];
    if (capability === undefined) return false;
    edges.push(edgeTo(target, capability, shape, position));
  }
  node.vertex.edgesOut = edges;
  return true;
}

module.exports = { connectNamed };
