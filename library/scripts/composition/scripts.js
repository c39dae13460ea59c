// The scripts that users have put into a Clout, and how they refer to each other.
'use strict';

const { clout, inLibrary, report } = require('partitura');

/** @import { Rename } from './model' */

const FUNCTION_SCRIPT = /^(tosca\.(?:function|validation|constraint)\.)(.+)$/;

/**
 * Lists the scripts of a Clout but for the library's, of which the result has its own copies.
 * @param {Clout} owner
 * @returns {Map<string, string>} Sources by dotted name.
 */
function usersScripts(owner) {
  /** @type {Map<string, string>} */
  const scripts = new Map();
  /** @type {(folder: Named<any>, prefix: string) => void} */
  const walk = (folder, prefix) => {
    for (const key of Object.keys(folder)) {
      if (inLibrary(prefix + key)) continue;
      const entry = folder[key];
      if (typeof entry === 'string') scripts.set(prefix + key, entry);
      else if (entry !== null && typeof entry === 'object') walk(entry, `${prefix}${key}.`);
    }
  };
  walk(owner.metadata.puccini.scriptlets, '');
  return scripts;
}

/**
 * The scripts of a function or constraint share its name, and are renamed with it.
 * @param {string} script
 * @returns {[family: string, name: string]}
 */
function symbolOf(script) {
  const match = FUNCTION_SCRIPT.exec(script);
  return match === null ? ['scripts', script] : ['functions', match[2]];
}

/**
 * @param {string} script
 * @param {Rename} rename
 * @returns {string}
 */
function renameScript(script, rename) {
  const [family, name] = symbolOf(script);
  return script.slice(0, script.length - name.length) + rename(family, name);
}

/**
 * Returns a script's source, with the names that it requires changed.
 * @param {string} script
 * @param {string} source
 * @param {Rename} rename
 * @returns {string}
 */
function renameRequires(script, source, rename) {
  const moves = renameScript(script, rename) !== script;
  return source.replace(/\brequire\s*\(\s*(['"`])([^'"`\n]+)\1\s*\)/g, (whole, _, reference) => {
    const name = requiredName(script, reference);
    const renamed = renameScript(name, rename);
    return renamed !== name || (moves && name !== reference) ? `require(${JSON.stringify(renamed)})` : whole;
  });
}

/**
 * @param {string} script
 * @param {string} reference
 * @returns {string} The dotted name that the reference means in that script.
 */
function requiredName(script, reference) {
  if (!reference.startsWith('./') && !reference.startsWith('../')) return reference;
  const path = script.split('.').slice(0, -1);
  for (const step of reference.replace(/\.js$/, '').split('/')) {
    if (step === '..') path.pop();
    else if (step !== '.') path.push(step);
  }
  return path.join('.');
}

/**
 * Adds a script to the result, unless it is there.
 * @param {string} script
 * @param {string} source
 */
function putScript(script, source) {
  const path = script.split('.');
  let folder = clout.metadata.puccini.scriptlets;
  for (const [depth, key] of path.entries()) {
    const isLast = depth === path.length - 1;
    folder[key] ??= isLast ? source : {};
    folder = folder[key];
    if ((typeof folder === 'string') !== isLast) {
      const other = path.slice(0, depth + 1).join('.');
      report({ code: 'duplicate-name', message: `cannot add script "${script}": "${other}" would be both a script and a folder of scripts` });
      return;
    }
  }
}

module.exports = { usersScripts, symbolOf, renameScript, renameRequires, putScript };
