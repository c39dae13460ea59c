// The nodes of the Clout, their instances and their capabilities, as the resolver works on them.
//
// Every compilation runs this for every node, and in goja each object, view and closure counts. So it
// reads whole columns from the host, and leaves the rest until it is asked for.
'use strict';

const { clout, pluck } = require('partitura');
const { kindOf } = require('../graph/graph');

/** @import { Instance, Node, Slot, Topology } from './model' */

/** What a node has unless it says otherwise. */
const NODE = {
  part: undefined,
  counted: false,
  bounded: false,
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

/**
 * @param {(node: Node) => number} countOf How many instances a node with a count has.
 * @returns {Topology}
 */
function readTopology(countOf) {
  /** @type {Topology} */
  const topology = { nodes: [], byID: new Map(), demands: [], wanting: [], relationships: 0, fits: new Map() };
  const { nodes, byID } = topology;
  const ids = Object.keys(clout.vertexes);
  const kinds = column('metadata', 'puccini', 'kind');
  const names = column('properties', 'name');
  const types = column('properties', 'type');
  const parts = column('properties', 'part');
  const counts = column('properties', 'count');
  const minimums = column('properties', 'capabilities', '*', 'minRelationshipCount');
  const maximums = column('properties', 'capabilities', '*', 'maxRelationshipCount');
  const edges = column('edgesOut', '*', 'targetID');
  const counted = [];
  const wanting = [];
  const substitutions = [];
  for (let order = 0; order < ids.length; order++) {
    const id = ids[order];
    if (kinds[order] === 'Substitution') substitutions.push(clout.vertexes[id]);
    if (kinds[order] !== 'NodeTemplate' && kinds[order] !== 'SubstitutedNode') continue;

    /** @type {Node} */
    const node = /** @type {any} */ ({ __proto__: NODE, id, name: names[order], type: types[order] ?? id, order, instances: [] });
    if (counts[order] === undefined) node.instances.push({ node, index: undefined, groups: NO_GROUPS });
    else counted.push(node);
    if (parts[order] !== undefined) node.part = parts[order];
    if (edges[order] !== undefined) node.ownEdges = edges[order].length;
    if ((minimums[order] ?? maximums[order]) !== undefined) node.bounded = true;
    if (minimums[order] !== undefined) wanting.push(node);
    nodes.push(node);
    byID.set(id, node);
  }
  for (const substitution of substitutions) expose(substitution, byID);
  if (counted.length > 0) multiply(counted, counted.map(countOf));
  for (const node of wanting) findWanting(node, topology.wanting);
  return topology;
}

/**
 * @param {Node[]} nodes
 * @param {number[]} counts
 */
function multiply(nodes, counts) {
  if (!require('./counts').withinInstanceLimit(nodes, counts)) return;
  nodes.forEach((node, at) => {
    node.counted = true;
    node.instances = Array.from({ length: counts[at] }, (_, index) => ({ node, index, groups: NO_GROUPS }));
  });
}

/**
 * @param {Vertex} substitution
 * @param {Map<string, Node>} byID
 */
function expose(substitution, byID) {
  for (const edge of substitution.edgesOut) {
    const kind = kindOf(edge);
    const node = byID.get(edge.targetID);
    if (node === undefined || (kind !== 'RequirementPointer' && kind !== 'CapabilityPointer')) continue;
    node.exposed ??= { requirements: new Set(), capabilities: new Set() };
    node.exposed[kind === 'RequirementPointer' ? 'requirements' : 'capabilities'].add(edge.properties.target);
  }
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
  node.slots ??= new Map();
  let slots = node.slots.get(name);
  if (slots === undefined) {
    /** @type {Capability | undefined} */
    const capability = node.template.capabilities[name];
    let sought = capability?.minRelationshipCount ?? 0;
    // What the outside world can reach may get its relationships from there.
    if (sought > 0 && (capability?.exposed || node.exposed?.capabilities.has(name) || isStandIn(node))) sought = 0;
    const least = sought > 0 && capability?.softMinimum ? 0 : sought;
    const most = Number(capability?.maxRelationshipCount ?? Infinity);
    slots = node.instances.map((target) => ({ target, name, least, sought, most, taken: 0 }));
    node.slots.set(name, slots);
  }
  return slots;
}

/**
 * Tells whether the node only stands for one outside the topology.
 * @param {Node} node
 * @returns {boolean}
 */
function isStandIn(node) {
  return node.template.directives.some((directive) => directive === 'select' || directive === 'selectable');
}

/**
 * Tells whether another topology is to implement the node.
 * @param {Node} node
 * @returns {boolean}
 */
function isAbstract(node) {
  return node.template.directives.some((directive) => directive === 'substitute' || directive === 'substitutable');
}

/**
 * @param {Instance} instance
 * @returns {Site}
 */
function siteOf({ node, index }) {
  return index === undefined ? { vertex: node.id } : { vertex: node.id, index };
}

module.exports = { column, readTopology, slotsOf, isStandIn, isAbstract, siteOf };
