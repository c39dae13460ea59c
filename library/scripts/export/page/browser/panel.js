// The pieces that the panel is made of.
'use strict';

const { html, inBatches } = require('./elements');

/**
 * @param {Page.Mark | undefined} mark
 * @returns {Page.Child}
 */
function badge(mark) {
  return mark && html('span', [mark.label], { class: `badge ${mark.tone}` });
}

/**
 * @param {Page.Child} text
 * @returns {Page.Child}
 */
function remark(text) {
  return text && html('small', [text]);
}

/**
 * @param {{name: string, type: string, place?: string, description?: string, mark?: Page.Mark}} subject
 * @returns {Page.Child[]}
 */
function heading({ name, type, place, description, mark }) {
  return [html('h2', [name], { tabindex: -1 }), html('p', [badge(mark), type, remark(place)]), description && html('p', [description])];
}

/**
 * @template T
 * @param {string} title
 * @param {T[]} entries
 * @param {(entry: T) => Page.Child[]} describe
 * @param {'ul' | 'ol'} [tag]
 * @returns {Page.Child[]} Nothing if there are no entries.
 */
function listed(title, entries, describe, tag = 'ul') {
  if (entries.length === 0) return [];
  const list = html(tag, []);
  return [html('h3', [title]), list, inBatches(list, entries, (entry) => html('li', describe(entry)), 30)];
}

/**
 * @template T
 * @param {string} title
 * @param {T[]} entries
 * @param {(entry: T) => [string, ...Page.Child[]]} describe Gives a name, and what stands beside it.
 * @returns {Page.Child[]} Nothing if there are no entries.
 */
function tabled(title, entries, describe) {
  if (entries.length === 0) return [];
  const list = html('dl', []);
  const more = inBatches(list, entries, (entry) => {
    const [name, ...value] = describe(entry);
    const pieces = name.split(/(?<=[./])/).flatMap((piece) => [piece, html('wbr', [])]);
    return html('div', [html('dt', pieces), html('dd', value)]);
  }, 100);
  return [title && html('h3', [title]), list, more];
}

/**
 * @param {Page.Section[]} sections
 * @returns {Page.Child[]}
 */
function describeSections(sections) {
  return sections.flatMap(([title, rows]) => tabled(title, rows, ([name, value, origin, description]) => [name, value, remark(origin), remark(description)]));
}

module.exports = { badge, remark, heading, listed, tabled, describeSections };
