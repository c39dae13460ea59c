// Draws a plan, with one box for each run of steps on one node.
'use strict';

const { actionOf, hostOf, showTest, subjectOf } = require('../wording');

/**
 * @typedef {object} Run
 * @property {Pictures.Shape} shape
 * @property {Step} last
 * @property {string} host
 * @property {boolean} hasWork
 * @property {boolean} isLeft Whether a link leaves it.
 */

/** How many boxes are searched for a path that makes an arrow redundant. */
const LOOK_BACK = 50;

/** @param {Step} step */
function takesTime(step) {
  return step.operation !== undefined || step.delegate !== undefined || step.task !== undefined;
}

/**
 * @param {Step} step
 * @returns {string[]} What decides whether it runs, other than its links.
 */
function termsOf(step) {
  const terms = Array.from(step.filter ?? [], (test) => `if ${showTest(test, subjectOf(step))}`);
  if (step.atLeast !== undefined) terms.push(`${step.atLeast} of ${step.after.length}`);
  if (step.race !== undefined) terms.push('if first');
  const join = step.join;
  if (typeof join === 'object') terms.push(join.or?.every((part) => typeof part === 'string') ? 'any' : 'join');
  return terms;
}

class Drawing {
  /** @param {Plan} plan */
  constructor(plan) {
    this.steps = Array.from(plan.steps);
    this.scopes = Array.from(plan.scopes ?? []);
    /** @type {Map<string | undefined, Pictures.Frame>} */
    this.frames = new Map();
    for (const { id, parent, participant, handles, fault } of this.scopes) {
      const title = handles === undefined ? (participant ?? '') : `on ${fault ?? 'any fault'}`;
      const around = this.frames.get(handles ?? parent);
      // Scopes that only structure a process are not worth a frame.
      const frame = title === '' ? around : { title, parent: around };
      if (frame !== undefined) this.frames.set(id, frame);
    }
    /** @type {Map<string, number>} */
    this.successors = new Map();
    for (const step of this.steps) {
      for (const id of [...step.after, ...(step.wait ?? [])]) this.successors.set(id, (this.successors.get(id) ?? 0) + 1);
    }
    /** @type {Map<string, Run>} */
    this.runs = new Map();
    /** @type {Pictures.Shape[]} */
    this.shapes = [];
    /** @type {Map<Pictures.Shape, Map<Pictures.Shape, Pictures.Arrow>>} */
    this.arrows = new Map();
  }

  /**
   * @param {Step} step
   * @returns {Run | undefined} The run that the step continues without hiding a link.
   */
  runFor(step) {
    if (
      step.node === undefined ||
      actionOf(step) === '' ||
      termsOf(step).length > 0 ||
      step.when ||
      step.wait ||
      step.afterFailure
    )
      return undefined;
    for (const id of step.after) {
      const run = this.runs.get(id);
      if (run?.last.id !== id || run.shape.form !== 'rounded' || subjectOf(run.last) !== subjectOf(step)) continue;
      if (run.last.scope !== step.scope || run.last.origin !== step.origin) continue;
      const isOnlyWay = this.successors.get(id) === 1 && !run.isLeft;
      const isSameHost = run.host === '' || step.host === undefined || run.host === hostOf(step);
      const closes = step.state !== undefined && !step.state.endsWith('ing');
      if (isSameHost && (step.after.length === 1 ? isOnlyWay || closes : isOnlyWay && !run.hasWork && takesTime(step))) return run;
    }
    return undefined;
  }

  /**
   * @param {Step} step
   * @returns {Run}
   */
  newRun(step) {
    const terms = termsOf(step);
    const action = actionOf(step);
    const title = subjectOf(step) || action || (step.origin ?? '');
    const isChoice = action === '' && (step.atLeast !== undefined || typeof step.join === 'object');
    const form = isChoice ? 'diamond' : title === '' && terms.length === 0 ? 'dot' : step.node === undefined ? 'box' : 'rounded';
    /** @type {Pictures.Shape} */
    const shape = { form, title: isChoice ? '' : title, lines: terms, frame: this.frames.get(step.scope) };
    this.shapes.push(shape);
    this.arrows.set(shape, new Map());
    return { shape, last: step, host: '', hasWork: false, isLeft: false };
  }

  /**
   * @param {string | undefined} id
   * @param {Run | undefined} run
   * @param {Pictures.Arrow['style']} style
   * @param {string} [label]
   */
  connect(id, run, style, label) {
    const from = this.runs.get(id ?? '')?.shape;
    if (from !== undefined && run !== undefined && from !== run.shape)
      this.arrows.get(run.shape)?.set(from, { from, to: run.shape, label, style });
  }

  /** @param {Step} step */
  add(step) {
    const run = this.runFor(step) ?? this.newRun(step);
    run.isLeft ||= run.last !== step && this.successors.get(run.last.id) !== 1;
    run.last = step;
    run.hasWork ||= takesTime(step);
    if (step.node !== undefined) run.shape.lines.push(actionOf(step) || `step ${step.origin}`);
    if (step.operation !== undefined && step.host !== undefined && run.host === '') {
      run.host = hostOf(step);
      run.shape.tone = run.host;
      if (run.host !== run.shape.title) run.shape.title += ` on ${run.host}`;
    }
    this.runs.set(step.id, run);
    for (const id of step.after) this.connect(id, run, 'plain', step.when?.[id]?.map((test) => showTest(test)).join(' and '));
    for (const id of step.wait ?? []) this.connect(id, run, 'dashed');
    for (const id of step.afterFailure ?? []) this.connect(id, run, 'failure', 'on failure');
  }

  /** Leaves out the arrows that a short longer path implies, which holds only where every join waits for all. */
  dropImpliedArrows() {
    for (const into of this.arrows.values()) {
      if (into.size < 2) continue;
      const reached = new Set();
      const agenda = Array.from(into.keys());
      for (let at = 0; at < agenda.length && at < into.size + LOOK_BACK; at++) {
        for (const earlier of this.arrows.get(agenda[at])?.keys() ?? []) {
          if (reached.size > LOOK_BACK * into.size) break;
          if (!reached.has(earlier)) agenda.push(earlier);
          reached.add(earlier);
        }
      }
      for (const earlier of reached) into.delete(earlier);
    }
  }

  /** Draws the order that scopes imply: from the start to their first steps, and from their last steps to the end. */
  addScopeArrows() {
    const scopes = new Map(this.scopes.map((scope) => [scope.id, scope]));
    const scopeOf = new Map(this.steps.map((step) => [step.id, step.scope]));
    const continued = new Set(this.steps.flatMap((step) => step.after.filter((id) => scopeOf.get(id) === step.scope)));
    for (const { start } of this.scopes) if (start !== undefined) continued.add(start);
    const ends = new Set(this.scopes.map((scope) => scope.end));
    for (const step of this.steps) {
      const scope = scopes.get(step.scope ?? '');
      if (scope === undefined) continue;
      const isFirst = !ends.has(step.id) && step.after.every((id) => scopeOf.get(id) !== step.scope);
      if (isFirst) this.connect(scope.start, this.runs.get(step.id), 'plain');
      if (!continued.has(step.id))
        this.connect(step.id, this.runs.get(scopes.get(scope.handles ?? scope.id)?.end ?? ''), 'plain');
    }
  }
}

/**
 * @param {Plan} plan
 * @returns {Pictures.Picture}
 */
function drawPlan(plan) {
  const drawing = new Drawing(plan);
  for (const step of drawing.steps) drawing.add(step);
  drawing.addScopeArrows();
  if (!plan.features?.some((feature) => ['conditions', 'joins', 'waits', 'failures'].includes(feature)))
    drawing.dropImpliedArrows();
  const arrows = Array.from(drawing.arrows.values()).flatMap((into) => Array.from(into.values()));
  const shapes = drawing.shapes;
  const needs = Array.from(plan.preconditions ?? [], (test) => showTest(test));
  if (needs.length > 0) shapes.unshift({ form: 'note', title: 'only if', lines: needs });
  if (shapes.length === 0) shapes.push({ form: 'note', title: 'nothing to do', lines: [] });
  return { title: plan.name, shapes, arrows, frames: Array.from(new Set(drawing.frames.values())) };
}

module.exports = { drawPlan };
