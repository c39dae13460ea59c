// Chooses the implementation of an abstract node.
'use strict';

const { args, clout, evaluate, report } = require('partitura');
const { reportUnknown } = require('../base/known');
const { suggestion } = require('../base/problems');
const { waysOf } = require('../graph/directives');
const { isA, vertexesOfKind } = require('../graph/graph');
const { ensure, has } = require('../graph/stages');
const { applyFilter, filterOf } = require('./filter');

/** @import { Catalogue, Implementation } from './model' */

const LISTED = 10;

/**
 * @param {NodeTemplate} node
 * @returns {string} The name that its type had before joining put a part's name in front.
 */
function writtenType({ type = '', part }) {
  return part === undefined ? type : type.slice(type.lastIndexOf('/') + 1);
}

/** @type {(node: NodeTemplate, implementation: Implementation) => boolean} */
const isForParent = (node, { mapping }) => mapping.properties.type !== writtenType(node) && isA(node, mapping.properties.type);

/**
 * @param {string} id
 * @param {string[]} within The implementations that the node lies in.
 * @param {Catalogue} catalogue
 * @param {ReturnType<typeof import('./limits').limitTest>} passedLimit
 * @returns {Implementation | undefined} Undefined after a warning or an error, or if the node's next directive has its turn.
 */
function choose(id, within, catalogue, passedLimit) {
  /** @type {NodeTemplate} */
  const node = clout.vertexes[id].properties;
  const { name, location } = node;
  const type = writtenType(node);
  const wanted = args[name];
  if (wanted !== undefined && !catalogue.all.some((other) => other.name === wanted)) {
    const hint = suggestion(wanted, catalogue.all.map((other) => other.name)) ?? `give it with --with ${wanted}=FILE`;
    report({ code: 'invalid-argument', message: `node "${name}" is to be implemented by "${wanted}", which is not given`, hint });
    return undefined;
  }

  /** @type {Map<Implementation, string>} */
  const misses = new Map();
  const fits = [];
  const offered = catalogue.byType.get(type) ?? [];
  // One for a parent type knows nothing of what the node's own adds, so only the user may choose it.
  const candidates = wanted === undefined ? offered : catalogue.all.filter((other) => other.name === wanted && (offered.includes(other) || isForParent(node, other)));
  for (const implementation of candidates) {
    if (!name.startsWith(implementation.scope ?? '')) continue;
    const { miss, unknown } = judge(id, filterOf(implementation.mapping.properties, node));
    if (unknown !== undefined) {
      reportUnknown(unknown, `the substitution filter of "${implementation.name}" on node "${name}"`, location);
      return undefined;
    }
    if (miss === undefined) fits.push(implementation);
    else misses.set(implementation, miss);
  }

  const hasFallback = wanted === undefined && waysOf(node).at(-1) !== 'substitute';
  const fresh = fits.filter((implementation) => !within.includes(implementation.name));
  /** @type {(implementation: Implementation) => number} What is given comes before what an archive brought, and then the node's own type. */
  const rankOf = ({ scope, mapping }) => (scope === undefined ? 0 : 2) + (mapping.properties.type === type ? 0 : 1);
  /** @type {(implementation: Implementation) => boolean} With no other way, resolution explains a limit best. */
  const canServe = (implementation) => {
    const miss = fresh.length > 1 || hasFallback ? passedLimit(id, implementation) : undefined;
    if (miss !== undefined) misses.set(implementation, miss);
    return miss === undefined;
  };
  for (let rank = 0; rank < 4; rank++) {
    const best = fresh.filter((implementation) => rankOf(implementation) === rank && canServe(implementation));
    if (best.length > 1) reportSeveral(node, best);
    if (best.length > 0) return best.length === 1 ? best[0] : undefined;
  }
  if (hasFallback) return undefined;
  if (fresh.length === 0 && fits.length > 0) reportRecursion(node, within, fits[0].name);
  else reportNone(node, catalogue, misses);
  return undefined;
}

/**
 * One implementation serves all of a node's instances. While their number is unknown, the first speaks for them.
 * @param {string} id
 * @param {Filter} filter
 * @returns {ReturnType<typeof applyFilter>}
 */
function judge(id, filter) {
  const { count } = clout.vertexes[id].properties;
  const instances = count === undefined ? 1 : Number(evaluate(count, { vertex: id }).value ?? 1);
  for (let index = 0; index < instances; index++) {
    let verdict = applyFilter(id, filter, index);
    if (verdict.unknown?.reason === 'relationship' && !has('resolve') && !hasPatterns() && ensure('resolve')) verdict = applyFilter(id, filter, index);
    if ((verdict.miss ?? verdict.unknown) !== undefined) return verdict;
  }
  return {};
}

/** @returns {boolean} Whether resolving would put nodes aside that may still wait for their implementations. */
function hasPatterns() {
  return vertexesOfKind('SubstitutedNode').some(([, { properties }]) => properties.count !== undefined);
}

/**
 * @param {NodeTemplate} node
 * @param {Catalogue} catalogue
 * @param {Map<Implementation, string>} misses
 */
function reportNone(node, catalogue, misses) {
  const wanted = args[node.name];
  const near = catalogue.all.filter((other) => (wanted === undefined ? misses.has(other) || isForParent(node, other) : other.name === wanted));
  const general = near.find((other) => !misses.has(other) && isForParent(node, other));
  report({
    severity: wanted === undefined ? 'warning' : 'error',
    code: 'no-implementation',
    message: `node "${node.name}" of type ${node.type} stays abstract: no implementation fits it`,
    location: node.location,
    hint: general && `to use the implementation of a parent type, give -a ${node.name}=${general.name}`,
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

module.exports = { choose };
