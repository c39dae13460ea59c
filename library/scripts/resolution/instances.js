// Gives the nodes with a count their instances, within our limit.
'use strict';

const { report } = require('partitura');

/** @import { Instance, Node } from './model' */

const MAX_INSTANCES = 250000;

/**
 * @param {Node[]} nodes
 * @param {number[]} counts
 * @param {Instance['groups']} groups What each starts with.
 */
function multiply(nodes, counts, groups) {
  if (!withinInstanceLimit(nodes, counts)) return;
  nodes.forEach((node, at) => {
    node.counted = true;
    node.instances = Array.from({ length: counts[at] }, (_, index) => ({ node, index, groups }));
  });
}

/**
 * @param {{template: NodeTemplate}[]} nodes
 * @param {number[]} counts
 * @returns {boolean}
 */
function withinInstanceLimit(nodes, counts) {
  let total = 0;
  const over = counts.findIndex((count) => {
    total += count;
    return total > MAX_INSTANCES;
  });
  if (over < 0) return true;
  report({
    code: 'limit',
    message: `count of node "${nodes[over].template.name}": ${counts[over]} takes the topology over the limit of ${MAX_INSTANCES} instances`,
    location: nodes[over].template.location,
  });
  return false;
}

module.exports = { multiply, withinInstanceLimit };
