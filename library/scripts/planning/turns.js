// Makes the operations on each host take turns. It plays the draft through, with
// one time unit for each piece of work, and a free host takes the ready operation
// that has the longest chain behind it. Order taken from a run cannot add a cycle.
'use strict';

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
 * @param {number[][]} before
 * @param {number} earlier
 * @param {number} later
 * @returns {boolean} True only if a short path leads from one to the other.
 */
function isCloseBehind(before, earlier, later) {
  const found = [later];
  for (let i = 0; i < found.length && i < LOOK_BACK; i++) {
    const list = before[found[i]];
    for (let j = 0; j < list.length && j < LOOK_BACK; j++) {
      if (list[j] === earlier) return true;
      found.push(list[j]);
    }
  }
  return false;
}

/** @param {Planning.Draft} draft */
function takeTurns(draft) {
  const { steps, before, occupants, mentions } = draft;
  /** @type {Map<string, Queue>} */
  const queues = new Map();
  /** @type {(Queue | undefined)[]} */
  const queueOf = new Array(steps.length).fill(undefined);
  const isWritten = new Uint8Array(steps.length);
  for (const occupant of occupants) {
    const key = hostKey(/** @type {Step} */ (steps[occupant.at]));
    if (!queues.has(key)) queues.set(key, { ready: [], last: -1, written: [] });
    queueOf[occupant.at] = queues.get(key);
    isWritten[occupant.at] = Number(occupant.isWritten);
  }
  const order = queues.size < occupants.length ? draft.sort().order : undefined;
  if (order === undefined) return;

  /** @type {number[][]} */
  const next = before.map(() => []);
  const waiting = new Int32Array(steps.length);
  const isWork = new Uint8Array(steps.length);
  const chain = new Int32Array(steps.length);
  for (let i = order.length - 1; i >= 0; i--) {
    const at = order[i];
    const step = steps[at];
    if (step !== undefined && (step.operation !== undefined || step.delegate !== undefined)) isWork[at] = 1;
    const length = chain[at] + isWork[at];
    chain[at] = length;
    const earlier = mentions.size === 0 ? before[at] : before[at].concat(mentions.get(at) ?? []);
    waiting[at] = earlier.length;
    for (let j = 0; j < earlier.length; j++) {
      next[earlier[j]].push(at);
      if (chain[earlier[j]] < length) chain[earlier[j]] = length;
    }
  }

  /** @type {(a: number, b: number) => boolean} */
  const isFirst = (a, b) => (chain[a] !== chain[b] ? chain[a] > chain[b] : String(steps[a]?.id) < String(steps[b]?.id));
  /** @type {(earlier: number, later: number) => void} */
  const follow = (earlier, later) => {
    if (earlier >= 0 && !isCloseBehind(before, earlier, later)) draft.link(earlier, later);
  };
  const ready = order.filter((at) => waiting[at] === 0);
  /** @param {number} at */
  const complete = (at) => {
    const later = next[at];
    for (let j = 0; j < later.length; j++) if (--waiting[later[j]] === 0) ready.push(later[j]);
  };
  /** @type {Queue[]} */
  let busy = [];
  while (ready.length > 0 || busy.length > 0) {
    const running = [];
    while (ready.length > 0) {
      const at = /** @type {number} */ (ready.pop());
      const queue = queueOf[at];
      if (queue !== undefined) {
        if (queue.ready.length === 0) busy.push(queue);
        heapPush(queue.ready, at, isFirst);
      } else if (isWork[at] === 1) running.push(at);
      else complete(at);
    }
    for (const queue of busy) {
      const at = heapPop(queue.ready, isFirst);
      running.push(at);
      follow(queue.last, at);
      if (isWritten[at] === 1) {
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
