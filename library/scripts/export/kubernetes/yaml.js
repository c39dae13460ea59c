// Resources as YAML in block style, with each scalar on one line. push-images.sh relies on that,
// and the host's stringify would put short maps on one line and long texts on several.
'use strict';

const { jsonString, remembering } = require('./text');

const PLAIN = /^([A-Za-z/][\w./-]*([:@][\w./-]+)*|[1-9]\d*([kmMGT]|[KMGT]i))$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null|e\d+)$/i;

const textScalar = remembering((text) => (PLAIN.test(text) && !KEYWORD.test(text) ? text : jsonString(text)));

/**
 * @param {unknown} datum
 * @returns {string}
 */
function scalar(datum) {
  return typeof datum === 'string' ? textScalar(datum) : String(datum);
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
  const keys = Object.keys(map);
  for (let at = 0; at < keys.length; at++) {
    const value = map[keys[at]];
    if (value === undefined || (Array.isArray(value) && value.length === 0)) continue;
    const head = `${margin}${textScalar(keys[at])}:`;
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
  const texts = documents.map((document) => {
    /** @type {string[]} */
    const lines = [];
    addMap(lines, document, '');
    return lines.join('\n');
  });
  return `${texts.join('\n---\n')}\n`;
}

module.exports = { toYAML, scalar };
