// The steps of resolution, in order. Modules that only some topologies need are required late.
'use strict';

const { args, failed } = require('partitura');
const { writeChosen, writeSettled } = require('./edges');
const { NamedTargets } = require('./named');
const { Shapes } = require('./shapes');
const { Topology } = require('./topology');

/** @import { Followers } from './followers' */
/** @import { Demand, Node } from './model' */

/** @returns {Topology} */
function resolve() {
  const topology = new Topology((node) => require('./counts').countInstances(node));
  if (failed()) return topology;

  for (const { template, instances } of topology.counted) template.instances = instances.map((_, index) => ({ index }));
  const requirements = new Shapes(topology);
  // An explanation and earlier choices need the demands, which the short ways never make.
  const named = (args.explain ?? args.earlier) === undefined ? new NamedTargets(topology) : undefined;
  const rest = [];
  const newFollowers = () => new (require('./followers').Followers)(topology, requirements);
  let followers;
  let demands;
  for (let order = 0; order < topology.ids.length; order++) {
    const shapes = requirements.untargeted[order];
    const targetNames = requirements.targetNames[order];
    if (shapes === undefined || (targetNames !== undefined && named?.connect(order, shapes, targetNames))) continue;
    followers ??= newFollowers();
    if (named !== undefined && followers.admit(order)) continue;
    demands ??= require('./demands');
    demands.readDemands(topology, topology.nodeAt(order), requirements.withTargets(order));
    rest.push(topology.nodeAt(order));
  }
  if (rest.length > 0 || topology.wanting.length > 0) connectRest(topology, rest, followers ?? newFollowers());
  return topology;
}

/**
 * @param {Topology} topology
 * @param {Node[]} nodes Those with demands.
 * @param {Followers} followers
 */
function connectRest(topology, nodes, followers) {
  const unfinished = nodes.filter(writeSettled);
  const open = topology.demands.filter((demand) => !isDone(demand));
  if (open.length > 0 || topology.wanting.length > 0) {
    const candidates = new (require('./candidates').Candidates)(topology);
    for (let at = 0; at < open.length; at++) open[at].options = candidates.optionsOf(open[at]);
    if (args.earlier !== undefined) {
      require('./choice').choose(topology, require('./earlier').preferEarlier(open, args.earlier), candidates);
    } else if (topology.wanting.length === 0 && require('./firstfit').fitFirst(open, followers)) {
      followers.writeFitted();
    } else {
      require('./choice').choose(topology, followers.join(open, candidates), candidates);
      for (const order of followers.orders) unfinished.push(topology.nodeAt(order));
    }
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
