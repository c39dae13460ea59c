// Assigns slots to demands as a maximum flow with lower bounds.
//
// Demands first take the earliest free slot. One that finds none looks for an augmenting path: it
// takes a full slot from a holder, which moves on in the same way. Such a path never lowers a slot's
// load, so filling the slots up to their minimums first, and up to their maximums last, honours both.
//
// The network is never spelt out, as equal demands share one list of candidates. Each list has
// tables that lead past the slots that are full or were searched, so a phase is linear in the lists.
'use strict';

const { addTo } = require('../base/lists');
const { entry } = require('../base/tables');
const { mayTake } = require('./candidates');
const { firstOpen, newRow, newTable } = require('./rows');

/** @import { Demand, Group, Options, Slot } from './model' */
/** @import { Row } from './rows' */
/** @import { Space } from './space' */

/**
 * @typedef {object} Seat A slot in the flow.
 * @property {Slot} slot
 * @property {Link[]} links
 * @property {number} room How many links the present stage allows.
 * @property {number} phase The last that searched it.
 * @property {number} unsearched How many of its links that phase has yet to try.
 *
 * @typedef {object} Claim A demand in the flow.
 * @property {Demand} demand
 * @property {Row} row
 * @property {Link[]} links
 * @property {Map<Seat, Link> | undefined} held By its group, where its targets must be distinct.
 * @property {number} nextFree Its row has no free seat for it before this one.
 * @property {number} nextSearched
 * @property {number} phase
 * @property {boolean} closed Whether this phase has it on the path, or found it a dead end.
 *
 * @typedef {object} Link
 * @property {Claim} claim
 * @property {Seat} seat
 * @property {number} at In the seat's links.
 *
 * @typedef {object} Step A claim on an augmenting path.
 * @property {Claim} claim
 * @property {Link | undefined} link What it gives up to the step before.
 * @property {Seat | undefined} seat Whose holders it is asking to move.
 */

/** @type {(slot: Slot) => Seat} */
const newSeat = (slot) => ({ slot, links: [], room: 0, phase: 0, unsearched: 0 });

/** @type {(seat: Seat) => boolean} */
const isFull = (seat) => seat.links.length >= seat.room;

/** @type {(claim: Claim) => boolean} */
const isShort = (claim) => claim.links.length < claim.demand.count;

class Flow {
  /** @param {Demand[]} demands */
  constructor(demands) {
    /** @type {Map<Slot, Seat>} */
    this.seats = new Map();
    /** @type {Map<Options | Space, Row>} */
    this.rows = new Map();
    /** @type {Map<Group, Map<Seat, Link>>} */
    this.held = new Map();
    this.phase = 0;
    /** @type {Map<Options, Seat[]>} The seats that this phase has searched, that led to a free one, and may do so again. */
    this.reopened = new Map();
    /** Whether some demand has a later slot than it might, for the sake of another or of a minimum. */
    this.reordered = false;
    this.claims = demands.map((demand) => this.claimOf(demand));
    /** @type {(seat: Seat) => boolean} */
    this.isSearched = (seat) => seat.phase === this.phase;
  }

  /**
   * @param {Demand} demand
   * @returns {Claim}
   */
  claimOf(demand) {
    const { options, group } = demand;
    const row = this.rows.get(options.region?.space ?? options) ?? this.addRow(options);
    const held = demand.distinct && group.size > 1 ? entry(this.held, group, () => new Map()) : undefined;
    return { demand, row, links: [], held, nextFree: 0, nextSearched: 0, phase: 0, closed: false };
  }

  /**
   * @param {Options} options
   * @returns {Row}
   */
  addRow(options) {
    const space = options.region?.space;
    const row = newRow((space ?? options).slots.map((slot) => entry(this.seats, slot, newSeat)), space);
    this.rows.set(space ?? options, row);
    return row;
  }

  /** Serves as many demands as can be, in the order of their rank, and sets what each has `chosen`. */
  solve() {
    const seats = Array.from(this.seats.values());
    const ranks = [0, 1, 2].map((rank) => this.claims.filter((claim) => claim.demand.rank === rank));
    /** @type {('least' | 'sought' | 'most')[]} */
    const stages = ['most'];
    if (seats.some(({ slot }) => slot.sought > slot.least)) stages.unshift('sought');
    if (seats.some(({ slot }) => slot.least > 0)) stages.unshift('least');
    this.reordered = stages.length > 1;

    for (const stage of stages) {
      for (const seat of seats) seat.room = Math.min(seat.slot[stage], seat.slot.most) - seat.slot.taken;
      for (const row of this.rows.values()) row.pastFull = newTable(row);
      if (this.reordered) for (const claim of this.claims) claim.nextFree = 0;
      for (const claims of ranks) this.fill(claims);
    }
    for (const { demand, links } of this.claims) demand.chosen = links.map((link) => link.seat.slot);
  }

  /** @param {Claim[]} claims Of one rank. */
  fill(claims) {
    let short = claims.filter((claim, at) => {
      // Equal requirements of one name go on where the last left off, past all that their group holds.
      const before = claims[at - 1];
      if (claim.held !== undefined && claim.held === before?.held && claim.demand.options === before.demand.options) claim.nextFree = before.nextFree;
      while (isShort(claim)) {
        const seat = freeSeat(claim);
        if (seat === undefined) return true;
        place(newLink(claim, seat), seat, seat.links.length);
      }
      return false;
    });
    for (let progress = true; progress && short.length > 0; short = short.filter(isShort)) {
      this.phase++;
      this.reopened.clear();
      progress = false;
      for (const claim of short) {
        while (isShort(claim) && this.augment(claim)) progress = true;
      }
      this.reordered ||= progress;
    }
  }

  /**
   * Finds one more link for the claim, at the cost of a link of lower rank if need be.
   * @param {Claim} root
   * @returns {boolean}
   */
  augment(root) {
    if (!this.enter(root)) return false;
    /** @type {Step[]} */
    const path = [{ claim: root, link: undefined, seat: undefined }];
    while (path.length > 0) {
      const step = path[path.length - 1];
      let rival = step.seat !== undefined && step.seat.unsearched > 0 ? step.seat.links[--step.seat.unsearched] : undefined;
      if (rival === undefined) {
        step.seat = undefined;
        const seat = this.nextSeat(step.claim);
        if (seat === undefined) {
          path.pop();
          continue;
        }
        // A slot that the group has already can only change hands within the group.
        rival = step.claim.held?.get(seat);
        if (rival === undefined) {
          if (!isFull(seat)) return this.shift(path, seat);
          if (seat.phase !== this.phase) seat.unsearched = seat.links.length;
          seat.phase = this.phase;
          step.seat = seat;
          continue;
        }
      }
      if (rival.claim.demand.rank > root.demand.rank) return this.evict(rival, path);
      if (!this.enter(rival.claim)) continue;
      path.push({ claim: rival.claim, link: rival, seat: undefined });
      const free = freeSeat(rival.claim);
      if (free !== undefined) return this.shift(path, free);
    }
    return false;
  }

  /**
   * @param {Claim} claim
   * @returns {boolean} False if this phase need not search it again.
   */
  enter(claim) {
    if (claim.phase !== this.phase) {
      claim.phase = this.phase;
      claim.nextSearched = 0;
    } else if (claim.closed) {
      return false;
    }
    claim.closed = true;
    return true;
  }

  /**
   * @param {Claim} claim
   * @returns {Seat | undefined} The next that this phase has not finished with.
   */
  nextSeat(claim) {
    const { row, demand } = claim;
    if (row.phase !== this.phase) {
      row.phase = this.phase;
      row.pastSearched = newTable(row);
    }
    const reopened = this.reopened.get(demand.options);
    const last = reopened?.at(-1);
    if (last !== undefined && mayTake(demand, last.slot) && !claim.held?.has(last)) return reopened?.pop();
    for (;;) {
      const at = firstOpen(claim, row.pastSearched, claim.nextSearched, this.isSearched);
      if (at === row.seats.length) return undefined;
      claim.nextSearched = at + 1;
      if (mayTake(demand, row.seats[at].slot)) return row.seats[at];
    }
  }

  /**
   * Moves the last step to the seat, and each other into the very place that the next one left.
   * @param {Step[]} path
   * @param {Seat} end
   * @param {number} [free] The place in the seat's links.
   * @returns {true}
   */
  shift(path, end, free = end.links.length) {
    let seat = end;
    let at = free;
    for (let step = path.length - 1; step >= 0; step--) {
      const { claim, link = newLink(claim, seat), seat: searched } = path[step];
      const { seat: left, at: leftAt } = link;
      claim.held?.delete(left);
      place(link, seat, at);
      seat = left;
      at = leftAt;
      claim.closed = false;
      if (searched !== undefined && searched.unsearched > 0) addTo(this.reopened, claim.demand.options, searched);
    }
    return true;
  }

  /**
   * Gives a link's place to the last step of the path.
   * @param {Link} link
   * @param {Step[]} path
   * @returns {true}
   */
  evict(link, path) {
    const { claim, seat, at } = link;
    claim.links.splice(claim.links.lastIndexOf(link), 1);
    claim.held?.delete(seat);
    return this.shift(path, seat, at);
  }
}

/**
 * @param {Claim} claim
 * @returns {Seat | undefined}
 */
function freeSeat(claim) {
  const { seats, pastFull } = claim.row;
  for (;; claim.nextFree++) {
    claim.nextFree = firstOpen(claim, pastFull, claim.nextFree, isFull);
    const seat = seats[claim.nextFree];
    if (seat === undefined || (mayTake(claim.demand, seat.slot) && !claim.held?.has(seat))) return seat;
  }
}

/**
 * @param {Claim} claim
 * @param {Seat} seat
 * @returns {Link} Yet to be placed.
 */
function newLink(claim, seat) {
  const link = { claim, seat, at: 0 };
  claim.links.push(link);
  return link;
}

/**
 * @param {Link} link
 * @param {Seat} seat
 * @param {number} at
 */
function place(link, seat, at) {
  link.seat = seat;
  link.at = at;
  seat.links[at] = link;
  link.claim.held?.set(seat, link);
}

/**
 * Sets what each demand has `chosen`. Targets that must be distinct are so by slot, not by node.
 * @param {Demand[]} demands
 */
function assign(demands) {
  const flow = new Flow(demands);
  flow.solve();
  if (flow.reordered) require('./ties').restoreOrder(demands);
}

module.exports = { assign };
