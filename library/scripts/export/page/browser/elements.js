// Makes the page's elements. Text only ever goes in as text nodes.
'use strict';

/**
 * @param {string} text
 * @returns {string} With escapes for control characters, and for those that change the direction of writing.
 */
function visible(text) {
  return String(text).replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Page.Child[]} children In the place of those that it has.
 * @param {Record<string, string | number>} [attributes]
 * @returns {T}
 */
function fill(element, children, attributes = {}) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.replaceChildren();
  for (const child of children) if (child) element.append(typeof child === 'string' ? visible(child) : child);
  return element;
}

/**
 * @param {string} tag
 * @param {Page.Child[]} children
 * @param {Record<string, string | number>} [attributes]
 * @returns {HTMLElement}
 */
function html(tag, children, attributes) {
  return fill(document.createElement(tag), children, attributes);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Page.Child[]} [children]
 * @returns {SVGElement}
 */
function svg(tag, attributes, children = []) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), children, attributes);
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byID(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Fills a list a batch at a time, as it can have very many entries.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} entries
 * @param {(entry: T) => HTMLElement} make
 * @param {number} batch
 * @returns {HTMLElement} The button that adds the next batch.
 */
function inBatches(list, entries, make, batch) {
  const more = html('button', [], { type: 'button' });
  let shown = 0;
  const extend = () => {
    const added = entries.slice(shown, shown + batch).map(make);
    list.append(...added);
    shown += added.length;
    more.hidden = shown === entries.length;
    more.textContent = `Show more (${entries.length - shown} left)`;
    return added[0];
  };
  extend();
  more.addEventListener('click', () => extend().querySelector('a')?.focus());
  return more;
}

module.exports = { visible, fill, html, svg, byID, inBatches };
