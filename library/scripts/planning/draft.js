// A plan under construction: steps, and points that only pass order on.
'use strict';

const { NO_LINKS, listOf, sort, withLink } = require('../base/links');
const { extended, filled } = require('../base/lists');
const { asObjects } = require('./columns');
const { Names } = require('./names');

/** A point that waits for more steps than this becomes a step, so that links do not multiply. */
const WIDEST_POINT = 16;
/** @type {string[]} */
const NO_IDS = [];

class Draft {
  /** @param {number} [room] For how many positions its arrays have room at first. */
  constructor(room = 16) {
    this.size = 0;
    /**
     * The steps that are objects. Most only set a state, and are no more than their cells in `columns`.
     * @type {(Step | undefined)[]}
     */
    this.steps = filled(room, undefined);
    /**
     * The positions of those objects.
     * @type {number[]}
     */
    this.objects = [];
    /**
     * In the order of a step's keys. A point has no ID.
     * @type {Planning.Columns}
     */
    this.columns = { id: filled(room, undefined), node: undefined, instance: undefined, installation: undefined, state: filled(room, undefined) };
    /** @type {Planning.Links[]} */
    this.before = filled(room, NO_LINKS);
    /**
     * Steps that are only listed earlier, because a failure link or a filter names them.
     * @type {Map<number, number[]>}
     */
    this.mentions = new Map();
    /**
     * The operations that take turns on their hosts.
     * @type {number[]}
     */
    this.occupants = [];
    /**
     * Those of them that are written, and keep their own order among themselves.
     * @type {Set<number>}
     */
    this.writtenOccupants = new Set();
    this.names = new Names();
  }

  /**
   * @param {number} count
   * @returns {number} The first of that many new points.
   */
  addPoints(count) {
    const first = this.size;
    this.size = first + count;
    if (this.size > this.steps.length) this.grow();
    return first;
  }

  grow() {
    const { columns, size } = this;
    this.steps = extended(this.steps, size, undefined);
    this.before = extended(this.before, size, NO_LINKS);
    for (const [key, column] of Object.entries(columns)) columns[key] = column && extended(column, size, undefined);
  }

  /**
   * @param {Step | undefined} step Undefined makes a point.
   * @param {Planning.Links} before The draft keeps the list.
   * @returns {number}
   */
  add(step, before) {
    const at = this.addPoints(1);
    this.before[at] = before;
    if (step !== undefined) this.put(at, step);
    return at;
  }

  /**
   * Adds a generated operation.
   * @param {Step} step
   * @param {Planning.Host | undefined} host
   * @param {Planning.Links} before
   * @returns {number}
   */
  addOperation(step, host, before) {
    const at = this.add(undefined, before);
    this.put(at, step, host);
    return at;
  }

  /**
   * Makes a new point a step.
   * @param {number} at
   * @param {Step} step
   * @param {Planning.Host} [host] That of a generated operation.
   */
  put(at, step, host) {
    this.columns.id[at] = step.id;
    this.steps[at] = step;
    this.objects.push(at);
    if (host !== undefined && !host.concurrent) this.occupants.push(at);
  }

  /**
   * Sets a key in the columns, from a position on.
   * @param {number} first
   * @param {keyof Step} key
   * @param {unknown} value
   */
  fill(first, key, value) {
    this.columns[key] ??= filled(this.steps.length, undefined);
    this.columns[key].fill(value, first, this.size);
  }

  /**
   * Sets a key of all steps from a position on, the objects too.
   * @template {keyof Step} K
   * @param {number} first
   * @param {K} key
   * @param {Step[K]} value
   */
  mark(first, key, value) {
    this.fill(first, key, value);
    for (let at = first; at < this.size; at++) {
      const step = this.steps[at];
      if (step !== undefined) step[key] = value;
    }
  }

  /** @returns {string[]} The final ID of the step at each position. */
  allIDs() {
    this.names.settleAll(this.columns.id, this.size);
    return this.columns.id;
  }

  /** @param {number} at A written operation that takes turns with the generated ones. */
  addWrittenOccupant(at) {
    this.occupants.push(at);
    this.writtenOccupants.add(at);
  }

  /**
   * @param {number} earlier
   * @param {number} later
   */
  link(earlier, later) {
    this.before[later] = withLink(this.before[later], earlier);
  }

  /**
   * @param {number[]} positions Of steps.
   * @returns {string[]}
   */
  idsOf(positions) {
    this.names.settle(this.columns.id, this.size);
    return positions.map((at) => this.columns.id[at]);
  }

  /** @returns {Planning.Links[]} What each position is listed after. */
  graph() {
    const before = this.before.toSpliced(this.size);
    for (const [at, mentioned] of this.mentions) before[at] = listOf(before[at]).concat(mentioned);
    return before;
  }

  /**
   * Returns the steps in order, with the points taken out.
   * @param {Planning.Lister} [list]
   * @returns {{steps: Step[], cycle?: undefined} | {steps?: undefined, cycle: Step[]}}
   */
  finish(list = asObjects) {
    const { steps, columns } = this;
    const ids = this.allIDs();
    const { order, cycle } = sort(this.graph());
    if (cycle !== undefined) return { cycle: asObjects(cycle.filter((at) => ids[at] !== undefined), steps, columns) };
    const { rows, after } = this.passOverPoints(order);
    return { steps: list(rows, steps, { ...columns, after }) };
  }

  /**
   * @param {number[]} order
   * @returns {{rows: number[], after: (string | string[])[]}} The positions of the steps, and by position the IDs that each waits for.
   */
  passOverPoints(order) {
    const { before, size } = this;
    const ids = this.columns.id;
    /**
     * The ID of each step, and for each point the IDs that it waits for.
     * @type {(string | string[])[]}
     */
    const standsFor = ids.toSpliced(size);
    const after = filled(size, /** @type {string | string[]} */ (NO_IDS));
    const rows = filled(size, 0);
    let length = 0;
    let leadsToStep;
    for (let i = 0; i < size; i++) {
      const at = order[i];
      const earlier = before[at];
      const awaited = typeof earlier === 'number' ? standsFor[earlier] : gather(earlier, standsFor);
      if (ids[at] === undefined) {
        if (typeof awaited === 'string' || awaited.length <= WIDEST_POINT) {
          standsFor[at] = awaited;
          continue;
        }
        leadsToStep ??= this.leadsToStep(order);
        standsFor[at] = leadsToStep[at] ? this.makeJoin(at, awaited[0]) : NO_IDS;
        if (!leadsToStep[at]) continue;
      }
      after[at] = awaited;
      rows[length++] = at;
    }
    return { rows: rows.toSpliced(length), after };
  }

  /**
   * Makes a point a step that only waits, and is about no unit.
   * @param {number} at
   * @param {string} first The first step that it waits for.
   * @returns {string} Its ID.
   */
  makeJoin(at, first) {
    const { columns, names } = this;
    names.settle(columns.id, this.size);
    for (const column of Object.values(columns)) if (column !== undefined) column[at] = undefined;
    columns.id[at] = names.numbered(`${first}.join`);
    return columns.id[at];
  }

  /**
   * @param {number[]} order
   * @returns {Uint8Array} Whether a step waits for each position.
   */
  leadsToStep(order) {
    const leads = new Uint8Array(order.length);
    for (let i = order.length - 1; i >= 0; i--) {
      const at = order[i];
      if (leads[at] === 0 && this.columns.id[at] === undefined) continue;
      for (const earlier of listOf(this.before[at])) leads[earlier] = 1;
    }
    return leads;
  }
}

/**
 * @param {number[]} positions
 * @param {(string | string[])[]} standsFor
 * @returns {string[]} Without repeats.
 */
function gather(positions, standsFor) {
  if (positions.length === 0) return NO_IDS;
  /** @type {string[]} */
  const ids = [];
  for (let i = 0; i < positions.length; i++) {
    const found = standsFor[positions[i]];
    if (typeof found === 'string') ids.push(found);
    else for (let j = 0; j < found.length; j++) ids.push(found[j]);
  }
  if (ids.length < 2 || (ids.length === 2 && ids[0] !== ids[1])) return ids;
  return Array.from(new Set(ids));
}

module.exports = { Draft };
