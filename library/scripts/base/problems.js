// Reports a problem once, however many instances share it, and words hints and notes.
'use strict';

const { nearest, report } = require('partitura');
const { counted } = require('./text');

/** @typedef {{message: string, location?: SourceLocation}} Note */

const MOST_LISTED = 20;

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

/** @param {Problem} problem */
function warnOnce(problem) {
  reportOnce({ ...problem, severity: 'warning' });
}

/**
 * The faults of one workflow must not hide those of the next, as the host's `failed` would.
 * @returns {() => boolean} Tells whether there has been an error since this call.
 */
function watchErrors() {
  const before = errors;
  return () => errors > before;
}

/**
 * @param {string} word
 * @param {Iterable<string>} candidates
 * @returns {string | undefined} A hint, if the word is close to one of them.
 */
function suggestion(word, candidates) {
  const meant = nearest(word, Array.from(candidates));
  return meant === undefined ? undefined : `did you mean "${meant}"?`;
}

/**
 * @param {string} word
 * @param {string[]} candidates
 * @param {string} plural What the candidates are.
 * @returns {string} The suggestion, or else the candidates.
 */
function suggestOrList(word, candidates, plural) {
  if (candidates.length === 0) return `it has no ${plural}`;
  return suggestion(word, candidates) ?? `the ${plural} are: ${candidates.slice(0, MOST_LISTED).join(', ')}${candidates.length > MOST_LISTED ? ', ...' : ''}`;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Note} note
 * @param {{most?: number, noun?: string}} [limit] How many get a note, and what to call the rest.
 * @returns {Note[]}
 */
function notesOn(items, note, { most = MOST_LISTED, noun } = {}) {
  const notes = items.slice(0, most).map(note);
  const rest = items.length - most;
  if (rest > 0) notes.push({ message: `and ${noun === undefined ? `${rest} more` : counted(rest, `more ${noun}`)}` });
  return notes;
}

/**
 * @param {string[]} names
 * @returns {string} The names as a loop that ends where it starts.
 */
function showLoop(names) {
  const shown = names.length > MOST_LISTED ? [...names.slice(0, MOST_LISTED), `(${names.length - MOST_LISTED} more)`] : names;
  return [...shown, names[0]].join(' -> ');
}

module.exports = { reportOnce, warnOnce, watchErrors, suggestion, suggestOrList, notesOn, showLoop };
