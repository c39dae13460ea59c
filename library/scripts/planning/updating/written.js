// Gives an instance that an update installs its own steps of a written install.
'use strict';

const { addTo } = require('../../base/lists');
const { reportOnce } = require('../../base/problems');
const { sourcesOf } = require('../model');
const { STATES } = require('../normative');
const { STANDARD, find } = require('../operations');
const { Order } = require('../order');
const { patternOf, recipeOfEvents } = require('../recipes');
const { about, hostKey } = require('../steps');
const { machineOf } = require('../topology');
const { isComplete } = require('./condition');
const { keyOf, keyOfSubject } = require('./keys');

/** @typedef {Planning.Unit} Unit */

const STATE_BEFORE = new Map([['create', 'creating'], ['configure', 'configuring'], ['start', 'starting']]);
const COPIED = /** @type {const} */ ([
  'group', 'state', 'operation', 'delegate', 'host', 'hostInstance', 'provider', 'inputs', 'workflowInputs', 'origin', 'location',
]);

/**
 * @param {Unit} unit
 * @param {Step | undefined} step
 * @param {string} reason
 */
function refuse(unit, step, reason) {
  reportOnce({
    code: 'unsupported',
    message: `an update cannot give node "${unit.node.name}" its steps of the written install: ${reason}`,
    location: step?.location ?? unit.node.properties.location,
    hint: "move those steps into the install workflow of the node's type, which an update follows, or uninstall and install",
  });
}

/**
 * Lines a unit's steps up, with a silent event for each normative state that they leave out, as relationships are woven around those.
 * @param {Unit} unit
 * @param {Step[]} steps
 * @returns {Planning.Recipe}
 */
function recipeOfSteps(unit, steps) {
  const pending = steps.some((step) => step.delegate === 'install') ? [] : Array.from(STATES.get('install') ?? []);
  /** @type {Planning.Event[]} */
  const events = [];
  /** @param {Partial<Planning.Event>} event */
  const push = (event) => events.push({ ...event, before: events.length === 0 ? [] : [events.length - 1], next: [] });
  /** @param {number} count */
  const pad = (count) => pending.splice(0, count).forEach((state) => push({ state }));
  if (steps[0].state !== 'creating') pad(1);
  for (const step of steps) {
    const own = unit.node.operations.find(({ fullName, aliases }) => fullName === step.operation && aliases.includes(STANDARD));
    const position = pending.indexOf(step.state ?? STATE_BEFORE.get(own?.name ?? '') ?? '');
    pad(step.state === undefined ? position + 1 : Math.max(position, 0));
    push({ step, delegate: step.delegate, state: step.state !== undefined && position >= 0 ? pending.shift() : undefined });
  }
  pad(pending.length);
  return recipeOfEvents(events);
}

class WrittenInstall {
  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    const order = new Order(plan.steps);
    this.steps = Array.from(plan.steps).filter((_, at) => !order.isRecovery(at));
    /** @type {Map<string, Step[]>} */
    this.ofUnits = new Map();
    for (const step of this.steps) if (step.node !== undefined) addTo(this.ofUnits, keyOfSubject(step), step);
    /**
     * Where the steps of this round stand in the draft, by their IDs in the install.
     * @type {Map<string, number>}
     */
    this.placed = new Map();
    this.isUsed = false;
  }

  /**
   * @param {Planning.Fate} fate
   * @returns {Planning.Recipe | undefined} Undefined if the generated steps serve.
   */
  recipeFor({ old, unit, action }) {
    if (unit === undefined || (action === 'reconfigure' && old !== undefined && isComplete(old))) return undefined;
    if (this.plan.features?.includes('tasks')) refuse(unit, undefined, 'that is a process in another language');
    const all = this.ofUnits.get(keyOf(unit.like ?? unit)) ?? [];
    const own = all.filter((step) => step.requirement === undefined && step.delegate !== 'provision' && (step.state ?? step.operation ?? step.delegate));
    if (!own.some((step) => step.origin !== undefined)) return undefined;
    const conditional = own.find((step) => step.filter?.length || step.filteredWith?.length || Object.keys(step.when ?? {}).length > 0);
    if (conditional !== undefined) refuse(unit, conditional, `step "${conditional.origin}" has a condition`);
    if (this.plan.features?.includes('data')) refuse(unit, own[0], 'that passes values between its parts');
    this.isUsed = true;
    return recipeOfSteps(unit, own);
  }

  /** @param {Planning.Link} link One that is added, with the operations that are woven into any install. */
  checkLink({ relation, source }) {
    const woven = patternOf(relation, 'install', false).threads.map(({ call }) => call && find(relation.operations, call)?.fullName);
    for (const step of this.ofUnits.get(keyOf(source.like ?? source)) ?? []) {
      if (step.edge !== relation.position || step.operation === undefined || step.origin === undefined) continue;
      if (!woven.includes(step.operation) || Object.keys(step.inputs ?? {}).length > 0 || step.filter?.length)
        refuse(source, step, `step "${step.origin}" calls "${step.operation}" of a relationship in a way of its own`);
    }
  }

  /**
   * @param {Planning.Draft} draft
   * @param {Unit} unit
   * @param {Planning.Recipe} recipe
   * @param {(at: number) => boolean} happens
   * @returns {Planning.Life}
   */
  place(draft, unit, recipe, happens) {
    /** @type {number[]} */
    const points = [];
    recipe.events.forEach(({ step }, at) => {
      const before = points.slice(-1);
      if (step === undefined || !happens(at)) {
        points.push(draft.add(undefined, before));
        return;
      }
      const copy = copyFor(unit, step);
      points.push(draft.addOperation(copy, copy.host === undefined ? undefined : machineOf(unit), before));
      if (unit.like === undefined) this.placed.set(step.id, points[at]);
    });
    return { recipe, start: 0, offsets: points };
  }

  /**
   * Orders the steps that a round has placed as the install does, also through those that it leaves out.
   * @param {Planning.Draft} draft
   */
  keepOrder(draft) {
    const { placed } = this;
    for (const step of placed.size > 0 ? this.steps : []) {
      const before = Array.from(sourcesOf(step), (id) => placed.get(id)).filter((at) => at !== undefined);
      const own = placed.get(step.id);
      if (own !== undefined) for (const earlier of before) draft.link(earlier, own);
      else if (before.length > 0) placed.set(step.id, draft.add(undefined, before));
    }
    placed.clear();
  }
}

/**
 * @param {Unit} unit
 * @param {Step} step The unit's, or that of the instance that it is a spare of.
 * @returns {Step}
 */
function copyFor(unit, step) {
  const model = unit.like ?? unit;
  /** @type {any} */
  const copy = { id: unit === model ? step.id : `${step.id}(${unit.id})`, ...about({}, unit) };
  for (const key of COPIED) {
    const value = step[key];
    if (value !== undefined && (typeof value !== 'object' || Object.keys(value).length > 0)) copy[key] = value;
  }
  const { name, instance } = machineOf(model);
  if (unit !== model && hostKey(step) === hostKey({ host: name, hostInstance: instance })) copy.hostInstance = machineOf(unit).instance;
  return copy;
}

module.exports = { WrittenInstall };
