// Writes the JSON in the page. Many records go as columns, as the engine is slow to make and to write objects.
'use strict';

const { squeeze, write } = require('partitura');

// Most texts have nothing else, which the host tells several times sooner than a pattern does.
const USUAL = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 ._-:/[](){}@,=*';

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
  return squeeze(text, USUAL, '') === text ? `"${text}"` : json(text);
}

/**
 * Writes Page.Columns as a further member of an object, with its comma.
 * @param {string} name
 * @param {Named<unknown[]>} table A column with nothing in it is left out.
 */
function writeColumns(name, table) {
  const keys = Object.keys(table).filter((key) => table[key][0] !== undefined || table[key].join('') !== '');
  write(`,"${name}":{`);
  keys.forEach((key, at) => {
    write(`${at === 0 ? '' : ','}"${key}":`);
    write(json(table[key]));
  });
  write('}');
}

module.exports = { json, quoted, writeColumns };
