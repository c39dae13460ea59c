// Names that Kubernetes, registries, shells and file systems accept.
'use strict';

const { memoized } = require('../../base/tables');
const { shortHash } = require('./text');

// 63 characters, less the longest suffix, "-deployment". It is also the most for a StatefulSet.
const LONGEST_LABEL = 52;
const LONGEST_FILE_NAME = 100;
const LONGEST_PORT_NAME = 15;

// Most names need no change.
const PLAIN = /^[a-z][a-z0-9]*(-+[a-z0-9]+)*$/;
// The first lies beside the nodes' folders, and Windows reserves the others.
const RESERVED = /^(dockerfile|con|prn|aux|nul|com\d|lpt\d)$/;
const HYPHENS = /-+/g;

/**
 * @param {string} name
 * @returns {string} A DNS label, but for its length, that starts with a letter.
 */
function asLabel(name) {
  if (PLAIN.test(name)) return name;
  const label = name.toLowerCase().replace(/[^a-z0-9]/g, '-').replace(/^-+|-+$/g, '');
  return /^[a-z]/.test(label) ? label : `n-${label || shortHash(name)}`;
}

/**
 * @param {string} name
 * @returns {string} What is valid as a folder, as an image's name and as a tag.
 */
function asFileName(name) {
  if (PLAIN.test(name) && !RESERVED.test(name)) return name;
  const words = name.toLowerCase().replace(/[^a-z0-9]+/g, (gap) => (/^(_|__|-+)$/.test(gap) ? gap : '-'));
  const fileName = words.replace(/^[-_]+|[-_]+$/g, '') || `n-${shortHash(name)}`;
  return RESERVED.test(fileName) ? `n-${fileName}` : fileName;
}

/**
 * Gives each name a distinct spelling. Where several would share one, only a name that is spelt so
 * already keeps it, so the result does not depend on their order.
 * @param {string[]} names
 * @param {(name: string) => string} spell
 * @param {number} longest
 * @returns {string[]}
 */
function distinct(names, spell, longest) {
  const spellings = names.map(spell);
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const spelling of spellings) uses.set(spelling, (uses.get(spelling) ?? 0) + 1);
  return spellings.map((spelling, at) => {
    if (spelling.length <= longest && (uses.get(spelling) === 1 || spelling === names[at])) return spelling;
    const stem = spelling.slice(0, longest - 7).replace(/[-_]+$/, '');
    let hashed = `${stem}-${shortHash(names[at])}`;
    while (uses.has(hashed)) hashed = `${stem}-${shortHash(hashed)}`;
    uses.set(hashed, 1);
    return hashed;
  });
}

/**
 * @param {string[]} names
 * @returns {string[]}
 */
function labels(names) {
  return distinct(names, asLabel, LONGEST_LABEL);
}

/**
 * @param {string[]} names
 * @returns {string[]}
 */
function fileNames(names) {
  return distinct(names, asFileName, LONGEST_FILE_NAME);
}

/**
 * @param {string} container
 * @param {{number: number, protocol: string}} port
 * @param {Set<string>} taken The pod's other port names, to which this one is added.
 * @returns {string}
 */
function portName(container, { number, protocol }, taken) {
  let name = `${container.replace(HYPHENS, '-')}-${number}`;
  if (name.length >= LONGEST_PORT_NAME) {
    const initials = name.split('-').map((part) => part[0]);
    name = `${initials.join('')}-${number}`;
  }
  if (name.length > LONGEST_PORT_NAME || taken.has(name)) name = `${protocol.toLowerCase()}-${number}`;
  while (taken.has(name)) name = `p${shortHash(name)}-${number}`;
  taken.add(name);
  return name;
}

/**
 * @param {string} input
 * @returns {string} The environment variable that carries it, as in `clout run`.
 */
function variableName(input) {
  const name = input.replace(/[^A-Za-z0-9]/gu, '_');
  return /^[A-Za-z_]/.test(name) ? name : `_${name}`;
}

module.exports = { labels, fileNames, portName, variableName: memoized(variableName) };
