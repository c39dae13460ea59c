// Finds, in a filter's conditions, the comparisons of one candidate property that must all hold,
// so that an index can narrow the candidates down before the conditions are evaluated.
'use strict';

const { isScripted } = require('./filters');

/** @import { Subject } from './model' */

const PREFIX = 'tosca.function.';
/** @type {Named<string>} Each comparison, with its operands the other way round. */
const MIRRORED = {
  equal: 'equal',
  greater_than: 'less_than',
  greater_or_equal: 'less_or_equal',
  less_than: 'greater_than',
  less_or_equal: 'greater_or_equal',
};

/**
 * @param {Value | undefined} value
 * @returns {Subject | undefined} The candidate's property that it reads, if it does just that.
 */
function subjectRead(value) {
  const call = value?.$functionCall;
  if (call?.name !== `${PREFIX}get_property`) return undefined;
  const path = call.arguments.map((argument) => argument.$primitive);
  const [start, property, ...rest] = path[0] === 'SELF' ? path.slice(1) : path;
  if (typeof property !== 'string' || rest.length > 0) return undefined;
  if (start === 'TARGET') return { capability: undefined, property };
  return start === 'CAPABILITY' && path[0] === 'SELF' ? { capability: '', property } : undefined;
}

/**
 * @param {Value[]} conditions
 * @returns {{ subject: Subject, validator: Value }[]}
 */
function conjunctsOf(conditions) {
  return conditions.flatMap(({ $functionCall: call }) => {
    if (call === undefined || !call.name.startsWith(PREFIX) || isScripted(call.name)) return [];
    const name = call.name.slice(PREFIX.length);
    if (name === 'and') return conjunctsOf(call.arguments);
    if (!Object.hasOwn(MIRRORED, name) || call.arguments.length !== 2) return [];
    const [left, right] = call.arguments;
    const onTheLeft = subjectRead(left);
    const subject = onTheLeft ?? subjectRead(right);
    if (subject === undefined) return [];
    const test = onTheLeft === undefined ? { name: MIRRORED[name], operand: left } : { name, operand: right };
    return [{ subject, validator: { $functionCall: { name: `tosca.validation.${test.name}`, arguments: [test.operand] } } }];
  });
}

module.exports = { conjunctsOf };
