// Finds the Computes whose "scalable" capability may ask for other than one instance.
'use strict';

const { clout, pluck } = require('partitura');
const { isA } = require('../graph/graph');

/** The first of these that has a value is the count. INDIGO's profile has the first. */
const WANTED = ['count', 'default_instances', 'min_instances'];

/**
 * @param {Named<Value>} properties Those of a scalable capability.
 * @returns {boolean} False if they plainly ask for one instance.
 */
function mayScale(properties) {
  return WANTED.some((name) => properties[name] !== undefined && (properties[name].$primitive ?? properties[name].$functionCall ?? 1) !== 1);
}

/** @returns {string[]} Their IDs. */
function scalableComputes() {
  /** @type {Map<unknown, boolean>} Most Computes have the same properties. */
  const verdicts = new Map();
  const written = pluck(clout.vertexes, ['*', 'properties', 'capabilities', 'scalable', 'properties']) ?? [];
  const found = [];
  let ids;
  for (let at = 0; at < written.length; at++) {
    if (written[at] === undefined || verdicts.get(written[at]) === false) continue;
    ids ??= Object.keys(clout.vertexes);
    const node = clout.vertexes[ids[at]].properties;
    verdicts.set(written[at], mayScale(node.capabilities.scalable.properties));
    if (verdicts.get(written[at]) && node.count === undefined && isA(node, 'tosca::Compute')) found.push(ids[at]);
  }
  return found;
}

module.exports = { WANTED, scalableComputes };
