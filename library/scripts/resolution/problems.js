// How messages name things, and the report for a value that resolution needs and cannot have.
'use strict';

const { evaluate, report } = require('partitura');
const { nearest } = require('../graph/graph');

/** @import { Instance, Node, Slot } from './model' */

/**
 * @param {Instance} instance
 * @returns {string} Such as `web` or `web[2]`.
 */
function instanceName({ node, index }) {
  return index === undefined ? node.name : `${node.name}[${index}]`;
}

/**
 * @param {Slot} slot
 * @returns {string}
 */
function slotName({ target, name }) {
  return `capability "${name}" of node "${instanceName(target)}"`;
}

/**
 * @param {Instance} source
 * @param {number} position
 * @returns {string}
 */
function requirementName(source, position) {
  return `requirement "${source.node.template.requirements[position].name}" of node "${instanceName(source)}"`;
}

/**
 * @param {Node} node
 * @param {number} position
 * @returns {SourceLocation | undefined} The requirement's place.
 */
function placeOf({ template }, position) {
  return template.requirements[position].location ?? template.location;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {any} plain
 * @returns {string} The value as a user would write it.
 */
function show(plain) {
  if (typeof plain === 'string') return JSON.stringify(plain);
  if (plain === null || typeof plain !== 'object') return String(plain);
  return plain.$originalString ?? (Array.isArray(plain) ? 'a list' : 'a map');
}

/**
 * @param {(string | number)[]} path Into a document.
 * @returns {string} Such as `hosts[2].name`.
 */
function showPath(path) {
  return path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('').slice(1);
}

/**
 * @param {string} word
 * @param {Iterable<string>} candidates
 * @returns {string | undefined} A hint, if the word is close to one of them.
 */
function suggestion(word, candidates) {
  const meant = nearest(word, candidates);
  return meant === undefined ? undefined : `did you mean "${meant}"?`;
}

/**
 * @param {Unknown} unknown
 * @param {string} what What needs it.
 * @param {SourceLocation | undefined} location
 */
function reportUnknown({ reason, name }, what, location) {
  if (reason === 'input') {
    report({
      code: 'unbound-input',
      message: `${what} needs input "${name}", which has no value`,
      location,
      hint: `give it one with -i ${name}=VALUE`,
    });
    return;
  }
  const cause = reason === 'attribute'
    ? `attribute "${name}", which is only known at run time`
    : `the relationships of "${name}", which are chosen later`;
  report({ code: 'not-yet-known', message: `${what} needs ${cause}`, location });
}

/**
 * Evaluates a value that resolution cannot do without.
 * @param {Value} value
 * @param {Site} site
 * @param {() => [string, SourceLocation | undefined]} describe What the value is, and where.
 * @returns {Plain | undefined} Undefined after a report.
 */
function known(value, site, describe) {
  const result = evaluate(value, site);
  if (result.unknown === undefined && result.problem === undefined) return result.value ?? null;
  const [what, location] = describe();
  if (result.unknown !== undefined) reportUnknown(result.unknown, what, location);
  else if (result.problem !== undefined) report({ location, ...result.problem, message: `${what}: ${result.problem.message}` });
  return undefined;
}

module.exports = { instanceName, slotName, requirementName, placeOf, counted, show, showPath, suggestion, reportUnknown, known };
