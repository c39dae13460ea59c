// Makes any text safe to stand in XML: as an attribute, as text or as a name.
'use strict';

const { unicodeEscape } = require('../base/text');

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

/** @type {Named<string>} */
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\t': '&#9;', '\n': '&#10;', '\r': '&#13;' };
// Most texts need no escape, which a pattern without flags tells several times sooner.
const MAY_BE_SPECIAL = /[^ !#-%'-;=?-~\u00a0-\u2027\u202a-\ud7ff]/;
// Besides markup, these match what XML cannot hold, and the line ends that only some parsers know.
const SPECIAL_IN_ATTRIBUTE = /[&<>"\u2028\u2029]|[^ -~\u00a0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const SPECIAL_IN_TEXT = /[&<>\u2028\u2029]|[^\t\n -~\u00a0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/**
 * @param {string} character
 * @returns {string} An entity, or else the escape of JSON, which keeps its meaning in a script's strings.
 */
function escapeCharacter(character) {
  return ENTITIES[character] ?? unicodeEscape(character);
}

/**
 * @param {string | number} value
 * @returns {string} Safe between double quotes.
 */
function escapeAttribute(value) {
  const text = `${value}`;
  return MAY_BE_SPECIAL.test(text) ? text.replace(SPECIAL_IN_ATTRIBUTE, escapeCharacter) : text;
}

/**
 * @param {string} text
 * @returns {string} Safe between tags.
 */
function escapeText(text) {
  return MAY_BE_SPECIAL.test(text) ? text.replace(SPECIAL_IN_TEXT, escapeCharacter) : text;
}

/**
 * @param {string} indent
 * @param {readonly string[]} lines
 * @returns {string} The element that BPMN, BPEL and WSDL have for remarks, as a whole line, or nothing if there are none.
 */
function documentation(indent, lines) {
  return lines.length === 0 ? '' : `${indent}<documentation>${escapeText(lines.join('\n'))}</documentation>\n`;
}

/**
 * Returns a function that turns texts into distinct XML names. A name has no hyphen
 * before a letter, so `NAME-word` and `word-word` are free for the caller.
 * @returns {(text: string) => string}
 */
function namer() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return (text) => {
    const stem = text.slice(0, 80).replace(/[^A-Za-z0-9]+/g, '_');
    const name = stem === '' || stem[0] <= '9' ? `_${stem}` : stem;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}-${count}`;
  };
}

module.exports = { DECLARATION, escapeAttribute, escapeText, documentation, namer };
