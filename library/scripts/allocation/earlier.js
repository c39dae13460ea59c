// Reads the choices that the allocations of older Clouts made.
'use strict';

const { locate, report } = require('partitura');
const { isMap, own } = require('../base/plain');
const { entry } = require('../base/tables');

/** @import { EarlierChoice } from './model' */

/**
 * @param {Omit<EarlierChoice, 'hosts'>} choice
 * @returns {string} The same in every version of the topology. Instance 0 is the node without a count.
 */
function keyOf({ node, index, requirement, provider }) {
  return JSON.stringify([node, index ?? 0, requirement, provider]);
}

/**
 * @param {any[]} olds
 * @returns {EarlierChoice[] | undefined} Undefined if they made none.
 */
function readEarlier(olds) {
  if (!olds.every((old) => isMap(old?.vertexes))) {
    report({ code: 'invalid-argument', message: 'the document "old" is not a Clout', location: locate('old', []) });
    return undefined;
  }
  /** @type {Map<string, EarlierChoice>} */
  const choices = new Map();
  for (const [old, vertex] of olds.flatMap((one) => Object.values(one.vertexes).map((each) => [one, each]))) {
    for (const edge of vertex?.edgesOut ?? []) {
      if (edge?.metadata?.puccini?.kind !== 'Installation' || edge.properties.index > 0) continue;
      const host = own(old.vertexes, edge.targetID)?.properties ?? {};
      const choice = { node: vertex.properties.name, index: edge.properties.sourceIndex, requirement: edge.properties.name, provider: host.provider };
      const { hosts } = entry(choices, keyOf(choice), () => ({ ...choice, hosts: [] }));
      if (old === olds[0] || !hosts.includes(String(host.name))) hosts.push(String(host.name));
    }
  }
  return choices.size > 0 ? Array.from(choices.values()) : undefined;
}

module.exports = { keyOf, readEarlier };
