// Flat arrays, for there can be a million steps. In the engine, an array or an object for each costs some 600 bytes.
'use strict';

/** @typedef {{starts: number[], items: number[]}} Lists List N is `items` from `starts[N]` up to `starts[N + 1]`. */

/**
 * @template T
 * @returns {Column<T>} An array with no prototype, which the engine would search at each new entry and each gap.
 */
function newColumn() {
  return Object.setPrototypeOf([], null);
}

/**
 * @param {number[][]} arrays
 * @returns {Lists}
 */
function listsOf(arrays) {
  /** @type {Lists} */
  const lists = { starts: [0], items: [] };
  for (const array of arrays) {
    for (let at = 0; at < array.length; at++) lists.items.push(array[at]);
    lists.starts.push(lists.items.length);
  }
  return lists;
}

/**
 * @template T
 * @param {ArrayLike<T>} array
 * @param {T} item
 * @returns {number[]} Each place of the item.
 */
function indexesOf(array, item) {
  const places = [];
  const { indexOf } = Array.prototype;
  for (let at = indexOf.call(array, item); at >= 0; at = indexOf.call(array, item, at + 1)) places.push(at);
  return places;
}

module.exports = { newColumn, listsOf, indexesOf };
