// Describes the values and operations of a node, a relationship or the topology for the page, with secrets masked.
'use strict';

const { evaluate, find, stringify } = require('partitura');
const { placeOf, showValue } = require('../wording');
const { quoted } = require('./json');

/** @typedef {string} Items The JSON of some rows or sections, each after a comma. */

/** @type {Map<string, Items>} The rows of values with no call, by their JSON. Most come from a type, and so stand on many nodes. */
const constantRows = new Map();

/**
 * @param {string} name
 * @param {string} value
 * @param {string | null} [remark]
 * @returns {Items} A Page.Row.
 */
function row(name, value, remark) {
  return `,[${quoted(name)},${quoted(value)}${remark === undefined ? '' : `,${remark === null ? null : quoted(remark)}`}]`;
}

/**
 * @param {string} title
 * @param {Items} rows
 * @returns {Items} A Page.Section, unless it is empty.
 */
function section(title, rows) {
  return rows === '' ? '' : `,{"title":${quoted(title)},"rows":[${rows.slice(1)}]}`;
}

/**
 * @param {string} name
 * @param {Value} value Plain data in a coerced Clout.
 * @param {Site} site
 * @param {'inputs' | 'outputs'} [parameters]
 * @returns {Items} The result where it is known now, and the call that gives it.
 */
function rowOf(name, value, site, parameters) {
  const written = showValue(value, name, parameters);
  const isValue = typeof value === 'object' && (value.$functionCall ?? value.$list ?? value.$map) !== undefined;
  if (!isValue) return row(name, written);
  const result = evaluate(value, { ...site, masked: true }).value;
  const text = result === undefined ? written : showValue(/** @type {Value} */ (result), name, parameters);
  const origin = text === written ? '' : `${site.index === undefined ? '' : `instance ${site.index} of `}${written}`;
  const place = placeOf(value.$functionCall) ?? '';
  return row(name, text, origin === '' || place === '' ? origin + place : `${origin} at ${place}`);
}

/**
 * @param {any} owner
 * @param {string} key Under which it has values, or plain data.
 * @param {Site} site
 * @returns {Items}
 */
function rowsOf(owner, key, site) {
  if (!(key in owner)) return '';
  const values = owner[key];
  const json = find(values, '$functionCall').length === 0 ? stringify(values, 'json') : undefined;
  let rows = json === undefined ? undefined : constantRows.get(json);
  if (rows === undefined) {
    rows = Object.keys(values).map((name) => rowOf(name, values[name] ?? { $primitive: null }, site)).join('');
    if (json !== undefined) constantRows.set(json, rows);
  }
  return rows;
}

/**
 * @param {string} name
 * @param {string | undefined} file
 * @param {SourceLocation | undefined} location
 * @returns {Items}
 */
function fileRow(name, file, location) {
  return row(name, showValue({ $primitive: file }), placeOf(location) ?? null);
}

/**
 * @param {any} owner
 * @param {string} key
 * @param {(name: string, entry: any) => Items} describe
 * @returns {Items} That of each entry of the map under the key.
 */
function eachOf(owner, key, describe) {
  if (!(key in owner)) return '';
  const entries = owner[key];
  const names = Object.keys(entries);
  let items = '';
  for (let at = 0; at < names.length; at++) items += describe(names[at], entries[names[at]]);
  return items;
}

/**
 * @param {any} owner A node, a relationship, a group, a policy or a host.
 * @param {Site} site
 * @returns {string} A list of Page.Section.
 */
function sectionsOf(owner, site) {
  const own = section('Properties', rowsOf(owner, 'properties', site)) + section('Attributes', rowsOf(owner, 'attributes', site));
  const capabilities = eachOf(owner, 'capabilities', (name, capability) => section(`Capability ${name}`, rowsOf(capability, 'properties', site)));
  const interfaces = eachOf(owner, 'interfaces', (interfaceName, definition) => {
    const inputs = section(`Inputs of ${interfaceName}`, rowsOf(definition, 'inputs', site));
    return inputs + eachOf(definition, 'operations', (name, operation) => {
      const implementation = operation.implementation === undefined ? '' : fileRow('implementation', operation.implementation, operation.location);
      return section(`Operation ${interfaceName}.${name}`, implementation + rowsOf(operation, 'inputs', site));
    });
  });
  const artifacts = section('Artifacts', eachOf(owner, 'artifacts', (name, { filename, location }) => fileRow(name, filename, location)));
  return `[${`${own}${capabilities}${interfaces}${artifacts}${section('Metadata', rowsOf(owner, 'metadata', site))}`.slice(1)}]`;
}

/**
 * @param {Clout['properties']['tosca']} topology
 * @param {Page.Row[]} omissions
 * @returns {string} A list of Page.Section.
 */
function sectionsOfTopology(topology, omissions) {
  /** @param {'inputs' | 'outputs'} key */
  const parameterRows = (key) => Object.keys(topology[key]).map((name) => rowOf(name, topology[key][name] ?? { $primitive: null }, {}, key)).join('');
  const sections = [
    section('Not shown', omissions.map(([what, why]) => row(what, why)).join('')),
    section('Inputs', parameterRows('inputs')),
    section('Outputs', parameterRows('outputs')),
    section('Metadata', rowsOf(topology, 'metadata', {})),
  ];
  return `[${sections.join('').slice(1)}]`;
}

module.exports = { sectionsOf, sectionsOfTopology };
