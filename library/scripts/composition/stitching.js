// Moves the pointers of a substitution mapping to the node that it implements. Resolution follows them.
'use strict';

const { clout, report } = require('partitura');
const { isA, kindOf, marks } = require('../graph/graph');
const { filterOf } = require('./filter');
const { addRequirement, markExposed } = require('./requirements');

/** @import { Part } from './model' */

const KEPT_POINTERS = new Set(['CapabilityPointer', 'RequirementPointer', 'InterfacePointer', 'InterfaceWorkflowPointer']);

/**
 * @param {Vertex<NodeTemplate>} vertex
 * @param {Vertex} mapping
 * @param {Part} part
 */
function stitch(vertex, mapping, part) {
  const node = vertex.properties;
  node.substitution = { ...filterOf(mapping.properties, node), location: mapping.properties.location };
  vertex.edgesOut = mapping.edgesOut.filter((pointer) => KEPT_POINTERS.has(kindOf(pointer)));
  markExposed(part);
  for (const { targetID, properties } of pointersOf(vertex, 'RequirementPointer')) {
    // A selectable node that a requirement is mapped to only holds the place of that requirement's target.
    if (properties.target === undefined) clout.vertexes[targetID].metadata.puccini.kind = 'SubstitutedNode';
  }
  const inner = part.nodes.filter((id) => kindOf(clout.vertexes[id]) === 'NodeTemplate');
  mapFeature(vertex, inner);
  mapRest(vertex, inner);
}

/**
 * @param {Vertex} vertex
 * @param {string} kind
 * @returns {Edge[]}
 */
function pointersOf(vertex, kind) {
  return vertex.edgesOut.filter((edge) => kindOf(edge) === kind);
}

/**
 * What depends on the node as a whole depends on all that implements it.
 * @param {Vertex<NodeTemplate>} vertex
 * @param {string[]} inner
 */
function mapFeature(vertex, inner) {
  const name = 'feature' in vertex.properties.capabilities ? 'feature' : '';
  if (pointersOf(vertex, 'CapabilityPointer').some((pointer) => pointer.properties.name === name)) return;
  for (const targetID of inner) {
    const target = 'feature' in clout.vertexes[targetID].properties.capabilities ? 'feature' : '';
    vertex.edgesOut.push({ metadata: marks('CapabilityPointer'), properties: { name, target }, targetID });
  }
}

/**
 * Deals with the requirements that the mapping does not name.
 * @param {Vertex<NodeTemplate>} vertex
 * @param {string[]} inner The IDs of the nodes that implement it.
 */
function mapRest(vertex, inner) {
  const node = vertex.properties;
  const mapped = new Set(pointersOf(vertex, 'RequirementPointer').map((pointer) => pointer.properties.name));
  for (const requirement of node.requirements) {
    const { name, relationship, location } = requirement;
    if (mapped.has(name)) continue;
    if (requirement.implicit) {
      // The implementation provides it inside.
      requirement.exposed = true;
    } else if (name === 'dependency' && (relationship === undefined || isA(relationship, 'tosca::DependsOn'))) {
      mapped.add(name);
      for (const targetID of inner) passDependency(vertex, targetID);
    } else {
      report({
        severity: 'warning',
        code: 'unmapped',
        message: `requirement "${name}" of node "${node.name}" is not mapped, so nothing in its implementation is related to the target`,
        location,
        notes: [{ message: 'the mappings are here', location: node.substitution?.location }],
      });
    }
  }
}

/**
 * @param {Vertex} vertex
 * @param {string} targetID
 */
function passDependency(vertex, targetID) {
  const name = 'dependency';
  const { properties: node } = clout.vertexes[targetID];
  const settings = { optional: true, exposed: true };
  if (addRequirement(node, name, settings) < 0) node.requirements.push({ name, ...settings });
  vertex.edgesOut.push({ metadata: marks('RequirementPointer'), properties: { name, target: name, mapping: 0 }, targetID });
}

module.exports = { stitch, mapRest, pointersOf };
