// Evaluates a selector on a host, in three-valued logic: a missing value makes a comparison unknown.
'use strict';

const { compareText, sortOf } = require('../base/plain');
const { show } = require('../base/text');

/** @import { Host, Literal, Selector } from './model' */

/** @type {Named<{ holds: (order: number) => boolean, needs: string, opposite: string }>} */
const COMPARISONS = {
  equal: { holds: (order) => order === 0, needs: '', opposite: 'other than ' },
  greater_than: { holds: (order) => order > 0, needs: 'more than ', opposite: 'at most ' },
  greater_or_equal: { holds: (order) => order >= 0, needs: 'at least ', opposite: 'less than ' },
  less_than: { holds: (order) => order < 0, needs: 'less than ', opposite: 'at least ' },
  less_or_equal: { holds: (order) => order <= 0, needs: 'at most ', opposite: 'more than ' },
};

/**
 * @param {Literal} a
 * @param {Literal} b Of the same sort.
 * @returns {number} NaN if they have no order.
 */
function compare(a, b) {
  if (typeof a === 'string' && typeof b === 'string') return compareText(a, b);
  if (a < b) return -1;
  if (a > b) return 1;
  return a <= b ? 0 : Number.NaN;
}

/**
 * @param {Selector} selector
 * @param {Host} host
 * @returns {boolean | undefined} Undefined for unknown.
 */
function truthOf(selector, host) {
  if (selector.operator === 'compare') {
    const value = selector.read(host);
    if (sortOf(value) !== sortOf(selector.literal)) return undefined;
    return COMPARISONS[selector.comparison].holds(compare(/** @type {Literal} */ (value), selector.literal));
  }
  const truths = selector.operands.map((operand) => truthOf(operand, host));
  if (selector.operator === 'not') return truths[0] === undefined ? undefined : !truths[0];
  const decisive = selector.operator === 'or';
  if (truths.includes(decisive)) return decisive;
  return truths.includes(undefined) ? undefined : !decisive;
}

/**
 * @param {Selector} selector
 * @param {Host} host
 * @param {boolean} wanted
 * @returns {string[]} The comparisons that keep the selector from being `wanted`.
 */
function obstacles(selector, host, wanted) {
  if (truthOf(selector, host) === wanted) return [];
  if (selector.operator !== 'compare') {
    return selector.operands.flatMap((operand) => obstacles(operand, host, selector.operator === 'not' ? !wanted : wanted));
  }
  const { path, comparison, literal } = selector;
  const value = selector.read(host) ?? null;
  const { needs, opposite } = COMPARISONS[comparison];
  return [`${path} is ${value === null ? 'unknown' : show(value)}, needs ${wanted ? needs : opposite}${show(literal)}`];
}

module.exports = { COMPARISONS, truthOf, obstacles };
