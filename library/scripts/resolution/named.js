// The short way for the commonest node: each of its requirements names a target that fits, and that
// takes any number. Whatever is more than that, or wrong, is left to the general rules.
'use strict';

const { clout, copy } = require('partitura');
const { nodeID } = require('../graph/graph');
const { edgeTo } = require('./edges');
const { fit } = require('./matching');

/** @import { Shape, Topology } from './model' */

/** Works on the topology's columns alone, so it makes no object for a node. */
class NamedTargets {
  /** @param {Topology} topology */
  constructor(topology) {
    this.topology = topology;
    /** @type {Map<Shape, Map<string, Edge>>} */
    this.patterns = new Map();
    /** @type {Edge[]} The Clout copies what it is given, so one list serves every node. */
    this.edges = [];
  }

  /**
   * @param {number} source The node's order.
   * @param {Shape[]} shapes
   * @param {(string | undefined)[]} targetNames
   * @returns {boolean} Whether it has written the node's edges.
   */
  connect(source, shapes, targetNames) {
    const { ids, orders, counts, minimums, maximums, ownEdges, scopes } = this.topology;
    if (counts[source] !== undefined || ownEdges[source] !== undefined) return false;
    for (let position = 0; position < shapes.length; position++) {
      const name = targetNames[position];
      const target = shapes[position].plain && name ? orders.get(nodeID(name)) : undefined;
      if (target === undefined || (counts[target] ?? minimums[target] ?? maximums[target] ?? scopes?.[target]) !== undefined) return false;
      const edge = this.patternFor(shapes[position], position, source, target);
      if (edge === undefined) return false;
      edge.targetID = ids[target];
      this.edges[position] = edge;
    }
    this.edges.length = shapes.length;
    clout.vertexes[ids[source]].edgesOut = this.edges;
    return true;
  }

  /**
   * @param {Shape} shape
   * @param {number} position
   * @param {number} source
   * @param {number} target
   * @returns {Edge | undefined} The edge, but for its target, of all such requirements between these types. Undefined if they do not fit.
   */
  patternFor(shape, position, source, target) {
    const { topology } = this;
    if (!this.patterns.has(shape)) this.patterns.set(shape, new Map());
    const patterns = /** @type {Map<string, Edge>} */ (this.patterns.get(shape));
    const key = `${position}\n${topology.types[source] ?? source}\n${topology.types[target] ?? target}`;
    if (!patterns.has(key)) {
      const capability = fit(topology, shape, topology.nodeAt(source), topology.nodeAt(target)).capabilities[0];
      if (capability !== undefined) patterns.set(key, copy(edgeTo(topology.nodeAt(target), capability, shape, position)));
    }
    return patterns.get(key);
  }
}

exports.NamedTargets = NamedTargets;
