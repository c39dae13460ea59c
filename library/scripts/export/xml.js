// Makes any text safe to stand in XML: as an attribute, as text or as a name.
'use strict';

const { squeeze } = require('partitura');
const { unicodeEscape } = require('../base/text');

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

/** @type {Named<string>} */
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\t': '&#9;', '\n': '&#10;', '\r': '&#13;' };
const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
// Most texts have nothing else, which the host tells several times sooner than a pattern does.
const USUAL = `${ALPHANUMERIC} ._-:/[]()@,=`;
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
  const text = typeof value === 'string' ? value : `${value}`;
  return squeeze(text, USUAL, '') === text ? text : text.replace(SPECIAL_IN_ATTRIBUTE, escapeCharacter);
}

/**
 * @param {string} text
 * @returns {string} Safe between tags.
 */
function escapeText(text) {
  return squeeze(text, USUAL, '') === text ? text : text.replace(SPECIAL_IN_TEXT, escapeCharacter);
}

/**
 * @param {Pattern} texts
 * @returns {Pattern} Each of them, safe between double quotes.
 */
function inAttribute(texts) {
  return { of: texts, plain: USUAL, escape: escapeAttribute };
}

/**
 * @param {Pattern} texts
 * @returns {Pattern} Each of them, safe between tags.
 */
function inText(texts) {
  return { of: texts, plain: USUAL, escape: escapeText };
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
    const stem = squeeze(text.slice(0, 80), ALPHANUMERIC, '_');
    const name = stem === '' || stem[0] <= '9' ? `_${stem}` : stem;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}-${count}`;
  };
}

module.exports = { DECLARATION, escapeAttribute, escapeText, inAttribute, inText, documentation, namer };
