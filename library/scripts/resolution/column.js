// An index of one property's values over a pool of candidates. Candidates with equal values are
// tested once, and the usual comparisons find theirs without looking at the rest.
'use strict';

const { evaluate, fingerprint } = require('partitura');
const { isScripted } = require('./filters');
const { siteOf } = require('./topology');
const { subjectOf } = require('./verdicts');

/** @import { Slot, Subject } from './model' */

/**
 * @typedef {object} Bucket The candidates with one value.
 * @property {Plain | undefined} value
 * @property {number[]} positions In the pool.
 */

/**
 * @typedef {object} Shortlist Buckets outside which validators cannot hold.
 * @property {boolean} exact Whether they hold for all inside.
 * @property {number} share Of all buckets, from 0 to 1.
 * @property {() => Bucket[]} buckets
 * @property {{ from: number, to: number }} [range] Of the column's numbers, if the validators are bounds.
 */

/** @type {Named<[number | undefined, number | undefined]>} Which arguments are the lower and upper bounds. */
const BOUNDS = {
  'tosca.validation.greater_than': [0, undefined],
  'tosca.validation.greater_or_equal': [0, undefined],
  'tosca.validation.less_than': [undefined, 0],
  'tosca.validation.less_or_equal': [undefined, 0],
  'tosca.validation.in_range': [0, 1],
};

/**
 * @param {unknown} value
 * @returns {'string' | 'number' | undefined} The sort of value, if JavaScript compares it as TOSCA does.
 */
function sortOf(value) {
  if (typeof value === 'string') return 'string';
  return typeof value === 'number' && !Number.isNaN(value) ? 'number' : undefined;
}

class Column {
  /**
   * @param {Slot[]} slots
   * @param {Subject} property
   */
  constructor(slots, property) {
    /** @type {Bucket[]} */
    this.buckets = [];
    /** @type {Map<unknown, Bucket>} By the value itself where it is no object. */
    this.byValue = new Map();
    /** @type {Map<unknown, Bucket>} */
    const byFingerprint = new Map();
    this.bucketAt = slots.map((slot, position) => {
      const subject = subjectOf(property, slot);
      const { value, unknown, problem } = subject === undefined ? {} : evaluate(subject, siteOf(slot.target));
      const compound = value !== null && typeof value === 'object';
      const table = compound ? byFingerprint : this.byValue;
      // A value that cannot be had equals no other.
      const key = unknown || problem ? slot : compound ? fingerprint(value) : value;
      let bucket = table.get(key);
      if (bucket === undefined) {
        bucket = { value, positions: [] };
        table.set(key, bucket);
        this.buckets.push(bucket);
      }
      bucket.positions.push(position);
      return bucket;
    });

    /** @param {string} sort */
    const apartFrom = (sort) => this.buckets.filter((bucket) => sortOf(bucket.value) !== sort);
    this.others = { string: apartFrom('string'), number: apartFrom('number') };
    this.numbers = this.buckets.filter(({ value }) => sortOf(value) === 'number').sort((a, b) => Number(a.value) - Number(b.value));
  }

  /**
   * @param {Value[]} validators
   * @returns {Shortlist}
   */
  shortlist(validators) {
    let from = 0;
    let to = this.numbers.length;
    let bounds = 0;
    for (const { $functionCall: call } of validators) {
      if (call === undefined || isScripted(call.name)) continue;
      const values = call.arguments.map((argument) => argument.$primitive);
      const sort = sortOf(values[0]);
      if (sort === undefined || values.some((value) => sortOf(value) !== sort)) continue;

      if (call.name === 'tosca.validation.equal' || call.name === 'tosca.validation.valid_values') {
        const equal = Array.from(new Set(values)).flatMap((value) => this.byValue.get(value) ?? []);
        return this.around(equal.length, () => equal, sort, validators.length === 1);
      }
      if (sort !== 'number' || !Object.hasOwn(BOUNDS, call.name)) continue;
      const [lower, upper] = BOUNDS[call.name].map((at) => (at === undefined ? undefined : values[at]));
      const strict = call.name.endsWith('_than');
      if (lower !== undefined) from = Math.max(from, this.countBelow(Number(lower), strict));
      if (upper !== undefined) to = Math.min(to, this.countBelow(Number(upper), !strict));
      bounds++;
    }
    if (bounds === 0) return { exact: false, share: 1, buckets: () => this.buckets };
    const shortlist = this.around(Math.max(0, to - from), () => this.numbers.slice(from, to), 'number', bounds === validators.length);
    shortlist.range = { from, to };
    return shortlist;
  }

  /**
   * Adds the values of other sorts, which only the host can compare.
   * @param {number} size
   * @param {() => Bucket[]} found
   * @param {'string' | 'number'} sort
   * @param {boolean} exact
   * @returns {Shortlist}
   */
  around(size, found, sort, exact) {
    const others = this.others[sort];
    const share = (size + others.length) / this.buckets.length;
    return { exact: exact && others.length === 0, share, buckets: () => found().concat(others) };
  }

  /**
   * @param {number} bound
   * @param {boolean} orEqual
   * @returns {number}
   */
  countBelow(bound, orEqual) {
    let low = 0;
    let high = this.numbers.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const value = Number(this.numbers[middle].value);
      if (value < bound || (orEqual && value === bound)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

exports.Column = Column;
