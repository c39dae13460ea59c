// Reading a Clout's graph and its table of types.
'use strict';

const { clout, pluck } = require('partitura');

/** The path from a vertex or an edge to its kind. */
const KIND = ['metadata', 'puccini', 'kind'];

/**
 * @param {Vertex | Edge} entity
 * @returns {string}
 */
function kindOf(entity) {
  return entity.metadata.puccini.kind;
}

/**
 * @param {string} name
 * @returns {string} The ID of the node template's vertex.
 */
function nodeID(name) {
  return `node:${name}`;
}

/**
 * @param {string} kind
 * @returns {[string, Vertex][]} IDs and vertexes, in source order.
 */
function vertexesOfKind(kind) {
  const vertexes = clout.vertexes;
  const kinds = pluck(vertexes, ['*', ...KIND]) ?? [];
  const ids = Object.keys(vertexes);
  /** @type {[string, Vertex][]} */
  const found = [];
  for (let at = 0, count = ids.length; at < count; at++) {
    // Where the kind is missing, the view says what is wrong.
    if ((kinds[at] ?? kindOf(vertexes[ids[at]])) === kind) found.push([ids[at], vertexes[ids[at]]]);
  }
  return found;
}

/**
 * @param {Vertex} vertex
 * @returns {Edge<RelationshipEdge>[]}
 */
function relationshipsOf(vertex) {
  return vertex.edgesOut.filter((edge) => kindOf(edge) === 'Relationship');
}

/**
 * Tells whether a type is the thing's own or one of its ancestors.
 * @param {Typed} typed
 * @param {string} typeName
 * @returns {boolean}
 */
function isA(typed, typeName) {
  return Object.hasOwn(typed.types, typeName);
}

/**
 * Returns the metadata of a new vertex or edge.
 * @param {string} kind
 * @param {string} [stage] The stage that derives it; none for source data.
 * @returns {Marks}
 */
function marks(kind, stage) {
  const puccini = { version: '1.0', kind };
  return stage === undefined ? { puccini } : { puccini, partitura: { derived: stage } };
}

/**
 * Finds the nearest definition along a type's ancestry: the entry `name` of
 * `section`, or without a name the nearest `section` that is set.
 * @param {string} family Such as "nodes" or "capabilities".
 * @param {string | undefined} typeName
 * @param {string} section Such as "requirements" or "validSourceTypes".
 * @param {string} [name]
 * @returns {any} Undefined if no ancestor has it.
 */
function typeMember(family, typeName, section, name) {
  const types = clout.properties.tosca.definitions[family];
  // A damaged Clout can have a loop of parents.
  const seen = new Set();
  for (let at = typeName; at !== undefined && !seen.has(at) && Object.hasOwn(types, at); at = types[at].parent) {
    seen.add(at);
    if (!Object.hasOwn(types[at], section)) continue;
    const members = types[at][section];
    if (name === undefined) return members;
    if (Object.hasOwn(members, name)) return members[name];
  }
  return undefined;
}

module.exports = { KIND, kindOf, nodeID, vertexesOfKind, relationshipsOf, isA, marks, typeMember };
