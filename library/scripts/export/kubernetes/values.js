// Reading and setting a node's values.
'use strict';

const { clout, evaluate } = require('partitura');
const { missingInput } = require('../../base/known');
const { reportOnce } = require('../../base/problems');
const { concealed } = require('../../base/secrets');
const { fail, quoted } = require('./problems');

/** @import { Component } from './model' */

const MASK = '********';

/**
 * @param {Component} component
 * @param {Value | undefined} value
 * @param {string} what Its name for a message, such as `property "port"`.
 * @param {Site} [site]
 * @returns {any} Undefined if it is not set, or after reporting why it has no value.
 */
function readAny(component, value, what, site) {
  if (value === undefined || value === null) return undefined;
  // Most values are literals, and asking the host makes several objects.
  const literal = value.$primitive;
  if (typeof literal === 'string' || typeof literal === 'number' || typeof literal === 'boolean') return literal;
  const { value: result, unknown, problem } = evaluate(value, site ?? { vertex: component.id });
  if (problem !== undefined) reportOnce({ ...problem, severity: 'error' });
  if (unknown === undefined) return result ?? undefined;
  const call = value.$functionCall;
  const location = call?.url === undefined ? undefined : { url: call.url, row: call.row ?? 0, column: call.column ?? 0 };
  const needs = `${what} needs the ${unknown.reason} ${quoted(unknown.name)}`;
  if (unknown.reason === 'input') {
    const { lack, hint } = missingInput(unknown);
    fail(component, 'unbound-input', `${needs}, which ${lack}`, { location, hint });
  } else {
    fail(component, 'missing-value', `${needs}, which has no value before the application runs`, { location });
  }
  return undefined;
}

/**
 * @param {string} name
 * @param {Value} value
 * @param {Site} site
 * @returns {boolean} Whether it is a secret, or one flows into it.
 */
function holdsSecret(name, value, site) {
  const shown = value?.$primitive ?? evaluate(value, { ...site, masked: true }).value;
  return textOf(concealed(name, shown) ?? null).includes(MASK);
}

/** @type {typeof readAny} For what will stand outside a Secret. */
const read = (component, value, what, site) => {
  const plain = readAny(component, value, what, site);
  if (typeof plain === 'string' && value?.$primitive === undefined && holdsSecret('text', /** @type {Value} */ (value), site ?? { vertex: component.id })) {
    fail(component, 'unsupported', `${what} is made from a secret, and would be written where anyone can read it`, {
      hint: 'if it is no secret, give its definition the metadata "sensitive: false"',
    });
  }
  return plain;
};

/**
 * @param {Component} component
 * @param {string} name
 * @param {typeof read} [reader]
 * @returns {any}
 */
function property(component, name, reader = read) {
  return reader(component, component.node.properties[name], `property "${name}"`);
}

/**
 * @param {Component} component
 * @param {string} capability
 * @param {string} name
 * @param {typeof read} [reader]
 * @returns {any}
 */
function capabilityProperty(component, capability, name, reader = read) {
  const value = component.node.capabilities[capability]?.properties[name];
  return value === undefined ? undefined : reader(component, value, `property "${name}" of capability ${quoted(capability)}`);
}

/**
 * Each write empties the host's caches, so callers make all of theirs in a row.
 * @param {Named<any>} holder
 * @param {string} name
 * @param {string | number} plain
 */
function assign(holder, name, plain) {
  holder[name] = clout.metadata.partitura.coerced ? plain : { $primitive: plain };
}

/**
 * @param {any} plain
 * @returns {string} A scalar as `concat` sees it, and a list or a map as JSON.
 */
function textOf(plain) {
  if (typeof plain !== 'object') return String(plain);
  return plain?.$string ?? toJSON(plain);
}

/**
 * JSON.stringify refuses large integers.
 * @param {any} plain
 * @returns {string}
 */
function toJSON(plain) {
  if (typeof plain === 'bigint') return String(plain);
  if (typeof plain !== 'object' || plain === null) return JSON.stringify(plain);
  if (Array.isArray(plain)) return `[${plain.map(toJSON).join(',')}]`;
  if (typeof plain.$string === 'string') return JSON.stringify(plain.$string);
  return `{${Object.keys(plain).map((key) => `${JSON.stringify(key)}:${toJSON(plain[key])}`).join(',')}}`;
}

module.exports = { read, readAny, holdsSecret, property, capabilityProperty, assign, textOf };
