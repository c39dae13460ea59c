// Keeps derived data fresh: each stage drops what it, and everything built on it, made before.
'use strict';

const { clout, failed, report, run } = require('partitura');

/** @typedef {'resolve' | 'allocate' | 'workflows'} Stage */

/** @type {string[]} */
const STAGES = ['resolve', 'allocate', 'workflows'];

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
function dropDerived({ metadata: { partitura }, vertexes }, stage) {
  if (partitura.stages === undefined) return;
  /** @type {Set<string | undefined>} */
  const stale = new Set(STAGES.slice(STAGES.indexOf(stage)));
  /** @param {Vertex | Edge} entity */
  const isFresh = (entity) => !stale.has(entity.metadata.partitura?.derived);
  for (const id of Object.keys(vertexes)) {
    const vertex = vertexes[id];
    if (!isFresh(vertex)) {
      delete vertexes[id];
      continue;
    }
    const edges = vertex.edgesOut;
    if (!edges.every(isFresh)) vertex.edgesOut = edges.filter(isFresh);
    if (stage === 'resolve') delete vertex.properties.instances;
  }
  const kept = partitura.stages.filter((name) => !stale.has(name));
  partitura.stages = kept.length > 0 ? kept : undefined;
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
  return has(stage) && !failed();
}

module.exports = { has, begin, dropDerived, finish, ensure };
