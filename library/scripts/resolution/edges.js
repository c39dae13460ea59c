// Writes instances and Relationship edges into the Clout.
'use strict';

const { marks } = require('../graph/graph');

/** @import { Demand, Group, Node, Slot, Topology } from './model' */

const RELATIONSHIP = marks('Relationship', 'resolve');

/**
 * @param {Demand} demand
 * @param {Slot} slot
 * @returns {Edge<RelationshipEdge>}
 */
function edgeOf({ shape, position, source }, { name, target }) {
  /** @type {any} */
  const properties = { name: shape.name, requirement: position, capability: name };
  if (source.index !== undefined) properties.sourceIndex = source.index;
  if (target.index !== undefined) properties.targetIndex = target.index;
  Object.assign(properties, shape.relationship);
  return { metadata: RELATIONSHIP, properties, targetID: target.node.id };
}

/**
 * @param {Slot} a
 * @param {Slot} b
 * @returns {number}
 */
function inSourceOrder({ target: a }, { target: b }) {
  return a.node.order - b.node.order || (a.index ?? 0) - (b.index ?? 0);
}

/**
 * Appends the edges of the groups, in the order of the requirements and then of the targets.
 * @param {Edge[]} edges
 * @param {Group[]} groups Of one instance.
 */
function appendEdges(edges, groups) {
  if (groups.length === 0) return;
  let demands = groups[0].demands;
  if (groups.length > 1) demands = groups.flatMap((group) => group.demands).sort((a, b) => a.position - b.position);
  for (const demand of demands) {
    for (const slot of demand.count > 1 ? demand.chosen.toSorted(inSourceOrder) : demand.chosen) edges.push(edgeOf(demand, slot));
  }
}

/**
 * Writes what is known before anything is chosen, so that filters can read through it.
 * @param {Topology} topology
 * @returns {{ node: Node, kept: number }[]} The nodes that have more to come, and how many edges they had before.
 */
function writeSettled(topology) {
  const unfinished = [];
  for (const node of topology.nodes) {
    if (node.counted) node.template.instances = node.instances.map((_, index) => ({ index }));
    /** @type {Edge[]} */
    const edges = [];
    let finished = true;
    for (const { groups } of node.instances) {
      const settled = groups.filter((group) => group.settled);
      if (settled.length < groups.length) finished = false;
      appendEdges(edges, settled);
    }
    if (finished && edges.length === 0) continue;
    const kept = node.vertex.edgesOut.length;
    if (edges.length > 0) replaceEdges(node, kept, edges);
    if (!finished) unfinished.push({ node, kept });
  }
  return unfinished;
}

/** @param {{ node: Node, kept: number }} unfinished */
function writeChosen({ node, kept }) {
  /** @type {Edge[]} */
  const edges = [];
  for (const { groups } of node.instances) appendEdges(edges, groups);
  replaceEdges(node, kept, edges);
}

/**
 * @param {Node} node
 * @param {number} kept How many of the node's edges stay.
 * @param {Edge[]} edges
 */
function replaceEdges({ vertex }, kept, edges) {
  vertex.edgesOut = kept === 0 ? edges : vertex.edgesOut.slice(0, kept).concat(edges);
}

module.exports = { edgeOf, inSourceOrder, appendEdges, writeSettled, writeChosen };
