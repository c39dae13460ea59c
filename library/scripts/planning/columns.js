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
function asObjects(rows, steps, columns) {
  /** @type {any[]} */
  const list = rows.map((at) => steps[at] ?? {});
  for (const [key, column] of Object.entries(columns)) {
    if (column === undefined) continue;
    for (let i = 0, count = rows.length; i < count; i++) {
      const cell = column[rows[i]];
      if (cell !== undefined) list[i][key] = key !== 'after' ? cell : typeof cell === 'string' ? [cell] : cell.slice();
    }
  }
  return list;
}

module.exports = { asView, asObjects };
