// Answers whether one step of a plan ends before another begins.
'use strict';

const { NO_LINKS, listOf } = require('../base/links');

/** Lists longer than this are indexed rather than scanned. */
const SHORT_LIST = 8;

class Order {
  /** @param {Step[]} steps In an order that can be run. */
  constructor(steps) {
    this.steps = steps;
    /** @type {Named<number | undefined>} */
    this.positions = Object.create(null);
    /** @type {string[]} */
    this.repeated = [];
    /** @type {Planning.Links[]} */
    this.links = [];
    /**
     * For each step that runs only after a failure, the steps that can fail for that.
     * @type {Map<number, number[]>}
     */
    this.causes = new Map();
    this.hasRecovery = false;
    /**
     * Steps that name a step that is not listed before them.
     * @type {{step: Step, id: string}[]}
     */
    this.dangling = [];
    /** @type {Map<number, Set<number>>} */
    this.indexes = new Map();
    /**
     * For a long list of causes, a step in which the ways from all of them meet.
     * @type {Map<number[], number>}
     */
    this.meetings = new Map();
    /** @type {InstanceType<typeof import('./paths').Paths>[]} */
    this.searches = [];
    this.readAll();
  }

  readAll() {
    const { steps, positions, links } = this;
    for (let at = 0, count = steps.length, previous; at < count; at++) {
      const step = steps[at];
      const id = step.id;
      const after = step.after;
      const only = after.length !== 1 ? undefined : after[0] === previous ? at - 1 : positions[after[0]];
      const isPlain = only !== undefined && step.afterFailure === undefined && step.wait === undefined && !this.hasRecovery;
      links[at] = isPlain ? only : this.read(step, at);
      if (positions[id] !== undefined) this.repeated.push(id);
      positions[id] = at;
      previous = id;
    }
  }

  /**
   * @param {number} at
   * @returns {number[]} The steps that it waits for.
   */
  before(at) {
    return listOf(this.links[at]);
  }

  /**
   * @param {Step} step
   * @param {string[]} ids
   * @returns {number[]}
   */
  locate(step, ids) {
    if (ids.length === 0) return NO_LINKS;
    const found = [];
    for (let i = 0; i < ids.length; i++) {
      const at = this.positions[ids[i]];
      if (at === undefined) this.dangling.push({ step, id: ids[i] });
      else found.push(at);
    }
    return found;
  }

  /**
   * @param {Step} step
   * @param {number} at
   * @returns {number[]} The steps that it waits for.
   */
  read(step, at) {
    let before = this.locate(step, step.after);
    const failing = step.afterFailure && this.locate(step, step.afterFailure);
    // With both kinds of link, the order is that of the run in which nothing fails.
    if (failing !== undefined && before.length === 0) {
      this.causes.set(at, failing);
      this.hasRecovery = true;
      before = failing;
    } else if (this.hasRecovery) {
      this.inheritCauses(step, at, before);
    }
    return step.wait === undefined ? before : before.concat(this.locate(step, step.wait));
  }

  /**
   * @param {Step} step
   * @param {number} at
   * @param {number[]} before
   */
  inheritCauses(step, at, before) {
    const recovering = before.filter((earlier) => this.causes.has(earlier));
    if (recovering.length > before.length - (step.atLeast ?? before.length)) {
      this.causes.set(at, /** @type {number[]} */ (this.causes.get(recovering[0])));
    }
  }

  /**
   * @param {number} at
   * @returns {boolean} Whether the step runs only after a failure.
   */
  isRecovery(at) {
    return this.hasRecovery && this.causes.has(at);
  }

  /**
   * Tells whether a step comes after all that can fail for a recovery, and so is skipped whenever that runs.
   * @param {number} recovery
   * @param {number} at
   * @returns {boolean}
   */
  excludes(recovery, at) {
    const causes = /** @type {number[]} */ (this.causes.get(recovery));
    const meeting = this.meetings.get(causes);
    if (meeting !== undefined && (meeting === at || this.leadsTo(meeting, at))) return true;
    /** @param {number} later */
    const followsAll = (later) => causes.every((cause) => cause === later || this.leadsTo(cause, later));
    if (!followsAll(at)) return false;
    if (causes.length <= SHORT_LIST) return true;
    // Each instance of a cluster asks this, and would otherwise look at the steps of all the others.
    /** @type {number | undefined} */
    let earlier = at;
    while (earlier !== undefined) {
      this.meetings.set(causes, earlier);
      earlier = this.before(earlier).find(followsAll);
    }
    return true;
  }

  /**
   * Tells whether links lead from one step to another, be it through a join that may not wait for them.
   * @param {number} earlier
   * @param {number} later
   * @returns {boolean}
   */
  leadsTo(earlier, later) {
    return earlier < later && (this.isDirect(earlier, later) || this.search(earlier, later, false));
  }

  /**
   * Tells whether one step is sure to have ended when another begins.
   * @param {number} earlier
   * @param {number} later
   * @returns {boolean}
   */
  precedes(earlier, later) {
    if (earlier >= later) return false;
    return (this.steps[later].atLeast === undefined && this.isDirect(earlier, later)) || this.search(earlier, later, true);
  }

  /**
   * @param {number} earlier
   * @param {number} later
   * @returns {boolean}
   */
  isDirect(earlier, later) {
    const before = this.links[later];
    if (typeof before === 'number') return before === earlier;
    if (before.length <= SHORT_LIST) return before.includes(earlier);
    const index = this.indexes.get(later) ?? new Set(before);
    this.indexes.set(later, index);
    return index.has(earlier);
  }

  /**
   * @param {number} earlier
   * @param {number} later
   * @param {boolean} surely
   * @returns {boolean}
   */
  search(earlier, later, surely) {
    for (let at = later, hops = 0; at > earlier && hops < SHORT_LIST && this.steps[at].atLeast === undefined; hops++) {
      if (this.isDirect(earlier, at)) return true;
      const before = this.links[at];
      at = typeof before === 'number' ? before : (before[0] ?? earlier);
    }
    return (this.searches[Number(surely)] ?? this.startSearching(surely)).connect(earlier, later);
  }

  /** @param {boolean} surely */
  startSearching(surely) {
    const { Paths } = require('./paths');
    this.searches[Number(surely)] = new Paths(this.links, (at) => (surely ? this.steps[at].atLeast : undefined));
    return this.searches[Number(surely)];
  }
}

module.exports = { Order };
