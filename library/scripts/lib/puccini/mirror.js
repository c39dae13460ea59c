// Keeps an ordinary copy and its view in step.
'use strict';

const { deepCopy, deepEqual, isCollection, put } = require('./plain');

/**
 * @param {unknown} a
 * @param {unknown} b
 * @returns {boolean} Whether one can become the other key by key.
 */
function isAlike(a, b) {
  if (!isCollection(a) || !isCollection(b)) return false;
  return Array.isArray(a) ? Array.isArray(b) && a.length === b.length : !Array.isArray(b);
}

/**
 * Makes in `target` the changes that led from `before` to `after`, and touches nothing else.
 * @param {Named<any>} target
 * @param {Named<any>} before
 * @param {Named<any>} after
 */
function patch(target, before, after) {
  for (const key of Object.keys(before)) {
    if (!Object.hasOwn(after, key)) delete target[key];
  }
  for (const key of Object.keys(after)) {
    const old = Object.hasOwn(before, key) ? before[key] : undefined;
    if (deepEqual(old, after[key])) continue;
    if (isAlike(old, after[key]) && Object.hasOwn(target, key) && isAlike(old, target[key])) patch(target[key], old, after[key]);
    else put(target, key, deepCopy(after[key]));
  }
}

/** An ordinary copy of a view, which can be brought up to date in either direction. */
class Mirror {
  /**
   * @param {() => any} locate Returns the view.
   * @param {(copy: any) => void} [complete] Adds what Puccini would have written.
   */
  constructor(locate, complete) {
    this.locate = locate;
    this.complete = complete;
    this.base = this.read();
    this.copy = deepCopy(this.base);
  }

  /** @returns {any} */
  read() {
    const copy = deepCopy(this.locate());
    this.complete?.(copy);
    return copy;
  }

  /** Takes over the view's changes. */
  refresh() {
    const now = this.read();
    patch(this.copy, this.base, now);
    this.base = now;
  }

  /** Writes the copy's changes to the view. */
  store() {
    if (deepEqual(this.base, this.copy)) return;
    patch(this.locate(), this.base, this.copy);
    this.base = deepCopy(this.copy);
  }
}

module.exports = { Mirror };
