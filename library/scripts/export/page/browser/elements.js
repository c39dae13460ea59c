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
 * @param {string} tag
 * @param {(string | Node | null | undefined)[]} children
 * @returns {HTMLElement}
 */
function html(tag, children) {
  const element = document.createElement(tag);
  for (const child of children) if (child) element.append(typeof child === 'string' ? visible(child) : child);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(string | Node)[]} [children]
 * @returns {SVGElement}
 */
function svg(tag, attributes, children = []) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} action
 * @returns {HTMLElement}
 */
function button(text, action) {
  const element = html('button', [text]);
  element.addEventListener('click', action);
  return element;
}

/**
 * @param {string} text
 * @returns {string} One line that fits a box.
 */
function shortened(text) {
  const characters = Array.from(visible(text).replace(/\s+/g, ' '));
  return characters.length > 60 ? `${characters.slice(0, 59).join('')}…` : characters.join('');
}

/** @returns {(lines: string[]) => {width: number, height: number}} The size of a box whose first line is a name. */
function measurer() {
  const context = document.createElement('canvas').getContext('2d');
  /** @type {(line: string, at: number) => number} */
  const widthOf = (line, at) => {
    if (context === null) return 8 * line.length;
    context.font = `${at === 0 ? '600 13px' : '11px'} system-ui, sans-serif`;
    return context.measureText(line).width;
  };
  return (lines) => ({ width: Math.ceil(Math.max(50, ...lines.map(shortened).map(widthOf))) + 24, height: 14 + 15 * lines.length });
}

/**
 * @param {Page.Box} box
 * @param {string[]} lines
 * @param {string} classes
 * @returns {SVGElement}
 */
function drawBox({ x, y, width, height }, lines, classes) {
  const texts = lines.map((line, at) => svg('text', { x: 12, y: 19 + 15 * at, class: at === 0 ? 'name' : '' }, [shortened(line)]));
  return svg('g', { class: `item ${classes}`, transform: `translate(${x} ${y})` }, [svg('rect', { width, height, rx: 7 }), ...texts]);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} entries
 * @returns {HTMLElement[]} Nothing if there are no entries.
 */
function listed(title, entries) {
  return entries.length === 0 ? [] : [html('h3', [title]), html('div', entries)];
}

/**
 * @param {Page.Entity} entity
 * @returns {HTMLElement[]}
 */
function describeEntity({ name, type, place, description, sections }) {
  /** @param {Page.Row} row */
  const rowOf = ([key, value, remark]) => html('tr', [html('th', [key]), html('td', [value, remark && html('small', [remark])])]);
  const tables = sections.flatMap(({ title, rows }) => [html('h3', [title]), html('table', rows.map(rowOf))]);
  return [html('h2', [name]), html('p', [type, place && html('small', [place])]), html('p', [description]), ...tables];
}

module.exports = { visible, html, svg, button, shortened, measurer, drawBox, listed, describeEntity };
