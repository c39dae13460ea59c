// Gives each demand its candidates: the slots that the type rules and its filter allow.
'use strict';

const { entry } = require('../base/tables');
const { Pools } = require('./pools');

/** @import { Demand, Options, Slot, Topology } from './model' */
/** @import { Sieve } from './sieve' */

/** @type {(pool: Options) => Sieve} */
const newSieve = ({ slots }) => new (require('./sieve').Sieve)(slots);

class Candidates {
  /**
   * @param {Topology} topology
   * @param {{ acrossParts?: boolean }} [scope]
   */
  constructor(topology, { acrossParts = false } = {}) {
    this.pools = new Pools(topology, acrossParts);
    /** @type {Map<Options, Sieve>} */
    this.sieves = new Map();
  }

  /**
   * @param {Demand} demand
   * @returns {Options}
   */
  optionsOf(demand) {
    if (demand.pin !== undefined) return demand.shape.clauses === undefined ? demand.options : filterNamed(demand);
    const pool = this.pools.of(demand.shape, demand.source.node);
    if (demand.shape.clauses === undefined || pool.slots.length === 0) return pool;
    return this.sieveOf(pool).optionsOf(demand);
  }

  /**
   * @param {Options} pool
   * @returns {Sieve}
   */
  sieveOf(pool) {
    return entry(this.sieves, pool, newSieve);
  }
}

/**
 * @param {Demand} demand
 * @returns {Options}
 */
function filterNamed(demand) {
  const { judge } = require('./verdicts');
  /** @type {Options} */
  const options = { slots: [] };
  for (const slot of demand.options.slots) {
    const { miss, unknown } = judge(demand, slot);
    if (miss === undefined) options.slots.push(slot);
    if (unknown?.reason === 'relationship') options.doubtful = true;
    else options.lacks ??= unknown;
  }
  return options;
}

/**
 * Tells whether one of its candidates is open to this very demand: none is chosen as its own
 * target, nor one that a requirement of the same name has named.
 * @param {Demand} demand
 * @param {Slot} slot
 * @returns {boolean}
 */
function mayTake({ pin, source, group }, { target }) {
  return pin !== undefined || (target !== source && (group.reserved === undefined || !group.reserved.has(target)));
}

/**
 * Goes through the candidates in order, until one passes the test.
 * @param {Options} options
 * @param {(slot: Slot) => boolean} test
 * @returns {boolean} Whether one did.
 */
function someSlot(options, test) {
  return (options.region ?? options.slots).some(test);
}

exports.Candidates = Candidates;
exports.mayTake = mayTake;
exports.someSlot = someSlot;
