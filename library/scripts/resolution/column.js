// An index of one property's values over a pool of candidates. Candidates with equal values are
// tested once, and the usual comparisons find theirs without looking at the rest.
'use strict';

const { fingerprint } = require('partitura');
const { HAS_COMPARERS, isScripted } = require('./filters');
const { areEqual, inUnitsOf } = require('./quantities');

/**
 * @typedef {object} Bucket The candidates with one value.
 * @property {any} value
 * @property {number[]} positions In the pool.
 * @property {number} rank Its place among the column's amounts, or -1.
 *
 * @typedef {object} Shortlist Buckets outside which a validator cannot hold.
 * @property {number} share Of all buckets, from 0 to 1.
 * @property {() => Bucket[]} buckets
 *
 * @typedef {object} Range The ranks within some bounds, without `to` itself.
 * @property {Column} column
 * @property {number} from
 * @property {number} to
 */

/** @type {Named<(number | undefined)[]>} Which arguments are the lower and upper bounds. */
const BOUNDS = {
  'tosca.validation.equal': [0, 0],
  'tosca.validation.greater_than': [0, undefined],
  'tosca.validation.greater_or_equal': [0, undefined],
  'tosca.validation.less_than': [undefined, 0],
  'tosca.validation.less_or_equal': [undefined, 0],
  'tosca.validation.in_range': [0, 1],
};

/**
 * @param {any} value
 * @returns {string | undefined} The data type of a quantity, or empty for a number. Undefined unless JavaScript can order it.
 */
function scaleOf(value) {
  const number = value?.$number ?? value;
  if (typeof number !== 'number' || Number.isNaN(number)) return undefined;
  return number === value ? '' : value.dataTypeName;
}

/** @type {(amount: any) => number} */
const numberOf = (amount) => amount.$number ?? amount;

class Column {
  /**
   * @param {string} key
   * @param {Evaluation[]} values Of the pool's slots.
   */
  constructor(key, values) {
    this.key = key;
    /** @type {Bucket[]} Without those that pass no comparison, for want of a value. */
    this.buckets = [];
    /** @type {Map<unknown, Bucket>} By the value itself where it is no object. */
    this.byValue = new Map();
    /** @type {Map<unknown, Bucket>} */
    const byFingerprint = new Map();
    this.bucketAt = values.map((evaluation, position) => {
      const { value, unknown, problem } = evaluation;
      const compound = value !== null && typeof value === 'object';
      const table = compound ? byFingerprint : this.byValue;
      // A value that cannot be had equals no other.
      const identity = unknown || problem ? evaluation : compound ? fingerprint(value) : value;
      let bucket = table.get(identity);
      if (bucket === undefined) {
        bucket = { value, positions: [], rank: -1 };
        table.set(identity, bucket);
        if ((value ?? unknown) !== undefined) this.buckets.push(bucket);
      }
      bucket.positions.push(position);
      return bucket;
    });

    const scales = this.buckets.map(({ value }) => scaleOf(value));
    this.scale = scales.find((scale) => scale !== undefined) ?? '';
    /** The numbers, or the quantities of one type, from the least up. */
    this.amounts = this.buckets.filter((_, at) => scales[at] === this.scale)
      .map((bucket) => ({ bucket, number: numberOf(bucket.value) }))
      .sort((a, b) => a.number - b.number);
    for (const [rank, { bucket }] of this.amounts.entries()) bucket.rank = rank;
    // Only the host can compare these with an amount, and those with a string.
    this.unranked = this.buckets.filter(({ rank }) => rank < 0);
    this.notStrings = this.buckets.filter(({ value }) => typeof value !== 'string');
  }

  /**
   * @param {Value} validator
   * @returns {Range | undefined} The amounts for which it holds, if it is a bound on them.
   */
  rangeOf({ $functionCall: call }) {
    if (HAS_COMPARERS || call === undefined || this.amounts.length === 0 || !Object.hasOwn(BOUNDS, call.name) || isScripted(call.name)) return undefined;
    const [lower, upper] = BOUNDS[call.name];
    if (call.arguments.length !== (upper ?? 0) + 1) return undefined;
    const bounds = call.arguments.map((argument) => argument.$primitive);
    const strict = call.name.endsWith('_than');
    const from = lower === undefined ? 0 : this.countBelow(bounds[lower], strict);
    const to = upper === undefined || bounds[1] === 'UNBOUNDED' ? this.amounts.length : this.countBelow(bounds[upper], !strict);
    return from === undefined || to === undefined ? undefined : { column: this, from, to };
  }

  /**
   * @param {Range} range
   * @returns {Shortlist}
   */
  within({ from, to }) {
    return this.listOf(Math.max(0, to - from), () => this.amounts.slice(from, to).map(({ bucket }) => bucket), this.unranked);
  }

  /**
   * @param {Value} validator
   * @returns {Shortlist | undefined} If it names the values that it allows.
   */
  among({ $functionCall: call }) {
    if (HAS_COMPARERS) return undefined;
    if ((call?.name !== 'tosca.validation.equal' && call?.name !== 'tosca.validation.valid_values') || isScripted(call.name)) return undefined;
    const values = Array.from(new Set(call.arguments.map((argument) => argument.$primitive)));
    const areStrings = values.every((value) => typeof value === 'string');
    if (!areStrings && !(this.scale === '' && values.every((value) => scaleOf(value) === ''))) return undefined;
    const equal = values.flatMap((value) => this.byValue.get(value) ?? []);
    return this.listOf(equal.length, () => equal, areStrings ? this.notStrings : this.unranked);
  }

  /**
   * @param {number} size
   * @param {() => Bucket[]} found
   * @param {Bucket[]} others Those that the index cannot tell.
   * @returns {Shortlist}
   */
  listOf(size, found, others) {
    return { share: (size + others.length) / (this.buckets.length || 1), buckets: () => found().concat(others) };
  }

  /**
   * @param {Plain | undefined} bound
   * @param {boolean} orEqual
   * @returns {number | undefined} Undefined if the amounts cannot be compared with it.
   */
  countBelow(bound, orEqual) {
    const amount = scaleOf(bound) === this.scale ? bound : inUnitsOf({ $primitive: this.amounts[0].bucket.value }, bound);
    // A quantity of another type may have been rounded.
    if (scaleOf(amount) === undefined || (amount !== bound && !areEqual(amount, bound))) return undefined;
    const limit = numberOf(amount);
    let low = 0;
    let high = this.amounts.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const { number } = this.amounts[middle];
      if (number < limit || (orEqual && number === limit)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

exports.Column = Column;
