// Operations' inputs as environment variables, and which of them are secrets.
'use strict';

const { evaluate, find, fingerprint, mask } = require('partitura');
const { memoized } = require('../../base/tables');
const { variableName } = require('./names');
const { fail, quoted } = require('./problems');
const { productValues } = require('./products');
const { utf8 } = require('./text');
const { lifecycleOf } = require('./topology');
const { read, textOf } = require('./values');

/** @import { Component, Input } from './model' */

// About what Linux allows one variable.
const LONGEST = 128 * 1024 - 2;
const GETTERS = ['tosca.function.get_input', 'tosca.function.get_property', 'tosca.function.get_attribute'];
const MASK = '********';

/**
 * Sets `component.inputs`. On a second call only their texts change: asking the host for secrets
 * after a write would cost time for the whole graph.
 * @param {Component} component
 */
function readInputs(component) {
  for (const operation of component.operations.keys()) store(component, operation, operationValues(component, operation));
  const product = productValues(component, isSecret);
  if (product !== undefined) store(component, 'product', product);
}

/**
 * @param {Component} component
 * @param {string} operation
 * @returns {[string, any, boolean][]} The interface's inputs and its own, as `store` takes them.
 */
function operationValues(component, operation) {
  const shared = lifecycleOf(component.node)?.inputs ?? {};
  const own = component.operations.get(operation)?.inputs ?? {};
  const isFirst = !component.inputs.has(operation);
  const names = Object.keys(shared);
  for (const name of Object.keys(own)) if (!(name in shared)) names.push(name);
  /** @type {[string, any, boolean][]} */
  const values = [];
  for (const name of names) {
    const value = name in own ? own[name] : shared[name];
    values.push([name, readInput(component, value, describe(name, operation)), isFirst && readsSecret(component, value)]);
  }
  return values;
}

/**
 * @param {string} input
 * @param {string} operation
 * @returns {string}
 */
function describe(input, operation) {
  return `input ${quoted(input)} of ${operation}`;
}

/**
 * @param {Component} component
 * @param {Value} value
 * @param {string} what
 * @returns {any}
 */
function readInput(component, value, what) {
  const plain = read(component, value, what);
  if (plain === undefined) return undefined;
  for (let index = 1; index < (component.node.instances?.length ?? 1); index++) {
    if (fingerprint(read(component, value, what, { vertex: component.id, index }) ?? null) === fingerprint(plain)) continue;
    fail(component, 'unsupported', `${what} differs between its instances, but a pod's replicas are all alike`);
    break;
  }
  if (typeof plain !== 'number') return plain;
  // JavaScript cannot tell 1.0 from 1.
  const call = { name: 'tosca.function.concat', arguments: [value] };
  return evaluate({ $functionCall: call }, { vertex: component.id }).value ?? plain;
}

/**
 * @param {string} name
 * @param {any} plain
 * @returns {boolean}
 */
function isSecret(name, plain) {
  const named = { [name]: plain };
  return fingerprint(mask(named)) !== fingerprint(named);
}

const isSecretName = memoized((/** @type {string} */ name) => isSecret(name, ''));

/**
 * A function can cut or encode a secret, and the result is then not known by its text.
 * @param {Component} component
 * @param {Value} value
 * @returns {boolean}
 */
function readsSecret(component, value) {
  if (value?.$functionCall === undefined && value?.$list === undefined && value?.$map === undefined) return false;
  for (const reading of find(value, '$functionCall')) {
    const call = reading.$functionCall;
    if (!GETTERS.includes(call.name)) continue;
    const name = call.arguments?.at(-1)?.$primitive;
    if (typeof name === 'string' && isSecretName(name)) return true;
    // A secret may be read under another name, or as a field of one.
    const text = reading === value ? undefined : evaluate(reading, { vertex: component.id }).value;
    if (typeof text === 'string' && text !== MASK && mask(text) === MASK) return true;
  }
  return false;
}

/**
 * @param {Component} component
 * @param {string} operation
 * @param {[string, any, boolean?][]} values Names, plain data, and whether it is known to be a secret.
 */
function store(component, operation, values) {
  const earlier = component.inputs.get(operation);
  /** @type {Map<string, string>} */
  const written = new Map();
  /** @type {Input[]} */
  const inputs = [];
  for (const [given, plain, known] of values) {
    if (plain === undefined) continue;
    const name = variableName(given);
    const text = textOf(plain);
    if (written.has(name)) fail(component, 'duplicate-name', `${describe(given, operation)} and ${quoted(written.get(name))} would both be the variable ${name}`);
    if (text.includes('\0')) fail(component, 'invalid-value', `${describe(given, operation)} has a NUL character, which an environment variable cannot hold`);
    if (text.length > LONGEST / 4 && name.length + utf8(text).length > LONGEST) {
      fail(component, 'limit', `${describe(given, operation)} is longer than the 128 KiB that an environment variable holds`);
    }
    written.set(name, given);
    const secret = earlier?.find((input) => input.name === name)?.secret ?? (known || isSecret(given, plain));
    inputs.push({ name, text, secret });
  }
  component.inputs.set(operation, inputs);
}

module.exports = { readInputs };
