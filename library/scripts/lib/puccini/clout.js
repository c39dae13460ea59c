// Puccini's global `clout`.
'use strict';

const host = require('partitura');
const graph = require('./graph');
const { deepCopy, isCollection } = require('./plain');
const { refused } = require('./refuse');

/** @typedef {import('./graph').Entity} Entity */

/**
 * @param {Value} value
 * @param {Entity | null | undefined} site
 * @returns {any} Null, as in Puccini, if only a running deployment would know it.
 */
function evaluateAt(value, site) {
  const { value: result, unknown, problem } = host.evaluate(value, graph.siteOf(site));
  if (problem) throw new Error(problem.message);
  if (unknown && unknown.reason !== 'attribute') throw new Error(`the value waits for the ${unknown.reason} "${unknown.name}"`);
  return deepCopy(result ?? null);
}

/**
 * @param {any} folder
 * @param {string} prefix
 * @returns {string[]}
 */
function scriptNames(folder, prefix) {
  if (!isCollection(folder)) return typeof folder === 'string' ? [prefix] : [];
  return Object.keys(folder).sort().flatMap((key) => scriptNames(folder[key], `${prefix}.${key}`));
}

let keys = 0;

const clout = {
  version: host.clout.version,
  get metadata() { return graph.partOf(host.clout, 'metadata'); },
  get properties() { return graph.partOf(host.clout, 'properties'); },
  get vertexes() { return graph.allVertexes(); },
  newVertex: graph.newVertex,

  /** @returns {string} */
  newKey() {
    do keys++; while (graph.vertex(`_${keys}`) !== null);
    return `_${keys}`;
  },

  /**
   * @param {string} name
   * @param {string} source
   */
  define(name, source) {
    const path = name.split('.');
    let folder = host.clout.metadata.puccini.scriptlets;
    for (const part of path.slice(0, -1)) {
      folder[part] ??= {};
      folder = folder[part];
    }
    folder[path[path.length - 1]] = source;
  },

  /**
   * @param {string} script
   * @param {string} name
   * @param {unknown[]} [values]
   * @returns {unknown}
   */
  call(script, name, values) {
    return require(script)[name](...(values ?? []));
  },

  /**
   * @param {string} prefix
   * @param {string} name
   * @param {unknown[]} values
   */
  callAll(prefix, name, ...values) {
    const folder = prefix.split('.').reduce((outer, part) => outer?.[part], host.clout.metadata.puccini.scriptlets);
    for (const script of scriptNames(folder, prefix)) require(script)[name]?.(...values);
  },

  /**
   * Any VALUE is a coercible here, so this only fixes its site.
   * @param {any} value
   * @param {Entity | null} [site]
   * @returns {any}
   */
  newCoercible(value, site) {
    const coercible = graph.isValue(value) ? { ...value } : { $primitive: value };
    graph.owners.set(coercible, site ?? undefined);
    return Object.defineProperties(coercible, { coerce: { value: () => clout.coerce(coercible) }, unwrap: { value: () => value } });
  },

  /**
   * @param {Value[]} validators
   * @param {Entity | null} [site]
   * @returns {{isValid: (value: any) => boolean, apply: (value: any) => void}}
   */
  newValidators(validators, site) {
    /** @param {any} value */
    const test = (value) => {
      const verdict = host.validate(validators, graph.siteOf(site), { $primitive: clout.coerce(value) });
      if (verdict.problem) throw new Error(verdict.problem.message);
      return verdict;
    };
    return {
      isValid: (value) => test(value).needs === undefined,
      apply(value) {
        const { needs, actual } = test(value);
        if (needs !== undefined) throw new Error(`the value is ${actual}, and needs ${needs}`);
      },
    };
  },

  /**
   * @param {any} value
   * @returns {any}
   */
  coerce: (value) => (graph.isValue(value) ? evaluateAt(value, graph.owners.get(value)) : value),

  /**
   * @param {any} value
   * @returns {any}
   */
  unwrap: (value) => (typeof value?.unwrap === 'function' ? value.unwrap() : value),

  // Edges always know their ends here.
  resolve() {},
  resolveEdges() {},

  ...refused('clout', ['load'], "scripts read no files; give a Clout with --with, and read require('partitura').documents"),
  ...refused('clout', ['copy', 'copyAsIs'], 'a script works on one Clout; util.deepCopy copies data'),
};

module.exports = { clout, evaluateAt };
