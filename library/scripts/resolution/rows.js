// Lists of candidates as the flow scans them, with tables that lead past the seats that are closed to it.
'use strict';

/** @import { Claim, Seat } from './flow' */
/** @import { Space } from './space' */

/**
 * @typedef {object} Row A list of candidates in the flow.
 * @property {Seat[]} seats
 * @property {Space | undefined} space With one the tables are copies of its own, and without they hold jumps.
 * @property {Int32Array} pastFull
 * @property {Int32Array} pastSearched
 * @property {number} phase The one that `pastSearched` belongs to.
 */

const NO_TABLE = new Int32Array(0);

/** @type {(seats: Seat[], space: Space | undefined) => Row} */
const newRow = (seats, space) => ({ seats, space, pastFull: NO_TABLE, pastSearched: NO_TABLE, phase: 0 });

/** @type {(row: Row) => Int32Array} */
const newTable = ({ seats, space }) => space?.firsts.slice() ?? new Int32Array(seats.length);

/**
 * Returns the first position from `from` on whose seat is the claim's candidate and not closed. Closed seats must stay so.
 * @param {Claim} claim
 * @param {Int32Array} table One of its row's.
 * @param {number} from
 * @param {(seat: Seat) => boolean} isClosed
 * @returns {number}
 */
function firstOpen({ row: { seats }, demand: { options: { region } } }, table, from, isClosed) {
  return region === undefined ? jumpToOpen(seats, table, from, isClosed) : region.nextOpen(table, from, seats, isClosed);
}

/**
 * @param {Seat[]} seats
 * @param {Int32Array} jumps
 * @param {number} from
 * @param {(seat: Seat) => boolean} isClosed
 * @returns {number}
 */
function jumpToOpen(seats, jumps, from, isClosed) {
  let open = from;
  while (open < seats.length && isClosed(seats[open])) open = jumps[open] || open + 1;
  for (let at = from; at < open;) {
    const next = jumps[at] || at + 1;
    jumps[at] = open;
    at = next;
  }
  return open;
}

module.exports = { firstOpen, newRow, newTable };
