// Coordinates the parts' install or uninstall along their connections, where no choreography is written.
'use strict';

const { locationOfLink } = require('../planning/topology');
const { crossings, partOfNode } = require('./connections');
const { DataFlow } = require('./data');
const { passParameters } = require('./parameters');
const { insertBefore, newParticipant } = require('./steps');
const { takePart } = require('./workflow');

/** @import { Flat, Link, Participant, Planner, Workflow } from './model' */

/**
 * Where all workflows are generated, the plan of the whole topology has the best messages: its links
 * between parts. They follow each relationship's own weaving, and make parts take turns on a shared host.
 * @param {string} prefix
 * @param {string[]} parts
 * @param {Plan | undefined} whole
 * @returns {Flat | undefined}
 */
function divide(prefix, parts, whole) {
  if (whole === undefined) return undefined;
  const participants = new Map(parts.toSorted().map((part) => [part, newParticipant(part.slice(prefix.length))]));
  /** @type {Map<string, Participant>} */
  const owners = new Map();
  /** @type {Map<string, Step>} */
  const sends = new Map();
  /** @type {Link[]} */
  const links = [];
  for (const step of whole.steps) {
    const to = /** @type {Participant} */ (step.node === undefined ? owners.get(step.after[0]) : participants.get(partOfNode(prefix, step.node)));
    owners.set(step.id, to);
    step.scope = to.sphere.id;
    if (step.after.length === 1 && owners.get(step.after[0]) === to) {
      to.steps.push(step);
      continue;
    }
    const foreign = step.after.filter((id) => owners.get(id) !== to);
    step.after = step.after.filter((id) => owners.get(id) === to);
    for (const id of foreign) {
      const from = /** @type {Participant} */ (owners.get(id));
      const send = sends.get(id) ?? { id: `${from.sphere.id}:/send/${id}`, after: [id], scope: from.sphere.id };
      if (!sends.has(id)) from.steps.push(send);
      sends.set(id, send);
      const name = `${id}->${step.id}`;
      links.push({ name, from, send, to, receive: insertBefore(to, step, `${to.sphere.id}:/receive/${name}`), data: [] });
    }
    to.steps.push(step);
  }
  if (whole.carryOn) for (const { sphere } of participants.values()) sphere.carryOn = true;
  return { name: whole.name, participants: Array.from(participants.values()), links };
}

/**
 * Leaves each part's plan as it is. A source's steps wait for its target's, and in an uninstall the
 * other way round. A node that its workflow does not mention counts as the whole workflow.
 * @param {string} prefix
 * @param {string} kind
 * @param {string[]} parts
 * @param {Planner} planner
 * @param {(covers: (unit: Planning.Unit) => boolean) => Plan | undefined} generate For the nodes outside those parts.
 * @returns {Flat | undefined} Undefined after reporting why.
 */
function coordinate(prefix, kind, parts, planner, generate) {
  /** @type {Map<string, Workflow>} */
  const workflows = new Map();
  for (const part of parts.toSorted()) {
    const plan = planner(`${part}/${kind}`);
    if (plan === undefined) return undefined;
    workflows.set(part, takePart(part.slice(prefix.length), plan));
  }
  const isOutside = (/** @type {Planning.Unit} */ { node }) => !workflows.has(partOfNode(prefix, node.name));
  const rest = generate(isOutside);
  if (rest === undefined) return undefined;
  let restName = 'main';
  while (workflows.has(prefix + restName)) restName += '~';
  if (rest.steps.length > 0) workflows.set('', takePart(restName, rest));

  /** @type {Link[]} */
  const links = [];
  for (const { source, target, link } of crossings(prefix)) {
    const [first, second] = kind === 'uninstall' ? [source, target] : [target, source];
    const [sender, receiver] = [first, second].map((node) => workflows.get(partOfNode(prefix, node)) ?? workflows.get(''));
    if (sender === undefined || receiver === undefined || sender === receiver) continue;
    const name = `${first}->${second}`;
    const send = sender.addSend(name, sender.placeOfNode(first), false);
    for (const receive of receiver.addReceives(name, receiver.placeOfNode(second))) {
      links.push({ name, from: sender.participant, send, to: receiver.participant, receive, data: [], location: locationOfLink(link) });
    }
  }
  const members = Array.from(workflows.values());
  const flow = new DataFlow();
  for (const link of passParameters(members, flow)) links.push(link);
  for (const workflow of members) workflow.close();
  return { name: prefix + kind, participants: members.map((workflow) => workflow.participant), links, ...flow.finish(members, undefined) };
}

module.exports = { divide, coordinate };
