// How messages name instances, capabilities and requirements.
'use strict';

/** @import { Instance, Node, Slot } from './model' */

/**
 * @param {Instance} instance
 * @returns {string} Such as `web` or `web[2]`.
 */
function instanceName({ node, index }) {
  return index === undefined ? node.name : `${node.name}[${index}]`;
}

/**
 * @param {Slot} slot
 * @returns {string}
 */
function slotName({ target, name }) {
  return `capability "${name}" of node "${instanceName(target)}"`;
}

/**
 * @param {Instance} source
 * @param {number} position
 * @returns {string}
 */
function requirementName(source, position) {
  return `requirement "${source.node.template.requirements[position].name}" of node "${instanceName(source)}"`;
}

/**
 * @param {Node} node
 * @param {number} position
 * @returns {SourceLocation | undefined} The requirement's place.
 */
function placeOf({ template }, position) {
  return template.requirements[position].location ?? template.location;
}

module.exports = { instanceName, slotName, requirementName, placeOf };
