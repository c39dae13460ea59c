// Plans a workflow that is a BPEL process: its parameters come in with its first message, and leave with its answer.
'use strict';

const { call, primitive } = require('../../composition/values');
const { instantiate } = require('./lower');
const { plainTree } = require('./tree');

/**
 * @import { Flat } from '../model'
 * @import { Activity } from './model'
 */

/** No activity can have these names, which are not XML's. */
const [BEGIN, END] = ['(begin)', '(end)'];

/** @type {(...path: string[]) => Value} */
const input = (...path) => call('get_input', path.map(primitive), {});

/**
 * A plan's outputs can read only its inputs, so each result is kept in an optional one.
 * @param {string} output
 */
function resultOf(output) {
  return `result of ${output}`;
}

/**
 * @param {string} name The plan's.
 * @param {{process: Activity, inputs: Named<any>, part?: string, location?: SourceLocation}} workflow
 * @returns {Flat}
 */
function flatten(name, { process, inputs, part, location }) {
  const tree = plainTree(process);
  const { reads = [], writes = [], variables = {} } = tree;
  tree.activities = [{ kind: 'empty', name: BEGIN }, ...(tree.activities ?? []), { kind: 'empty', name: END }];
  const { participant } = instantiate(tree.name ?? name, tree, { linked: new Set(), sets: new Map() });
  const { steps, sphere } = participant;
  const variable = (/** @type {string} */ local) => `${sphere.id}/${local}`;
  const given = (/** @type {string} */ parameter) => input(part === undefined || Object.hasOwn(inputs, parameter) ? parameter : `${part}/${parameter}`);
  const isVariable = (/** @type {string} */ parameter) => Object.hasOwn(variables, parameter);

  const start = steps.find(({ task }) => task?.kind === 'receive' && task.attributes?.createInstance === 'yes');
  const client = start?.task?.attributes?.partnerLink;
  const answers = steps.filter(({ task }) => task?.kind === 'reply' || (task?.kind === 'invoke' && client !== undefined && task.attributes?.partnerLink === client));
  const answer = answers.flatMap(({ task }) => task?.reads ?? []).at(-1);
  const message = { $map: reads.map((parameter) => ({ ...given(parameter), $key: primitive(parameter) })) };
  const results = writes.filter((output) => isVariable(output) || answer !== undefined);

  for (const step of steps) {
    /** @type {Copy[]} */
    let copies = [];
    if (step.origin === BEGIN) copies = reads.filter(isVariable).map((parameter) => ({ to: variable(parameter), value: given(parameter) }));
    if (step === start) copies = (step.task?.writes ?? []).filter((to) => !reads.map(variable).includes(to)).map((to) => ({ to, value: message }));
    if (step.origin === END) {
      const answered = (/** @type {string} */ output) => input(String(answer).slice(String(answer).lastIndexOf('/') + 1), output);
      copies = results.map((output) => ({ to: resultOf(output), ...(isVariable(output) ? { from: variable(output) } : { value: answered(output) }) }));
    }
    if (step === start || answers.includes(step)) delete step.task;
    if (copies.length > 0) step.copy = copies;
  }
  const all = { ...inputs, ...Object.fromEntries(results.map((output) => [resultOf(output), { required: false }])) };
  const outputs = Object.fromEntries(results.map((output) => [output, input(resultOf(output))]));
  const unlessEmpty = (/** @type {Named<any>} */ named) => (Object.keys(named).length > 0 ? named : undefined);
  return { name, participants: [participant], links: [], inputs: unlessEmpty(all), outputs: unlessEmpty(outputs), location };
}

module.exports = { flatten };
