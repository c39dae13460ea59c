// Makes the -a arguments of a call or a notification inputs of its plan, with the types that the template gives them.
'use strict';

const { copy } = require('partitura');
const { reportOnce, suggestOrList } = require('../../base/problems');
const { ancestry } = require('../../graph/types');

const TEXT = { type: 'string' };

/**
 * @param {string} name
 * @returns {Value} Reads an argument. A run keeps them under such names, so that they hide no input of the topology.
 */
function argumentValue(name) {
  return { $functionCall: { name: 'tosca.function.get_input', arguments: [{ $primitive: `-a ${name}` }] } };
}

/**
 * @param {Clout} root
 * @param {NodeTemplate} node
 * @param {string} interfaceName
 * @returns {any[]} What the node's types and the interface's types say of it, nearest first.
 */
function layersOf(root, node, interfaceName) {
  const ofNode = ancestry('nodes', node.type, root).flatMap(([, type]) => type.interfaces[interfaceName] ?? []);
  const typeName = node.interfaces[interfaceName]?.type ?? ofNode.find((layer) => layer.type !== undefined)?.type;
  return ofNode.concat(ancestry('interfaces', typeName, root).map(([, type]) => type));
}

/**
 * @param {Clout} root
 * @param {NodeTemplate} node
 * @param {'operations' | 'notifications'} section
 * @returns {string[]} All that it has there, with or without an implementation, as INTERFACE.NAME.
 */
function declaredNames(root, node, section) {
  const interfaces = new Set([node, ...ancestry('nodes', node.type, root).map(([, type]) => type)].flatMap((holder) => Object.keys(holder.interfaces)));
  const names = Array.from(interfaces).flatMap((name) =>
    [node.interfaces[name] ?? [], ...layersOf(root, node, name)].flat().flatMap((layer) => Object.keys(layer[section]).map((own) => `${name}.${own}`)),
  );
  return Array.from(new Set(names));
}

/**
 * @param {Clout} root
 * @param {NodeTemplate} node
 * @param {string} interfaceName
 * @param {'operations' | 'notifications'} section
 * @param {string} name
 * @returns {Map<string, any>} The definition of each input. One that has a value already is not required.
 */
function inputsOf(root, node, interfaceName, section, name) {
  const inputs = new Map();
  for (const layer of layersOf(root, node, interfaceName).reverse()) {
    for (const holder of [layer, layer[section][name]]) for (const [input, definition] of Object.entries(holder?.inputs ?? {})) inputs.set(input, definition);
  }
  const own = node.interfaces[interfaceName];
  for (const input of [own, own?.[section][name]].flatMap((holder) => Object.keys(holder?.inputs ?? {}))) inputs.set(input, optional(inputs.get(input)));
  return inputs;
}

/**
 * @param {any} definition
 * @returns {any} One for an argument that may be left out. What has no type is text.
 */
function optional(definition) {
  const { required: _required, default: _default, fixed: _fixed, ...rest } = definition?.type === undefined ? TEXT : copy(definition);
  return rest;
}

/**
 * @param {Map<string, any>} known
 * @param {Named<string>} args
 * @param {string[]} options The arguments that the command takes for itself.
 * @param {string} what Whose arguments they are.
 * @returns {Named<any>} The plan's inputs: those that are given, and those that must be.
 */
function planInputs(known, args, options, what) {
  for (const name of Object.keys(args).filter((given) => !known.has(given) && !options.includes(given))) {
    reportOnce({ code: 'invalid-argument', message: `${what} has no argument "${name}"`, hint: suggestOrList(name, [...known.keys(), ...options], 'arguments') });
  }
  const wanted = Array.from(known).filter(([name, definition]) => Object.hasOwn(args, name) || (definition.required && definition.default === undefined));
  return Object.fromEntries(wanted.map(([name, definition]) => [name, Object.hasOwn(args, name) ? optional(definition) : copy(definition)]));
}

/**
 * @param {Named<any>} inputs A plan's.
 * @returns {Named<Value>} Inputs of a step, which hand them on.
 */
function handedOn(inputs) {
  return Object.fromEntries(Object.keys(inputs).map((name) => [name, argumentValue(name)]));
}

module.exports = { argumentValue, declaredNames, inputsOf, optional, planInputs, handedOn };
