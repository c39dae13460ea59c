// Builds the values that joining Clouts writes.
'use strict';

const { isMap } = require('../base/plain');

const FUNCTION_PREFIX = 'tosca.function.';

/**
 * @param {Plain} plain
 * @returns {Value}
 */
function primitive(plain) {
  return { $primitive: plain };
}

/**
 * @param {string} name A built-in function.
 * @param {Value[]} values Its arguments.
 * @param {Partial<SourceLocation>} [at]
 * @returns {Value}
 */
function call(name, values, at) {
  return { $functionCall: { name: FUNCTION_PREFIX + name, arguments: values, url: at?.url, row: at?.row, column: at?.column } };
}

/**
 * @param {'get_property' | 'get_attribute'} name
 * @param {(string | number)[]} path Starts with a node's name.
 * @param {SourceLocation} [at]
 * @returns {Value}
 */
function read(name, path, at) {
  return call(name, path.map(primitive), at);
}

/**
 * @param {Plain} plain
 * @returns {Value}
 */
function fromPlain(plain) {
  if (Array.isArray(plain)) return { $list: plain.map(fromPlain) };
  // Quantities, versions and timestamps are maps too.
  if (!isMap(plain) || '$string' in plain) return primitive(plain);
  return { $map: Object.keys(plain).map((key) => ({ $key: primitive(key), ...fromPlain(plain[key]) })) };
}

/**
 * Gives a node and its capabilities the properties that another has, as calls that read them.
 * @param {NodeTemplate} node
 * @param {NodeTemplate} other
 * @param {(string | Value)[]} start The path to the other.
 */
function readThrough(node, other, start) {
  /** @type {(values: Named<Value>, path: string[]) => any} */
  const reading = (values, path) => new Map(Object.keys(values).map((name) => {
    return [name, call('get_property', [...start, ...path, name].map((step) => (typeof step === 'string' ? primitive(step) : step)), node.location)];
  }));
  node.properties = reading(other.properties, []);
  for (const [name, capability] of Object.entries(node.capabilities)) capability.properties = reading(other.capabilities[name].properties, ['CAPABILITY', name]);
}

module.exports = { FUNCTION_PREFIX, primitive, call, read, fromPlain, readThrough };
