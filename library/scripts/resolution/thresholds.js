// Notices filters that differ only in a lower or an upper bound on one number, and gives them one ladder.
'use strict';

const { entry } = require('../base/tables');
const { Ladder, Rung } = require('./ladder');

/** @import { Column } from './column' */
/** @import { BoundClause } from './filters' */
/** @import { Demand, Options, Slot } from './model' */
/** @import { Sieve } from './sieve' */

/**
 * @typedef {object} Family The filters that are equal but for one bound.
 * @property {BoundClause[]} shared
 * @property {Column} column
 * @property {boolean} isLower
 * @property {number} members
 * @property {Ladder} [ladder]
 */

/** A ladder costs about as much as this many lists. */
const WORTH_A_LADDER = 3;

class Thresholds {
  /** @param {Sieve} sieve */
  constructor(sieve) {
    this.sieve = sieve;
    /** @type {Map<string, Family>} */
    this.families = new Map();
    /** @type {Map<Column, Map<Slot, number>>} */
    this.ranks = new Map();
  }

  /**
   * @param {Demand} demand
   * @param {BoundClause[]} clauses Its filter, which has not been asked about before.
   * @returns {Options | undefined} Undefined if it needs a list of its own.
   */
  optionsOf(demand, clauses) {
    /** @type {{ family: Family, least: number } | undefined} */
    let largest;
    for (const bound of clauses) {
      const { clause, column, shortlist } = this.sieve.testOf(bound);
      if (column === undefined || !shortlist?.exact || shortlist.range === undefined) continue;
      const { from, to } = shortlist.range;
      const isLower = to === column.numbers.length;
      if (!isLower && from > 0) continue;
      const shared = clauses.filter((other) => other !== bound);
      const key = JSON.stringify([clause.capability, clause.property, isLower, shared.map((other) => other.key)]);
      const family = entry(this.families, key, () => ({ shared, column, isLower, members: 0 }));
      family.members++;
      if (family.members > (largest?.family.members ?? WORTH_A_LADDER)) largest = { family, least: heightOf(family, isLower ? from : to - 1) };
    }
    if (largest === undefined) return undefined;
    const ladder = largest.family.ladder ?? this.newLadder(demand, largest.family);
    return ladder && new Rung(ladder, largest.least);
  }

  /**
   * @param {Demand} demand
   * @param {Family} family
   * @returns {Ladder | undefined} Undefined if the shared clauses cannot be told yet for some candidate.
   */
  newLadder(demand, family) {
    const { sieve } = this;
    const { slots, doubtful } = sieve.passing(demand, family.shared);
    if (doubtful !== undefined) {
      family.members = -Infinity;
      return undefined;
    }
    const ranks = entry(this.ranks, family.column, ({ numbers }) =>
      new Map(numbers.flatMap(({ positions }, rank) => positions.map((position) => [sieve.slots[position], rank]))));
    family.ladder = new Ladder(slots, slots.map((slot) => heightOf(family, Number(ranks.get(slot)))));
    return family.ladder;
  }
}

/**
 * @param {Family} family
 * @param {number} rank A value's place among the column's numbers.
 * @returns {number} The higher, the more of the family's bounds it meets.
 */
function heightOf({ column, isLower }, rank) {
  return isLower ? rank + 1 : column.numbers.length - rank;
}

exports.Thresholds = Thresholds;
