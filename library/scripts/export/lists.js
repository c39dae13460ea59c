// Many short lists of numbers in two flat arrays. In the engine, an array of its own costs each some 600 bytes.
'use strict';

/** @typedef {{starts: number[], items: number[]}} Lists List N is `items` from `starts[N]` up to `starts[N + 1]`. */

/** @returns {Lists} None yet. To add one, push its items, and then push their total onto `starts`. */
function newLists() {
  return { starts: [0], items: [] };
}

/**
 * @param {number[][]} arrays
 * @returns {Lists}
 */
function listsOf(arrays) {
  const lists = newLists();
  for (const array of arrays) {
    for (let at = 0; at < array.length; at++) lists.items.push(array[at]);
    lists.starts.push(lists.items.length);
  }
  return lists;
}

module.exports = { newLists, listsOf };
