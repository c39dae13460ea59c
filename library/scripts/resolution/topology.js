// The nodes of the Clout, their instances and their capabilities, as the resolver works on them.
//
// Every compilation runs this, and in goja each object, view and closure counts. So it reads whole
// columns from the host, and makes a node's objects only when they are asked for.
'use strict';

const { clout, pluck, report } = require('partitura');
const { isStandIn } = require('../graph/directives');
const { kindOf, nodeID } = require('../graph/graph');

/** @import { Demand, Fit, Instance, Node, Slot } from './model' */

const MAX_INSTANCES = 250000;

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
    /** @type {string[]} */
    this.kinds = column('metadata', 'puccini', 'kind');
    /** @type {(string | undefined)[]} */
    this.types = column('properties', 'type');
    this.counts = column('properties', 'count');
    this.minimums = column('properties', 'capabilities', '*', 'minRelationshipCount');
    this.maximums = column('properties', 'capabilities', '*', 'maxRelationshipCount');
    /** @type {unknown[] | undefined} Set for each node with a capability that has directives. */
    this.scopes = pluck(clout.vertexes, ['*', 'properties', 'capabilities', '*', 'directives']);
    /** @type {(string[] | undefined)[]} The targets of the edges that were there before resolution. */
    this.ownEdges = column('edgesOut', '*', 'targetID');
    /** @type {Map<string, number>} Of the nodes alone, by ID. */
    this.orders = new Map();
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

  /** @param {(node: Node) => number} countOf */
  index(countOf) {
    const { ids, kinds, counts, minimums, orders, counted } = this;
    const wanting = [];
    for (let order = 0; order < ids.length; order++) {
      if (kinds[order] !== 'NodeTemplate' && kinds[order] !== 'SubstitutedNode') continue;
      orders.set(ids[order], order);
      if (counts[order] !== undefined) counted.push(this.nodeAt(order));
      if (minimums[order] !== undefined) wanting.push(this.nodeAt(order));
    }
    if (kinds.includes('Substitution')) this.expose(clout.vertexes[ids[kinds.indexOf('Substitution')]]);
    if (counted.length > 0) multiply(counted, counted.map(countOf));
    for (const node of wanting) findWanting(node, this.wanting);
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
    if (this.ownEdges[order] !== undefined) node.ownEdges = this.ownEdges[order].length;
    this.made[order] = node;
    return node;
  }

  /**
   * @param {string} id
   * @returns {Node | undefined}
   */
  withID(id) {
    const order = this.orders.get(id);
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
    this.orders.forEach((order) => nodes.push(this.nodeAt(order)));
    return nodes;
  }
}

/**
 * @param {Node[]} nodes
 * @param {number[]} counts
 */
function multiply(nodes, counts) {
  if (!withinInstanceLimit(nodes, counts)) return;
  nodes.forEach((node, at) => {
    node.counted = true;
    node.instances = Array.from({ length: counts[at] }, (_, index) => ({ node, index, groups: NO_GROUPS }));
  });
}

/**
 * @param {{template: NodeTemplate}[]} nodes
 * @param {number[]} counts
 * @returns {boolean}
 */
function withinInstanceLimit(nodes, counts) {
  let total = 0;
  const over = counts.findIndex((count) => {
    total += count;
    return total > MAX_INSTANCES;
  });
  if (over < 0) return true;
  report({
    code: 'limit',
    message: `count of node "${nodes[over].template.name}": ${counts[over]} takes the topology over the limit of ${MAX_INSTANCES} instances`,
    location: nodes[over].template.location,
  });
  return false;
}

/**
 * @param {Node} node
 * @param {Slot[]} wanting
 */
function findWanting(node, wanting) {
  const capabilities = node.template.capabilities;
  for (const name of Object.keys(capabilities)) {
    if (!capabilities[name].minRelationshipCount) continue;
    for (const slot of slotsOf(node, name)) {
      if (slot.sought > 0) wanting.push(slot);
    }
  }
}

/**
 * @param {Node} node
 * @param {string} name A capability's, or empty for the node as such.
 * @returns {Slot[]} One for each instance.
 */
function slotsOf(node, name) {
  let slots = node.slots?.get(name);
  if (slots === undefined) {
    slots = newSlots(node, name);
    node.slots = (node.slots ?? new Map()).set(name, slots);
  }
  return slots;
}

/**
 * @param {Node} node
 * @param {string} name
 * @returns {Slot[]}
 */
function newSlots(node, name) {
  /** @type {Capability | undefined} */
  const capability = node.template.capabilities[name];
  let sought = capability?.minRelationshipCount ?? 0;
  // What the outside world can reach may get its relationships from there.
  if (sought > 0 && (capability?.exposed || node.exposed?.capabilities.has(name) || isStandIn(node.template))) sought = 0;
  const least = sought > 0 && capability?.softMinimum ? 0 : sought;
  const most = Number(capability?.maxRelationshipCount ?? Infinity);
  const slots = [];
  for (let index = 0; index < node.instances.length; index++) slots.push({ target: node.instances[index], name, least, sought, most, taken: 0 });
  return slots;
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
exports.slotsOf = slotsOf;
exports.siteOf = siteOf;
exports.withinInstanceLimit = withinInstanceLimit;
