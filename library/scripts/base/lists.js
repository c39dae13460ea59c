// Groups and sorts lists.
'use strict';

const { compareText } = require('./plain');

/**
 * @template K, V
 * @param {Map<K, V[]>} lists
 * @param {K} key
 * @param {V} item
 */
function addTo(lists, key, item) {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [item]);
  else list.push(item);
}

/**
 * @template K, V
 * @param {V[]} items
 * @param {(item: V) => K} keyOf
 * @returns {Map<K, V[]>}
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, V[]>} */
  const groups = new Map();
  for (let at = 0; at < items.length; at++) addTo(groups, keyOf(items[at]), items[at]);
  return groups;
}

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => string} keyOf
 * @returns {T[]}
 */
function sortedBy(items, keyOf) {
  const keyed = Array.from(items, (item) => ({ item, key: keyOf(item) }));
  return keyed.sort((a, b) => compareText(a.key, b.key)).map(({ item }) => item);
}

/** @type {any[]} */
let longest = [];

/**
 * Makes a long array far sooner than goja's `new Array`, `slice` or `push` do: only `split` and `toSpliced` make one in one go.
 * @template T
 * @param {number} length
 * @param {T} value
 * @returns {T[]}
 */
function filled(length, value) {
  if (longest.length < length) longest = ' '.repeat(length).split('');
  return longest.toSpliced(length).fill(value);
}

/**
 * @template T
 * @param {T[]} list
 * @param {number} count
 * @param {T} value
 * @returns {T[]} A copy with the value that many times at its end, far sooner than `concat` makes it.
 */
function extended(list, count, value) {
  /** @type {any} */
  const splice = filled(2 + count, value);
  splice[0] = list.length;
  splice[1] = 0;
  return list.toSpliced.apply(list, splice);
}

module.exports = { addTo, extended, filled, groupBy, sortedBy };
