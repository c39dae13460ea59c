// Keeps derived data fresh: each stage drops what it, and everything built on it, made before.
'use strict';

const { clout, documents, failed, pluck, report, run } = require('partitura');

/** @typedef {'resolve' | 'allocate' | 'workflows'} Stage */

/** @type {string[]} */
const STAGES = ['resolve', 'allocate', 'workflows'];
/** Where a vertex or an edge names the stage that made it. */
const DERIVED = ['metadata', 'partitura', 'derived'];
/** @type {Edge[]} */
const NO_EDGES = [];

/** @returns {string[]} */
function finished() {
  return clout.metadata.partitura.stages ?? [];
}

/**
 * @param {Stage} stage
 * @returns {boolean}
 */
function has(stage) {
  return finished().includes(stage);
}

/**
 * Drops what the stage and the later ones made.
 * @param {Stage} stage
 * @returns {boolean} False, after reporting it, if the Clout is coerced.
 */
function begin(stage) {
  if (clout.metadata.partitura.coerced) {
    report({
      code: 'coerced-clout',
      message: `cannot run the stage "${stage}" on a coerced Clout, whose functions are gone`,
      hint: 'use the Clout from before tosca.coerce or --coerce',
    });
    return false;
  }
  dropDerived(clout, stage);
  return true;
}

/**
 * @param {Clout} owner
 * @param {Stage} stage The first whose data goes.
 */
function dropDerived(owner, stage) {
  const { metadata: { partitura }, vertexes } = owner;
  if (partitura.stages === undefined) return;
  /** @type {Set<string | undefined>} */
  const stale = new Set(STAGES.slice(STAGES.indexOf(stage)));
  /** @type {(stage: string | undefined) => boolean} */
  const isStale = (other) => stale.has(other);
  // Columns spare the views of all that stays, and of every edge.
  const vertexStages = pluck(vertexes, ['*', ...DERIVED]) ?? [];
  const edgeStages = pluck(vertexes, ['*', 'edgesOut', '*', ...DERIVED]) ?? [];
  const instances = (stage === 'resolve' && pluck(vertexes, ['*', 'properties', 'instances'])) || [];
  const ids = Object.keys(vertexes);
  for (let at = 0; at < ids.length; at++) {
    if (isStale(vertexStages[at])) {
      delete vertexes[ids[at]];
      continue;
    }
    if (edgeStages[at]?.every(isStale)) vertexes[ids[at]].edgesOut = NO_EDGES;
    else if (edgeStages[at]?.some(isStale)) dropEdges(vertexes[ids[at]], edgeStages[at].map(isStale));
    if (instances[at] !== undefined) dropInstances(vertexes[ids[at]].properties);
  }
  if (stage === 'resolve' && Object.hasOwn(owner.properties.tosca, 'composition')) {
    restorePatterns(owner);
    restoreVNFs(owner);
  }
  const kept = partitura.stages.filter((name) => !stale.has(name));
  partitura.stages = kept.length > 0 ? kept : undefined;
}

/** @param {NodeTemplate} node */
function dropInstances(node) {
  if (node.scaledWith !== undefined) delete node.count;
  delete node.scaledWith;
  delete node.instances;
}

/**
 * Puts the implementations of nodes with a count back in the place of their copies.
 * @param {Clout} owner
 */
function restorePatterns({ vertexes, properties: { tosca } }) {
  const { composition } = tosca;
  if (!Object.hasOwn(composition, 'patterns')) return;
  const { patterns } = composition;
  const copies = new Set(patterns.copies);
  /** @type {(name: string) => boolean} */
  const isOfACopy = (name) => Array.from(name.matchAll(/\](?=\/|$)/g)).some(({ index }) => copies.has(name.slice(0, index + 1)));
  /** @type {[Named<unknown>, Named<unknown>][]} */
  const sections = [[tosca.inputs, patterns.inputs], [tosca.definitions.inputs, patterns.definitions], [composition.parts, patterns.parts]];
  for (const [named, kept] of sections) {
    for (const name of Object.keys(named).filter(isOfACopy)) delete named[name];
    Object.assign(named, kept);
  }
  Object.assign(vertexes, patterns.vertexes);
  Object.assign(composition, { patterns: undefined });
}

/**
 * Makes each VNF one node again. The vertexes of its flavour were derived, and are gone.
 * @param {Clout} owner
 */
function restoreVNFs({ vertexes, properties: { tosca: { composition, inputs, definitions } } }) {
  if (!Object.hasOwn(composition, 'unflavoured')) return;
  for (const name of Object.keys(composition.flavours).filter((vnf) => `node:${vnf}` in composition.unflavoured)) {
    for (const input of composition.parts[name].inputs) for (const named of [inputs, definitions.inputs]) delete named[input];
    delete composition.parts[name];
  }
  Object.assign(vertexes, composition.unflavoured);
  Object.assign(composition, { unflavoured: undefined });
}

/**
 * @param {Vertex} vertex
 * @param {boolean[]} drops By position.
 */
function dropEdges(vertex, drops) {
  vertex.edgesOut = vertex.edgesOut.filter((_, at) => !drops[at]);
}

/**
 * Records that the stage's data is complete.
 * @param {Stage} stage
 */
function finish(stage) {
  clout.metadata.partitura.stages = STAGES.filter((name) => name === stage || finished().includes(name));
}

/**
 * Runs the stage's script, unless its data is there.
 * @param {Stage} stage
 * @returns {boolean} Whether the data is there now.
 */
function ensure(stage) {
  if (!has(stage)) run(`tosca.${stage}`);
  else if (stage === 'resolve' && Object.keys(documents).length > 0 && require('./directives').canSelect()) run('tosca.select');
  return has(stage) && !failed();
}

module.exports = { has, begin, dropDerived, finish, ensure };
