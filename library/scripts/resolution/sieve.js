// Filters one pool of candidates, and remembers each answer for the next equal question.
'use strict';

const { entry } = require('../base/tables');
const { Column } = require('./column');
const { CONDITIONS, bind } = require('./filters');
const { filterSite, verdictOf } = require('./verdicts');

/** @import { Bucket, Shortlist } from './column' */
/** @import { BoundClause } from './filters' */
/** @import { Clause, Demand, Options, Shape, Slot, Subject } from './model' */

/**
 * @typedef {object} BoundFilter
 * @property {BoundClause[]} clauses Those that could be bound.
 * @property {Unknown} [unknown] The relationship that the others wait for.
 */

/**
 * @typedef {object} Test A bound clause, and its verdicts so far.
 * @property {Clause} clause
 * @property {Value[]} validators
 * @property {Column | undefined} column None for conditions.
 * @property {Shortlist | undefined} shortlist
 * @property {Map<Bucket | Slot, boolean | Unknown>} verdicts
 */

/** Only once its lists hold this many times its pool does a sieve look for filters that could share one. */
const FREELY_LISTED = 8;

class Sieve {
  /** @param {Slot[]} slots At least one. */
  constructor(slots) {
    this.slots = slots;
    /** @type {Map<string, Column>} */
    this.columns = new Map();
    /** @type {Map<string, Test>} */
    this.tests = new Map();
    /** @type {Map<string | Shape, Options>} */
    this.answers = new Map();
    this.listed = 0;
    /** @type {import('./thresholds').Thresholds | undefined} */
    this.thresholds = undefined;
  }

  /**
   * @param {Demand} demand
   * @returns {Options}
   */
  optionsOf(demand) {
    const { shape } = demand;
    let options = this.answers.get(shape);
    if (options === undefined) {
      options = this.sift(demand, this.bind(demand));
      if (!shape.personal) this.answers.set(shape, options);
    }
    return options;
  }

  /**
   * Puts the source's values into its filter. This alone may see relationships that are only being tried.
   * @param {Demand} demand
   * @returns {BoundFilter}
   */
  bind(demand) {
    const { source, shape, position } = demand;
    const owner = `${source.node.order} ${source.index} ${position}`;
    /** @type {BoundFilter} */
    const filter = { clauses: [] };
    for (const clause of shape.clauses ?? []) {
      const bound = bind(clause, filterSite(clause, demand, this.slots[0]), owner);
      if ('reason' in bound) filter.unknown ??= bound;
      else filter.clauses.push(bound);
    }
    return filter;
  }

  /**
   * @param {Demand} demand
   * @param {BoundFilter} filter
   * @returns {Options}
   */
  sift(demand, { clauses, unknown }) {
    const key = `${unknown === undefined}\0${clauses.map((bound) => bound.key).join('\0')}`;
    let options = this.answers.get(key);
    if (options === undefined) {
      if (this.listed > FREELY_LISTED * this.slots.length) this.thresholds ??= new (require('./thresholds').Thresholds)(this);
      options = (unknown === undefined ? this.thresholds?.optionsOf(demand, clauses) : undefined) ?? this.passing(demand, clauses);
      if (unknown !== undefined) options.doubtful = true;
      this.answers.set(key, options);
    }
    return options;
  }

  /**
   * @param {BoundClause} bound
   * @returns {Test}
   */
  testOf(bound) {
    let test = this.tests.get(bound.key);
    if (test === undefined) {
      const { clause } = bound;
      const validators = bound.validators();
      const column = clause.property === CONDITIONS ? undefined : this.columnOf(clause);
      test = { clause, validators, column, shortlist: column?.shortlist(validators) ?? this.narrowest(validators), verdicts: new Map() };
      this.tests.set(bound.key, test);
    }
    return test;
  }

  /**
   * @param {Value[]} conditions
   * @returns {Shortlist | undefined}
   */
  narrowest(conditions) {
    const [best] = require('./conjuncts').conjunctsOf(conditions)
      .map(({ subject, validator }) => this.columnOf(subject).shortlist([validator]))
      .sort((a, b) => a.share - b.share);
    return best && { ...best, exact: false };
  }

  /**
   * @param {Subject} subject
   * @returns {Column}
   */
  columnOf(subject) {
    const key = JSON.stringify([subject.capability, subject.property]);
    return entry(this.columns, key, () => new Column(this.slots, subject));
  }

  /**
   * @param {Demand} demand Any that has these clauses.
   * @param {BoundClause[]} clauses
   * @returns {Options}
   */
  passing(demand, clauses) {
    const tests = clauses.map((bound) => this.testOf(bound));
    tests.sort((a, b) => (a.shortlist?.share ?? 2) - (b.shortlist?.share ?? 2));
    const buckets = tests[0]?.shortlist?.buckets();
    let positions = buckets === undefined ? this.slots.map((_, at) => at) : buckets.flatMap((bucket) => bucket.positions);
    if (buckets !== undefined && buckets.length > 1) positions = Array.from(Int32Array.from(positions).sort());

    /** @type {[number, Unknown][]} */
    const unknowns = [];
    for (const { clause, validators, column, verdicts } of tests.slice(tests[0]?.shortlist?.exact ? 1 : 0)) {
      const subjects = column === undefined ? this.slots : column.bucketAt;
      positions = positions.filter((position) => {
        let verdict = verdicts.get(subjects[position]);
        if (verdict === undefined) {
          const { needs, problem, unknown } = verdictOf(clause, validators, demand, this.slots[position]);
          verdict = unknown ?? (needs ?? problem) === undefined;
          verdicts.set(subjects[position], verdict);
        }
        if (typeof verdict === 'object') unknowns.push([position, verdict]);
        return verdict;
      });
    }

    this.listed += positions.length;
    /** @type {Options} */
    const options = { slots: positions.map((position) => this.slots[position]) };
    if (unknowns.length === 0) return options;
    const passed = new Set(positions);
    const left = unknowns.filter(([position]) => passed.has(position));
    if (left.length > 0) options.doubtful = new Set(left.map(([position]) => this.slots[position]));
    options.lacks = left.find(([, unknown]) => unknown.reason !== 'relationship')?.[1];
    return options;
  }
}

exports.Sieve = Sieve;
