// A stand-in was bound under other inputs, perhaps. So each resolution checks that its node still suits it.
'use strict';

const { report, validate } = require('partitura');
const { reportUnknown } = require('../base/known');
const { relationshipsOf } = require('../graph/graph');
const { applyFilter } = require('./filter');
const { call, primitive } = require('./values');

/** @import { Instance, Node, Topology } from '../resolution/model' */

/**
 * @param {Topology} topology
 * @param {Node} node
 * @returns {Instance | undefined} The instance of another part that the node is bound to.
 */
function boundInstance(topology, { template: { selected } }) {
  return selected === undefined || selected.document !== undefined ? undefined : topology.named(selected.node)?.instances[selected.index ?? 0];
}

/**
 * @param {NodeTemplate} template
 * @param {string} cause
 */
function reportUnsuited({ name, selected, location }, cause) {
  report({
    code: 'unsatisfied-requirement',
    message: `node "${name}" can no longer stand for "${selected?.node}": ${cause}`,
    location,
    hint: selected?.document === undefined ? 'give these inputs to the parts, and merge them again' : 'give these inputs to the Clout as it was compiled, and select again',
  });
}

/**
 * Checks the filters, while the relationships still end at the stand-ins, and so take nothing from the selected nodes.
 * @param {Topology} topology
 * @returns {() => void} Checks the capacities, once the relationships have been passed on.
 */
function checkBindings(topology) {
  const nodes = topology.allNodes();
  const bound = new Map(nodes.filter(({ template: { selected } }) => selected !== undefined && selected.document === undefined).map((node) => [node.id, node]));
  for (const node of bound.values()) {
    const real = boundInstance(topology, node);
    const { miss, unknown } = real === undefined ? { miss: `it has no instance ${node.template.selected?.index}`, unknown: undefined } : applyFilter(real.node.id, node.template, real.index);
    if (unknown !== undefined) reportUnknown(unknown, `the filter of node "${node.name}"`, node.template.location);
    if (miss !== undefined) reportUnsuited(node.template, miss);
  }

  /** @type {Map<string, [Node, string, string]>} */
  const allocated = new Map();
  for (const { vertex, template } of bound.size === 0 ? [] : nodes) {
    for (const { targetID, properties: { capability, requirement } } of relationshipsOf(vertex)) {
      const node = bound.get(targetID);
      if (node === undefined) continue;
      for (const property of Object.keys(template.requirements[requirement].allocation)) allocated.set(`${targetID}\n${capability}\n${property}`, [node, capability, property]);
    }
  }
  return () => {
    for (const [{ id, name, template }, capability, property] of allocated.values()) {
      const left = call('available_allocation', [name, 'CAPABILITY', capability, property].map(primitive));
      const { needs, problem } = validate([call('greater_or_equal', [left, primitive(0)])], { vertex: id }, undefined);
      if ((needs ?? problem) !== undefined) reportUnsuited(template, `more of ${capability}.${property} is allocated than it has`);
    }
  };
}

/**
 * Checks the filters of the stand-ins for nodes of other services, on the values that were taken from those.
 * @param {Topology} topology
 */
function checkServiceBindings(topology) {
  for (const { id, template } of topology.allNodes()) {
    const { miss } = template.selected?.document === undefined ? { miss: undefined } : applyFilter(id, template);
    if (miss !== undefined) reportUnsuited(template, miss);
  }
}

module.exports = { boundInstance, checkBindings, checkServiceBindings };
