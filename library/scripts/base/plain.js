// Looking at plain data.
'use strict';

/**
 * @param {unknown} datum
 * @returns {datum is Named<any>}
 */
function isMap(datum) {
  return datum !== null && typeof datum === 'object' && !Array.isArray(datum);
}

/**
 * @param {unknown} datum
 * @returns {datum is number | bigint}
 */
function isInteger(datum) {
  return typeof datum === 'bigint' || Number.isInteger(datum);
}

/**
 * @param {unknown} datum
 * @returns {string} What can be compared with what: "string", "number", "boolean" or another word.
 */
function sortOf(datum) {
  return typeof datum === 'bigint' ? 'number' : typeof datum;
}

/**
 * @template T
 * @param {Named<T> | undefined} map
 * @param {string} key
 * @returns {T | undefined} Never what objects inherit.
 */
function own(map, key) {
  return map !== undefined && Object.hasOwn(map, key) ? map[key] : undefined;
}

/**
 * Orders texts as their UTF-8 bytes, where JavaScript's < goes by UTF-16.
 * @param {string} a
 * @param {string} b
 * @returns {number}
 */
function compareText(a, b) {
  if (a === b) return 0;
  let at = 0;
  while (a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

module.exports = { isMap, isInteger, sortOf, own, compareText };
