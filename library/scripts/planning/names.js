// Makes the IDs of a draft's steps unique: one that an earlier step has gets a number.
'use strict';

const { repeatsIn } = require('partitura');

class Names {
  constructor() {
    /** The IDs below this position are in `taken`. */
    this.settled = 0;
    /**
     * In goja an object is a quicker set of texts than a Set is.
     * @type {Named<boolean>}
     */
    this.taken = Object.create(null);
    /** @type {Map<string, number>} */
    this.repeats = new Map();
  }

  /**
   * Goes on where the last call ended.
   * @param {(string | undefined)[]} ids By position. They are changed.
   * @param {number} end
   */
  settle(ids, end) {
    const { taken } = this;
    for (let at = this.settled; at < end; at++) {
      const id = ids[at];
      if (id === undefined) continue;
      if (taken[id]) ids[at] = this.numbered(id);
      else taken[id] = true;
    }
    this.settled = end;
  }

  /**
   * For a whole draft. Most have no ID twice, which the host sees much sooner.
   * @param {(string | undefined)[]} ids
   * @param {number} end
   */
  settleAll(ids, end) {
    if (this.settled < end && repeatsIn(ids).length > 0) this.settle(ids, end);
  }

  /**
   * @param {string} id
   * @returns {string} With the next number that is free, and is now taken.
   */
  numbered(id) {
    let repeat = (this.repeats.get(id) ?? 1) + 1;
    while (this.taken[`${id}~${repeat}`]) repeat++;
    this.repeats.set(id, repeat);
    this.taken[`${id}~${repeat}`] = true;
    return `${id}~${repeat}`;
  }
}

module.exports = { Names };
