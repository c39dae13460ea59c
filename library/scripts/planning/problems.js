// Reports the planner's problems once, however many instances share them.
'use strict';

const { report } = require('partitura');

const reported = new Set();
let errors = 0;

/** @param {Problem} problem */
function reportOnce(problem) {
  if (problem.severity !== 'warning') errors++;
  const at = problem.location;
  const key = `${at?.url}:${at?.row}:${at?.column} ${problem.message}`;
  if (reported.has(key)) return;
  reported.add(key);
  report(problem);
}

/**
 * The faults of one workflow must not hide those of the next, as the host's `failed` would.
 * @returns {() => boolean} Tells whether there has been an error since this call.
 */
function watchErrors() {
  const before = errors;
  return () => errors > before;
}

/** @param {Problem} problem */
function warnOnce(problem) {
  reportOnce({ ...problem, severity: 'warning' });
}

/**
 * Names what a step does, for messages.
 * @param {Step} step
 * @param {string | undefined} [node] What to call its node.
 * @returns {string}
 */
function describe(step, node = step.node) {
  if (step.node === undefined) return `step "${step.origin ?? step.id}"`;
  if (step.state !== undefined) return `state "${step.state}" of "${node}"`;
  if (step.delegate !== undefined) return `delegate "${step.delegate}" of "${node}"`;
  if (step.operation === undefined) return `step "${step.origin ?? step.id}"`;
  const subject = step.requirement === undefined ? `"${node}"` : `requirement "${step.requirement}" of "${node}"`;
  return `operation "${step.operation}" of ${subject}`;
}

const MOST_NOTES = 20;

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => {message: string, location?: SourceLocation}} note
 * @returns {{message: string, location?: SourceLocation}[]}
 */
function notesOn(items, note) {
  const notes = items.slice(0, MOST_NOTES).map(note);
  if (items.length > MOST_NOTES) notes.push({ message: `and ${items.length - MOST_NOTES} more` });
  return notes;
}

/**
 * @param {string[]} names
 * @returns {string} The names as a loop that ends where it starts.
 */
function showLoop(names) {
  const shown = names.length > MOST_NOTES ? [...names.slice(0, MOST_NOTES), `(${names.length - MOST_NOTES} more)`] : names;
  return [...shown, names[0]].join(' -> ');
}

module.exports = { reportOnce, warnOnce, watchErrors, describe, notesOn, showLoop };
