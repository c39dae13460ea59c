// Reading whole ancestries from a Clout's table of types.
'use strict';

const { clout } = require('partitura');

/**
 * @param {string} family Such as "nodes" or "capabilities".
 * @param {string | undefined} typeName
 * @param {Clout} [root]
 * @returns {[string, any][]} The names and definitions of the type and its ancestors, nearest first.
 */
function ancestry(family, typeName, root = clout) {
  const types = root.properties.tosca.definitions[family];
  // A damaged Clout can have a loop of parents.
  /** @type {Map<string, any>} */
  const found = new Map();
  for (let name = typeName; name !== undefined && name in types && !found.has(name); name = types[name].parent) found.set(name, types[name]);
  return Array.from(found);
}

/**
 * @param {string} family
 * @param {string | undefined} typeName
 * @param {string} section Such as "properties" or "requirements".
 * @returns {Map<string, any>} The nearest definition of each member.
 */
function membersOf(family, typeName, section) {
  return new Map(ancestry(family, typeName).reverse().flatMap(([, type]) => Object.entries(type[section])));
}

module.exports = { ancestry, membersOf };
