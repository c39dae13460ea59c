// Describes the values and operations of nodes and relationships for the page, with secrets masked.
//
// A sheet has the sections for one key of its owner, such as `capabilities`. Most come from a type, and are the
// same on many nodes. So each content is put into words once, and only calls and places are looked up again.
'use strict';

const { evaluate, find, write } = require('partitura');
const { placeOf, showValue } = require('../wording');
const { quoted } = require('./json');

/**
 * @typedef {string | ((content: any, site: Site) => string)} Row The JSON of a Page.Row, or how to get it for one owner.
 * @typedef {{title: string, rows: Row[]}} Section
 * @typedef {{owner: any, site: Site}} Owner
 */

/**
 * @param {string} name
 * @param {string} value
 * @param {string} [remark]
 * @returns {string}
 */
function row(name, value, remark) {
  return remark ? `[${quoted(name)},${quoted(value)},${quoted(remark)}]` : `[${quoted(name)},${quoted(value)}]`;
}

/**
 * @param {any} value Plain data in a coerced Clout.
 * @returns {boolean}
 */
function hasCall(value) {
  if (value === null || typeof value !== 'object') return false;
  return value.$functionCall !== undefined || ((value.$list ?? value.$map) !== undefined && find(value, '$functionCall').length > 0);
}

/** @type {Named<string>} By name and result. Many calls give the same, such as the value of an input. */
const shownResults = Object.create(null);

/**
 * @param {string} name
 * @param {Plain} result
 * @param {'inputs' | 'outputs'} [parameters]
 * @returns {string}
 */
function showResult(name, result, parameters) {
  if (typeof result === 'object') return showValue(/** @type {Value} */ (result), name, parameters);
  const key = `${parameters} ${typeof result} ${name.length} ${name}${result}`;
  shownResults[key] ??= showValue(/** @type {any} */ (result), name, parameters);
  return shownResults[key];
}

/**
 * @param {string} name
 * @param {Value} value One with a call.
 * @param {string} written
 * @param {Site} site
 * @param {'inputs' | 'outputs'} [parameters]
 * @returns {{text: string, remark: string}} The result where it is known now, and the call that gives it, with its place.
 */
function resultOf(name, value, written, site, parameters) {
  const result = evaluate(value, site).value;
  const text = result === undefined ? written : showResult(name, result, parameters);
  const origin = text === written ? '' : `${site.index === undefined ? '' : `instance ${site.index} of `}${written}`;
  const place = placeOf(value.$functionCall) ?? '';
  return { text, remark: origin === '' || place === '' ? origin + place : `${origin} at ${place}` };
}

/**
 * @param {any} content
 * @param {string[]} path
 * @returns {any}
 */
function follow(content, path) {
  let found = content;
  for (let at = 0; at < path.length; at++) found = found[path[at]];
  return found;
}

/**
 * @param {Named<Value>} values
 * @param {string[]} path To those, in the sheet's content.
 * @returns {Row[]}
 */
function valueRows(values, path) {
  return Object.keys(values).map((name) => {
    const value = values[name] ?? { $primitive: null };
    const written = showValue(value, name);
    if (!hasCall(value)) return row(name, written);
    return (content, site) => {
      const { text, remark } = resultOf(name, follow(content, path)[name], written, site);
      return row(name, text, remark);
    };
  });
}

/**
 * @param {string} name
 * @param {string | undefined} file
 * @param {string[]} path To what has the file and its location.
 * @returns {Row}
 */
function fileRow(name, file, path) {
  const shown = showValue({ $primitive: file });
  return (content) => row(name, shown, placeOf(follow(content, path).location));
}

/**
 * @param {string} name
 * @param {Interface} definition
 * @returns {Section[]}
 */
function interfaceSections(name, { inputs, operations }) {
  const own = Object.keys(operations).map((operationName) => {
    const { implementation, inputs: given } = operations[operationName];
    const path = [name, 'operations', operationName];
    const file = implementation === undefined ? [] : [fileRow('implementation', implementation, path)];
    return { title: `Operation ${name}.${operationName}`, rows: file.concat(valueRows(given, [...path, 'inputs'])) };
  });
  return [{ title: `Inputs of ${name}`, rows: valueRows(inputs, [name, 'inputs']) }, ...own];
}

/** @type {Named<(content: any) => Section[]>} */
const SECTIONS = {
  properties: (values) => [{ title: 'Properties', rows: valueRows(values, []) }],
  attributes: (values) => [{ title: 'Attributes', rows: valueRows(values, []) }],
  capabilities: (all) => Object.keys(all).map((name) => ({ title: `Capability ${name}`, rows: valueRows(all[name].properties, [name, 'properties']) })),
  interfaces: (all) => Object.keys(all).flatMap((name) => interfaceSections(name, all[name])),
  artifacts: (all) => [{ title: 'Artifacts', rows: Object.keys(all).map((name) => fileRow(name, all[name].filename, [name])) }],
  metadata: (values) => [{ title: 'Metadata', rows: valueRows(values, []) }],
};
const SHEET_KEYS = Object.keys(SECTIONS);

/** @type {(section: Section) => boolean} */
const hasRows = ({ rows }) => rows.length > 0;

/** Writes the items of a list of sheets, as they are asked for. */
class Sheets {
  constructor() {
    this.count = 0;
  }

  /**
   * Puts the position of a sheet in the place of each fingerprint.
   * @param {any[]} column The fingerprint of what each owner has under the key.
   * @param {string} key
   * @param {(at: number) => boolean} isWanted
   * @param {(at: number) => Owner} open Called only if the owner must be read.
   */
  number(column, key, isWanted, open) {
    /** @type {Named<number | Section[]>} The position of a sheet that is the same for every owner, or else its sections. */
    const known = Object.create(null);
    for (let at = 0, count = column.length; at < count; at++) {
      const fingerprint = column[at];
      if (fingerprint === undefined) continue;
      const found = known[fingerprint];
      if (!isWanted(at)) column[at] = undefined;
      else if (typeof found === 'number') column[at] = found;
      else {
        column[at] = this.count;
        known[fingerprint] = this.add(key, open(at), found);
      }
    }
  }

  /**
   * @param {string} key
   * @param {Owner} opened
   * @param {Section[] | undefined} known
   * @returns {number | Section[]} The sheet's position if it serves every owner, or else its sections.
   */
  add(key, { owner, site }, known) {
    const content = owner[key];
    const sections = known ?? SECTIONS[key](content).filter(hasRows);
    let isConstant = true;
    let text = '';
    for (let at = 0; at < sections.length; at++) {
      const { title, rows } = sections[at];
      text += `${at === 0 ? '' : ','}[${quoted(title)},[`;
      for (let place = 0; place < rows.length; place++) {
        const entry = rows[place];
        isConstant &&= typeof entry === 'string';
        text += `${place === 0 ? '' : ','}${typeof entry === 'string' ? entry : entry(content, site)}`;
      }
      text += ']]';
    }
    write(`${this.count === 0 ? '' : ','}[${text}]`);
    const position = this.count++;
    return isConstant ? position : sections;
  }
}

/**
 * @param {Clout['properties']['tosca']} topology
 * @param {'inputs' | 'outputs'} key
 * @returns {Page.Row[]}
 */
function parameterRows(topology, key) {
  return Object.keys(topology[key]).map((name) => {
    const value = topology[key][name] ?? null;
    const written = value === null ? '(no value)' : showValue(value, name, key);
    const { text, remark } = hasCall(value) ? resultOf(name, value, written, { masked: true }, key) : { text: written, remark: null };
    return [name, text, remark, topology.definitions[key][name]?.description ?? ''];
  });
}

/**
 * @param {Named<any> | undefined} plain
 * @param {string} [prefix]
 * @returns {Page.Row[]}
 */
function plainRows(plain, prefix = '') {
  return Object.entries(plain ?? {}).map(([name, value]) => [prefix + name, showValue(value, name)]);
}

module.exports = { SHEET_KEYS, Sheets, parameterRows, plainRows };
