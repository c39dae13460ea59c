// Candidates as points, with an axis for each bounded property, in a k-d tree that finds the first one within given
// bounds without looking at most others. Requirements that differ only in their bounds share it, in place of a list each.
'use strict';

/** @import { Range } from './column' */
/** @import { Options, Slot } from './model' */

/**
 * @typedef {object} Axis
 * @property {Int32Array} ranks Of the slots' values.
 * @property {Int32Array} lows The lowest rank under each branch.
 * @property {Int32Array} highs
 */

/** The root is branch 1, and the halves of branch n are 2n and 2n + 1. */
class Space {
  /**
   * @param {Slot[]} slots
   * @param {Int32Array[]} ranks For each axis.
   */
  constructor(slots, ranks) {
    this.slots = slots;
    let branches = 2;
    while (branches < 2 * slots.length) branches *= 2;
    /** @type {Axis[]} */
    this.axes = ranks.map((each) => ({ ranks: each, lows: new Int32Array(branches), highs: new Int32Array(branches) }));
    /** The first position under each branch. */
    this.firsts = new Int32Array(branches).fill(slots.length);
    /** The branch that ends in each slot. */
    this.leaves = new Int32Array(slots.length);
    if (slots.length > 0) this.divide(1, Float64Array.from(slots.keys()));
  }

  /**
   * Halves the slots along the axis on which they differ most.
   * @param {number} branch
   * @param {Float64Array} positions
   */
  divide(branch, positions) {
    const { length } = positions;
    let [widest] = this.axes;
    for (const axis of this.axes) {
      const { ranks, lows, highs } = axis;
      let low = ranks[positions[0]];
      let high = low;
      for (let at = 1; at < length; at++) {
        const rank = ranks[positions[at]];
        if (rank < low) low = rank;
        else if (rank > high) high = rank;
      }
      lows[branch] = low;
      highs[branch] = high;
      if (high - low > widest.highs[branch] - widest.lows[branch]) widest = axis;
    }
    if (length === 1) {
      this.firsts[branch] = positions[0];
      this.leaves[positions[0]] = branch;
      return;
    }
    // Plain numbers sort far faster than a comparing function does, so each carries its rank for the while.
    const total = this.slots.length;
    for (let at = 0; at < length; at++) positions[at] += total * widest.ranks[positions[at]];
    positions.sort();
    for (let at = 0; at < length; at++) positions[at] %= total;
    this.divide(2 * branch, positions.subarray(0, length >> 1));
    this.divide(2 * branch + 1, positions.subarray(length >> 1));
    this.firsts[branch] = Math.min(this.firsts[2 * branch], this.firsts[2 * branch + 1]);
  }

  /**
   * @param {Int32Array} firsts The space's own, or a copy in which some slots are closed.
   * @param {number} from
   * @param {Range[]} ranges One for each axis.
   * @param {number} [branch]
   * @param {number} [best]
   * @returns {number} The first position from `from` on that is within the ranges, or else the number of slots.
   */
  next(firsts, from, ranges, branch = 1, best = this.slots.length) {
    const first = firsts[branch];
    if (first >= best) return best;
    let passes = first >= from;
    for (let at = 0; at < ranges.length; at++) {
      const axis = this.axes[at];
      const range = ranges[at];
      if (axis.highs[branch] < range.from || axis.lows[branch] >= range.to) return best;
      passes &&= axis.ranks[first] >= range.from && axis.ranks[first] < range.to;
    }
    if (passes) return first;
    if (this.leaves[first] === branch) return best;
    const earlier = firsts[2 * branch] === first ? 2 * branch : 2 * branch + 1;
    return this.next(firsts, from, ranges, earlier ^ 1, this.next(firsts, from, ranges, earlier, best));
  }

  /**
   * @param {Int32Array} firsts
   * @param {number} position
   * @param {boolean} isOpen Whether `next` is to find it.
   */
  mark(firsts, position, isOpen) {
    firsts[this.leaves[position]] = isOpen ? position : this.slots.length;
    for (let branch = this.leaves[position]; branch > 1; branch >>= 1) {
      const first = Math.min(firsts[branch], firsts[branch ^ 1]);
      if (firsts[branch >> 1] === first) return;
      firsts[branch >> 1] = first;
    }
  }
}

/**
 * The slots of a space that are within some ranges.
 * @implements {Options}
 */
class Region {
  /**
   * @param {Space} space
   * @param {Range[]} ranges One for each axis.
   */
  constructor(space, ranges) {
    this.space = space;
    this.ranges = ranges;
    this.region = this;
    /** @type {Slot[] | undefined} */
    this.listed = undefined;
  }

  /** Only a search or the report of a failure needs them listed. */
  get slots() {
    const { slots, axes } = this.space;
    this.listed ??= slots.filter((_, position) => this.ranges.every(({ from, to }, at) => axes[at].ranks[position] >= from && axes[at].ranks[position] < to));
    return this.listed;
  }

  /**
   * Returns the first position in the space from `from` on that is in the region and not closed, or else the number of slots.
   * @template T
   * @param {Int32Array} firsts A copy of the space's, which remembers what is closed.
   * @param {number} from
   * @param {T[]} items One for each slot of the space.
   * @param {(item: T, position: number) => boolean} isClosed What is closed must stay so.
   * @returns {number}
   */
  nextOpen(firsts, from, items, isClosed) {
    for (;;) {
      const at = this.space.next(firsts, from, this.ranges);
      if (at === items.length || !isClosed(items[at], at)) return at;
      this.space.mark(firsts, at, false);
    }
  }

  /**
   * Goes through its slots in order, until one passes the test.
   * @param {(slot: Slot) => boolean} test
   * @returns {boolean} Whether one did.
   */
  some(test) {
    const { space } = this;
    /** @type {number[]} A copy of the table would cost more than opening these again. */
    const failed = [];
    const found = this.nextOpen(space.firsts, 0, space.slots, (slot, position) => !test(slot) && failed.push(position) > 0);
    for (const position of failed) space.mark(space.firsts, position, true);
    return found < space.slots.length;
  }
}

exports.Region = Region;
exports.Space = Space;
