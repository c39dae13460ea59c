// Finds, in a filter's conditions, the comparisons of one candidate property that must all hold,
// so that an index can answer them, or narrow the candidates down before they are evaluated.
'use strict';

const { isScripted } = require('./filters');

const PREFIX = 'tosca.function.';
/** @type {Named<string>} Each comparison, with its operands the other way round. */
const MIRRORED = {
  equal: 'equal',
  greater_than: 'less_than',
  greater_or_equal: 'less_or_equal',
  less_than: 'greater_than',
  less_or_equal: 'greater_or_equal',
};
/** These compare their first operand with a list. */
const LISTING = ['in_range', 'valid_values'];

/**
 * @param {Value | undefined} value
 * @returns {boolean} Whether it reads a property of the candidate, and does just that.
 */
function readsCandidate(value) {
  const call = value?.$functionCall;
  if (call?.name !== `${PREFIX}get_property` || isScripted(call.name)) return false;
  const path = call.arguments.map((argument) => argument.$primitive);
  if (path.includes(undefined) || path.includes('RELATIONSHIP')) return false;
  return path[0] === 'TARGET' || (path[0] === 'SELF' && (path[1] === 'TARGET' || path[1] === 'CAPABILITY'));
}

/**
 * @param {Value[]} conditions
 * @returns {Value[]} With the operands of each `$and` in its place.
 */
function conjunctsOf(conditions) {
  return conditions.flatMap((condition) => {
    const call = condition.$functionCall;
    return call?.name === `${PREFIX}and` && !isScripted(call.name) ? conjunctsOf(call.arguments) : [condition];
  });
}

/**
 * @param {Value} condition
 * @returns {{ read: Value, validator: Value } | undefined} The same, as a test of one of the candidate's values.
 */
function comparisonOf({ $functionCall: call }) {
  if (call === undefined || !call.name.startsWith(PREFIX) || isScripted(call.name)) return undefined;
  const name = call.name.slice(PREFIX.length);
  const [first, ...rest] = call.arguments;
  /** @type {(read: Value, test: string, operands: Value[]) => { read: Value, validator: Value } | undefined} */
  const testing = (read, test, operands) =>
    (readsCandidate(read) ? { read, validator: { $functionCall: { name: `tosca.validation.${test}`, arguments: operands } } } : undefined);
  if (LISTING.includes(name)) return testing(first, name, rest.length === 1 ? rest[0].$list ?? rest : rest);
  if (!Object.hasOwn(MIRRORED, name) || rest.length !== 1) return undefined;
  return testing(first, name, rest) ?? testing(rest[0], MIRRORED[name], [first]);
}

module.exports = { comparisonOf, conjunctsOf };
