// Turns steps that are kept in columns into a list: of objects, or one that the host holds.
'use strict';

const { table } = require('partitura');

/**
 * In goja an object takes 500 bytes, and `after` another 600. This makes neither, so it is for plans that are only read or stored.
 * @type {Planning.Lister}
 */
function asView(rows, steps, columns) {
  return table(rows, steps, columns, ['after']);
}

/** @type {Planning.Lister} */
function asObjects(rows, steps, { after, ...others }) {
  /** @type {any[]} */
  const list = rows.map((at) => steps[at] ?? {});
  for (const [key, column] of Object.entries(others)) if (column !== undefined) setAll(list, key, rows, column);
  for (let i = 0; after !== undefined && i < rows.length; i++) {
    const ids = after[rows[i]];
    list[i].after = typeof ids === 'string' ? [ids] : ids.slice();
  }
  return list;
}

/**
 * @param {Named<unknown>[]} list
 * @param {string} key
 * @param {number[]} rows
 * @param {unknown[]} column
 */
function setAll(list, key, rows, column) {
  for (let i = 0, count = rows.length; i < count; i++) {
    const cell = column[rows[i]];
    if (cell !== undefined) list[i][key] = cell;
  }
}

module.exports = { asView, asObjects };
