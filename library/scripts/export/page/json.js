// Pieces of the JSON in the page. The engine's JSON.stringify takes ten times as long as a template.
'use strict';

const MAY_BE_SPECIAL = /[^ !#-;=-[\]-~]/;

/**
 * @param {string} text
 * @returns {string} JSON with no "<", so that nothing in it can end its script element.
 */
function quoted(text) {
  return MAY_BE_SPECIAL.test(text) ? JSON.stringify(text).replaceAll('<', '\\u003c') : `"${text}"`;
}

/**
 * @param {readonly string[]} texts
 * @returns {string}
 */
function quotedList(texts) {
  return texts.length === 0 ? '[]' : `[${texts.map(quoted).join()}]`;
}

/**
 * @param {string} key
 * @param {string | number | undefined} value
 * @returns {string} A further member of an object, with its comma, or nothing.
 */
function optional(key, value) {
  if (value === undefined) return '';
  return `,"${key}":${typeof value === 'number' ? value : quoted(value)}`;
}

module.exports = { quoted, quotedList, optional };
