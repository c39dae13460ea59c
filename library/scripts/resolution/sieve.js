// Filters one pool of candidates, and remembers each answer for the next equal question.
'use strict';

const { evaluate, fingerprint } = require('partitura');
const { entry } = require('../base/tables');
const { Column } = require('./column');
const { CONDITIONS, bind } = require('./filters');
const { siteOf } = require('./topology');
const { filterSite, subjectOf, verdictOf } = require('./verdicts');

/** @import { Bucket, Range, Shortlist } from './column' */
/** @import { BoundClause } from './filters' */
/** @import { Clause, Demand, Options, Shape, Slot } from './model' */

/**
 * @typedef {object} BoundFilter
 * @property {BoundClause[]} clauses Those that could be bound.
 * @property {Unknown} [unknown] The relationship that the others wait for.
 */

/**
 * @typedef {object} Test What a bound clause asks besides its ranges, and the verdicts so far.
 * @property {string} key
 * @property {Clause} clause
 * @property {Value[]} validators
 * @property {Column | undefined} column None for conditions.
 * @property {Shortlist | undefined} shortlist
 * @property {Map<Bucket | Slot, boolean | Unknown>} verdicts
 */

/**
 * @typedef {object} Criteria A filter, or one of its clauses, as a sieve applies it.
 * @property {Range[]} ranges The bounds that the columns alone can decide.
 * @property {Test[]} tests
 */

/** Only once it has gone through this many times its pool does a sieve look for filters that could share a space. */
const FREELY_LISTED = 8;

/** @type {(a: Shortlist | undefined, b: Shortlist | undefined) => number} */
const narrowestFirst = (a, b) => (a?.share ?? 2) - (b?.share ?? 2);

class Sieve {
  /** @param {Slot[]} slots At least one. */
  constructor(slots) {
    this.slots = slots;
    /** @type {Map<string, Column>} */
    this.columns = new Map();
    /** @type {Map<string, Criteria>} By clause. */
    this.criteria = new Map();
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
      const criteria = this.criteriaOf(demand, clauses);
      options = (unknown === undefined ? this.thresholds?.optionsOf(demand, criteria) : undefined) ?? this.list(demand, criteria);
      if (unknown !== undefined) options.doubtful = true;
      this.answers.set(key, options);
    }
    return options;
  }

  /**
   * @param {Demand} demand Any that has these clauses.
   * @param {BoundClause[]} clauses
   * @returns {Criteria} With at most one range for each column.
   */
  criteriaOf(demand, clauses) {
    /** @type {Criteria} */
    const all = { ranges: [], tests: [] };
    for (const bound of clauses) {
      const { ranges, tests } = entry(this.criteria, bound.key, () => this.split(demand, bound));
      all.tests.push(...tests);
      for (const range of ranges) {
        const at = all.ranges.findIndex(({ column }) => column === range.column);
        if (at < 0) all.ranges.push(range);
        else all.ranges[at] = { column: range.column, from: Math.max(range.from, all.ranges[at].from), to: Math.min(range.to, all.ranges[at].to) };
      }
    }
    return all;
  }

  /**
   * @param {Demand} demand
   * @param {BoundClause} bound
   * @returns {Criteria}
   */
  split(demand, bound) {
    const { clause } = bound;
    const own = clause.property === CONDITIONS ? undefined : this.columnOf(clause);
    /** @type {Range[]} */
    const ranges = [];
    /** @type {(Shortlist | undefined)[]} */
    const shortlists = [];
    const validators = (own === undefined ? require('./conjuncts').conjunctsOf(bound.validators()) : bound.validators()).filter((each) => {
      const { column, validator } = own === undefined ? this.comparisonIn(each, clause, demand) : { column: own, validator: each };
      const range = column?.rangeOf(validator);
      const isDecided = range?.column.unranked.length === 0;
      if (isDecided) ranges.push(range);
      else shortlists.push(range === undefined ? column?.among(validator) : column?.within(range));
      return !isDecided;
    });
    if (ranges.length > 0 && validators.length === 0) return { ranges, tests: [] };
    const key = ranges.length === 0 || bound.personal ? bound.key : `${own?.key}\n${fingerprint(validators)}`;
    const [shortlist] = shortlists.sort(narrowestFirst);
    return { ranges, tests: [entry(this.tests, key, () => ({ key, clause, validators, column: own, shortlist, verdicts: new Map() }))] };
  }

  /**
   * @param {Clause} clause
   * @returns {Column}
   */
  columnOf(clause) {
    return entry(this.columns, JSON.stringify([clause.capability, clause.property]), (key) => new Column(key, this.slots.map((slot) => {
      const subject = subjectOf(clause, slot);
      return subject === undefined ? {} : evaluate(subject, siteOf(slot.target));
    })));
  }

  /**
   * @param {Value} condition
   * @param {Clause} clause Which has it.
   * @param {Demand} demand
   * @returns {{ column?: Column, validator: Value }}
   */
  comparisonIn(condition, clause, demand) {
    const { read, validator = condition } = require('./conjuncts').comparisonOf(condition) ?? {};
    const column = read && entry(this.columns, fingerprint(read), (key) =>
      new Column(key, this.slots.map((slot) => evaluate(read, filterSite(clause, demand, slot)))));
    return { column, validator };
  }

  /**
   * @param {Demand} demand Any that has these criteria.
   * @param {Criteria} criteria
   * @returns {{ positions: number[], unknowns: [number, Unknown][] }} In the pool, and what some of them wait for.
   */
  passing(demand, { ranges, tests }) {
    const [shortlist] = [...ranges.map((range) => range.column.within(range)), ...tests.map((test) => test.shortlist)].sort(narrowestFirst);
    const buckets = shortlist?.buckets();
    let positions = buckets === undefined ? this.slots.map((_, at) => at) : buckets.flatMap((bucket) => bucket.positions);
    this.listed += positions.length;
    for (const { column: { bucketAt }, from, to } of ranges) positions = positions.filter((at) => bucketAt[at].rank >= from && bucketAt[at].rank < to);
    if (buckets !== undefined && buckets.length > 1) positions = Array.from(Int32Array.from(positions).sort());

    /** @type {[number, Unknown][]} */
    const unknowns = [];
    for (const { clause, validators, column, verdicts } of tests.toSorted((a, b) => narrowestFirst(a.shortlist, b.shortlist))) {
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
    const passed = new Set(unknowns.length > 0 ? positions : []);
    return { positions, unknowns: unknowns.filter(([position]) => passed.has(position)) };
  }

  /**
   * @param {Demand} demand
   * @param {Criteria} criteria
   * @returns {Options}
   */
  list(demand, criteria) {
    const { positions, unknowns } = this.passing(demand, criteria);
    /** @type {Options} */
    const options = { slots: positions.map((position) => this.slots[position]) };
    if (unknowns.length === 0) return options;
    options.doubtful = new Set(unknowns.map(([position]) => this.slots[position]));
    options.lacks = unknowns.find(([, unknown]) => unknown.reason !== 'relationship')?.[1];
    return options;
  }
}

exports.Sieve = Sieve;
