// The steps of resolution, in order. Modules that only some topologies need are required late.
'use strict';

const { args, failed } = require('partitura');
const { NamedTargets } = require('./named');
const { Shapes } = require('./shapes');
const { Topology } = require('./topology');

/** @returns {Topology} */
function resolve() {
  const topology = new Topology((node) => require('./counts').countInstances(node));
  if (failed()) return topology;

  for (const { template, instances } of topology.counted) template.instances = instances.map((_, index) => ({ index }));
  const requirements = new Shapes(topology);
  // An explanation and earlier choices need the demands, which the short ways never make.
  const named = (args.explain ?? args.earlier) === undefined ? new NamedTargets(topology, requirements) : undefined;
  const rest = [];
  const newFollowers = () => new (require('./followers').Followers)(topology, requirements);
  let followers;
  let demands;
  for (let order = 0; order < topology.ids.length; order++) {
    if (requirements.untargeted[order] === undefined || named?.connect(order)) continue;
    followers ??= newFollowers();
    if (named !== undefined && followers.admit(order)) continue;
    demands ??= require('./demands');
    demands.readDemands(topology, topology.nodeAt(order), requirements.withTargets(order));
    rest.push(topology.nodeAt(order));
  }
  if (rest.length > 0 || topology.wanting.length > 0) require('./rest').connectRest(topology, rest, followers ?? newFollowers());
  return topology;
}

module.exports = { resolve };
