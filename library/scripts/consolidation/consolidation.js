// Turns a choreography into one plan: a sphere for each participant, and links in place of messages.
'use strict';

const { finish, predecessors, sort } = require('../planning/model');
const { reportCycle } = require('./deadlock');
const { materialize } = require('./messages');

/** @import { Flat, Participant } from './model' */

/**
 * Keeps a participant's faults to itself: those of its body, and those of its own handlers.
 * @param {Participant} participant
 * @returns {Scope[]}
 */
function isolate({ sphere, scopes }) {
  const own = scopes.filter((scope) => scope.handles === sphere.id);
  const open = own.some((handler) => handler.fault === undefined) ? own : [sphere, ...own];
  return [sphere, ...scopes, ...open.map((scope) => ({ id: `${scope.id}:/isolation`, handles: scope.id }))];
}

/**
 * Of the messages that are waiting when a receiver gets to them, the first listed wins. Sorting by links
 * alone could list any of them first.
 * @param {Plan} plan
 */
function keepRivalsInOrder(plan) {
  const { steps } = plan;
  if (!steps.some((step) => step.race !== undefined)) return;
  const before = predecessors(plan);
  /** @type {Map<string, number>} */
  const latest = new Map();
  steps.forEach(({ race }, at) => {
    if (race === undefined) return;
    if (latest.has(race)) before[at].push(Number(latest.get(race)));
    latest.set(race, at);
  });
  plan.steps = sort(before).order?.flatMap((at) => steps[at] ?? []) ?? steps;
}

/**
 * @param {Flat} choreography It is used up.
 * @returns {Plan | undefined} Undefined after reporting a deadlock.
 */
function consolidate({ name, participants, links, inputs, outputs, location }) {
  const arrivals = materialize(links);
  /** @type {Plan} */
  const plan = {
    name,
    features: undefined,
    inputs,
    outputs,
    scopes: participants.flatMap(isolate),
    steps: participants.flatMap((participant) => participant.steps),
    location,
  };
  keepRivalsInOrder(plan);
  const cycle = finish(plan);
  if (cycle === undefined) return plan;
  reportCycle(plan, cycle, arrivals);
  return undefined;
}

module.exports = { consolidate };
