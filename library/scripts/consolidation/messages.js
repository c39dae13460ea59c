// Replaces message links by wait links. A send stays where it is, and copies the data into the
// message's buffer; a receive keeps its own join, then waits for the send and copies the data out.
// A wait link never turns false, so a dead path never crosses from one participant to another.
'use strict';

const { addTo, groupBy } = require('../base/lists');
const { insertBefore } = require('./steps');

/**
 * @import { Link, Participant } from './model'
 * @typedef {Map<Step, Link>} Arrivals Each step that waits for a message.
 */

/**
 * @param {Link[]} links
 * @returns {Arrivals}
 */
function materialize(links) {
  const byReceive = groupBy(links, (link) => link.receive);
  splitCalls(links, byReceive);

  /** @type {Arrivals} */
  const arrivals = new Map();
  awaitCreation(links, arrivals);
  /** @type {Map<Link, Step>} */
  const contested = new Map();
  /** @type {Map<Step, Step[]>} */
  const races = new Map();
  byReceive.forEach((rivals, receive) => {
    const isAlone = rivals.length === 1 && rivals[0].fault === undefined;
    const steps = isAlone ? [receive] : compete(receive, rivals);
    if (!isAlone) races.set(receive, steps);
    rivals.forEach((link, at) => {
      arrivals.set(steps[at], link);
      if (!isAlone) contested.set(link, steps[at]);
      steps[at].wait = [link.send.id, ...(steps[at].wait ?? [])];
      passData(link, steps[at]);
    });
  });
  // Rivals take their receive's place, so that a pick's branches keep their order.
  for (const owner of new Set(Array.from(contested.keys(), (link) => link.to))) {
    owner.steps = owner.steps.flatMap((step) => [...(races.get(step) ?? []), step]);
  }
  // Of several callers, only the one whose request was taken gets the reply.
  arrivals.forEach((link, step) => {
    for (const request of link.answers ?? []) if (contested.has(request)) step.wait?.push(String(contested.get(request)?.id));
  });
  return arrivals;
}

/**
 * Gives each synchronous call a half that sends, before the half that waits.
 * @param {Link[]} links
 * @param {Map<Step, Link[]>} byReceive
 */
function splitCalls(links, byReceive) {
  /** @type {Map<Step, Step>} */
  const requests = new Map();
  for (const link of links) {
    const call = link.send;
    if (!byReceive.has(call)) continue;
    link.send = requests.get(call) ?? insertBefore(link.from, call, `${call.id}/request`);
    requests.set(call, link.send);
  }
}

/**
 * Lets the first message win. The receive itself follows the winner, unless that is a fault.
 * @param {Step} receive
 * @param {Link[]} rivals
 * @returns {Step[]} A step for each message.
 */
function compete(receive, rivals) {
  const owner = rivals[0].to;
  const race = receive.race ?? receive.id;
  delete receive.race;
  const ready = insertBefore(owner, receive, `${receive.id}/ready`);
  /** @type {Step[]} */
  const steps = rivals.map(({ fault }, at) => ({ id: `${receive.id}/${at + 1}`, raise: fault, after: [ready.id], race, scope: receive.scope }));
  const normal = steps.filter((step) => step.raise === undefined);
  receive.after = (normal.length > 0 ? normal : steps).map((step) => step.id);
  if (receive.after.length > 1) receive.join = { or: receive.after.slice() };
  return steps;
}

/**
 * A buffer keeps the send from overwriting what the receiver is still using.
 * @param {Link} link
 * @param {Step} arrival
 */
function passData({ send, data, fault }, arrival) {
  for (const copy of data) {
    const buffer = fault === undefined ? `${send.id}>${copy.to.slice(copy.to.lastIndexOf('/') + 1)}` : copy.to;
    send.copy ??= [];
    if (!send.copy.some(({ to }) => to === buffer)) send.copy.push({ ...copy, to: buffer });
    if (fault !== undefined) continue;
    arrival.copy ??= [];
    arrival.copy.push({ to: copy.to, from: buffer });
  }
}

/**
 * All spheres open together, so in one that a message creates every first step waits for such a message.
 * @param {Link[]} links
 * @param {Arrivals} arrivals
 */
function awaitCreation(links, arrivals) {
  /** @type {Map<Participant, Link[]>} */
  const creators = new Map();
  for (const link of links) if (link.creates) addTo(creators, link.to, link);
  creators.forEach((messages, { sphere, steps }) => {
    const receives = new Set(messages.map((link) => link.receive));
    const firsts = steps.filter((step) => step.after.length === 0 && step.scope === sphere.id && !receives.has(step));
    if (firsts.length === 0) return;
    const id = `${sphere.id}:/created`;
    const race = messages.length > 1 ? id : undefined;
    const ids = messages.map((link, at) => {
      const arrival = { id: race === undefined ? id : `${id}/${at + 1}`, after: [], wait: [link.send.id], race, scope: sphere.id };
      steps.push(arrival);
      arrivals.set(arrival, link);
      return arrival.id;
    });
    if (race !== undefined) steps.push({ id, after: ids, join: { or: ids.slice() }, scope: sphere.id });
    for (const step of firsts) step.after = [id];
  });
}

module.exports = { materialize };
