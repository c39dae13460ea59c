// Keeps `properties.tosca.composition`: what a Clout was joined from, and how.
'use strict';

const { clout } = require('partitura');

/** @import { Composition, Part } from './model' */

/**
 * @param {Clout} [owner]
 * @returns {Composition} Reads as empty in a Clout that has none.
 */
function compositionOf(owner = clout) {
  return owner.properties.tosca.composition;
}

/**
 * Records a part, and what that part was joined from.
 * @param {Part} part
 */
function recordPart(part) {
  const { description, metadata, inputs, outputs, implementations } = part.clout.properties.tosca;
  const inner = compositionOf(part.clout);
  const outer = compositionOf();
  /** @type {(name: string) => string} */
  const qualify = (name) => `${part.name}/${name}`;
  /** @type {(section: 'inputs' | 'outputs', all: Named<Value>) => string[]} */
  const own = (section, all) => {
    const ofInnerParts = new Set(Object.values(inner.parts).flatMap((record) => record[section]));
    return Object.keys(all).filter((name) => !ofInnerParts.has(name)).map(qualify);
  };

  outer.parts[part.name] = { description, metadata, inputs: own('inputs', inputs), outputs: own('outputs', outputs), implementations };
  for (const [name, record] of Object.entries(inner.parts)) {
    outer.parts[qualify(name)] = { ...record, inputs: record.inputs.map(qualify), outputs: record.outputs.map(qualify) };
  }
  for (const [name, flavours] of Object.entries(inner.flavours)) outer.flavours[qualify(name)] = flavours;
  for (const connection of inner.connections) {
    outer.connections.push({ ...connection, source: qualify(connection.source), target: qualify(connection.target) });
  }
  for (const [name, choreography] of Object.entries(inner.choreographies)) {
    outer.choreographies[qualify(name)] = choreography;
    const { participants } = outer.choreographies[qualify(name)];
    for (const participant of Object.keys(participants)) participants[participant] = qualify(participants[participant]);
  }
}

/**
 * Tells whether a part lies inside the implementation of a node, and so is out of others' reach.
 * @param {string | undefined} path
 * @returns {boolean}
 */
function isInsideANode(path = '') {
  const { parts } = compositionOf();
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    if (parts[path.slice(0, end)]?.implementation !== undefined) return true;
  }
  return false;
}

module.exports = { compositionOf, recordPart, isInsideANode };
