// Counts and indexes: evaluating them, and keeping them within their definitions and our limits.
'use strict';

const { report } = require('partitura');
const { known } = require('../base/known');
const { isInteger } = require('../base/plain');
const { show } = require('../base/text');
const { typeMember } = require('../graph/graph');
const { siteOf } = require('./topology');
const { placeOf, requirementName } = require('./wording');

/** @import { Instance, Node, Shape } from './model' */

const MAX_RELATIONSHIPS = 500000;

/**
 * @param {Value} value
 * @param {Site} site
 * @param {() => [string, SourceLocation | undefined]} describe What the number is, and where.
 * @returns {number | undefined} Undefined after a report.
 */
function naturalNumber(value, site, describe) {
  const number = known(value, site, describe);
  if (number === undefined) return undefined;
  if (isInteger(number) && Number(number) >= 0) return Number(number);
  const [what, location] = describe();
  report({ code: 'invalid-count', message: `${what}: ${show(number)} is not an integer of 0 or more`, location });
  return undefined;
}

/**
 * @param {Node} node
 * @returns {number}
 */
function countInstances({ id, name, template }) {
  const count = naturalNumber(/** @type {Value} */ (template.count), { vertex: id }, () => [`count of node "${name}"`, template.location]);
  if (count === undefined) return 0;
  const { minCount = 0, maxCount = Infinity } = template;
  if (minCount <= count && count <= maxCount) return count;
  const bound = count < minCount ? `less than the ${minCount} that its occurrences demand` : `more than the ${maxCount} that its occurrences allow`;
  report({ code: 'invalid-count', message: `count of node "${name}": ${count} is ${bound}`, location: template.location });
  return 0;
}

/**
 * @param {Value} value
 * @param {'count' | 'target index'} role
 * @param {Instance} source
 * @param {number} position
 * @returns {number | undefined} Undefined after a report.
 */
function requirementNumber(value, role, source, position) {
  const describe = () => /** @type {[string, SourceLocation | undefined]} */ ([
    `${role} of ${requirementName(source, position)}`,
    placeOf(source.node, position),
  ]);
  return naturalNumber(value, siteOf(source), describe);
}

/**
 * Evaluates the counts of each instance's requirements, before anything of that size is made.
 * @param {Node} node
 * @param {Shape[]} shapes
 * @param {{ relationships: number }} total Of the nodes so far.
 * @returns {number[][] | undefined} By instance and position; undefined after a report.
 */
function countRequirements(node, shapes, total) {
  const computed = new Set(shapes.filter(({ count }) => count?.$functionCall !== undefined).map(({ name }) => name));
  const table = [];
  for (const source of node.instances) {
    const counts = [];
    for (let position = 0; position < shapes.length; position++) {
      const value = shapes[position].count;
      const count = value === undefined ? 1 : requirementNumber(value, 'count', source, position);
      if (count === undefined) return undefined;
      if (!withinRelationshipLimit(node.template, count, total, () => [requirementName(source, position), placeOf(node, position)])) return undefined;
      counts.push(count);
    }
    for (const name of computed) {
      if (!withinDefinition(source, name, shapes, counts)) return undefined;
    }
    table.push(counts);
  }
  return table;
}

/**
 * @param {NodeTemplate} source
 * @param {number} count
 * @param {{ relationships: number }} total
 * @param {() => [string, SourceLocation | undefined]} describe What asks for so many, and where.
 * @returns {boolean}
 */
function withinRelationshipLimit(source, count, total, describe = () => [`node "${source.name}"`, source.location]) {
  if (total.relationships + count <= MAX_RELATIONSHIPS) {
    total.relationships += count;
    return true;
  }
  const [what, location] = describe();
  report({ code: 'limit', message: `${what}: a count of ${count} takes the topology over the limit of ${MAX_RELATIONSHIPS} relationships`, location });
  return false;
}

/**
 * Checks the sums of one name's counts, which the parser could not if one is a call.
 * @param {Instance} source
 * @param {string} name
 * @param {Shape[]} shapes
 * @param {number[]} counts
 * @returns {boolean}
 */
function withinDefinition(source, name, shapes, counts) {
  const { minCount = 0, maxCount = Infinity } = typeMember('nodes', source.node.type, 'requirements', name) ?? {};
  let all = 0;
  let required = 0;
  shapes.forEach((shape, position) => {
    if (shape.name !== name) return;
    all += counts[position];
    if (!shape.optional) required += counts[position];
  });
  if (all <= maxCount && required >= minCount) return true;
  const position = shapes.findIndex((shape) => shape.name === name && shape.count?.$functionCall !== undefined);
  const cause = all > maxCount
    ? `a count of ${all} is more than the ${maxCount} that its definition allows`
    : `a count of ${required} is less than the ${minCount} that its definition demands`;
  report({
    code: 'invalid-count',
    message: `${requirementName(source, position)}: ${cause}`,
    location: placeOf(source.node, position),
  });
  return false;
}

module.exports = { countInstances, withinRelationshipLimit, requirementNumber, countRequirements };
