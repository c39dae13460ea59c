// Searches an ordered graph for a path. It walks from both ends in turn, one link
// at a time, and remembers what it finds. Many questions about one step, or one
// very wide step on the way, therefore cost little each.
'use strict';

const { listOf, reversed } = require('../base/links');

/** @param {Planning.Links} links */
function countOf(links) {
  return typeof links === 'number' ? 1 : links.length;
}

/** A depth-first walk from one end. */
class Walk {
  /**
   * @param {number} start
   * @param {Planning.Links[]} links
   * @param {Set<number>} connected What is known to be connected with the other end.
   */
  constructor(start, links, connected) {
    this.links = links;
    this.connected = connected;
    this.path = [start];
    this.taken = [0];
    this.seen = new Set(this.path);
    /** Of the steps seen, the one with the most links. */
    this.widest = start;
  }

  /** @returns {number | undefined} Where the next link leads, or undefined after going back. */
  peek() {
    const top = this.path.length - 1;
    const links = this.links[this.path[top]];
    const index = this.taken[top]++;
    const next = typeof links !== 'number' ? links[index] : index === 0 ? links : undefined;
    if (next === undefined) {
      this.path.pop();
      this.taken.pop();
    }
    return next;
  }

  /** @param {number} at */
  enter(at) {
    if (this.seen.has(at)) return;
    this.seen.add(at);
    this.path.push(at);
    this.taken.push(0);
    if (countOf(this.links[at]) > countOf(this.links[this.widest])) this.widest = at;
  }

  /** @returns {true} */
  succeed() {
    for (const at of this.path) this.connected.add(at);
    return true;
  }
}

class Paths {
  /**
   * @param {Planning.Links[]} before Each position comes after those in its list.
   * @param {(at: number) => number | undefined} quorumOf How many of its links a step waits for, if not all.
   */
  constructor(before, quorumOf) {
    this.before = before;
    this.quorumOf = quorumOf;
    /** @type {Planning.Links[] | undefined} */
    this.next = undefined;
    /** @type {Map<number, Set<number>>} */
    this.ancestors = new Map();
    /** @type {Map<number, Set<number>>} */
    this.descendants = new Map();
    /**
     * What `holdsBack` has answered.
     * @type {Map<number, boolean>}
     */
    this.heldBack = new Map();
    /**
     * How many steps the failed walks through each wide step have seen.
     * @type {Map<number, number>}
     */
    this.wasted = new Map();
    /**
     * For the worst of those steps, whether links lead from it to each position.
     * @type {Map<number, Uint8Array>}
     */
    this.reaches = new Map();

    // Following each step's latest predecessor gives a tree. Its subtrees get ranges of numbers, so that a long chain takes one look.
    const parents = before.map((earlier, at) => (quorumOf(at) === undefined ? latestOf(earlier) : -1));
    this.size = new Int32Array(before.length).fill(1);
    for (let at = before.length - 1; at >= 0; at--) if (parents[at] >= 0) this.size[parents[at]] += this.size[at];
    this.number = new Int32Array(before.length);
    const used = new Int32Array(before.length).fill(1);
    for (let at = 0, free = 0; at < before.length; at++) {
      const parent = parents[at];
      this.number[at] = parent < 0 ? free : this.number[parent] + used[parent];
      if (parent < 0) free += this.size[at];
      else used[parent] += this.size[at];
    }
  }

  /**
   * @param {number} earlier
   * @param {number} later
   * @returns {boolean} Whether they are one, or the tree leads from one to the other.
   */
  isAbove(earlier, later) {
    const offset = this.number[later] - this.number[earlier];
    return offset >= 0 && offset < this.size[earlier];
  }

  /**
   * @param {number} earlier
   * @param {number} at A step that waits for only some of its links.
   * @returns {boolean} Whether too few of them are left to start it without `earlier`.
   */
  holdsBack(earlier, at) {
    const key = earlier * this.before.length + at;
    const known = this.heldBack.get(key);
    if (known !== undefined) return known;
    const links = listOf(this.before[at]);
    let needed = this.quorumOf(at) ?? 0;
    for (let i = 0; needed > 0 && needed <= links.length - i; i++) {
      if (links[i] !== earlier && !(earlier < links[i] && this.connect(earlier, links[i]))) needed--;
    }
    this.heldBack.set(key, needed > 0);
    return needed > 0;
  }

  /**
   * @param {number} earlier
   * @param {number} later
   * @returns {boolean}
   */
  connect(earlier, later) {
    if (this.isAbove(earlier, later)) return true;
    if (this.quorumOf(later) !== undefined) return this.holdsBack(earlier, later);
    if (this.reaches.get(earlier)?.[later] === 0) return false;
    this.next ??= reversed(this.before);
    const forward = new Walk(earlier, this.next, setAt(this.ancestors, later));
    const backward = new Walk(later, this.before, setAt(this.descendants, earlier));
    let passedQuorum = false;
    while (backward.path.length > 0 && forward.path.length > 0) {
      const behind = backward.peek();
      if (behind !== undefined && behind >= earlier) {
        if (this.isAbove(earlier, behind) || backward.connected.has(behind) || forward.seen.has(behind)) return backward.succeed();
        if (this.quorumOf(behind) === undefined) backward.enter(behind);
        else if (this.holdsBack(earlier, behind)) return backward.succeed();
      }
      const ahead = forward.peek();
      if (ahead === undefined || ahead > later || this.reaches.get(ahead)?.[later] === 0) continue;
      if (this.quorumOf(ahead) !== undefined) {
        if (!this.holdsBack(earlier, ahead)) continue;
        passedQuorum = true;
      }
      // A quorum waits for `earlier`, but need not wait for the steps on the way to it, so those are not remembered.
      if (this.isAbove(ahead, later) || forward.connected.has(ahead) || backward.seen.has(ahead)) return passedQuorum || forward.succeed();
      forward.enter(ahead);
    }
    this.noteFailure(forward);
    return false;
  }

  /**
   * Once walks through one step have wasted as much as a walk over the whole graph takes, it gets that one.
   * @param {Walk} walk
   */
  noteFailure({ seen, widest }) {
    const { before } = this;
    const wasted = (this.wasted.get(widest) ?? 0) + seen.size;
    this.wasted.set(widest, wasted);
    if (wasted < before.length || this.reaches.has(widest)) return;
    const reached = new Uint8Array(before.length);
    reached[widest] = 1;
    const isReached = (/** @type {number} */ at) => reached[at] === 1;
    for (let at = widest + 1; at < before.length; at++) {
      const links = before[at];
      if (typeof links === 'number' ? isReached(links) : links.some(isReached)) reached[at] = 1;
    }
    this.reaches.set(widest, reached);
  }
}

/**
 * @param {Planning.Links} links
 * @returns {number} -1 if there are none.
 */
function latestOf(links) {
  if (typeof links === 'number') return links;
  let latest = -1;
  for (let i = 0; i < links.length; i++) if (links[i] > latest) latest = links[i];
  return latest;
}

/**
 * @param {Map<number, Set<number>>} sets
 * @param {number} key
 * @returns {Set<number>}
 */
function setAt(sets, key) {
  const set = sets.get(key) ?? new Set();
  sets.set(key, set);
  return set;
}

module.exports = { Paths };
