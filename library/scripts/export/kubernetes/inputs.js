// Operations' inputs as environment variables, and which of them are secrets.
'use strict';

const { evaluate, fingerprint, mask } = require('partitura');
const { concealed } = require('../../base/secrets');
const { variableName } = require('./names');
const { fail, quoted } = require('./problems');
const { productValues } = require('./products');
const { utf8 } = require('./text');
const { lifecycleOf } = require('./topology');
const { read, textOf } = require('./values');

/** @import { Component, Input } from './model' */

// About what Linux allows one variable.
const LONGEST = 128 * 1024 - 2;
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
    values.push([name, readInput(component, value, describe(name, operation)), isFirst && holdsSecret(component, name, value)]);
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

/**
 * @param {Component} component
 * @param {string} name
 * @param {Value} value
 * @returns {boolean} Whether it is a secret, or one flows into it.
 */
function holdsSecret(component, name, value) {
  const shown = value?.$primitive ?? evaluate(value, { vertex: component.id, masked: true }).value;
  return JSON.stringify(concealed(name, shown) ?? null).includes(MASK);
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
    const secret = earlier?.find((input) => input.name === name)?.secret ?? (operation === 'product' ? known || isSecret(given, plain) : known === true);
    inputs.push({ name, text, secret });
  }
  component.inputs.set(operation, inputs);
}

module.exports = { readInputs };
