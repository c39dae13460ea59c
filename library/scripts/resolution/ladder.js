// A list of candidates, each with a height, that finds the next one of at least some height without
// looking at those between. Requirements that differ only in a bound share it, in place of a list each.
'use strict';

/** @import { Options, Slot } from './model' */

const CLOSED = 0;

class Ladder {
  /**
   * @param {Slot[]} slots
   * @param {number[]} heights Each is 1 or more.
   */
  constructor(slots, heights) {
    this.slots = slots;
    this.heights = heights;
    this.leaves = 1;
    while (this.leaves < slots.length) this.leaves *= 2;
    /** A binary tree, with the root at 1 and the heights as its leaves. Each entry is the greatest below it. */
    this.tree = new Int32Array(2 * this.leaves);
    this.tree.set(heights, this.leaves);
    for (let at = this.leaves - 1; at > 0; at--) this.tree[at] = Math.max(this.tree[2 * at], this.tree[2 * at + 1]);
  }

  /**
   * @param {Int32Array} tree The ladder's own, or a copy in which some slots are closed.
   * @param {number} from
   * @param {number} least
   * @returns {number} The first position from `from` on with that height or more, or else the number of slots.
   */
  next(tree, from, least) {
    const { leaves, slots } = this;
    if (from >= slots.length) return slots.length;
    let at = leaves + from;
    for (; tree[at] < least; at++) {
      while (at % 2 === 1) at >>= 1;
      if (at === 0) return slots.length;
    }
    while (at < leaves) at = tree[2 * at] >= least ? 2 * at : 2 * at + 1;
    return at - leaves;
  }

  /**
   * As `next`, but passes over what is closed, and notes that in the tree.
   * @template T
   * @param {Int32Array} tree A copy of the ladder's.
   * @param {number} from
   * @param {number} least
   * @param {T[]} items One for each slot.
   * @param {(item: T) => boolean} isClosed What is closed must stay so.
   * @returns {number}
   */
  nextOpen(tree, from, least, items, isClosed) {
    for (;;) {
      const at = this.next(tree, from, least);
      if (at === items.length || !isClosed(items[at])) return at;
      this.close(tree, at);
    }
  }

  /**
   * @param {Int32Array} tree A copy of the ladder's.
   * @param {number} position
   */
  close(tree, position) {
    tree[this.leaves + position] = CLOSED;
    for (let at = (this.leaves + position) >> 1; at > 0; at >>= 1) tree[at] = Math.max(tree[2 * at], tree[2 * at + 1]);
  }
}

/**
 * The slots of a ladder that have some height or more.
 * @implements {Options}
 */
class Rung {
  /**
   * @param {Ladder} ladder
   * @param {number} least
   */
  constructor(ladder, least) {
    this.ladder = ladder;
    this.least = least;
    /** @type {Slot[] | undefined} */
    this.listed = undefined;
  }

  /** Only a search or the report of a failure needs them listed. */
  get slots() {
    const { slots, heights } = this.ladder;
    this.listed ??= slots.filter((_, at) => heights[at] >= this.least);
    return this.listed;
  }
}

exports.Ladder = Ladder;
exports.Rung = Rung;
