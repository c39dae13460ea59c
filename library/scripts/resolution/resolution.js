// The steps of resolution, in order. Modules that only some topologies need are required late.
'use strict';

const { failed } = require('partitura');
const { readDemands } = require('./demands');
const { writeChosen, writeSettled } = require('./edges');
const { readTopology } = require('./topology');

/** @import { Demand, Topology } from './model' */

/** @returns {Topology} With `chosen` set on each demand, unless an error was reported. */
function resolve() {
  const topology = readTopology((node) => require('./counts').countInstances(node));
  if (failed()) return topology;

  readDemands(topology);
  const unfinished = writeSettled(topology);
  const open = topology.demands.filter((demand) => !isDone(demand));
  if (open.length > 0 || topology.wanting.length > 0) require('./choice').choose(topology, open);
  if (!failed()) unfinished.forEach(writeChosen);
  return topology;
}

/**
 * Tells whether the demand has its targets, and no rule is left that could take them away.
 * @param {Demand} demand
 * @returns {boolean}
 */
function isDone({ chosen, shape }) {
  if (chosen.length === 0 || shape.clauses !== undefined || shape.allocation !== undefined) return false;
  return chosen[0].sought === 0 && chosen[0].most === Infinity;
}

module.exports = { resolve };
