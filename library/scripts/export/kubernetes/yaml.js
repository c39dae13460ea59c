// Resources as YAML in block style, with each scalar on one line. push-images.sh relies on that,
// and the host's stringify would put short maps on one line and long texts on several.
'use strict';

const { memoized } = require('../../base/tables');
const { jsonString } = require('./text');

const PLAIN = /^([A-Za-z/][\w./-]*([:@][\w./-]+)*|[1-9]\d*([kmMGT]|[KMGT]i))$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null|e\d+)$/i;

const textScalar = memoized((/** @type {string} */ text) => (PLAIN.test(text) && !KEYWORD.test(text) ? text : jsonString(text)));

/**
 * @param {unknown} datum
 * @returns {string}
 */
function scalar(datum) {
  return typeof datum === 'string' ? textScalar(datum) : String(datum);
}

/**
 * Entries that are undefined or an empty list are left out.
 * @param {Named<any>} map
 * @param {string} indent
 * @param {string} first What stands before the first key in place of the indent.
 * @param {string[]} lines It gets those of the map.
 */
function addMap(map, indent, first, lines) {
  let margin = first;
  const keys = Object.keys(map);
  for (let at = 0, count = keys.length; at < count; at++) {
    const value = map[keys[at]];
    if (value === undefined) continue;
    if (typeof value !== 'object') {
      lines.push(`${margin}${textScalar(keys[at])}: ${scalar(value)}`);
    } else if (Array.isArray(value)) {
      if (value.length === 0) continue;
      lines.push(`${margin}${textScalar(keys[at])}:`);
      addList(value, indent, lines);
    } else {
      lines.push(`${margin}${textScalar(keys[at])}:`);
      const deeper = `${indent}  `;
      addMap(value, deeper, deeper, lines);
    }
    margin = indent;
  }
}

/**
 * @param {any[]} list
 * @param {string} indent
 * @param {string[]} lines
 */
function addList(list, indent, lines) {
  for (let at = 0; at < list.length; at++) {
    if (typeof list[at] === 'object') addMap(list[at], `${indent}  `, `${indent}- `, lines);
    else lines.push(`${indent}- ${scalar(list[at])}`);
  }
}

/**
 * @param {Named<any>} document
 * @returns {string}
 */
function toYAML(document) {
  /** @type {string[]} */
  const lines = [];
  addMap(document, '', '', lines);
  return `${lines.join('\n')}\n`;
}

module.exports = { toYAML, scalar };
