// The short way for the commonest node: each of its requirements names a target that fits, and that
// takes any number. Whatever is more than that, or wrong, is left to the general rules.
'use strict';

const { clout, copy, indexesIn, rows } = require('partitura');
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
    const { targetNames } = requirements;
    /** The order of each requirement's target, or -1. */
    this.targets = indexesIn(topology.ids, rows({ all: [nodeID(''), targetNames] }, targetNames.length));
    /** Stands for a vertex's type: the order of the first that has it, or -1. */
    this.typeNumbers = indexesIn(topology.types, topology.types);
    /** @type {Map<Shape[], Map<number, Edge>[]>} For each requirement in a list, by the types of its ends. */
    this.patterns = new Map();
    /** @type {Edge[]} The Clout copies what it is given, so one list serves every node. */
    this.edges = [];
  }

  /**
   * @param {number} source The order of a node with requirements.
   * @returns {boolean} Whether it has written the node's edges.
   */
  connect(source) {
    const { ids, isNode, counts, minimums, maximums, ownEdges, scopes } = this.topology;
    const { untargeted, targetNames, starts } = this.requirements;
    if (counts[source] !== undefined || ownEdges[source] > 0 || !targetNames[starts[source]]) return false;
    const shapes = /** @type {Shape[]} */ (untargeted[source]);
    const patterns = this.patterns.get(shapes) ?? this.addPatterns(shapes);
    const { typeNumbers } = this;
    const sourceType = typeNumbers[source] < 0 ? source : typeNumbers[source];
    for (let position = 0, row = starts[source]; position < shapes.length; position++, row++) {
      const target = targetNames[row] && shapes[position].plain ? this.targets[row] : -1;
      if (target < 0 || !isNode[target] || (counts[target] ?? minimums[target] ?? maximums[target] ?? scopes[target]) !== undefined) return false;
      const types = sourceType * ids.length + (typeNumbers[target] < 0 ? target : typeNumbers[target]);
      let edge = patterns[position].get(types);
      if (edge === undefined) {
        edge = this.patternFor(shapes[position], position, source, target);
        if (edge === undefined) return false;
        patterns[position].set(types, edge);
      }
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
    const capability = fit(topology, shape, topology.nodeAt(source), topology.nodeAt(target)).capabilities[0];
    return capability === undefined ? undefined : copy(edgeTo(topology.nodeAt(target), capability, shape, position));
  }

  /**
   * @param {Shape[]} shapes
   * @returns {Map<number, Edge>[]}
   */
  addPatterns(shapes) {
    const patterns = shapes.map(() => new Map());
    this.patterns.set(shapes, patterns);
    return patterns;
  }
}

exports.NamedTargets = NamedTargets;
