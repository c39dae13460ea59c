// Finds the relationships that lead from one merged part to another.
'use strict';

const planner = require('../planning/planner');

/** @typedef {{ source: string, requirement: string, target: string, link: Planning.Link }} Crossing */

/**
 * @param {string} prefix The merge's own part with its slash, or nothing.
 * @param {string} node
 * @returns {string} The part in it that the node lies in, or nothing.
 */
function partOfNode(prefix, node) {
  return node.slice(0, Math.max(0, node.indexOf('/', prefix.length)));
}

/**
 * @param {string} prefix
 * @returns {Crossing[]} One for each pair of nodes.
 */
function crossings(prefix) {
  /** @type {Map<string, Crossing>} */
  const found = new Map();
  for (const unit of planner.topology().units) {
    const source = unit.node.name;
    if (!source.startsWith(prefix)) continue;
    for (const link of unit.outgoing) {
      const target = link.target.node.name;
      if (!target.startsWith(prefix) || partOfNode(prefix, source) === partOfNode(prefix, target)) continue;
      const key = `${source}\0${target}`;
      if (!found.has(key)) found.set(key, { source, requirement: link.relation.name, target, link });
    }
  }
  return Array.from(found.values());
}

module.exports = { partOfNode, crossings };
