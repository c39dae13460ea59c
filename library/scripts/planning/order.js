// Answers whether one step of a plan ends before another begins.
'use strict';

const { columns, copy, indexesIn, pluck } = require('partitura');
const { NO_LINKS, listOf } = require('../base/links');
const { filled } = require('../base/lists');

/** Lists longer than this are indexed rather than scanned. */
const SHORT_LIST = 8;

/**
 * @param {number[]} positions -1 stands for a step that does not exist.
 * @param {number} limit
 */
function areBelow(positions, limit) {
  for (let i = 0; i < positions.length; i++) if (positions[i] < 0 || positions[i] >= limit) return false;
  return true;
}

class Order {
  /** @param {Step[]} steps In an order that can be run. */
  constructor(steps) {
    this.steps = steps;
    /** The same as a view, from which the host reads columns without converting it again. */
    this.view = copy(steps);
    const [ids, quorums] = columns(this.view, ['*'], [['id'], ['atLeast']]);
    /** @type {string[]} */
    this.ids = ids;
    /** @type {(number | undefined)[]} */
    this.quorums = quorums;
    /** @type {Map<string, number> | undefined} */
    this.positions = undefined;
    /** @type {Planning.Links[]} */
    this.links = filled(ids.length, NO_LINKS);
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

  /** A step is looked at only if `after` does not say all, or has a fault. */
  readAll() {
    const { view, ids, links } = this;
    const failures = pluck(view, ['*', 'afterFailure']);
    const waits = pluck(view, ['*', 'wait']);
    const mayHaveMore = (failures ?? waits) !== undefined;
    const [sizes] = columns(view, ['*'], [['after', '#']]);
    const sources = indexesIn(ids, columns(view, ['*', 'after', '*'], [[]])[0]);
    for (let at = 0, count = ids.length, next = 0; at < count; at++) {
      const size = sizes[at];
      const before = size === 1 ? sources[next] : size === 0 ? NO_LINKS : sources.slice(next, next + size);
      next += size;
      const isSound = typeof before === 'number' ? before >= 0 && before < at : areBelow(before, at);
      const hasMore = mayHaveMore && (this.hasRecovery || (failures?.[at] ?? waits?.[at]) !== undefined);
      links[at] = isSound && !hasMore ? before : this.read(this.steps[at], at);
    }
  }

  /**
   * @param {string} id
   * @returns {number | undefined}
   */
  positionOf(id) {
    if (this.positions === undefined) {
      this.positions = new Map();
      for (let at = this.ids.length - 1; at >= 0; at--) this.positions.set(this.ids[at], at);
    }
    return this.positions.get(id);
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
   * @param {number} own Its position.
   * @param {string[]} ids
   * @returns {number[]}
   */
  locate(step, own, ids) {
    if (ids.length === 0) return NO_LINKS;
    const found = [];
    for (let i = 0; i < ids.length; i++) {
      const at = this.positionOf(ids[i]);
      if (at === undefined || at >= own) this.dangling.push({ step, id: ids[i] });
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
    let before = this.locate(step, at, step.after);
    const failing = step.afterFailure && this.locate(step, at, step.afterFailure);
    // With both kinds of link, the order is that of the run in which nothing fails.
    if (failing !== undefined && before.length === 0) {
      this.causes.set(at, failing);
      this.hasRecovery = true;
      before = failing;
    } else if (this.hasRecovery) {
      this.inheritCauses(step, at, before);
    }
    return step.wait === undefined ? before : before.concat(this.locate(step, at, step.wait));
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
    return (this.quorums[later] === undefined && this.isDirect(earlier, later)) || this.search(earlier, later, true);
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
    for (let at = later, hops = 0; at > earlier && hops < SHORT_LIST && this.quorums[at] === undefined; hops++) {
      if (this.isDirect(earlier, at)) return true;
      const before = this.links[at];
      at = typeof before === 'number' ? before : (before[0] ?? earlier);
    }
    return (this.searches[Number(surely)] ?? this.startSearching(surely)).connect(earlier, later);
  }

  /** @param {boolean} surely */
  startSearching(surely) {
    const { Paths } = require('./paths');
    this.searches[Number(surely)] = new Paths(this.links, (at) => (surely ? this.quorums[at] : undefined));
    return this.searches[Number(surely)];
  }
}

module.exports = { Order };
