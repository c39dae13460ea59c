// Puts numbers, values and paths into words.
'use strict';

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {any} plain
 * @returns {string} The value as a user would write it.
 */
function show(plain) {
  if (typeof plain === 'string') return JSON.stringify(plain);
  if (plain === null || typeof plain !== 'object') return String(plain);
  return plain.$originalString ?? (Array.isArray(plain) ? 'a list' : 'a map');
}

/**
 * @param {(string | number)[]} path Into a document.
 * @returns {string} Such as `hosts[2].name`.
 */
function showPath(path) {
  return path.map((step, at) => (typeof step === 'number' ? `[${step}]` : `${at === 0 ? '' : '.'}${step}`)).join('');
}

/**
 * @param {string} character
 * @returns {string} Its escape in JSON.
 */
function unicodeEscape(character) {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

module.exports = { counted, show, showPath, unicodeEscape };
