// tosca.verify: verifies the stored plans, and the written workflows that have none. It changes nothing.
'use strict';

const { args, clout } = require('partitura');
const { vertexesOfKind } = require('./graph/graph');
const plans = require('./planning/plans');
const { verify, writtenNames } = require('./planning/planner');

for (const name of writtenNames()) {
  if (!Object.hasOwn(clout.vertexes, `plan:${name}`)) plans.get(name, args);
}
for (const [, vertex] of vertexesOfKind('Plan')) verify(vertex.properties);
