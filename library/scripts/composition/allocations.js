// The resolver has weighed an abstract node's allocations. Those of its inner nodes get their targets later, and are checked here.
'use strict';

const { report, validate } = require('partitura');
const { relationshipsOf } = require('../graph/graph');
const { call, primitive } = require('./values');

/** @param {import('../resolution/model').Topology} topology Its relationships have been passed on. */
function checkAllocations(topology) {
  /** @type {Set<string>} */
  const seen = new Set();
  for (const { name, vertex, template } of topology.allNodes()) {
    if (template.part === undefined || template.substitution !== undefined) continue;
    for (const { targetID, properties: { name: requirement, requirement: position, capability, targetIndex = 0, via } } of relationshipsOf(vertex)) {
      const { allocation, location } = template.requirements[position];
      for (const property of via === undefined ? Object.keys(allocation) : []) {
        const target = topology.withID(targetID)?.name ?? '';
        const path = [target, targetIndex, 'CAPABILITY', capability, property];
        if (seen.has(path.join('\n'))) continue;
        seen.add(path.join('\n'));
        const { needs, problem, unknown } = validate([call('less_than', [call('available_allocation', path.map(primitive)), primitive(0)])], { vertex: targetID }, undefined);
        if ((needs ?? problem ?? unknown) !== undefined) continue;
        const message = `requirement "${requirement}" of node "${name}" is passed on to "${target}", where more of ${capability}.${property} is allocated than it has`;
        report({ code: 'unsatisfied-requirement', message, location, hint: 'allocate it in the requirement of the abstract node, so that a target with room is chosen' });
      }
    }
  }
}

module.exports = { checkAllocations };
