// Reads a composition's choreography: workflows of parts, and the messages between them.
'use strict';

const { failed, fingerprint, report } = require('partitura');
const { sortedBy } = require('../base/lists');
const { suggestOrList } = require('../base/problems');
const { DataFlow } = require('./data');
const { takePart } = require('./workflow');

/**
 * @import { Choreography, Message } from '../composition/model'
 * @import { Flat, Link, Planner, Workflow } from './model'
 */

/**
 * Names and orders messages by what they say, so that the order in which they are written does not matter.
 * @param {Message[]} messages
 * @returns {[string, Message][]}
 */
function nameMessages(messages) {
  const stem = (/** @type {Message} */ { name, from, to }) => name ?? `${from}->${to}`;
  /** @type {Set<string>} */
  const taken = new Set();
  return sortedBy(messages, (message) => `${stem(message)}\0${fingerprint(message)}`).map((message) => {
    let name = stem(message);
    for (let repeat = 2; taken.has(name); repeat++) name = `${stem(message)}~${repeat}`;
    taken.add(name);
    return [name, message];
  });
}

/**
 * @param {Workflow} workflow
 * @param {string | undefined} step
 * @param {SourceLocation | undefined} location
 * @returns {number[] | undefined} Undefined if no step is named, or after a report.
 */
function placeIn(workflow, step, location) {
  if (step === undefined) return undefined;
  const place = workflow.namedPlaces().get(step);
  if (place !== undefined) return place;
  const message = `workflow "${workflow.plan.name}" of participant "${workflow.name}" has no step or node "${step}"`;
  report({ code: 'unknown-step', message, location, hint: suggestOrList(step, Array.from(workflow.namedPlaces().keys()), 'names') });
  return undefined;
}

class Messages {
  /** @param {Map<string, Workflow>} workflows By participant. */
  constructor(workflows) {
    this.workflows = workflows;
    this.flow = new DataFlow();
    /** @type {Link[]} */
    this.links = [];
    /** @type {Map<string, {receives: Step[], before?: string}>} By receiver and race. */
    this.races = new Map();
  }

  /**
   * @param {string} name
   * @param {Message} message
   */
  add(name, message) {
    const { location, reply } = message;
    const sender = this.workflows.get(message.from);
    const receiver = this.workflows.get(message.to);
    if (sender === undefined || receiver === undefined || sender === receiver) {
      const complaint = sender === receiver ? 'leads from a participant to itself' : 'names a participant that is not there';
      report({ code: 'invalid-message', message: `message "${name}" ${complaint}`, location });
      return;
    }
    const after = placeIn(sender, message.after, location);
    const send = sender.addSend(name, after, reply !== undefined);
    const receives = this.receivesOf(name, message, receiver);
    const data = this.flow.pass({ name, location, names: message.data }, sender, receiver, receives);
    const requests = receives.map((receive) => ({ name, from: sender.participant, send, to: receiver.participant, receive, data, location }));
    for (const request of requests) this.links.push(request);
    if (reply === undefined) return;

    const replyName = `${name}/reply`;
    const answer = receiver.addSend(replyName, placeIn(receiver, reply.after, location), false);
    // The step that is named need not follow the request.
    if (reply.after !== undefined) answer.after = answer.after.concat(receives.map((receive) => receive.id));
    this.links.push({
      name: replyName,
      from: receiver.participant,
      send: answer,
      to: sender.participant,
      receive: send,
      data: this.flow.pass({ name: replyName, location, names: reply.data }, receiver, sender, [send]),
      answers: requests,
      location,
    });
  }

  /**
   * @param {string} name
   * @param {Message} message
   * @param {Workflow} receiver
   * @returns {Step[]} Messages in one race share theirs.
   */
  receivesOf(name, { race, before, location }, receiver) {
    const key = JSON.stringify([receiver.name, race]);
    const shared = this.races.get(key);
    if (shared === undefined) {
      const receives = receiver.addReceives(name, placeIn(receiver, before, location));
      if (race !== undefined) this.races.set(key, { receives, before });
      return receives;
    }
    if (shared.before !== before) {
      report({ code: 'invalid-message', message: `message "${name}" has another "before" than its rivals in race "${race}"`, location });
    }
    return shared.receives;
  }
}

/**
 * @param {string} name
 * @param {Choreography} choreography
 * @param {Planner} planner
 * @returns {Flat | undefined} Undefined after reporting why.
 */
function flatten(name, { participants, messages, inputs = [], location }, planner) {
  /** @type {Map<string, Workflow>} */
  const workflows = new Map();
  for (const participant of Object.keys(participants).sort()) {
    const plan = planner(participants[participant], location);
    if (plan === undefined) return undefined;
    workflows.set(participant, takePart(participant, plan));
  }
  const all = new Messages(workflows);
  for (const [messageName, message] of nameMessages(messages)) all.add(messageName, message);
  if (failed()) return undefined;
  const members = Array.from(workflows.values());
  for (const workflow of members) workflow.close();
  const outside = all.flow.finish(members, inputs, location);
  return { name, participants: members.map((workflow) => workflow.participant), links: all.links, ...outside, location };
}

module.exports = { flatten };
