// Maps that fill themselves.
'use strict';

/**
 * Returns the table's entry for the key, which is made when first asked for.
 * @template K, V
 * @param {Map<K, V>} table
 * @param {K} key
 * @param {(key: K) => NoInfer<V>} make
 * @returns {V}
 */
function entry(table, key, make) {
  const known = table.get(key);
  if (known !== undefined || table.has(key)) return /** @type {V} */ (known);
  const made = make(key);
  table.set(key, made);
  return made;
}

/**
 * It pays even for a pattern, as those are slow in this engine and most texts come up again for each node.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V} The same function, which works each result out once.
 */
function memoized(compute) {
  /** @type {Map<K, V>} */
  const results = new Map();
  return (key) => results.get(key) ?? entry(results, key, compute);
}

module.exports = { entry, memoized };
