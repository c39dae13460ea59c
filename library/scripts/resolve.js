// tosca.resolve: gives nodes their instances, and requirements their targets.
'use strict';

const { args, check, clout, documents, failed, pluck } = require('partitura');
const stages = require('./graph/stages');
const { resolve } = require('./resolution/resolution');
const { scalableComputes } = require('./resolution/scalable');

if (Object.keys(args).length > 0) require('./graph/arguments').warnOfMisspelt(['budget', 'explain', 'earlier']);
if (Object.keys(documents).length > 0 && args.select !== 'false' && require('./graph/directives').canSelect()) require('./composition/selection').selectFromServices();

/** @returns {boolean} Whether the nodes that inputs decide on are all there. */
function compose() {
  const { tosca } = clout.properties;
  if (!Object.hasOwn(tosca, 'composition')) return true;
  if (Object.hasOwn(tosca.composition, 'flavours')) require('./composition/flavours').applyFlavours();
  if (!failed()) require('./composition/copies').makeCopies();
  return !failed();
}

if (stages.begin('resolve') && compose()) {
  const topology = resolve();
  if (!failed() && topology.kinds.includes('SubstitutedNode')) require('./composition/forwarding').forward(topology);
  if (!failed() && pluck(clout.vertexes, ['*', 'properties', 'selected']) !== undefined) require('./composition/bindings').checkServiceBindings(topology);
  const scalable = failed() ? [] : scalableComputes();
  if (scalable.length > 0) require('./resolution/scaling').scale(scalable);
  if (!failed()) {
    stages.finish('resolve');
    check();
    if (args.explain !== undefined) require('./resolution/account').account(topology, args.explain);
  }
}
