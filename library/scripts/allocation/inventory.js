// Checks the form of an inventory, and takes its facts. Connection details are left behind.
'use strict';

const { locate, report } = require('partitura');
const { compareText, isInteger, isMap } = require('../base/plain');
const { suggestion } = require('../base/problems');
const { show, showPath } = require('../base/text');

/** @import { Offering, Provider } from './model' */
/** @typedef {(string | number)[]} Path */

const CONNECTION_KEYS = ['ssh', 'key', 'known_hosts', 'local', 'address', 'queue'];
const KEYS = { hosts: ['name', 'attributes', ...CONNECTION_KEYS], offerings: ['name', 'attributes', 'limit', 'module', 'variables'] };

/**
 * @param {Path} path
 * @param {string} cause
 * @param {string} [hint]
 */
function fault(path, cause, hint) {
  const where = showPath(path);
  report({ code: 'invalid-inventory', message: `inventory${where && ` at ${where}`}: ${cause}`, location: locate('inventory', path), hint });
}

/**
 * @param {unknown} datum Null, as after an empty key, is an empty map.
 * @param {Path} path
 * @param {string[]} [keys] All that it may have.
 * @returns {Named<any>} Empty after a report.
 */
function mapAt(datum, path, keys) {
  if (!isMap(datum)) {
    if (datum !== undefined && datum !== null) fault(path, `${show(datum)} is not a map`);
    return {};
  }
  for (const key of Object.keys(datum)) {
    if (keys === undefined || keys.includes(key)) continue;
    fault([...path, key], `unknown key "${key}"`, suggestion(key, keys) ?? `the keys here are ${keys.join(', ')}`);
  }
  return datum;
}

/**
 * @param {unknown} document
 * @returns {Named<Provider>}
 */
function readInventory(document) {
  const inventory = mapAt(document, [], ['providers', 'computes', 'creates', 'existing', 'supplied']);
  mapAt(inventory.computes, ['computes']);
  return Object.fromEntries(Object.entries(mapAt(inventory.providers, ['providers'])).map(([name, datum]) => {
    const path = ['providers', name];
    const provider = mapAt(datum, path, ['hosts', 'offerings']);
    const hosts = readEntries(provider, path, 'hosts').sort((a, b) => compareText(a.name, b.name));
    return [name, { hosts, offerings: readEntries(provider, path, 'offerings') }];
  }));
}

/**
 * @param {Named<any>} provider
 * @param {Path} providerPath
 * @param {'hosts' | 'offerings'} section
 * @returns {Offering[]}
 */
function readEntries(provider, providerPath, section) {
  const list = provider[section] ?? [];
  if (!Array.isArray(list)) {
    fault([...providerPath, section], `${show(list)} is not a list`);
    return [];
  }
  const names = new Set();
  return list.map((datum, at) => {
    const path = [...providerPath, section, at];
    const { name, attributes, limit } = mapAt(datum, path, KEYS[section]);
    if (name === undefined) {
      if (datum === null || isMap(datum)) fault(path, 'it has no name');
    } else if (typeof name !== 'string' || name === '') {
      fault([...path, 'name'], `${show(name)} is not a name`, typeof name === 'number' ? 'put it in quotes' : undefined);
    } else if (names.has(name)) {
      fault([...path, 'name'], `the name "${name}" is used twice`);
    }
    names.add(name);
    if (section === 'offerings' && limit !== undefined && !(isInteger(limit) && limit >= 0)) {
      fault([...path, 'limit'], `${show(limit)} is not an integer of 0 or more`);
    }
    return { name: String(name), attributes: mapAt(attributes, [...path, 'attributes']), limit };
  });
}

module.exports = { readInventory };
