// Graphs of positions, in which each has a list of those that it is linked to. Most steps have one link,
// and in goja even a short array takes some 600 bytes, so a list of one may be written as a bare number.
'use strict';

const { filled } = require('./lists');

/** @typedef {Planning.Links} Links */

/**
 * The empty list, for all to share.
 * @type {number[]}
 */
const NO_LINKS = [];
Object.freeze(NO_LINKS);

/**
 * @param {Links} links
 * @returns {number[]}
 */
function listOf(links) {
  return typeof links === 'number' ? [links] : links;
}

/**
 * @param {Links | undefined} links A list that is not empty is changed.
 * @param {number} at
 * @returns {Links}
 */
function withLink(links, at) {
  if (typeof links === 'number') return [links, at];
  if (links === undefined || links.length === 0) return at;
  links.push(at);
  return links;
}

/**
 * @param {Links[]} before
 * @returns {Links[]} The same graph, with each link turned round.
 */
function reversed(before) {
  /** @type {Links[]} */
  const next = filled(before.length, NO_LINKS);
  for (let at = 0, count = before.length; at < count; at++) {
    const earlier = before[at];
    if (typeof earlier === 'number') next[earlier] = withLink(next[earlier], at);
    else for (let i = 0; i < earlier.length; i++) next[earlier[i]] = withLink(next[earlier[i]], at);
  }
  return next;
}

/**
 * Sorts a graph so that everything follows its predecessors. A graph that is in order stays as it is.
 * @param {Links[]} before
 * @returns {{order: number[], cycle?: undefined} | {order?: undefined, cycle: number[]}}
 *   In a cycle, each member waits for the one before it, and the first for the last.
 */
function sort(before) {
  const OPEN = 1;
  const PLACED = 2;
  const count = before.length;
  const marks = new Uint8Array(count);
  const visited = new Int32Array(count);
  const path = new Int32Array(count);
  // Each place is overwritten, which is much quicker than adding it.
  const order = filled(count, 0);
  for (let root = 0, placed = 0; root < count; root++) {
    // All below the root are placed too, and need no mark.
    if (marks[root] === PLACED) continue;
    const only = before[root];
    if (typeof only === 'number' && only < root) {
      order[placed++] = root;
      continue;
    }
    path[0] = root;
    for (let depth = 0; depth >= 0; ) {
      const at = path[depth];
      const earlier = before[at];
      let waitedFor;
      if (typeof earlier !== 'number') {
        let next = visited[at];
        while (next < earlier.length && (earlier[next] < root || marks[earlier[next]] === PLACED)) next++;
        visited[at] = next;
        waitedFor = earlier[next];
      } else if (earlier >= root && marks[earlier] !== PLACED) {
        waitedFor = earlier;
      }
      if (waitedFor === undefined) {
        marks[at] = PLACED;
        order[placed++] = at;
        depth--;
        continue;
      }
      marks[at] = OPEN;
      if (marks[waitedFor] === OPEN) return { cycle: Array.from(path.subarray(path.indexOf(waitedFor), depth + 1)).reverse() };
      path[++depth] = waitedFor;
    }
  }
  return { order };
}

module.exports = { NO_LINKS, listOf, withLink, reversed, sort };
