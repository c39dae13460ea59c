// The nodes of the Clout, their instances and their capabilities, as the resolver works on them.
'use strict';

const { clout } = require('partitura');
const { kindOf } = require('../graph/graph');

/** @import { Instance, Node, Slot, Topology } from './model' */

/**
 * @param {(node: Node) => number} countOf How many instances a node with a count has.
 * @returns {Topology}
 */
function readTopology(countOf) {
  /** @type {Topology} */
  const topology = { nodes: [], byID: new Map(), demands: [], wanting: [], fits: new Map() };
  const { nodes, byID } = topology;
  const vertexes = clout.vertexes;
  const substitutions = [];
  for (const id of Object.keys(vertexes)) {
    const vertex = vertexes[id];
    const kind = kindOf(vertex);
    if (kind === 'NodeTemplate' || kind === 'SubstitutedNode') {
      const node = readNode(id, vertex, nodes.length);
      nodes.push(node);
      byID.set(id, node);
    } else if (kind === 'Substitution') {
      substitutions.push(vertex);
    }
  }
  for (const substitution of substitutions) expose(substitution, byID);

  const counted = nodes.filter((node) => node.counted);
  const counts = counted.map(countOf);
  if (counted.length > 0 && require('./counts').withinInstanceLimit(counted, counts)) {
    counted.forEach((node, at) => {
      node.instances = Array.from({ length: counts[at] }, (_, index) => ({ node, index, groups: [] }));
    });
  }
  for (const node of nodes) findWanting(node, topology.wanting);
  return topology;
}

/**
 * @param {string} id
 * @param {Vertex<NodeTemplate>} vertex
 * @param {number} order
 * @returns {Node}
 */
function readNode(id, vertex, order) {
  const template = vertex.properties;
  /** @type {Node} */
  const node = {
    id,
    name: template.name,
    vertex,
    template,
    type: template.type ?? id,
    part: template.part,
    order,
    counted: template.count !== undefined,
    instances: [],
    slots: undefined,
    exposed: undefined,
  };
  if (!node.counted) node.instances.push({ node, index: undefined, groups: [] });
  return node;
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

module.exports = { readTopology, slotsOf, isStandIn, isAbstract, siteOf };
