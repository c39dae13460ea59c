// Chooses the implementation of an abstract node.
'use strict';

const { args, clout, documents, locate, report } = require('partitura');
const { reportUnknown } = require('../base/known');
const { addTo } = require('../base/lists');
const { suggestion } = require('../base/problems');
const { isA, kindOf } = require('../graph/graph');
const { ensure, has } = require('../graph/stages');
const { applyFilter, filterOf } = require('./filter');
const { SUBSTITUTION_ID, checkJoinable, isClout } = require('./parts');

/** @import { Implementation } from './model' */

/**
 * @typedef {object} Catalogue
 * @property {Implementation[]} all
 * @property {Map<string, Implementation[]>} byType Under its type, and each ancestor of that.
 */

const LISTED = 10;

/** @returns {Catalogue} */
function readImplementations() {
  /** @type {Catalogue} */
  const catalogue = { all: [], byType: new Map() };
  for (const [name, document] of Object.entries(documents)) {
    const location = locate(name, []);
    if (!isClout(document)) {
      report({ code: 'invalid-clout', message: `implementation "${name}" is not a Clout`, location, hint: 'make one with `tosca compile`' });
    } else if (!(SUBSTITUTION_ID in document.vertexes) || kindOf(document.vertexes[SUBSTITUTION_ID]) !== 'Substitution') {
      report({ code: 'missing-key', message: `implementation "${name}" has no "substitution_mappings"`, location });
    } else if (checkJoinable(document, `implementation "${name}"`, location)) {
      const implementation = { name, clout: document, mapping: document.vertexes[SUBSTITUTION_ID], size: Object.keys(document.vertexes).length };
      catalogue.all.push(implementation);
      for (const type of Object.keys(implementation.mapping.properties.types)) addTo(catalogue.byType, type, implementation);
    }
  }
  return catalogue;
}

/**
 * @param {NodeTemplate} node
 * @returns {string} The name that its type had before joining put a part's name in front.
 */
function writtenType({ type = '', part }) {
  return part === undefined ? type : type.slice(type.lastIndexOf('/') + 1);
}

/**
 * @param {string} id
 * @param {string[]} within The implementations that the node lies in.
 * @param {Catalogue} catalogue
 * @returns {Implementation | undefined} Undefined after a warning or an error.
 */
function choose(id, within, catalogue) {
  /** @type {NodeTemplate} */
  const node = clout.vertexes[id].properties;
  const { name, location } = node;
  const type = writtenType(node);
  const wanted = args[name];
  if (wanted !== undefined && !(wanted in documents)) {
    const hint = suggestion(wanted, Object.keys(documents)) ?? `give it with --with ${wanted}=FILE`;
    report({ code: 'invalid-argument', message: `node "${name}" is to be implemented by "${wanted}", which is not given`, hint });
    return undefined;
  }

  /** @type {Map<Implementation, string>} */
  const misses = new Map();
  let fits = [];
  for (const implementation of catalogue.byType.get(type) ?? []) {
    if (wanted !== undefined && implementation.name !== wanted) continue;
    const { miss, unknown } = judge(id, filterOf(implementation.mapping.properties, node));
    if (unknown !== undefined) {
      reportUnknown(unknown, `the substitution filter of "${implementation.name}" on node "${name}"`, location);
      return undefined;
    }
    if (miss === undefined) fits.push(implementation);
    else misses.set(implementation, miss);
  }
  fits = prefer(fits, (implementation) => !within.includes(implementation.name));
  fits = prefer(fits, ({ mapping }) => mapping.properties.type === type);

  if (fits.length === 0) reportNone(node, catalogue, misses);
  else if (within.includes(fits[0].name)) reportRecursion(node, within, fits[0].name);
  else if (fits.length > 1) reportSeveral(node, fits);
  else if (node.count !== undefined && node.count.$primitive !== 1) reportCount(node);
  else return fits[0];
  return undefined;
}

/**
 * @param {string} id
 * @param {Filter} filter
 * @returns {ReturnType<typeof applyFilter>}
 */
function judge(id, filter) {
  const verdict = applyFilter(id, filter);
  return verdict.unknown?.reason === 'relationship' && !has('resolve') && ensure('resolve') ? applyFilter(id, filter) : verdict;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} isBetter
 * @returns {T[]} The better ones, if there are any.
 */
function prefer(items, isBetter) {
  return items.some(isBetter) ? items.filter(isBetter) : items;
}

/**
 * @param {NodeTemplate} node
 * @param {Catalogue} catalogue
 * @param {Map<Implementation, string>} misses
 */
function reportNone(node, catalogue, misses) {
  const wanted = args[node.name];
  const near = catalogue.all.filter((other) => (wanted === undefined ? misses.has(other) || isA(node, other.mapping.properties.type) : other.name === wanted));
  report({
    severity: wanted === undefined ? 'warning' : 'error',
    code: 'no-implementation',
    message: `node "${node.name}" of type ${node.type} stays abstract: no implementation fits it`,
    location: node.location,
    notes: near.slice(0, LISTED).map((other) => ({
      message: `${other.name}: ${misses.get(other) ?? `it implements ${other.mapping.properties.type}, needs ${writtenType(node)}`}`,
      location: other.mapping.properties.location,
    })),
  });
}

/**
 * @param {NodeTemplate} node
 * @param {string[]} within
 * @param {string} again
 */
function reportRecursion({ name, location }, within, again) {
  const loop = [...within.slice(within.indexOf(again)), again].join(' -> ');
  report({ code: 'cycle', message: `substitution is recursive: node "${name}" needs an implementation that it is part of: ${loop}`, location });
}

/**
 * @param {NodeTemplate} node
 * @param {Implementation[]} fits
 */
function reportSeveral({ name, location }, fits) {
  report({
    code: 'ambiguous-implementation',
    message: `node "${name}" fits ${fits.length} implementations: ${fits.slice(0, LISTED).map((other) => `"${other.name}"`).join(', ')}`,
    location,
    hint: `choose one with -a ${name}=${fits[0].name}, or tell them apart with a "substitution_filter"`,
  });
}

/** @param {NodeTemplate} node */
function reportCount({ name, location }) {
  report({
    code: 'unsupported',
    message: `node "${name}" has a count, and only a single node can be substituted`,
    location,
    hint: 'map a property to an input that gives the nodes of the implementation their counts',
  });
}

module.exports = { readImplementations, choose };
