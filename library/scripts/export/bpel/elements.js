// The XML of a BPEL process. What is complete becomes text at once, so that only the scopes stay a tree.
'use strict';

const { write } = require('partitura');
const { escapeText } = require('../xml');

/**
 * @typedef {string} Lines Complete elements. Each line starts with its line break, and the outermost are not indented.
 * @typedef {Element | Lines} Part
 * @typedef {object} Element
 * @property {string} name
 * @property {string} attributes As XML, each after a space. Only names of our making stand in them.
 * @property {Lines} links An activity's `targets` and `sources`, indented already.
 * @property {Lines | Part[]} content
 */

/**
 * @param {Part} part One that will not be changed any more.
 * @returns {Part} Its lines, unless there is a list of parts in it.
 */
function finished(part) {
  if (typeof part === 'string') return part;
  const { name, attributes, links, content } = part;
  if (typeof content !== 'string') return part;
  if (links === '' && content === '') return `\n<${name}${attributes}/>`;
  return `\n<${name}${attributes}>${links}${content && content.replaceAll('\n', '\n  ')}\n</${name}>`;
}

/**
 * @param {string} name
 * @param {string} [attributes]
 * @param {(Part | undefined)[]} [children]
 * @returns {Element}
 */
function element(name, attributes = '', children = undefined) {
  if (children === undefined) return { name, attributes, links: '', content: '' };
  const parts = children.map((child) => finished(child ?? ''));
  return { name, attributes, links: '', content: parts.every((part) => typeof part === 'string') ? parts.join('') : parts };
}

/**
 * @param {string} name
 * @param {string} text One line.
 * @returns {Lines}
 */
function textElement(name, text) {
  return `\n<${name}>${escapeText(text)}</${name}>`;
}

/**
 * Writes with no recursion, as scopes can nest to any depth.
 * @param {Part[]} parts
 * @param {string} lineStart A line break and the indent.
 */
function writeParts(parts, lineStart) {
  const open = [{ parts, lineStart, next: 0, endTag: '' }];
  while (open.length > 0) {
    const current = open[open.length - 1];
    const { parts: list, lineStart: start } = current;
    let at = current.next;
    let part = list[at++];
    for (; typeof part === 'string'; part = list[at++]) write(part.replaceAll('\n', start));
    current.next = at;
    if (part === undefined) {
      write(current.endTag);
      open.pop();
      continue;
    }
    write(`\n<${part.name}${part.attributes}>${part.links}`.replaceAll('\n', start));
    open.push({ parts: /** @type {Part[]} */ (part.content), lineStart: `${start}  `, next: 0, endTag: `${start}</${part.name}>` });
  }
}

module.exports = { element, textElement, finished, writeParts };
