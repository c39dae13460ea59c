// Reads a selector, with the rules that its TOSCA data type cannot state.
'use strict';

const { evaluate, nearest, report } = require('partitura');
const { known } = require('../base/known');
const { isInteger, isMap, own, sortOf } = require('../base/plain');
const { show } = require('../base/text');
const { baseOf, partOf, schemasOf } = require('./declarations');
const { COMPARISONS } = require('./selector');

/** @import { Schema } from './declarations' */
/** @import { Host, Request, Selector } from './model' */

const OPERATORS = ['and', 'or', 'not', ...Object.keys(COMPARISONS)];
const PATHS = ['attribute', 'property'];
/** @type {Named<string>} The sort of value that each kind of literal is, and each declared type. */
const SORTS = { string: 'string', integer: 'number', float: 'number', boolean: 'boolean' };

class Grammar {
  /** @param {Request} request */
  constructor(request) {
    this.request = request;
  }

  /**
   * @param {string} place
   * @param {string} cause
   * @param {string} [hint]
   * @returns {undefined}
   */
  fault(place, cause, hint) {
    const { what, location } = this.request;
    report({ code: 'invalid-selector', message: `${place} of ${what}: ${cause}`, location, hint });
    return undefined;
  }

  /**
   * @param {Named<Plain>} map
   * @param {string[]} keys
   * @param {string} place
   * @returns {string | undefined} The one of the keys that is set. False and 0 are set.
   */
  onlyKey(map, keys, place) {
    const set = keys.filter((key) => (own(map, key) ?? null) !== null);
    if (set.length === 1) return set[0];
    return this.fault(place, `needs exactly one of ${keys.join(', ')}, but has ${set.length === 0 ? 'none' : set.join(' and ')}`);
  }

  /**
   * @param {unknown} datum
   * @param {string[]} keys
   * @param {string} place
   * @returns {Named<Plain> | undefined}
   */
  map(datum, keys, place) {
    if (!isMap(datum)) return this.fault(place, `${show(datum)} is not a map`);
    const stranger = Object.keys(datum).find((key) => !keys.includes(key) && datum[key] !== null);
    return stranger === undefined ? datum : this.fault(place, `unknown key "${stranger}"`, `the keys here are ${keys.join(', ')}`);
  }

  /**
   * @param {Plain} datum
   * @param {string} place
   * @returns {Selector | undefined} Undefined after a report.
   */
  selector(datum, place) {
    const map = this.map(datum, OPERATORS, place);
    const operator = map && this.onlyKey(map, OPERATORS, place);
    if (map === undefined || operator === undefined) return undefined;
    const operand = map[operator];
    const inside = `${place}.${operator}`;
    if (operator !== 'and' && operator !== 'or' && operator !== 'not') return this.comparison(operator, operand, inside);

    let operands;
    if (operator === 'not') operands = [this.selector(operand, inside)];
    else if (Array.isArray(operand) && operand.length > 0) operands = operand.map((item, at) => this.selector(item, `${inside}[${at}]`));
    else return this.fault(inside, 'needs a list of at least one selector');
    return operands.every((each) => each !== undefined) ? { operator, operands } : undefined;
  }

  /**
   * @param {string} comparison
   * @param {Plain} datum
   * @param {string} place
   * @returns {Selector | undefined}
   */
  comparison(comparison, datum, place) {
    const map = this.map(datum, [...PATHS, ...Object.keys(SORTS)], place);
    if (map === undefined) return undefined;
    const pathKind = this.onlyKey(map, PATHS, place);
    const kind = this.onlyKey(map, Object.keys(SORTS), place);
    if (pathKind === undefined || kind === undefined) return undefined;

    const literal = /** @type {import('./model').Literal} */ (map[kind]);
    if (sortOf(literal) !== SORTS[kind] || (kind === 'integer' && !isInteger(literal))) {
      return this.fault(`${place}.${kind}`, `${show(literal)} is not of the type ${kind}`);
    }
    if (kind === 'boolean' && comparison !== 'equal') return this.fault(place, 'booleans have no order', 'use equal');
    const steps = map[pathKind];
    if (!Array.isArray(steps) || steps.length === 0) return this.fault(`${place}.${pathKind}`, 'needs a list of at least one name');

    const path = steps.join('.');
    const found = this.follow(steps.map(String), pathKind, `${place}.${pathKind}`);
    if (found === undefined) return undefined;
    const declared = baseOf(found.schema);
    if (declared !== undefined && own(SORTS, declared) !== SORTS[kind]) {
      return this.fault(place, `${path} has the type ${found.schema.type}, which the ${kind} ${show(literal)} cannot be compared with`);
    }
    return { operator: 'compare', comparison, path, read: found.read, literal };
  }

  /**
   * Follows a path from the provider. Behind the targeted capability it leads into each host.
   * @param {string[]} steps
   * @param {string} kind "attribute" or "property".
   * @param {string} place
   * @returns {{ schema: Schema, read: (host: Host) => Plain | undefined } | undefined}
   */
  follow(steps, kind, place) {
    const { providerNode: node, edge } = this.request;
    const capability = steps.length > 1 && Object.hasOwn(node.capabilities, steps[0]) ? steps[0] : undefined;
    const [name, ...keys] = capability === undefined ? steps : steps.slice(1);
    // Every property can be read as an attribute too.
    const members = schemasOf(node, capability, kind === 'attribute' ? ['attributes', 'properties'] : ['properties']);
    let schema = members.get(name);
    if (schema === undefined) {
      const meant = nearest(name, [...members.keys(), ...(capability === undefined ? Object.keys(node.capabilities) : [])]);
      const owner = `${capability === undefined ? '' : `capability "${capability}" of `}node "${node.name}"`;
      return this.fault(place, `${owner} has no ${kind} "${name}"`, meant && meant !== name ? `did you mean "${meant}"?` : undefined);
    }
    for (const key of keys) {
      schema = partOf(schema, key);
      if (schema === undefined) return this.fault(place, `${kind} "${name}" has no part "${key}"`);
    }

    const holder = capability === undefined ? node : node.capabilities[capability];
    const shared = this.providerValue((kind === 'attribute' ? own(holder.attributes, name) : undefined) ?? own(holder.properties, name), place);
    if (shared === undefined) return undefined;
    const perHost = capability === edge.properties.capability;
    /** @type {(host: Host) => Plain | undefined} */
    const read = (host) => keys.reduce(
      (/** @type {any} */ value, key) => (value !== null && typeof value === 'object' ? own(value, key) : undefined),
      (perHost ? own(host.attributes, name) : undefined) ?? shared,
    );
    return { schema, read };
  }

  /**
   * @param {Value | undefined} value
   * @param {string} place
   * @returns {Plain | undefined} Null if it has none before run time; undefined after a report.
   */
  providerValue(value, place) {
    const { providerSite, what, location } = this.request;
    if (value === undefined || evaluate(value, providerSite).unknown?.reason === 'attribute') return null;
    return known(value, providerSite, () => [`${place} of ${what}`, location]);
  }
}

/**
 * @param {Request} request
 * @returns {Selector | undefined} Undefined after a report.
 */
function readSelector(request) {
  return request.selector === null ? { operator: 'and', operands: [] } : new Grammar(request).selector(request.selector, 'selector');
}

module.exports = { readSelector };
