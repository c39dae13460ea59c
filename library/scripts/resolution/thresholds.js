// Notices filters that differ only in their bounds on numbers and quantities, and gives them one space.
'use strict';

const { entry } = require('../base/tables');
const { Region, Space } = require('./space');

/** @import { Demand, Options } from './model' */
/** @import { Criteria, Sieve } from './sieve' */

/** A space costs about as much as this many lists. */
const WORTH_A_SPACE = 8;

class Thresholds {
  /** @param {Sieve} sieve */
  constructor(sieve) {
    this.sieve = sieve;
    /** @type {Map<string, { members: number, space?: Space }>} The filters with the same tests, and bounds on the same properties. */
    this.families = new Map();
  }

  /**
   * @param {Demand} demand
   * @param {Criteria} criteria Of its filter, which has not been asked about before.
   * @returns {Options | undefined} Undefined if it needs a list of its own.
   */
  optionsOf(demand, criteria) {
    const { ranges, tests } = criteria;
    if (ranges.length === 0) return undefined;
    const key = [...ranges.map(({ column }) => column.key), ...tests.map((test) => test.key)].join('\0');
    const family = entry(this.families, key, () => ({ members: 0 }));
    if (++family.members === WORTH_A_SPACE) family.space = this.newSpace(demand, criteria);
    return family.space && new Region(family.space, ranges);
  }

  /**
   * @param {Demand} demand
   * @param {Criteria} criteria
   * @returns {Space | undefined} Undefined if the tests cannot be told yet for some candidate.
   */
  newSpace(demand, { ranges, tests }) {
    const { positions, unknowns } = this.sieve.passing(demand, { ranges: [], tests });
    if (unknowns.length > 0) return undefined;
    return new Space(positions.map((position) => this.sieve.slots[position]),
      ranges.map(({ column }) => Int32Array.from(positions, (position) => column.bucketAt[position].rank)));
  }
}

exports.Thresholds = Thresholds;
