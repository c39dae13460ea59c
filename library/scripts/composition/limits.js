// Finds out whether an implementation can serve a node, by trying it. Only resolution knows all the
// limits: of inputs, of the inner requirements that are mapped, and of the inner capabilities.
'use strict';

const { attempt, clout } = require('partitura');
const { aside } = require('./parts');

/** @import { Implementation } from './model' */

/** Each trial resolves the whole topology. Past this many vertexes in all, the rest pass untried, and resolution has the last word. */
const MOST_TRIED = 200000;

let tried = 0;

/**
 * @param {string} script
 * @param {Named<string>} args
 * @returns {Problem[]} The errors that more inputs would not mend.
 */
function errorsOf(script, args) {
  tried += Object.keys(clout.vertexes).length;
  return aside(() => attempt(script, args)).filter(({ severity, code }) => severity !== 'warning' && code !== 'unbound-input');
}

/** @returns {(id: string, implementation: Implementation) => string | undefined} Says which limit is passed, for the Clout as it is now. */
function limitTest() {
  /** @type {Set<string> | undefined} */
  let given;
  return (id, { position }) => {
    if (tried > MOST_TRIED) return undefined;
    given ??= new Set(errorsOf('tosca.resolve', { select: 'false' }).map(({ message }) => message));
    return errorsOf('tosca.composition.trial', { id, position: `${position}` }).find(({ message }) => !given?.has(message))?.message;
  };
}

module.exports = { limitTest };
