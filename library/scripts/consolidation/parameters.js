// Passes data between the plans of OpenTOSCA's applications, whose parameters are bound by name.
'use strict';

const { clout, report } = require('partitura');
const { addTo } = require('../base/lists');
const { inputsOf } = require('./data');

/** @import { Link, Workflow } from './model' */

/** @param {Workflow} workflow */
function isOpenTOSCAPlan({ plan }) {
  return clout.vertexes[`workflow:${plan.name}`]?.properties.metadata['opentosca.plan'] !== undefined;
}

/**
 * An input that another plan has as an output gets it in a message. That leaves when the
 * sender has ended, and holds back the steps that read the input.
 * @param {Workflow[]} workflows
 * @param {InstanceType<typeof import('./data').DataFlow>} flow
 * @returns {Link[]}
 */
function passParameters(workflows, flow) {
  const plans = workflows.filter(isOpenTOSCAPlan);
  /** @type {Map<string, Workflow[]>} */
  const producers = new Map();
  for (const sender of plans) {
    // A plan that answers with what it was given makes nothing.
    for (const name of Object.keys(sender.plan.outputs ?? {})) if (!Object.hasOwn(sender.plan.inputs ?? {}, name)) addTo(producers, name, sender);
  }
  return plans.flatMap((receiver) => {
    /** @type {Map<Workflow, string[]>} */
    const namesFrom = new Map();
    for (const name of Object.keys(receiver.plan.inputs ?? {})) {
      const senders = producers.get(name) ?? [];
      if (senders.length === 1) addTo(namesFrom, senders[0], name);
      if (senders.length < 2) continue;
      report({
        code: 'ambiguous-connection',
        message: `input "${name}" of workflow "${receiver.plan.name}" is an output of ${senders.map(({ plan }) => `"${plan.name}"`).join(' and of ')}`,
        location: receiver.plan.location,
        hint: 'write the choreography in a composition, with a message whose data sets it',
      });
    }
    return Array.from(namesFrom).flatMap(([sender, names]) => {
      const name = `${sender.name}->${receiver.name}`;
      const readers = receiver.plan.steps.flatMap((step, at) => (names.some((input) => inputsOf(step).has(input)) ? [at] : []));
      const { location } = receiver.plan;
      const send = sender.addSend(name, undefined, false);
      const receives = receiver.addReceives(name, readers.length > 0 ? readers : undefined);
      const data = flow.pass({ name, location, names: Object.fromEntries(names.map((input) => [input, input])) }, sender, receiver, receives);
      return receives.map((receive) => ({ name, from: sender.participant, send, to: receiver.participant, receive, data, location }));
    });
  });
}

module.exports = { passParameters };
