// Describes for the page what other code has found out about a Clout: its problems, its changes and its deployment.
'use strict';

const { mask, pluck } = require('partitura');
const { placeOf, showValue, subjectOf } = require('../wording');
const { plainRows } = require('./sheets');

const RUN_KEYS = ['id', 'status', 'cause', 'started', 'seconds', 'attempts', 'log'];
const SUMMARY_KEYS = ['run', 'workflow', 'status', 'started', 'ended'];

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
 * @param {any} entry One of the nodes of clout status.
 * @returns {Page.Instance}
 */
function describeInstance({ node, instance, installation, state, attributes, capabilities = [], relationships = [] }) {
  const rows = plainRows(attributes);
  for (const own of capabilities) rows.push(...plainRows(own.attributes, `${own.capability}.`));
  for (const own of relationships) rows.push(...plainRows(own.attributes, `${own.requirement} → ${subjectOf({ node: own.target, instance: own.targetInstance || undefined })}: `));
  return { node, instance, installation, state, rows };
}

/**
 * @param {any} status As clout status gives it, and so masked.
 * @returns {Page.Status}
 */
function describeStatus(status) {
  /** @type {Page.Row[]} */
  const summary = SUMMARY_KEYS.filter((key) => status[key] !== undefined).map((key) => [key, String(status[key])]);
  return {
    workflow: status.workflow,
    status: status.status,
    sections: [['Run', summary], ['Participants', plainRows(status.outcomes)]],
    outputs: plainRows(status.outputs),
    instances: status.nodes.map(describeInstance),
    steps: Object.fromEntries(RUN_KEYS.map((key) => [key, pluck(status.steps, ['*', key])])),
  };
}

module.exports = { describeProblem, describeChanges, describeStatus };
