// Lets demands prefer the targets that they are deployed with. An update gives those as the argument `earlier`.
'use strict';

/** @import { Demand, Instance } from './model' */

/** @type {(instance: Instance) => string} */
const keyOf = ({ index, node }) => `${index ?? 0} ${node.name}`;

/**
 * @param {Demand[]} demands Each has its options, which are put in a new order.
 * @param {string} text JSON: a list of pairs, each of an instance with a requirement, and its targets.
 * @returns {Demand[]} Those that have an earlier target come first, so that no newcomer takes their place.
 */
function preferEarlier(demands, text) {
  /** @type {Map<string, string[]>} */
  const earlier = new Map(JSON.parse(text));
  const placed = new Set();
  for (const demand of demands) {
    const targets = new Set(earlier.get(`${keyOf(demand.source)}\n${demand.shape.name}`));
    if (targets.size === 0 || demand.pin !== undefined) continue;
    const { slots, doubtful, lacks } = demand.options;
    const first = slots.filter(({ target }) => targets.has(keyOf(target)));
    if (first.length === 0) continue;
    demand.options = { slots: first.concat(slots.filter((slot) => !first.includes(slot))), doubtful, lacks };
    placed.add(demand);
  }
  return [...placed, ...demands.filter((demand) => !placed.has(demand))];
}

exports.preferEarlier = preferEarlier;
