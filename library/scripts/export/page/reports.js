// Describes for the page what other code has found out about a Clout: its problems, its changes and its deployment.
'use strict';

const { mask, pluck } = require('partitura');
const { placeOf, showValue } = require('../wording');
const { plainRows } = require('./sheets');

const RUN_KEYS = ['id', 'status', 'cause', 'started', 'seconds', 'attempts', 'log'];
const SUMMARY_KEYS = ['workflow', 'subject', 'cause', 'status', 'started', 'ended', 'unfinished'];

/**
 * @param {Problem} problem
 * @returns {Page.Problem}
 */
function describeProblem({ code, message, location, hint, notes = [] }) {
  const [text, advice, ...remarks] = mask([message, hint ?? '', ...notes.map((note) => note.message)]);
  return { code, message: text, place: placeOf(location), hint: advice, notes: remarks };
}

/**
 * @param {any} difference As tosca.diff gives it, and so masked.
 * @returns {Page.Difference}
 */
function describeDifference({ path, old, new: now, reads, files }) {
  const [before, after] = [old, now].map((value) => (value === undefined ? undefined : showValue(value)));
  return { path, old: before, new: after, reads, files };
}

/**
 * @param {any} changes As tosca.diff gives them.
 * @returns {Omit<Page.Changes, 'old'>}
 */
function describeChanges({ inputs, outputs, nodes, others }) {
  return {
    inputs: inputs.map(describeDifference),
    outputs: outputs.map(describeDifference),
    nodes: nodes.map((/** @type {any} */ { values = [], connects = [], disconnects = [], ...change }) => {
      return { ...change, connects, disconnects, values: values.map(describeDifference) };
    }),
    others,
  };
}

/**
 * @param {Named<unknown>} record
 * @param {string[]} keys
 * @returns {Page.Row[]} For those that are set.
 */
function givenRows(record, keys) {
  return keys.filter((key) => record[key] !== undefined).map((key) => [key, String(record[key])]);
}

/**
 * @param {any} entry One of the nodes of clout status.
 * @returns {Page.Instance}
 */
function describeInstance({ name, node, instance, installation, state, host, failed, attributes, capabilities = [], relationships = [] }) {
  const rows = [...givenRows({ host, failed }, ['host', 'failed']), ...plainRows(attributes)];
  for (const own of capabilities) rows.push(...plainRows(own.attributes, `${own.capability}.`));
  for (const own of relationships) rows.push(...plainRows(own.attributes, `${own.requirement} → ${own.targetName}: `));
  return { name, node, instance, installation, state, rows };
}

/**
 * @param {any} status As clout status gives it, and so masked.
 * @returns {Page.Status}
 */
function describeStatus(status) {
  return {
    workflow: status.workflow,
    title: `Run ${status.number ?? 1}, ${status.workflow}`,
    status: status.status,
    isPast: status.nodes === undefined,
    sections: [['Run', givenRows(status, SUMMARY_KEYS)], ['Given', [...plainRows(status.inputs), ...plainRows(status.arguments)]], ['Participants', plainRows(status.outcomes)]],
    outputs: plainRows(status.outputs),
    hosts: (status.hosts ?? []).map((/** @type {Named<string>} */ { host, machine }) => [host, machine]),
    instances: (status.nodes ?? []).map(describeInstance),
    steps: Object.fromEntries(RUN_KEYS.map((key) => [key, pluck(status.steps, ['*', key])])),
  };
}

module.exports = { describeProblem, describeChanges, describeStatus };
