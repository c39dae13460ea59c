// The steps of resolution, in order. Modules that only some topologies need are required late.
'use strict';

const { args, failed } = require('partitura');
const { writeChosen, writeSettled } = require('./edges');
const { connectNamed } = require('./named');
const { Shapes } = require('./shapes');
const { readTopology } = require('./topology');

/** @import { Demand, Node, Topology } from './model' */

/** @returns {Topology} */
function resolve() {
  const topology = readTopology((node) => require('./counts').countInstances(node));
  if (failed()) return topology;

  const requirements = new Shapes();
  // An explanation needs the demands, which the short way never makes.
  const mayHurry = args.explain === undefined;
  const rest = [];
  let demands;
  for (let at = 0; at < topology.nodes.length; at++) {
    const node = topology.nodes[at];
    if (node.counted) node.template.instances = node.instances.map((_, index) => ({ index }));
    const shapes = requirements.untargeted(node);
    if (shapes === undefined) continue;
    const targetNames = requirements.targetNames[node.order];
    if (mayHurry && targetNames !== undefined && connectNamed(topology, node, shapes, targetNames)) continue;
    demands ??= require('./demands');
    demands.readDemands(topology, node, requirements.withTargets(node, shapes));
    rest.push(node);
  }
  if (rest.length > 0 || topology.wanting.length > 0) connectRest(topology, rest);
  return topology;
}

/**
 * @param {Topology} topology
 * @param {Node[]} nodes Those with demands.
 */
function connectRest(topology, nodes) {
  const unfinished = nodes.filter(writeSettled);
  const open = topology.demands.filter((demand) => !isDone(demand));
  if (open.length > 0 || topology.wanting.length > 0) {
    const candidates = new (require('./candidates').Candidates)(topology);
    for (let at = 0; at < open.length; at++) open[at].options = candidates.optionsOf(open[at]);
    if (topology.wanting.length > 0 || !require('./firstfit').fitFirst(open)) require('./choice').choose(topology, open, candidates);
  }
  if (!failed()) unfinished.forEach(writeChosen);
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
