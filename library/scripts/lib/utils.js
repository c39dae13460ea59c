// tosca.lib.utils, for scripts that were written for Puccini.
'use strict';

const { nodeID } = require('../graph/graph');
const { clout, evaluateAt } = require('./puccini/clout');
const graph = require('./puccini/graph');
const { deepEqual, isCollection } = require('./puccini/plain');

/** @typedef {{site: any, source: any, target: any}} Place The `this` of a function. */

/**
 * @param {any} entity A vertex or an edge.
 * @param {string} [kind]
 * @returns {boolean}
 */
function isTosca(entity, kind) {
  const marks = graph.peekMetadata(entity)?.puccini;
  return marks?.version === '1.0' && (kind === undefined || marks.kind === kind);
}

/**
 * @param {any} vertex
 * @param {string} [typeName]
 * @returns {boolean}
 */
function isNodeTemplate(vertex, typeName) {
  return isTosca(vertex, 'NodeTemplate') && (typeName === undefined || Object.hasOwn(vertex.properties.types, typeName));
}

/**
 * @param {any} vertex
 * @param {string} kind
 * @returns {any[]} The edges of that kind.
 */
function edgesOf(vertex, kind) {
  return vertex.edgesOut.filter((/** @type {any} */ edge) => isTosca(edge, kind));
}

/**
 * @param {any} group A vertex.
 * @returns {any[]} Node templates, which are the properties of their vertexes.
 */
function getGroupMembers(group) {
  return edgesOf(group, 'Member').map((edge) => edge.target.properties);
}

/**
 * @param {any} policy A vertex.
 * @returns {any[]} Node templates, those of groups too.
 */
function getPolicyTargets(policy) {
  return [
    ...edgesOf(policy, 'NodeTemplateTarget').map((edge) => edge.target.properties),
    ...edgesOf(policy, 'GroupTarget').flatMap((edge) => getGroupMembers(edge.target)),
  ];
}

/**
 * @param {any} vertex
 * @returns {any} The vertex of its host.
 */
function getHost(vertex) {
  const hosting = edgesOf(vertex, 'Relationship').find(({ properties: { types } }) =>
    Object.hasOwn(types, 'tosca::HostedOn') || Object.values(types).some((type) => type.metadata?.role === 'host'));
  if (hosting === undefined) throw new Error(`node "${vertex.properties.name}" has no host`);
  return hosting.target;
}

/**
 * @this {Place}
 * @param {string} name A node's, or a keyword.
 * @returns {any} A vertex or an edge.
 */
function getModelableEntity(name) {
  let found;
  if (name === 'SELF') found = this.site;
  else if (name === 'SOURCE') found = this.source;
  else if (name === 'TARGET') found = this.target;
  else if (name === 'HOST') found = this.site && getHost(this.site);
  else found = graph.vertex(nodeID(name));
  if (!found) throw new Error(`there is no "${name}" here`);
  return found;
}

/**
 * @this {Place}
 * @param {string} singular "property" or "attribute".
 * @param {string} _plural
 * @param {ArrayLike<Plain>} path The arguments of get_property.
 * @returns {any}
 */
function getNestedValue(singular, _plural, path) {
  const steps = Array.from(path, (step) => ({ $primitive: step }));
  return evaluateAt({ $functionCall: { name: `tosca.function.get_${singular}`, arguments: steps } }, this.site);
}

/**
 * @param {string} name
 * @param {Plain} value
 * @returns {boolean} Whether there is such an output.
 */
function setOutputValue(name, value) {
  const { outputs } = clout.properties.tosca;
  if (!Object.hasOwn(outputs, name)) return false;
  outputs[name] = clout.metadata.partitura.coerced ? value : { $primitive: value };
  return true;
}

/**
 * The entry has no time, so that equal runs give equal bytes.
 * @param {string} description
 */
function addHistory(description) {
  clout.metadata.history = [...(clout.metadata.history ?? []), { description }];
}

/**
 * @param {any} value
 * @returns {any}
 */
function getComparable(value) {
  return value?.$number ?? value?.$string ?? value ?? null;
}

/**
 * @param {any} value
 * @returns {number}
 */
function getLength(value) {
  const measured = value.$string ?? value;
  return typeof measured === 'string' || Array.isArray(measured) ? measured.length : Object.keys(measured).length;
}

/**
 * @param {any} a
 * @param {any} b
 * @returns {number} -1, 0 or 1.
 */
function compare(a, b) {
  const comparer = a?.$comparer ?? b?.$comparer;
  if (comparer !== undefined && comparer !== 'tosca.comparer.version') return Number(clout.call(comparer, 'compare', [a, b]));
  const operands = [a, b].map((value) => ({ $primitive: comparer === undefined ? getComparable(value) : value }));
  /** @param {string} name */
  const holds = (name) => evaluateAt({ $functionCall: { name: `tosca.function.${name}`, arguments: operands } }, null);
  if (holds('equal')) return 0;
  return holds('less_than') ? -1 : 1;
}

/**
 * @param {unknown} value
 * @returns {boolean}
 */
function isPrimitive(value) {
  return !isCollection(value);
}

module.exports = {
  isTosca, isNodeTemplate, getGroupMembers, getPolicyTargets, getHost, getModelableEntity, getNestedValue,
  setOutputValue, addHistory, getComparable, getLength, compare, deepEqual, isPrimitive,
};
