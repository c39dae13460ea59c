// Explains why the steps of a consolidated plan have no order.
'use strict';

const { report } = require('partitura');
const { notesOn, showLoop } = require('../base/problems');

/** @import { Link } from './model' */

/**
 * @param {Plan} plan
 * @param {Step[]} cycle Each waits for the one before it.
 * @param {Map<Step, Link>} arrivals
 */
function reportCycle(plan, cycle, arrivals) {
  const links = cycle.flatMap((step, at) => {
    const link = arrivals.get(step);
    return link !== undefined && step.wait?.includes(String(cycle.at(at - 1)?.id)) ? [link] : [];
  });
  if (links.length === 0) {
    const message = `the links of a process in choreography "${plan.name}" form a cycle: ${showLoop(cycle.map((step) => step.id))}`;
    report({ code: 'cycle', message, location: cycle.find((step) => step.location !== undefined)?.location ?? plan.location });
    return;
  }
  const loop = showLoop(links.map((link) => String(link.from.sphere.participant)));
  const notes = notesOn(links, ({ name, from, to, location }) => ({
    message: `"${to.sphere.participant}" cannot go on until "${from.sphere.participant}" sends message "${name}"`,
    location,
  }));
  const { name, location } = links[0];
  // A rival message or a fault can break such a cycle, so it need not be a deadlock.
  const handlers = new Set(plan.scopes?.filter((scope) => scope.handles !== undefined).map((scope) => scope.id));
  if (cycle.some((step) => step.race !== undefined || handlers.has(String(step.scope)))) {
    const message = `message link "${name}" is on a cycle through competing messages or a fault handler, which a plan cannot hold: ${loop}`;
    report({ code: 'unsupported', message, location, notes });
  } else {
    report({ code: 'deadlock', message: `choreography "${plan.name}" has a deadlock: ${loop}`, location, notes });
  }
}

module.exports = { reportCycle };
