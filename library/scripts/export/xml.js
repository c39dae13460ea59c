// Writes XML in which any text stays text.
'use strict';

/**
 * @typedef {Named<string | number | boolean | undefined>} Attributes
 * @typedef {{name: string, attributes: Attributes, content: string | (Element | undefined)[]}} Element
 */

/** @type {Named<string>} */
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\t': '&#9;', '\n': '&#10;', '\r': '&#13;' };
const NEEDS_CARE_IN_ATTRIBUTE = /[^ !#-%'-;=?-~]/u;
// Besides markup, these match what XML cannot hold, and the line ends that only some parsers know.
const SPECIAL_IN_ATTRIBUTE = /[&<>"\u2028\u2029]|[^ -~\u00a0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const SPECIAL_IN_TEXT = /[&<>\u2028\u2029]|[^\t\n -~\u00a0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/**
 * @param {string} character
 * @returns {string} An entity, or else the escape of JSON, which keeps its meaning in a script's strings.
 */
function escapeCharacter(character) {
  return ENTITIES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/**
 * @param {string} name
 * @param {Attributes} [attributes] Those that are undefined are left out.
 * @param {string | (Element | undefined)[]} [content] Text, or children.
 * @returns {Element}
 */
function element(name, attributes = {}, content = []) {
  return { name, attributes, content };
}

/**
 * @param {string[]} lines
 * @returns {Element | undefined} The element that BPMN, BPEL and WSDL have for remarks, if there are any.
 */
function documentation(lines) {
  return lines.length === 0 ? undefined : element('documentation', {}, lines.join('\n'));
}

/**
 * @param {Element} root
 * @returns {string}
 */
function serialize(root) {
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>'];
  // Patterns are slow in the engine, and most values come up several times.
  /** @type {Map<string, string>} */
  const escaped = new Map();
  /** @param {string} value */
  const escapeValue = (value) => {
    let text = escaped.get(value);
    if (text === undefined) {
      text = NEEDS_CARE_IN_ATTRIBUTE.test(value) ? value.replace(SPECIAL_IN_ATTRIBUTE, escapeCharacter) : value;
      escaped.set(value, text);
    }
    return text;
  };
  /** @type {(current: Element, indent: string) => void} */
  const write = ({ name, attributes, content }, indent) => {
    let tag = `${indent}<${name}`;
    for (const key in attributes) {
      const value = attributes[key];
      if (value !== undefined) tag += ` ${key}="${typeof value === 'number' ? value : escapeValue(String(value))}"`;
    }
    if (typeof content === 'string') {
      lines.push(`${tag}>${content.replace(SPECIAL_IN_TEXT, escapeCharacter)}</${name}>`);
      return;
    }
    const opened = lines.push(`${tag}>`);
    for (let at = 0; at < content.length; at++) {
      const child = content[at];
      if (child !== undefined) write(child, `${indent}  `);
    }
    if (lines.length === opened) lines[opened - 1] = `${tag}/>`;
    else lines.push(`${indent}</${name}>`);
  };
  write(root, '');
  lines.push('');
  return lines.join('\n');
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

module.exports = { element, documentation, serialize, namer };
