// A plan under construction: steps, and points that only pass order on.
'use strict';

const { listOf, sort, withLink } = require('../base/links');

/** A point that waits for more steps than this becomes a step, so that links do not multiply. */
const WIDEST_POINT = 16;

class Draft {
  constructor() {
    /** @type {(Step | undefined)[]} */
    this.steps = [];
    /** @type {Planning.Links[]} */
    this.before = [];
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
    this.size = 0;
    /**
     * In goja an object is a quicker set of texts than a Set is.
     * @type {Named<boolean>}
     */
    this.ids = Object.create(null);
    /** @type {Map<string, number>} */
    this.repeats = new Map();
  }

  /**
   * @param {Step | undefined} step Undefined makes a point.
   * @param {Planning.Links} before The draft keeps the list.
   * @returns {number}
   */
  add(step, before) {
    if (step !== undefined) {
      if (this.ids[step.id]) this.rename(step);
      else this.ids[step.id] = true;
    }
    const at = this.size++;
    this.steps[at] = step;
    this.before[at] = before;
    return at;
  }

  /** @param {Step} step */
  rename(step) {
    const id = step.id;
    let repeat = this.repeats.get(id) ?? 1;
    do step.id = `${id}~${++repeat}`;
    while (this.ids[step.id]);
    this.repeats.set(id, repeat);
    this.ids[step.id] = true;
  }

  /**
   * Adds a generated operation.
   * @param {Step} step
   * @param {Planning.Host | undefined} host
   * @param {Planning.Links} before
   * @returns {number}
   */
  addOperation(step, host, before) {
    const at = this.add(step, before);
    if (host !== undefined && !host.concurrent) this.occupants.push(at);
    return at;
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
    return positions.map((at) => /** @type {Step} */ (this.steps[at]).id);
  }

  /**
   * @param {number[]} positions
   * @returns {Step[]} Without the points.
   */
  stepsAt(positions) {
    return positions.flatMap((at) => this.steps[at] ?? []);
  }

  /** @returns {Planning.Links[]} What each position is listed after. */
  graph() {
    if (this.mentions.size === 0) return this.before;
    const before = this.before.slice();
    for (const [at, mentioned] of this.mentions) before[at] = listOf(before[at]).concat(mentioned);
    return before;
  }

  /**
   * Returns the steps in order, with the points taken out.
   * @returns {{steps: Step[], cycle?: undefined} | {steps?: undefined, cycle: Step[]}}
   */
  finish() {
    const { steps, before } = this;
    const { order, cycle } = sort(this.graph());
    if (cycle !== undefined) return { cycle: this.stepsAt(cycle) };
    /**
     * The ID of each step, and for each point the IDs that it waits for.
     * @type {(string | string[])[]}
     */
    const standsFor = new Array(steps.length).fill('');
    /** @type {Step[]} */
    const finished = [];
    let leadsToStep;
    for (let i = 0, count = order.length, length = 0; i < count; i++) {
      const at = order[i];
      const earlier = before[at];
      const first = typeof earlier === 'number' ? standsFor[earlier] : undefined;
      let step = steps[at];
      if (step === undefined && first !== undefined) {
        standsFor[at] = first;
        continue;
      }
      const after = typeof first === 'string' ? [first] : gather(listOf(earlier), standsFor);
      if (step === undefined) {
        if (after.length > WIDEST_POINT) leadsToStep ??= this.leadsToStep(order);
        if (after.length <= WIDEST_POINT || !leadsToStep?.[at]) {
          standsFor[at] = after.length <= WIDEST_POINT ? after : [];
          continue;
        }
        step = { id: `${after[0]}.join`, after };
        this.rename(step);
      }
      step.after = after;
      standsFor[at] = step.id;
      finished[length++] = step;
    }
    return { steps: finished };
  }

  /**
   * @param {number[]} order
   * @returns {Uint8Array} Whether a step waits for each position.
   */
  leadsToStep(order) {
    const leads = new Uint8Array(order.length);
    for (let i = order.length - 1; i >= 0; i--) {
      const at = order[i];
      if (leads[at] === 0 && this.steps[at] === undefined) continue;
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
