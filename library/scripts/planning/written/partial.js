// Completes a partial override: what its steps leave out is generated around them.
'use strict';

const { addTo } = require('../../base/lists');
const { Draft } = require('../draft');
const { finishDraft, generateInto } = require('../generate');
const { recipeOf, recipeOfEvents } = require('../recipes');
const { runsConcurrently, unitFinder } = require('../topology');
const { splice } = require('./splice');

/**
 * Describes the written steps of one unit as a recipe, so that relationships can be woven into it.
 * @param {Planning.Draft} draft
 * @param {Planning.Order} order
 * @param {number[]} own The unit's steps, by position in `order`.
 * @param {number[]} added Where each step stands in the draft.
 * @returns {Planning.Life}
 */
function lifeOf(draft, order, own, added) {
  /** @type {Planning.Event[]} */
  const events = [];
  /** @type {number[]} */
  const points = [];
  /** @type {Map<number, number>} */
  const eventAt = new Map();
  /** @type {number[]} */
  let latest = [];
  for (const at of own) {
    const { state, delegate } = order.steps[at];
    const previous = latest.filter((other) => order.precedes(other, at));
    const direct = previous.length > 0 ? previous : own.filter((other) => order.precedes(other, at)).slice(-1);
    let before = direct.map((other) => eventAt.get(other) ?? 0);
    if (state !== undefined && before.some((i) => events[i].state !== undefined)) {
      // This point stands for the operation that is not there, so that what follows one state precedes the next.
      const between = draft.add(
        undefined,
        before.map((i) => points[i]),
      );
      draft.link(between, added[at]);
      points.push(between);
      before = [events.push({ before, next: [] }) - 1];
    }
    points.push(added[at]);
    eventAt.set(at, events.push({ state, delegate, before, next: [] }) - 1);
    latest = [...latest.filter((other) => !previous.includes(other)), at];
  }
  return { recipe: { ...recipeOfEvents(events), location: order.steps[own[0]].location }, start: 0, offsets: points };
}

/**
 * @param {Planning.Request} request
 * @param {Step[]} written
 * @returns {Step[] | undefined} Undefined after reporting a loop.
 */
function complete(request, written) {
  const draft = new Draft();
  const { order, added } = splice(draft, written, []);
  const find = unitFinder(request.topology);
  /** @type {Map<Planning.Unit, number[]>} */
  const targeted = new Map();
  const called = new Set();
  written.forEach((step, at) => {
    const unit = find(step);
    if (unit === undefined || order.isRecovery(at)) return;
    if (step.host !== undefined && !runsConcurrently(request.topology, step)) draft.addWrittenOccupant(added[at]);
    if (step.requirement === undefined) addTo(targeted, unit, at);
    else called.add(`${step.edge} ${step.targetInstallation} ${step.operation} ${unit.id}`);
  });

  /** @type {Map<Planning.Unit, Planning.Life>} */
  const lives = new Map();
  for (const [unit, own] of targeted) {
    if (recipeOf(request.topology, unit.node, request.kind) !== undefined) lives.set(unit, lifeOf(draft, order, own, added));
  }
  generateInto(
    draft,
    request,
    lives,
    ({ relation, source, target }) =>
      (_, operation) =>
        !called.has(`${relation.position} ${target.installation} ${operation.fullName} ${source.id}`),
  );
  return finishDraft(draft, request);
}

module.exports = { complete };
