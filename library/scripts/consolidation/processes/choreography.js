// Reads an imported choreography: makes the instances of its processes, and joins them by its message links.
'use strict';

const { clout, failed, report } = require('partitura');
const { addTo, sortedBy } = require('../../base/lists');
const { warnOnce } = require('../../base/problems');
const { faultData } = require('./builder');
const { instantiate } = require('./lower');
const { pairRequests, replyFinder } = require('./pairs');
const { descendants, describe, plainTree } = require('./tree');

/**
 * @import { Choreography, Message } from '../../composition/model'
 * @import { Flat, Link } from '../model'
 * @import { Activity, Port, Role } from './model'
 * @typedef {ReturnType<typeof instantiate>} Instance
 */

/** How many activities unrolling and sets may add. */
const MOST_COPIES = 100000;

/**
 * @param {Activity} activity
 * @returns {number} How many activities it has when it is unrolled.
 */
function sizeOf({ activities = [], handlers = [], rounds = 1 }) {
  return rounds * activities.concat(handlers).reduce((sum, inner) => sum + sizeOf(inner), 1);
}

/**
 * @param {Message} message
 * @param {string} complaint
 * @param {string} [hint]
 */
function refuse({ name, location }, complaint, hint) {
  report({ code: 'unsupported', message: `message link "${name}" ${complaint}`, location, hint });
}

/** @param {Activity} loop */
function boundHint({ id, name }) {
  return (id ?? name) === undefined ? 'name the loop, and give `clout import` its bound with --rounds LOOP=N' : `give \`clout import\` its bound: --rounds ${name ?? id}=N`;
}

class Cast {
  /**
   * @param {Choreography} choreography
   * @param {Message[]} messages
   */
  constructor({ participants, sets = {} }, messages) {
    /** @type {Map<string, Activity>} */
    const trees = new Map();
    /** @type {Map<string, {process: Activity, role: Role, instances: Instance[], loop?: Activity}>} */
    this.members = new Map();
    for (const name of Object.keys(participants).sort()) {
      const id = `process:${participants[name]}`;
      const process = trees.get(id) ?? plainTree(clout.vertexes[id].properties);
      trees.set(id, process);
      this.members.set(name, { process, role: { linked: new Set(), sets: new Map() }, instances: [] });
    }
    for (const { from, after, to, before } of messages) {
      this.members.get(from)?.role.linked.add(String(after));
      this.members.get(to)?.role.linked.add(String(before));
    }
    for (const [name, { participant, loops }] of Object.entries(sets)) {
      const [set, owner] = [this.members.get(name), this.members.get(participant)];
      for (const loop of loops) owner?.role.sets.set(loop, name);
      if (set !== undefined && owner !== undefined) set.loop = descendants(owner.process).find(({ id }) => id === loops[0]);
    }
  }

  /** @returns {number} How many activities the instances have beyond those that are written. */
  copies() {
    return Array.from(this.members.values()).reduce((sum, { process, loop }) => sum + (loop?.rounds ?? 1) * sizeOf(process) - descendants(process).length, 0);
  }

  instantiate() {
    this.members.forEach((member, name) => {
      const { process, role, loop } = member;
      if (loop === undefined) member.instances = [instantiate(name, process, role)];
      else member.instances = Array.from({ length: loop.rounds ?? 0 }, (_, i) => instantiate(`${name}[${i + 1}]`, process, { ...role, member: [name, i] }));
    });
  }

  /**
   * @param {Message} message
   * @param {string} participant
   * @param {string | undefined} id
   * @returns {Port[] | undefined} Undefined after refusing the message.
   */
  portsOf(message, participant, id = '') {
    const { instances = [], loop } = this.members.get(participant) ?? {};
    const holder = loop !== undefined && loop.rounds === undefined ? loop : instances[0]?.leftOut.get(id);
    if (holder === undefined) return instances.flatMap((instance) => instance.ports.get(id) ?? []);
    if (['forEach', 'while', 'repeatUntil'].includes(holder.kind)) refuse(message, `depends on ${describe(holder)}, whose rounds are only known at run time`, boundHint(holder));
    else refuse(message, `has an end in ${describe(holder)}, and a plan has fault handlers only`);
    return undefined;
  }
}

/**
 * @param {Message} message
 * @param {Port} send
 * @param {Port} receive
 * @returns {Link}
 */
function linkOf({ name = '', location }, send, receive) {
  const { fault, reads } = send.activity;
  const source = reads && send.context.variables.get(reads[0]);
  const written = receive.activity.writes && receive.context.variables.get(receive.activity.writes[0]);
  const target = fault === undefined ? written : { name: faultData(receive.owner.sphere, fault), type: undefined };
  if (source?.type !== undefined && target?.type !== undefined && source.type !== target.type) {
    warnOnce({ code: 'wrong-type', message: `message link "${name}" copies a variable of type ${source.type} into one of type ${target.type}`, location });
  }
  const data = source === undefined || target === undefined ? [] : [{ to: target.name, from: source.name }];
  return { name, from: send.owner, send: send.step, to: receive.owner, receive: receive.step, data, creates: receive.activity.creates, fault, location };
}

/** @typedef {{ message: Message, sends: Port[], receives: Port[] }} Ends */

/**
 * @param {Ends[]} all
 * @returns {Link[]}
 */
function join(all) {
  /** @type {Link[]} */
  const links = [];
  /** @type {Map<Port, {link: Link, receive: Port}[]>} */
  const requests = new Map();
  /** @type {Set<Port>} */
  const fed = new Set();
  const isReply = (/** @type {Ends} */ { receives }) => receives[0]?.activity.kind === 'invoke';
  for (const { message, sends, receives } of all.filter((ends) => !isReply(ends))) {
    const isRepeated = receives.length > 1 && receives[0].context.rounds.some(({ set }) => set === undefined);
    const pairing = isRepeated && fed.has(receives[0]) ? { refusal: 'competes with another for a receive in a loop' } : pairRequests(sends, receives);
    if (pairing.refusal !== undefined) {
      refuse(message, pairing.refusal);
      continue;
    }
    if (pairing.lost > 0) {
      warnOnce({ code: 'no-effect', message: `message link "${message.name}" is sent in more rounds than it is received in`, location: message.location });
    }
    for (const [send, receive] of pairing.pairs) {
      links.push(linkOf(message, send, receive));
      addTo(requests, send, { link: links[links.length - 1], receive });
      fed.add(receive);
    }
  }
  for (const { message, sends, receives } of all.filter(isReply)) {
    const repliesTo = replyFinder(sends);
    for (const call of receives) {
      for (const { link, receive } of requests.get(call) ?? []) {
        for (const reply of repliesTo(receive)) links.push({ ...linkOf(message, reply, call), answers: [link] });
        if (repliesTo(receive).length > 0) fed.add(call);
      }
    }
    if (receives.some((call) => new Set(requests.get(call)?.map(({ receive }) => receive.owner)).size > 1)) refuse(message, 'answers a call that goes to several participants');
  }
  starve(all.flatMap(({ receives }) => receives.filter((port) => !fed.has(port))));
  return links;
}

/**
 * A receive that no round of its sender is left for waits forever.
 * @param {Port[]} ports
 */
function starve(ports) {
  for (const { owner, step } of new Set(ports)) {
    step.wait = [`${step.id}/never`];
    owner.steps.push({ id: step.wait[0], after: [], join: false, scope: owner.sphere.id });
  }
}

/**
 * A participant that something outside can start need not wait for a message of the choreography.
 * @param {Cast} cast
 * @param {Link[]} links
 */
function freeFromCreation(cast, links) {
  const free = new Set();
  for (const { process, role, instances } of cast.members.values()) {
    if (!descendants(process).some(({ creates, id }) => creates && !role.linked.has(String(id)))) continue;
    for (const { participant } of instances) free.add(participant);
  }
  for (const link of links) if (free.has(link.to)) link.creates = false;
}

/**
 * @param {string} name
 * @param {Choreography} choreography
 * @returns {Flat | undefined} Undefined after reporting why.
 */
function flatten(name, choreography) {
  const { location } = choreography;
  const messages = sortedBy(choreography.messages.map((message) => ({ ...message })), (message) => `${message.name}\0${message.from}\0${message.to}`);
  const cast = new Cast(choreography, messages);
  if (cast.copies() > MOST_COPIES) {
    report({ code: 'limit', message: `the loops and sets of choreography "${name}" make over ${MOST_COPIES} copies of activities`, location });
    return undefined;
  }
  cast.instantiate();
  const ends = messages.flatMap((message) => {
    const sends = cast.portsOf(message, message.from, message.after);
    const receives = sends && cast.portsOf(message, message.to, message.before);
    return sends === undefined || receives === undefined ? [] : [{ message, sends, receives }];
  });
  if (failed()) return undefined;
  const links = join(ends);
  freeFromCreation(cast, links);
  const participants = Array.from(cast.members.values()).flatMap(({ instances }) => instances.map((instance) => instance.participant));
  return { name, participants, links, location };
}

module.exports = { flatten };
