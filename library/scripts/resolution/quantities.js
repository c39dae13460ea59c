// Reads text such as "2 GB" as a quantity. Only the host knows the units.
'use strict';

const { evaluate } = require('partitura');

/** @type {(name: string, operands: Value[]) => Value} */
const call = (name, operands) => ({ $functionCall: { name: `tosca.function.${name}`, arguments: operands } });

/**
 * @param {Value} sample A quantity of the type that is wanted.
 * @param {Plain | undefined} text
 * @param {Site} [site] Where the sample stands.
 * @returns {Plain | undefined} Undefined if the text is no such quantity.
 */
function inUnitsOf(sample, text, site) {
  if (text === undefined) return undefined;
  return evaluate(call('sum', [call('difference', [sample, sample]), { $primitive: text }]), site).value;
}

/**
 * @param {Plain | undefined} quantity
 * @param {Plain | undefined} text
 * @returns {boolean}
 */
function areEqual(quantity, text) {
  return evaluate(call('equal', [{ $primitive: quantity }, { $primitive: text }])).value === true;
}

module.exports = { areEqual, inUnitsOf };
