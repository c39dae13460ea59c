// The search box and the list of its matches.
'use strict';

const { addressOf } = require('./address');
const { byID, fill, html, inBatches } = require('./elements');
const { remark } = require('./panel');
const { matchesOf } = require('./search');
const { shortened } = require('./shapes');

class Matches {
  /**
   * @param {(query: string) => void} onQuery
   * @param {(key: string) => void} onChoice
   */
  constructor(onQuery, onChoice) {
    this.input = /** @type {HTMLInputElement} */ (byID('search'));
    this.section = byID('matches');
    /** @type {string[]} */
    this.keys = [];
    /** @type {{view?: Page.View, query?: string, selected?: string}} */
    this.shown = {};
    this.input.addEventListener('input', () => onQuery(this.input.value));
    this.input.addEventListener('keydown', (event) => {
      const { keys } = this;
      const at = keys.indexOf(this.shown.selected ?? '');
      if (event.isComposing) return;
      if (event.key === 'Enter' && keys.length > 0) onChoice(keys[(event.shiftKey ? Math.max(at, 0) + keys.length - 1 : at + 1) % keys.length]);
      else if (event.key === 'ArrowDown') this.section.querySelector('a')?.focus();
      else if (event.key === 'Escape') onQuery('');
      else return;
      event.preventDefault();
    });
    this.section.addEventListener('keydown', (event) => {
      const links = Array.from(this.section.querySelectorAll('a'));
      const at = links.indexOf(/** @type {HTMLAnchorElement} */ (event.target));
      const next = { ArrowDown: links[at + 1] ?? links[at], ArrowUp: links[at - 1] ?? this.input, Escape: this.input }[event.key];
      next?.focus();
      if (next !== undefined) event.preventDefault();
    });
  }

  /**
   * @param {Page.View} view
   * @param {string} query
   */
  list(view, query) {
    const matches = matchesOf(view.items().values(), query);
    this.keys = matches.map(({ item }) => item.key);
    this.section.hidden = query.trim() === '';
    const count = matches.length === 1 ? '1 match' : `${matches.length || 'No'} matches`;
    const list = html('ul', []);
    const more = inBatches(list, matches, ({ item, row }) => {
      const detail = row === undefined ? item.subtitle : shortened(row[0] === '' ? row[1] : `${row[0]}: ${row[1]}`);
      const href = addressOf({ view: view.name, select: item.key, search: query });
      return html('li', [html('a', [item.title, remark(detail)], { href, 'data-key': item.key })]);
    }, 100);
    fill(this.section, [html('h2', [count]), matches.length > 1 && remark('Enter goes to the next one.'), list, more]);
    if (!this.section.hidden) fill(byID('announcement'), [count]);
  }

  /**
   * @param {Page.View} view
   * @param {Page.Place} place
   */
  show(view, { search: query = '', select: selected }) {
    if (this.input.value !== query) this.input.value = query;
    if (this.shown.view !== view || this.shown.query !== query) this.list(view, query);
    this.shown = { view, query, selected };
    for (const link of this.section.querySelectorAll('a')) {
      link.setAttribute('aria-current', String(link.dataset.key === selected));
      if (link.dataset.key === selected) link.scrollIntoView({ block: 'nearest' });
    }
  }
}

module.exports = { Matches };
