// Describes a plan for the page, with its secrets masked. The browser finds its rows and stages, and lays them out.
'use strict';

const { write } = require('partitura');
const { CONTROL_KEYS, having } = require('../indexed');
const { indexesOf } = require('../lists');
const { showTest, showValue, subjectOf } = require('../wording');
const { json, writeColumns } = require('./json');
const { plainRows } = require('./sheets');
const { pathsTo, pathsToPlace, readTable } = require('./topology');

/** The keys that hold a name or a number, and so no secret. */
const PLAIN_KEYS = [
  'node', 'instance', 'installation', 'requirement', 'target', 'targetInstance', 'targetInstallation', 'group', 'old',
  'state', 'operation', 'delegate', 'raise', 'host', 'hostInstance', 'provider', 'scope', 'origin',
];

/**
 * @param {string} variable
 * @returns {string | undefined} The name of the data, if the variable is in a message. Those are named SENDER>NAME.
 */
function nameInMessage(variable) {
  return />([^>]*)$/.exec(variable)?.[1];
}

/**
 * @param {Copy[]} copies
 * @returns {string}
 */
function actionOfCopies(copies) {
  const sent = copies.map(({ to }) => nameInMessage(to));
  if (!sent.includes(undefined)) return `send ${sent.join(', ')}`;
  const received = copies.map(({ from }) => nameInMessage(from ?? ''));
  return received.includes(undefined) ? `set ${copies.map(({ to }) => to).join(', ')}` : `receive ${received.join(', ')}`;
}

/**
 * @param {Copy} copy
 * @returns {Page.Row}
 */
function rowOfCopy({ to, from, value, expression }) {
  const source = from !== undefined && nameInMessage(from) !== undefined ? 'from the message' : (from ?? expression ?? '');
  return [nameInMessage(to) ?? to, value === undefined ? source : showValue(value, to)];
}

/**
 * @param {Step} step
 * @returns {Page.StepExtras}
 */
function extrasOf(step) {
  const { wait, afterFailure, atLeast, race, join, filteredWith, task } = step;
  const copies = Array.from(step.copy ?? []);
  const tests = [...Object.values(step.when ?? {}).flat(), ...(step.filter ?? [])].map((test) => showTest(test, subjectOf(step)));
  const action = copies.length > 0 ? actionOfCopies(copies) : task?.name;
  const rows = [...plainRows(step.inputs), ...copies.map(rowOfCopy)];
  return { wait, afterFailure, atLeast, race, join, filteredWith, action, isTask: task !== undefined, tests, rows };
}

/**
 * Writes a Page.PlanData.
 * @param {import('../indexed').IndexedPlan} plan
 */
function writePlan(plan) {
  const { name, description, steps, ids, keys, after } = plan;
  const needs = (plan.preconditions ?? []).map((test) => showTest(test));
  const scopes = (plan.scopes ?? []).map(({ id, parent, participant, start, end, handles, fault }) => ({ id, parent, participant, start, end, handles, fault }));
  write(json({ name, description, needs, scopes, after }).slice(0, -1));
  /** @param {string[]} wanted */
  const present = (wanted) => wanted.filter((key) => keys.includes(key));
  writeColumns('steps', { id: ids, ...readTable(steps, ['*'], { ...pathsTo(present(PLAIN_KEYS)), ...(keys.includes('location') && pathsToPlace()) }) });
  write(',"extras":{');
  indexesOf(having(plan, [...CONTROL_KEYS, 'inputs', 'copy', 'task']), 1).forEach((at, rank) => {
    write(`${rank === 0 ? '' : ','}"${at}":${json(extrasOf(steps[at]))}`);
  });
  write('}}');
}

module.exports = { writePlan };
