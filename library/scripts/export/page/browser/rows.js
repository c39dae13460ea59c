// Puts a plan's steps into rows and stages: the same as in the table of clout plan, so that a reader can compare the two.
'use strict';

const { recordsOf } = require('./graph');
const { subjectName, wordsOf } = require('./names');

/**
 * @param {Page.PlanStep} step
 * @returns {boolean}
 */
function isWork({ operation, delegate, extras }) {
  return (operation ?? delegate) !== undefined || extras?.isTask === true;
}

/**
 * @param {Map<Page.PlanRow, Page.Wait>} waits
 * @param {Page.PlanRow} row
 * @param {Page.Wait} wait It is joined with any that is there for the row.
 */
function addWait(waits, row, { kind, until }) {
  const known = waits.get(row) ?? { kind, until };
  waits.set(row, { kind: kind === 'plain' ? known.kind : kind, until: Math.max(until, known.until) });
}

class Rows {
  /**
   * @param {Page.PlanData} plan
   * @param {Page.StepRun[]} runs
   */
  constructor({ steps, after: { starts, items }, extras, scopes }, runs) {
    const records = recordsOf(steps);
    const runOf = new Map(runs.map((run) => [run.id, run]));
    this.positions = new Map(records.map(({ id }, at) => [id, at]));
    /** @type {Page.PlanStep[]} */
    this.steps = records.map((record, at) => {
      const others = this.positionsOf([...(extras[at]?.afterFailure ?? []), ...(extras[at]?.wait ?? [])]);
      const sources = [...items.slice(starts[at], starts[at + 1]), ...others];
      return Object.assign(record, { extras: extras[at], run: runOf.get(record.id), position: at, sources });
    });
    this.afterCounts = records.map((_, at) => starts[at + 1] - starts[at]);
    this.successors = new Int32Array(records.length);
    for (const { sources } of this.steps) for (const source of sources) this.successors[source]++;
    this.scopes = new Map(scopes.map((scope) => [scope.id, scope]));
    this.ended = new Map(scopes.map(({ id, end }) => [end, id]));
    /** @type {Map<string | undefined, Set<Page.PlanRow>>} The rows that nothing in a scope follows so far. */
    this.tips = new Map(scopes.map(({ id }) => [id, new Set()]));
    this.announces = this.findAnnouncements();
    /** @type {Page.PlanRow[]} */
    this.rowOf = [];
    this.steps.forEach((_, at) => this.place(at));
  }

  /**
   * @param {string[]} ids
   * @returns {number[]}
   */
  positionsOf(ids) {
    return ids.flatMap((id) => this.positions.get(id) ?? []);
  }

  /** @returns {Uint8Array} Whether each step is a state that leads straight to work on its node. */
  findAnnouncements() {
    const { steps, successors } = this;
    const announces = new Uint8Array(steps.length);
    for (let at = steps.length - 1; at >= 0; at--) {
      const step = steps[at];
      if ((!isWork(step) && !announces[at]) || step.requirement !== undefined) continue;
      for (const source of step.sources) {
        if (steps[source].state !== undefined && successors[source] === 1 && subjectName(steps[source]) === subjectName(step)) announces[source] = 1;
      }
    }
    return announces;
  }

  /**
   * @param {Page.PlanStep} step
   * @returns {Scope[]} From the inside out.
   */
  scopesAround(step) {
    const around = [];
    for (let scope = this.scopes.get(step.scope ?? ''); scope !== undefined; scope = this.scopes.get(scope.parent ?? '')) around.push(scope);
    return around;
  }

  /**
   * @param {number} at
   * @returns {string[]} When the step runs, where that is not simply after the others.
   */
  notesOn(at) {
    const { extras, origin, scope, group } = this.steps[at];
    const failing = this.positionsOf(extras?.afterFailure ?? []).map((source) => this.steps[source].origin ?? this.rowOf[source].subject);
    const own = this.scopes.get(scope ?? '');
    const notes = [
      failing.length > 0 && `if ${Array.from(new Set(failing)).join(' or ')} fails`,
      failing.length === 0 && origin !== undefined && this.afterCounts[at] === 0 && extras?.join === false && 'never',
      extras?.atLeast !== undefined && `after ${extras.atLeast} of ${this.afterCounts[at]}`,
      ...(extras?.tests ?? []).map((test) => `if ${test}`),
      extras?.race !== undefined && 'if it is first',
      own?.handles !== undefined && `on ${own.fault === undefined ? 'any fault' : `the fault ${own.fault}`}`,
      group !== undefined && `for group ${group}`,
    ];
    return notes.filter((note) => typeof note === 'string');
  }

  /**
   * Work joins the states that lead to it alone. A state joins whatever it alone follows, unless it announces further work.
   * @param {number} at
   * @param {string} subject
   * @returns {Page.PlanRow | undefined}
   */
  rowToJoin(at, subject) {
    const step = this.steps[at];
    const { state = '', sources } = step;
    if (subject === '' || (!isWork(step) && (state === '' || sources.length !== 1))) return undefined;
    const source = sources.find((earlier) => {
      const row = this.rowOf[earlier];
      if (row.subject !== subject || row.steps.at(-1) !== this.steps[earlier] || !row.isShown || this.steps[earlier].old !== step.old) return false;
      // Such a row must not come to wait for others, which may be those that follow it.
      if (row.after.size > 0 && sources.length > 1) return false;
      const isOnlyWay = this.successors[earlier] === 1;
      const closes = !isWork(step) && (!state.endsWith('ing') || (isOnlyWay && !this.announces[at]));
      return closes || (row.work === undefined && isOnlyWay);
    });
    return this.rowOf[source ?? -1];
  }

  /**
   * @param {number} at
   * @param {string} subject
   * @param {string[]} notes
   * @returns {Page.PlanRow}
   */
  newRow(at, subject, notes) {
    const step = this.steps[at];
    const { extras, sources } = step;
    const isShown = wordsOf(step) !== '' || notes.length > 0 || (step.origin !== undefined && extras?.join === undefined);
    const recovering = sources.filter((source) => this.rowOf[source].isRecovery).length;
    const followsRecovery = !extras?.afterFailure?.length && recovering > 0 && sources.length - recovering < (extras?.atLeast ?? Infinity);
    if (followsRecovery) notes.unshift('after a failure');
    if (extras?.filteredWith?.length) notes.push('unless filtered out earlier');
    const isRecovery = extras?.afterFailure?.length ? this.afterCounts[at] === 0 : followsRecovery;
    return { subject, steps: [], notes, isShown, isRecovery, stage: Number(isShown), before: new Map(), after: new Set() };
  }

  /** @param {number} at */
  place(at) {
    const step = this.steps[at];
    const scopes = this.scopesAround(step);
    const subject = subjectName(step) || (scopes.find(({ participant }) => participant !== undefined)?.participant ?? '');
    const notes = this.notesOn(at);
    const row = (notes.length === 0 && this.rowToJoin(at, subject)) || this.newRow(at, subject, notes);
    row.steps.push(step);
    if (isWork(step)) row.work = step;
    this.rowOf[at] = row;
    /** @type {(earlier: Page.PlanRow | undefined, wait?: Page.Wait) => void} */
    const follow = (earlier, wait = { kind: 'plain', until: Infinity }) => {
      if (earlier === undefined || earlier === row) return;
      addWait(row.before, earlier, wait);
      earlier.after.add(row);
      row.stage = Math.max(row.stage, earlier.stage + Number(row.isShown));
    };
    for (const source of step.sources) {
      const { id } = this.steps[source];
      const kind = step.extras?.afterFailure?.includes(id) ? 'failure' : step.extras?.wait?.includes(id) ? 'message' : 'plain';
      follow(this.rowOf[source], { kind, until: source });
    }
    for (const tip of this.tips.get(this.ended.get(step.id)) ?? []) follow(tip);
    for (const { start = '', handles } of scopes) {
      follow(this.rowOf[this.positions.get(start) ?? -1]);
      for (const tip of this.tips.get(handles) ?? []) follow(tip);
    }
    for (const { id } of scopes) {
      for (const earlier of row.before.keys()) this.tips.get(id)?.delete(earlier);
      this.tips.get(id)?.add(row);
    }
  }

  /** @returns {Page.PlanRow[]} Each after those that it follows. */
  inOrder() {
    return Array.from(new Set(this.rowOf)).sort((a, b) => a.stage - b.stage || Number(b.isShown) - Number(a.isShown));
  }
}

module.exports = { isWork, addWait, Rows };
