// Chooses targets for the demands that naming did not settle, or says why that cannot be done.
'use strict';

const { failed } = require('partitura');
const { mayTake, someSlot } = require('./candidates');
const { assign } = require('./flow');
const { OPTIONAL, REQUIRED, SOUGHT } = require('./ranks');
const { isUnmet, shortSlots } = require('./unserved');

/** @import { Demand, Topology } from './model' */

/**
 * @param {Topology} topology
 * @param {Demand[]} open Each has its options.
 * @param {import('./candidates').Candidates} candidates
 */
function choose(topology, open, candidates) {
  let demands = open;
  if (open.some((demand) => demand.options.lacks !== undefined)) demands = require('./misses').dropUndecidable(open);
  const allocates = demands.some((demand) => demand.shape.allocation !== undefined);
  if (allocates) demands = require('./capacity').applyCapacities(demands);

  const hopeless = new Set(demands.filter((demand) => isHopeless(demand)));
  if (hopeless.size > 0) {
    require('./misses').reportHopeless(topology, hopeless);
    for (const demand of hopeless) demand.chosen = [];
    demands = demands.filter((demand) => !hopeless.has(demand));
  }

  const crowded = new Set(demands.filter(({ group }) => group.demands.length > 1).map(({ group }) => group));
  for (const group of crowded) require('./sharing').shareIfScarce(group);

  // The flow ignores what only a search can handle, so if it fails, so would the search.
  assign(demands);
  if (demands.some((demand) => isUnmet(demand, REQUIRED))) require('./contention').reportUnmet(topology, demands, REQUIRED);
  if (failed()) return;
  const starved = shortSlots(topology, demands, 'least');
  if (starved.length > 0) {
    require('./contention').reportShort(starved, demands, 'least');
    return;
  }
  if (allocates || demands.some((demand) => demand.options.doubtful !== undefined || demand.group.size > 1)) {
    require('./entanglement').untangle(topology, demands, candidates);
    if (failed()) return;
  }

  if (demands.some((demand) => isUnmet(demand, SOUGHT))) require('./contention').reportUnmet(topology, demands, SOUGHT);
  const unused = shortSlots(topology, demands, 'sought');
  if (unused.length > 0) require('./contention').reportShort(unused, demands, 'sought');
}

/**
 * Tells whether a demand deserves a report for having no candidate. An optional one does only if it names its target.
 * @param {Demand} demand
 * @returns {boolean}
 */
function isHopeless(demand) {
  if (demand.rank === OPTIONAL && demand.pin === undefined) return false;
  return !someSlot(demand.options, (slot) => mayTake(demand, slot));
}

module.exports = { choose };
