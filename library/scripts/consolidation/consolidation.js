// Turns a choreography into one plan: a sphere for each participant, and links in place of messages.
'use strict';

const { finish } = require('../planning/model');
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
  const cycle = finish(plan);
  if (cycle === undefined) return plan;
  reportCycle(plan, cycle, arrivals);
  return undefined;
}

module.exports = { consolidate };
