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
  if (finished().length === 0) return true;

  const stale = new Set(STAGES.slice(STAGES.indexOf(stage)));
  dropDerived(stale);
  const kept = finished().filter((name) => !stale.has(name));
  if (kept.length > 0) clout.metadata.partitura.stages = kept;
  else delete clout.metadata.partitura.stages;
  return true;
}

/** @param {Set<string | undefined>} stale */
function dropDerived(stale) {
  const vertexes = clout.vertexes;
  const dropsInstances = stale.has('resolve');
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
    if (dropsInstances) delete vertex.properties.instances;
  }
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

module.exports = { has, begin, finish, ensure };
