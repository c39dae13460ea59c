// Builds the values that joining Clouts writes.
'use strict';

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

module.exports = { FUNCTION_PREFIX, primitive, call, read };
