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

module.exports = { addTo, groupBy, sortedBy };
