// Makes Relationship edges.
'use strict';

const { copy } = require('partitura');
const { marks } = require('../graph/graph');

/** @import { Demand, Group, Node, Shape, Slot } from './model' */

// What is a view already goes into the Clout without being converted again.
const RELATIONSHIP = copy(marks('Relationship', 'resolve'));

/**
 * Makes an edge between two nodes that have no count.
 * @param {Node} target
 * @param {string} capability
 * @param {Shape} shape
 * @param {number} position
 * @returns {Edge<RelationshipEdge>}
 */
function edgeTo(target, capability, shape, position) {
  const key = `${position} ${capability}`;
  let properties = shape.edges.get(key);
  if (properties === undefined) {
    properties = copy(/** @type {RelationshipEdge} */ ({ name: shape.name, requirement: position, capability, ...shape.relationship }));
    shape.edges.set(key, properties);
  }
  return { metadata: RELATIONSHIP, properties, targetID: target.id };
}

/**
 * @param {Demand} demand
 * @param {Slot} slot
 * @returns {Edge<RelationshipEdge>}
 */
function edgeOf({ shape, position, source }, { name, target }) {
  if (source.index === undefined && target.index === undefined) return edgeTo(target.node, name, shape, position);
  /** @type {any} */
  const properties = { name: shape.name, requirement: position, capability: name, sourceIndex: source.index, targetIndex: target.index };
  return { metadata: RELATIONSHIP, properties: Object.assign(properties, shape.relationship), targetID: target.node.id };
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
  const demands = groups.length === 1 ? groups[0].demands : inRequirementOrder(groups);
  for (let at = 0; at < demands.length; at++) {
    const demand = demands[at];
    const slots = demand.count > 1 ? demand.chosen.toSorted(inSourceOrder) : demand.chosen;
    for (let made = 0; made < slots.length; made++) edges.push(edgeOf(demand, slots[made]));
  }
}

/**
 * @param {Group[]} groups
 * @returns {Demand[]}
 */
function inRequirementOrder(groups) {
  return groups.flatMap((group) => group.demands).sort((a, b) => a.position - b.position);
}

module.exports = { edgeTo, edgeOf, inSourceOrder, appendEdges };
