// Ordinary objects that stand in for views. Puccini's scripts count on what only those do:
// they inherit from Object, and an object that is assigned stays the same object.
'use strict';

/**
 * @param {unknown} value
 * @returns {value is Named<any>}
 */
function isCollection(value) {
  return typeof value === 'object' && value !== null;
}

/**
 * Assigns, also to the key `__proto__` of an ordinary object.
 * @param {Named<any>} target
 * @param {string} key
 * @param {unknown} value
 */
function put(target, key, value) {
  if (key === '__proto__' && Object.getPrototypeOf(target) === Object.prototype) {
    Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
  } else {
    target[key] = value;
  }
}

/**
 * @param {any} value A view, or ordinary data.
 * @param {(map: object) => void} [visit] Is shown each map of the copy.
 * @returns {any}
 */
function deepCopy(value, visit) {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return Array.from(value, (item) => deepCopy(item, visit));
  /** @type {Named<any>} */
  const copy = {};
  const keys = Object.keys(value);
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    const part = value[key];
    if (key === '__proto__') put(copy, key, deepCopy(part, visit));
    else copy[key] = typeof part === 'object' ? deepCopy(part, visit) : part;
  }
  visit?.(copy);
  return copy;
}

/**
 * @param {unknown} a
 * @param {unknown} b
 * @returns {boolean}
 */
function deepEqual(a, b) {
  if (a === b) return true;
  if (!isCollection(a) || !isCollection(b)) return Object.is(a, b);
  const keys = Object.keys(a);
  if (Array.isArray(a) !== Array.isArray(b) || keys.length !== Object.keys(b).length) return false;
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    if (!Object.hasOwn(b, key) || (a[key] !== b[key] && !deepEqual(a[key], b[key]))) return false;
  }
  return true;
}

module.exports = { isCollection, put, deepCopy, deepEqual };
