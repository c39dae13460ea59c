// Operations' inputs as environment variables, and which of them are secrets.
'use strict';

const { evaluate, fingerprint, mask } = require('partitura');
const { addTo } = require('../../base/lists');
const { variableName } = require('./names');
const { fail, quoted } = require('./problems');
const { productValues } = require('./products');
const { utf8 } = require('./text');
const { lifecycleOf } = require('./topology');
const { holdsSecret, readAny, textOf } = require('./values');

/** @import { Call, Component, Input } from './model' */

// About what Linux allows one variable.
const LONGEST = 128 * 1024 - 2;

/**
 * Sets `component.inputs`. On a second call only their texts change: asking the host for secrets
 * after a write would cost time for the whole graph.
 * @param {Component} component
 */
function readInputs(component) {
  const { inputs } = component;
  for (const name of component.operations.keys()) inputs.set(name, variablesOf(component, name, operationValues(component, name), inputs.get(name)));
  const product = productValues(component, isSecret);
  if (product !== undefined) inputs.set('product', variablesOf(component, 'product', product, inputs.get('product')));
}

/**
 * @param {Component} component
 * @param {string} operation
 * @returns {[string, any, boolean][]} As `variablesOf` takes them.
 */
function operationValues(component, operation) {
  const isFirst = !component.inputs.has(operation);
  const site = { vertex: component.id };
  /** @type {[string, any, boolean][]} */
  const values = [];
  for (const [name, value] of givenTo(lifecycleOf(component.node), component.operations.get(operation))) {
    values.push([name, readInput(component, value, describe(name, operation)), isFirst && holdsSecret(name, value, site)]);
  }
  return values;
}

/**
 * @param {Interface | undefined} holder
 * @param {Operation | undefined} operation
 * @returns {[string, Value][]} The interface's inputs and the operation's own.
 */
function givenTo(holder, operation) {
  const shared = holder?.inputs ?? {};
  const own = operation?.inputs ?? {};
  const names = Object.keys(shared);
  for (const name of Object.keys(own)) if (!(name in shared)) names.push(name);
  return names.map((name) => [name, name in own ? own[name] : shared[name]]);
}

/**
 * Sets the runs of each. One Service stands for all instances of the far end, so those that give equal inputs share a run.
 * @param {readonly Call[]} calls
 */
function readCalls(calls) {
  for (const call of calls) {
    /** @type {Map<number | undefined, Call['runs']>} By the instance that they would run on. */
    const byInstance = new Map();
    for (const edge of call.edges) {
      const { sourceIndex, targetIndex } = edge.properties;
      const [index, farIndex] = call.onTarget ? [targetIndex, sourceIndex] : [sourceIndex, targetIndex];
      addTo(byInstance, index, { inputs: callInputs(call, edge), farIndex });
    }
    const [first, ...others] = [...byInstance.values()].map((runs) => new Map(runs.map((run) => [JSON.stringify(run.inputs), run])));
    call.runs = first.size === 1 ? [{ inputs: [...first.values()][0].inputs }] : [...first.values()];
    if (others.every((runs) => runs.size === first.size && [...runs.keys()].every((key) => first.has(key)))) continue;
    fail(call.onTarget ? call.target : call.source, 'unsupported', `the inputs of ${call.name} differ between its instances, but a pod's replicas are all alike`, {
      location: call.operation.location,
    });
  }
}

/**
 * @param {Call} call
 * @param {Edge<RelationshipEdge>} edge
 * @returns {Input[]}
 */
function callInputs({ source, interfaceName, name: operation, runs }, edge) {
  const holder = edge.properties.interfaces[interfaceName];
  const site = { vertex: source.id, index: edge.properties.sourceIndex, edge };
  const what = `${operation} of its requirement ${quoted(edge.properties.name)}`;
  /** @type {[string, any, boolean][]} */
  const values = givenTo(holder, holder.operations[operation]).map(([name, value]) => [
    name, spelled(readAny(source, value, describe(name, what), site), value, site), runs.length === 0 && holdsSecret(name, value, site),
  ]);
  return variablesOf(source, what, values, runs[0]?.inputs);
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
  const plain = readAny(component, value, what);
  if (plain === undefined) return undefined;
  for (let index = 1; index < (component.node.instances?.length ?? 1); index++) {
    if (fingerprint(readAny(component, value, what, { vertex: component.id, index }) ?? null) === fingerprint(plain)) continue;
    fail(component, 'unsupported', `${what} differs between its instances, but a pod's replicas are all alike`);
    break;
  }
  return spelled(plain, value, { vertex: component.id });
}

/**
 * @param {any} plain
 * @param {Value} value What it was read from.
 * @param {Site} site
 * @returns {any} A number as text, since JavaScript cannot tell 1.0 from 1, and all else as it is.
 */
function spelled(plain, value, site) {
  if (typeof plain !== 'number') return plain;
  const call = { name: 'tosca.function.concat', arguments: [value] };
  return evaluate({ $functionCall: call }, site).value ?? plain;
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
 * @param {string} operation
 * @param {[string, any, boolean?][]} values Names, plain data, and whether it is known to be a secret.
 * @param {Input[] | undefined} earlier What an earlier reading gave.
 * @returns {Input[]}
 */
function variablesOf(component, operation, values, earlier) {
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
  return inputs;
}

module.exports = { readInputs, readCalls };
