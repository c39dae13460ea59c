// Resources as YAML in block style, with each scalar on one line. push-images.sh relies on that,
// and the host's stringify would put short maps on one line and long texts on several.
'use strict';

const { jsonString } = require('./text');

const PLAIN = /^([A-Za-z/][\w./-]*([:@][\w./-]+)*|[1-9]\d*([kmMGT]|[KMGT]i))$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null|e\d+)$/i;

/**
 * @param {unknown} datum
 * @returns {string}
 */
function scalar(datum) {
  if (typeof datum !== 'string') return String(datum);
  return PLAIN.test(datum) && !KEYWORD.test(datum) ? datum : jsonString(datum);
}

/**
 * Adds the lines of a map. Entries that are undefined or an empty list are left out.
 * @param {string[]} lines
 * @param {Named<any>} map
 * @param {string} indent
 * @param {string} [first] What stands before the first key in place of the indent.
 */
function addMap(lines, map, indent, first = indent) {
  let margin = first;
  for (const key of Object.keys(map)) {
    const value = map[key];
    if (value === undefined || (Array.isArray(value) && value.length === 0)) continue;
    const head = `${margin}${scalar(key)}:`;
    margin = indent;
    if (typeof value !== 'object') {
      lines.push(`${head} ${scalar(value)}`);
      continue;
    }
    lines.push(head);
    if (!Array.isArray(value)) {
      addMap(lines, value, `${indent}  `);
      continue;
    }
    for (const item of value) {
      if (typeof item === 'object') addMap(lines, item, `${indent}  `, `${indent}- `);
      else lines.push(`${indent}- ${scalar(item)}`);
    }
  }
}

/**
 * @param {Named<any>[]} documents
 * @returns {string}
 */
function toYAML(documents) {
  /** @type {string[]} */
  const lines = [];
  for (const document of documents) {
    if (lines.length > 0) lines.push('---');
    addMap(lines, document, '');
  }
  return `${lines.join('\n')}\n`;
}

module.exports = { toYAML, scalar };
