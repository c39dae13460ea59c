// Writes the JSON in the page. Many records go as columns, as the engine is slow to make and to write objects.
'use strict';

const { write } = require('partitura');

const MAY_BE_SPECIAL = /[^ !#-;=-[\]-~]/;

/**
 * @param {unknown} data
 * @returns {string} JSON with no "<", so that nothing in it can end its script element.
 */
function json(data) {
  const text = JSON.stringify(data);
  return text.includes('<') ? text.replaceAll('<', '\\u003c') : text;
}

/**
 * @param {string} text
 * @returns {string} As `json` gives it, but sooner.
 */
function quoted(text) {
  return MAY_BE_SPECIAL.test(text) ? json(text) : `"${text}"`;
}

/**
 * Writes Page.Columns, and holds only one at a time.
 * @param {readonly string[]} keys
 * @param {(key: string) => unknown[] | undefined} columnOf
 */
function writeColumns(keys, columnOf) {
  let separator = '';
  write('{');
  for (const key of keys) {
    const column = columnOf(key);
    if (column === undefined) continue;
    write(`${separator}"${key}":`);
    write(json(column));
    separator = ',';
  }
  write('}');
}

module.exports = { json, quoted, writeColumns };
