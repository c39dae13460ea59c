// Reads the choices that an older Clout's allocation made.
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
 * @param {any} old
 * @returns {EarlierChoice[] | undefined} Undefined if it made none.
 */
function readEarlier(old) {
  if (!isMap(old?.vertexes)) {
    report({ code: 'invalid-argument', message: 'the document "old" is not a Clout', location: locate('old', []) });
    return undefined;
  }
  /** @type {Map<string, EarlierChoice>} */
  const choices = new Map();
  for (const vertex of Object.values(old.vertexes)) {
    for (const edge of vertex?.edgesOut ?? []) {
      if (edge?.metadata?.puccini?.kind !== 'Installation' || edge.properties.index > 0) continue;
      const host = own(old.vertexes, edge.targetID)?.properties ?? {};
      const choice = { node: vertex.properties.name, index: edge.properties.sourceIndex, requirement: edge.properties.name, provider: host.provider };
      entry(choices, keyOf(choice), () => ({ ...choice, hosts: [] })).hosts.push(String(host.name));
    }
  }
  return choices.size > 0 ? Array.from(choices.values()) : undefined;
}

module.exports = { keyOf, readEarlier };
