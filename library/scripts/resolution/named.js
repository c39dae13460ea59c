// The short way for the commonest node: each of its requirements names a target that fits, and that
// takes any number. Whatever is more than that, or wrong, is left to the general rules.
'use strict';

const { clout, copy } = require('partitura');
const { nodeID } = require('../graph/graph');
const { edgeTo } = require('./edges');
const { fit } = require('./matching');

/** @import { Shape, Topology } from './model' */
/** @import { Shapes } from './shapes' */

/** Works on the topology's columns alone, so it makes no object for a node. */
class NamedTargets {
  /**
   * @param {Topology} topology
   * @param {Shapes} requirements
   */
  constructor(topology, requirements) {
    this.topology = topology;
    this.requirements = requirements;
    this.vertexes = clout.vertexes;
    /** @type {Map<Shape, Map<string, Edge>>} */
    this.patterns = new Map();
    /** @type {Edge[]} The Clout copies what it is given, so one list serves every node. */
    this.edges = [];
  }

  /**
   * @param {number} source The order of a node with requirements.
   * @returns {boolean} Whether it has written the node's edges.
   */
  connect(source) {
    const { ids, orders, counts, minimums, maximums, ownEdges, scopes } = this.topology;
    if (counts[source] !== undefined || ownEdges[source] > 0) return false;
    const { untargeted, targetNames, starts } = this.requirements;
    const shapes = /** @type {Shape[]} */ (untargeted[source]);
    for (let position = 0; position < shapes.length; position++) {
      const name = targetNames[starts[source] + position];
      const target = name && shapes[position].plain ? orders.get(nodeID(name)) : undefined;
      if (target === undefined || (counts[target] ?? minimums[target] ?? maximums[target] ?? scopes[target]) !== undefined) return false;
      const edge = this.patternFor(shapes[position], position, source, target);
      if (edge === undefined) return false;
      edge.targetID = ids[target];
      this.edges[position] = edge;
    }
    this.edges.length = shapes.length;
    this.vertexes[ids[source]].edgesOut = this.edges;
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
    const key = `${position}\n${topology.types[source] ?? source}\n${topology.types[target] ?? target}`;
    const known = this.patterns.get(shape)?.get(key);
    if (known !== undefined) return known;
    const capability = fit(topology, shape, topology.nodeAt(source), topology.nodeAt(target)).capabilities[0];
    if (capability === undefined) return undefined;
    const pattern = copy(edgeTo(topology.nodeAt(target), capability, shape, position));
    this.patterns.set(shape, (this.patterns.get(shape) ?? new Map()).set(key, pattern));
    return pattern;
  }
}

exports.NamedTargets = NamedTargets;
