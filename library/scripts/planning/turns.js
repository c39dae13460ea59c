// Makes the operations on each host take turns. It plays the draft through, with
// one time unit for each piece of work, and a free host takes the ready operation
// that has the longest chain behind it. Order taken from a run cannot add a cycle.
'use strict';

const { reversed, sort, withLink } = require('../base/links');
const { hostKey } = require('./steps');

/** @typedef {{ready: number[], last: number, written: number[]}} Queue */

/** How many steps are searched to see whether a link would be redundant. */
const LOOK_BACK = 12;

/**
 * @param {number[]} heap
 * @param {number} item
 * @param {(a: number, b: number) => boolean} isFirst
 */
function heapPush(heap, item, isFirst) {
  let at = heap.length;
  for (let parent = (at - 1) >> 1; at > 0 && isFirst(item, heap[parent]); parent = (at - 1) >> 1) {
    heap[at] = heap[parent];
    at = parent;
  }
  heap[at] = item;
}

/**
 * @param {number[]} heap
 * @param {(a: number, b: number) => boolean} isFirst
 * @returns {number}
 */
function heapPop(heap, isFirst) {
  const first = heap[0];
  const item = /** @type {number} */ (heap.pop());
  if (heap.length === 0) return first;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && isFirst(heap[child + 1], heap[child])) child++;
    if (!isFirst(heap[child], item)) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = item;
  return first;
}

/**
 * @param {Planning.Links[]} before
 * @param {number} earlier
 * @param {number} later
 * @returns {boolean} True only if a short path leads from one to the other.
 */
function isCloseBehind(before, earlier, later) {
  const found = [later];
  for (let i = 0; i < found.length && i < LOOK_BACK; i++) {
    const links = before[found[i]];
    const count = typeof links === 'number' ? 1 : Math.min(links.length, LOOK_BACK);
    for (let j = 0; j < count; j++) {
      const at = typeof links === 'number' ? links : links[j];
      if (at === earlier) return true;
      if (found.length < LOOK_BACK) found.push(at);
    }
  }
  return false;
}

/**
 * @param {Planning.Draft} draft
 * @returns {Map<number, Queue>} The queue of each operation that shares its host with another.
 */
function queuesOf({ steps, occupants }) {
  /** @type {Map<string, Planning.Links>} */
  const byHost = new Map();
  for (let i = 0; i < occupants.length; i++) {
    const key = hostKey(/** @type {Step} */ (steps[occupants[i]]));
    byHost.set(key, withLink(byHost.get(key), occupants[i]));
  }
  /** @type {Map<number, Queue>} */
  const queueOf = new Map();
  if (byHost.size === occupants.length) return queueOf;
  byHost.forEach((sharing) => {
    if (typeof sharing === 'number') return;
    const queue = { ready: [], last: -1, written: [] };
    for (let i = 0; i < sharing.length; i++) queueOf.set(sharing[i], queue);
  });
  return queueOf;
}

/**
 * @param {(Step | undefined)[]} steps
 * @param {Planning.Links[]} graph
 * @param {number[]} order
 * @returns {{isWork: Uint8Array, chain: Int32Array, waiting: Int32Array}} For each position: whether it takes time,
 *   how much work the longest chain from it has, and how many links lead to it.
 */
function weigh(steps, graph, order) {
  const isWork = new Uint8Array(graph.length);
  const chain = new Int32Array(graph.length);
  const waiting = new Int32Array(graph.length).fill(1);
  for (let i = order.length - 1; i >= 0; i--) {
    const at = order[i];
    const step = steps[at];
    if (step !== undefined && (step.operation !== undefined || step.delegate !== undefined)) {
      isWork[at] = 1;
      chain[at]++;
    }
    const length = chain[at];
    const earlier = graph[at];
    if (typeof earlier === 'number') {
      if (chain[earlier] < length) chain[earlier] = length;
      continue;
    }
    waiting[at] = earlier.length;
    for (let j = 0; j < earlier.length; j++) if (chain[earlier[j]] < length) chain[earlier[j]] = length;
  }
  return { isWork, chain, waiting };
}

/** @param {Planning.Draft} draft */
function takeTurns(draft) {
  const { steps, before, writtenOccupants } = draft;
  const queueOf = queuesOf(draft);
  const graph = draft.graph();
  const order = queueOf.size > 0 ? sort(graph).order : undefined;
  if (order === undefined) return;
  const next = reversed(graph);
  const ids = draft.allIDs();
  const { isWork, chain, waiting } = weigh(steps, graph, order);

  /** @type {(a: number, b: number) => boolean} */
  const isFirst = (a, b) => (chain[a] !== chain[b] ? chain[a] > chain[b] : ids[a] < ids[b]);
  /** @type {(earlier: number, later: number) => void} */
  const follow = (earlier, later) => {
    if (earlier >= 0 && !isCloseBehind(before, earlier, later)) draft.link(earlier, later);
  };
  const ready = order.filter((at) => waiting[at] === 0);
  /** @param {number} at */
  const complete = (at) => {
    const later = next[at];
    if (typeof later !== 'number') {
      for (let j = 0; j < later.length; j++) if (--waiting[later[j]] === 0) ready.push(later[j]);
    } else if (--waiting[later] === 0) ready.push(later);
  };
  /** @type {Queue[]} */
  let busy = [];
  while (ready.length > 0 || busy.length > 0) {
    const running = [];
    while (ready.length > 0) {
      const at = /** @type {number} */ (ready.pop());
      if (isWork[at] === 0) {
        complete(at);
        continue;
      }
      const queue = queueOf.get(at);
      if (queue?.ready.length === 0) busy.push(queue);
      if (queue === undefined) running.push(at);
      else heapPush(queue.ready, at, isFirst);
    }
    for (const queue of busy) {
      const at = heapPop(queue.ready, isFirst);
      running.push(at);
      follow(queue.last, at);
      if (writtenOccupants.has(at)) {
        queue.written.push(at);
        continue;
      }
      while (queue.written.length > 0) follow(/** @type {number} */ (queue.written.pop()), at);
      queue.last = at;
    }
    busy = busy.filter((queue) => queue.ready.length > 0);
    running.forEach(complete);
  }
}

module.exports = { takeTurns };
