// Keeps derived data fresh: each stage drops what it, and everything built on it, made before.
'use strict';

const { clout, documents, failed, report, run } = require('partitura');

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
  dropFrom(stage, clout);
  return true;
}

/**
 * @param {Stage} stage The first whose data goes.
 * @param {Clout} owner
 */
function dropFrom(stage, owner) {
  const { partitura } = owner.metadata;
  if (partitura.stages === undefined) return;
  const stale = new Set(STAGES.slice(STAGES.indexOf(stage)));
  require('./derived').dropDerived(owner, stale);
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
  else if (stage === 'resolve' && Object.keys(documents).length > 0 && require('./directives').canSelect()) run('tosca.select');
  return has(stage) && !failed();
}

module.exports = { has, begin, dropFrom, finish, ensure };
