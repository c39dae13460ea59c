// Node filters: splits them into clauses, and separates what depends on the source from what
// depends on the candidate, so that sources which ask for the same share one answer.
'use strict';

const { clout, evaluate, fingerprint } = require('partitura');
const { entry } = require('../base/tables');

/** @import { Clause } from './model' */

/** The property name under which a filter's conditions stand. */
const CONDITIONS = '$node_filter';
/** The property name of a clause that only asks for its capability to be there. */
const PRESENCE = '';
const PATH_FUNCTION = /^tosca\.function\.(get_(property|attribute|artifact|operation_output)|available_allocation)$/;
/** Whether a data type names a script that orders its values, which no index can do. */
const HAS_COMPARERS = Object.values(clout.properties.tosca.definitions.data ?? {}).some((type) => type.metadata?.['puccini.comparer'] !== undefined);

/** @type {Map<string, Clause>} Different filters mostly share their clauses. */
const CLAUSES = new Map();

/**
 * @param {Partial<Filter>} filter
 * @returns {Clause[] | undefined} Undefined if it asks for nothing.
 */
function readClauses({ nodeTemplatePropertyValidators = {}, capabilityPropertyValidators = {} }) {
  /** @type {Clause[]} */
  const clauses = [];
  /** @type {[string | undefined, Named<Value[]>][]} */
  const owners = [[undefined, nodeTemplatePropertyValidators], ...Object.entries(capabilityPropertyValidators)];
  for (const [capability, properties] of owners) {
    const names = Object.keys(properties);
    if (names.length === 0 && capability !== undefined) clauses.push(readClause(capability, PRESENCE, []));
    for (const property of names) clauses.push(readClause(capability, property, properties[property]));
  }
  return clauses.length > 0 ? clauses : undefined;
}

/**
 * @param {string | undefined} capability
 * @param {string} property
 * @param {Value[]} validators
 * @returns {Clause}
 */
function readClause(capability, property, validators) {
  const key = `${capability ?? ''}\n${property}\n${fingerprint(validators)}`;
  return entry(CLAUSES, key, () => {
    /** @type {Clause} */
    const clause = { capability, property, validators, reads: [], personal: false, key };
    if (validators.every(isLiteralTest)) return clause;
    replaceReads(clause, (read) => {
      clause.reads.push(read);
      return read;
    });
    return clause;
  });
}

/**
 * Tells whether a validator is of the usual kind: built in, with plain arguments.
 * @param {Value} validator
 * @returns {boolean}
 */
function isLiteralTest({ $functionCall: call }) {
  return call !== undefined && call.name.startsWith('tosca.validation.') && !isScripted(call.name) &&
    call.arguments.every((argument) => argument.$primitive !== undefined);
}

/**
 * Tells whether a function is a user's script, which can look at anything.
 * @param {string} name
 * @returns {boolean}
 */
function isScripted(name) {
  const scripts = clout.metadata.puccini.scriptlets.tosca;
  const short = name.slice(name.indexOf('.', 'tosca.'.length) + 1);
  return (scripts?.function?.[short] ?? scripts?.validation?.[short] ?? scripts?.constraint?.[short]) !== undefined;
}

/**
 * Copies the clause's validators, with each largest call that does not depend on the candidate replaced.
 * @param {Clause} clause
 * @param {(read: Value) => Value} replace
 * @returns {Value[]}
 */
function replaceReads(clause, replace) {
  /** @type {(value: Value) => Value} */
  const copy = (value) => {
    const call = value.$functionCall;
    const key = value.$key === undefined ? {} : { $key: value.$key };
    if (call !== undefined && !seesCandidate(clause, value)) return { ...replace(value), ...key };
    if (call !== undefined) return { ...key, $functionCall: { ...call, arguments: call.arguments.map(copy) } };
    if (Object.hasOwn(value, '$list')) return { ...key, $list: value.$list?.map(copy) };
    if (Object.hasOwn(value, '$map')) return { ...key, $map: value.$map?.map(copy) };
    return value;
  };
  return clause.validators.map(copy);
}

/**
 * @param {Clause} clause Is marked as personal if the value may depend on the source as well.
 * @param {Value} value
 * @returns {boolean}
 */
function seesCandidate(clause, value) {
  const call = value.$functionCall;
  if (value.$key?.$functionCall !== undefined) return markPersonal(clause);
  if (call === undefined) {
    const parts = Object.hasOwn(value, '$map') ? value.$map : value.$list;
    return parts !== undefined && parts.some((part) => seesCandidate(clause, part));
  }
  if (isScripted(call.name)) return markPersonal(clause);
  if (call.name === 'tosca.function.value' || call.name.startsWith('tosca.validation.')) return true;
  const viaArguments = call.arguments.some((argument) => seesCandidate(clause, argument));
  if (!PATH_FUNCTION.test(call.name)) return viaArguments;

  const [first, second] = call.arguments.map((argument) => argument.$primitive);
  const start = first === 'SELF' ? second : first;
  if (clause.property === CONDITIONS && (start === 'TARGET' || start === 'CAPABILITY')) return true;
  // In a condition SELF is the relationship, whose own values may read from either end.
  const mayReadBothEnds = clause.property === CONDITIONS &&
    (first === undefined || first === 'HOST' || (first === 'SELF' && second !== 'SOURCE'));
  return (viaArguments || mayReadBothEnds) && markPersonal(clause);
}

/**
 * @param {Clause} clause
 * @returns {true}
 */
function markPersonal(clause) {
  clause.personal = true;
  return true;
}

/**
 * @param {Plain} plain
 * @returns {Value}
 */
function literal(plain) {
  return Array.isArray(plain) ? { $list: plain.map(literal) } : { $primitive: plain };
}

/**
 * @typedef {object} BoundClause A clause with its source's values put in.
 * @property {Clause} clause
 * @property {string} key Equal for those that every candidate answers alike.
 * @property {boolean} personal Whether its validators may still depend on the source.
 * @property {() => Value[]} validators
 */

/**
 * @param {Clause} clause
 * @param {Site} site Where the filter is evaluated, with any candidate.
 * @param {string} owner Names the requirement and instance that has the filter.
 * @returns {BoundClause | Unknown} What it waits for, if that is a relationship.
 */
function bind(clause, site, owner) {
  if (clause.reads.length === 0 && !clause.personal) return { clause, key: clause.key, personal: false, validators: () => clause.validators };
  const results = clause.reads.map((read) => evaluate(read, site));
  const waiting = results.find(({ unknown }) => unknown?.reason === 'relationship');
  if (waiting?.unknown !== undefined) return waiting.unknown;

  // A read that fails stays a call, and fails again where a candidate's verdict needs it.
  const values = results.map(({ value, unknown, problem }) => (unknown || problem ? undefined : literal(value ?? null)));
  let key = clause.key;
  if (values.length > 0) key += `\n${fingerprint(values.map((value) => value ?? null))}`;
  const personal = clause.personal || values.includes(undefined);
  if (personal) key += `\n${owner}`;
  const validators = () => {
    let next = 0;
    return values.length === 0 ? clause.validators : replaceReads(clause, (read) => values[next++] ?? read);
  };
  return { clause, key, personal, validators };
}

module.exports = { CONDITIONS, HAS_COMPARERS, PRESENCE, readClauses, bind, isScripted };
