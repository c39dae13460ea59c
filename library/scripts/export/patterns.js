// Patterns for the host's `rows` and `writeRows`, which make a text for each row of some columns.
// A string is the same in each row, and an array gives each row its own entry, or with `undefined` no text.
'use strict';

/** @type {Pattern} The number of the row. */
const ROW = { row: true };

/**
 * A tag for template literals. A row has no text if one of the parts has none.
 * @param {TemplateStringsArray} texts
 * @param {Pattern[]} parts
 * @returns {Pattern}
 */
function each(texts, ...parts) {
  return { all: [texts[0], ...parts.flatMap((part, at) => [part, texts[at + 1]])] };
}

/**
 * @param {Pattern[]} choices
 * @returns {Pattern} The first of them that has a text in the row.
 */
function either(...choices) {
  return { first: choices };
}

/**
 * @param {Pattern} pattern
 * @returns {Pattern} Empty where that has no text.
 */
function optional(pattern) {
  return either(pattern, '');
}

/**
 * @param {Pattern} pattern
 * @param {RowNumbers} at
 * @returns {Pattern} Row N has the text of the pattern's row `at[N]`.
 */
function picked(pattern, at) {
  return { of: pattern, at };
}

/**
 * @param {Pattern} pattern
 * @param {RowNumbers} owners
 * @returns {Pattern} Row N has the texts of all the pattern's rows whose owner is N.
 */
function gathered(pattern, owners) {
  return { of: pattern, owners };
}

module.exports = { ROW, each, either, optional, picked, gathered };
