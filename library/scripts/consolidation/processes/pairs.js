// Decides which copy of a send goes with which copy of a receive, where loops and sets make several.
'use strict';

const { groupBy } = require('../../base/lists');

/**
 * @import { Activity, Port } from './model'
 * @typedef {{ pairs: [Port, Port][], lost: number, refusal?: undefined } | { refusal: string }} Pairing
 */

/**
 * @param {Port[]} ports
 * @param {string[]} sets Those in which the partner is fixed.
 * @returns {boolean} Whether the copies happen in order, and none is left out before a later one.
 */
function areCounted(ports, sets) {
  if (ports.length === 1) return true;
  return ports.every(({ owner, context: { rounds, irregular } }) => {
    const isOrderly = rounds.every(({ loop, set }, depth) => sets.includes(String(set)) || (!loop.parallel && depth >= irregular));
    return isOrderly && owner === ports[0].owner;
  });
}

/**
 * The Nth message goes to the Nth receive. A member of a set talks to its own round of the set's loop.
 * @param {Port[]} sends
 * @param {Port[]} receives
 * @returns {Pairing}
 */
function pairRequests(sends, receives) {
  if (sends.length === 0 || receives.length === 0) return { pairs: [], lost: sends.length };
  if (sends.length === 1 && receives.length === 1) return { pairs: [[sends[0], receives[0]]], lost: 0 };
  const sets = Array.from(sends[0].members.keys()).filter((set) => receives[0].members.has(set));
  const place = (/** @type {Port} */ port) => sets.map((set) => port.members.get(set)).join();
  const sendsAt = groupBy(sends, place);
  /** @type {[Port, Port][]} */
  const pairs = [];
  for (const taking of groupBy(receives, (port) => `${place(port)} ${port.owner.sphere.id}`).values()) {
    const giving = sendsAt.get(place(taking[0])) ?? [];
    if (giving.length === 0) continue;
    if (areCounted(giving, sets) && areCounted(taking, sets)) {
      for (let i = 0; i < giving.length && i < taking.length; i++) pairs.push([giving[i], taking[i]]);
    } else if (taking.length === 1) {
      for (const send of giving) pairs.push([send, taking[0]]);
    } else {
      return { refusal: 'is in a loop that may leave it out of a round, or run rounds at once, so which message a round gets is only known at run time' };
    }
  }
  return { pairs, lost: sends.length - new Set(pairs.map(([send]) => send)).size };
}

/**
 * @param {Port[]} replies The copies of one reply.
 * @returns {(receive: Port) => Port[]} Finds those in a receive's own instance and round.
 */
function replyFinder(replies) {
  /** @type {Map<Activity, {keyOf: (port: Port) => string, groups: Map<string, Port[]>}>} */
  const indexes = new Map();
  return (receive) => {
    let index = indexes.get(receive.activity);
    if (index === undefined) {
      const shared = receive.context.rounds.filter(({ loop }, depth) => replies[0]?.context.rounds[depth]?.loop === loop).length;
      const keyOf = (/** @type {Port} */ { owner, context }) => `${context.rounds.slice(0, shared).map(({ round }) => round)} ${owner.sphere.id}`;
      index = { keyOf, groups: groupBy(replies, keyOf) };
      indexes.set(receive.activity, index);
    }
    return index.groups.get(index.keyOf(receive)) ?? [];
  };
}

module.exports = { pairRequests, replyFinder };
