// The nodes of the Clout, their instances and their capabilities, as the resolver works on them.
//
// Every compilation runs this, and in goja each object, view and closure counts. So it reads whole
// columns from the host, and makes a node's objects only when they are asked for.
'use strict';

const { clout, columns, pluck } = require('partitura');
const { KIND, kindOf, nodeID } = require('../graph/graph');

/** @import { Demand, Fit, Instance, Node, Slot } from './model' */

/** What a node has unless it says otherwise. */
const NODE = {
  counted: false,
  ownEdges: 0,
  slots: undefined,
  exposed: undefined,
  /** @returns {Vertex<NodeTemplate>} */
  get vertex() {
    return clout.vertexes[/** @type {any} */ (this).id];
  },
  /** @returns {NodeTemplate} */
  get template() {
    return this.vertex.properties;
  },
  /** @returns {string} */
  get name() {
    return this.template.name;
  },
  /** @returns {string | undefined} */
  get part() {
    return this.template.part;
  },
};

/** @type {Instance['groups']} */
const NO_GROUPS = [];

/**
 * @param {...string} path
 * @returns {any[]} What each vertex has there.
 */
function column(...path) {
  return pluck(clout.vertexes, ['*', ...path]) ?? [];
}

/** A vertex's place among all is its order, which indexes the columns. */
class Topology {
  /** @param {(node: Node) => number} countOf How many instances a node with a count has. */
  constructor(countOf) {
    this.ids = Object.keys(clout.vertexes);
    const [kinds, types, counts, ownEdges, minimums, maximums, scopes] = columns(clout.vertexes, ['*'], [
      KIND,
      ['properties', 'type'],
      ['properties', 'count'],
      ['edgesOut', '#'],
      ...['minRelationshipCount', 'maxRelationshipCount', 'directives'].map((key) => ['properties', 'capabilities', '*', key]),
    ]);
    /** @type {string[]} */
    this.kinds = kinds;
    /** @type {(string | undefined)[]} */
    this.types = types;
    this.counts = counts;
    /** @type {number[]} How many edges were there before resolution. */
    this.ownEdges = ownEdges;
    this.minimums = minimums;
    this.maximums = maximums;
    /** Set for each node with a capability that has directives. */
    this.scopes = scopes;
    /** @type {boolean[]} */
    this.isNode = [];
    /** @type {Map<string, number> | undefined} */
    this.knownOrders = undefined;
    /** @type {(Node | undefined)[]} */
    this.made = new Array(this.ids.length).fill(undefined);
    /** @type {Node[]} Those with a count. */
    this.counted = [];
    /** @type {Demand[]} In source order: by node, then instance, then requirement. */
    this.demands = [];
    /** @type {Slot[]} Those that need, or would like, relationships. */
    this.wanting = [];
    /** How many relationships counts have asked for. */
    this.relationships = 0;
    /** @type {Map<string, Fit>} Answers of the type rules, by requirement, source type and target type. */
    this.fits = new Map();
    /** @type {(string | undefined)[] | undefined} */
    this.knownParts = undefined;
    this.index(countOf);
  }

  /** @returns {(string | undefined)[]} Only a choice needs this column. */
  parts() {
    this.knownParts ??= column('properties', 'part');
    return this.knownParts;
  }

  /** @returns {Map<string, number>} Of the nodes alone, by ID. The short way for named targets does without it. */
  orders() {
    if (this.knownOrders !== undefined) return this.knownOrders;
    const { ids, isNode } = this;
    this.knownOrders = new Map();
    for (let order = 0; order < ids.length; order++) if (isNode[order]) this.knownOrders.set(ids[order], order);
    return this.knownOrders;
  }

  /** @param {(node: Node) => number} countOf */
  index(countOf) {
    const { ids, kinds, counts, minimums, isNode, counted } = this;
    const wanting = [];
    for (let order = 0; order < ids.length; order++) {
      isNode[order] = kinds[order] === 'NodeTemplate' || kinds[order] === 'SubstitutedNode';
      if (!isNode[order]) continue;
      if (counts[order] !== undefined) counted.push(this.nodeAt(order));
      if (minimums[order] !== undefined) wanting.push(this.nodeAt(order));
    }
    if (kinds.includes('Substitution')) this.expose(clout.vertexes[ids[kinds.indexOf('Substitution')]]);
    if (counted.length > 0) require('./instances').multiply(counted, counted.map(countOf), NO_GROUPS);
    for (const node of wanting) require('./slots').findWanting(node, this.wanting);
  }

  /** @param {Vertex} substitution */
  expose(substitution) {
    for (const edge of substitution.edgesOut) {
      const kind = kindOf(edge);
      const node = this.withID(edge.targetID);
      if (node === undefined || (kind !== 'RequirementPointer' && kind !== 'CapabilityPointer')) continue;
      node.exposed ??= { requirements: new Set(), capabilities: new Set() };
      node.exposed[kind === 'RequirementPointer' ? 'requirements' : 'capabilities'].add(edge.properties.target);
    }
  }

  /**
   * @param {number} order A node's.
   * @returns {Node}
   */
  nodeAt(order) {
    let node = this.made[order];
    if (node !== undefined) return node;
    const id = this.ids[order];
    node = /** @type {Node} */ (/** @type {any} */ ({ __proto__: NODE, id, type: this.types[order] ?? id, order }));
    node.instances = this.counts[order] === undefined ? [{ node, index: undefined, groups: NO_GROUPS }] : [];
    if (this.ownEdges[order] > 0) node.ownEdges = this.ownEdges[order];
    this.made[order] = node;
    return node;
  }

  /**
   * @param {string} id
   * @returns {Node | undefined}
   */
  withID(id) {
    const order = this.orders().get(id);
    return order === undefined ? undefined : this.nodeAt(order);
  }

  /**
   * @param {string} name
   * @returns {Node | undefined}
   */
  named(name) {
    return this.withID(nodeID(name));
  }

  /** @returns {Node[]} In source order. */
  allNodes() {
    /** @type {Node[]} */
    const nodes = [];
    this.orders().forEach((order) => nodes.push(this.nodeAt(order)));
    return nodes;
  }
}

/**
 * @param {Instance} instance
 * @returns {Site}
 */
function siteOf({ node, index }) {
  return index === undefined ? { vertex: node.id } : { vertex: node.id, index };
}

exports.Topology = Topology;
exports.column = column;
exports.siteOf = siteOf;
