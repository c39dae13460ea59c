// Ties the page's controls to its views.
'use strict';

const { button, html, listed, visible } = require('./elements');
const { drawPlan } = require('./plan');
const { drawTopology } = require('./topology');
const { viewportOf } = require('./viewport');

/**
 * @param {Page.Item[]} items
 * @param {string} query
 * @returns {Page.Item[]} Those that have every word, with an exact name first.
 */
function matchesOf(items, query) {
  const words = query.split(/\s+/);
  /** @param {Page.Item} item */
  const rank = ({ title }) => (title.toLowerCase() === query ? 0 : title.toLowerCase().startsWith(query) ? 1 : 2);
  return items.filter((item) => words.every((word) => item.words.toLowerCase().includes(word))).sort((a, b) => rank(a) - rank(b));
}

/** @param {Page.Model} model */
function startPage(model) {
  /** @param {string} id */
  const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
  const viewport = viewportOf(part('canvas'), part('scene'), (target) => {
    const element = target.closest('.item');
    select(scene.items.find((item) => item.element === element));
  });
  /** @type {Page.Navigation} */
  const navigation = {
    select(item) {
      select(item);
      viewport.show(item.box, 0.6);
    },
    showNode(node) {
      showView(0);
      navigation.select(topology.items[node]);
    },
  };
  const topology = drawTopology(model, navigation);
  let [scene, view] = [topology, 0];
  /** @type {Page.Item[]} */
  let matches = [];
  const query = () => part('search').value.trim().toLowerCase();
  const whole = () => ({ x: 0, y: 0, width: scene.width, height: scene.height });

  /** @type {(name: string, elements: Element[]) => void} */
  function mark(name, elements) {
    for (const element of scene.element.querySelectorAll(`.${name}`)) element.classList.remove(name);
    for (const element of elements) element.classList.add(name);
  }

  /** @returns {HTMLElement[]} */
  function describeMatches() {
    const most = 200;
    const entries = matches.slice(0, most).map((item) => button(`${item.title} ${item.subtitle && `(${item.subtitle})`}`, () => navigation.select(item)));
    return [html('h2', [`Matches: ${matches.length}`]), ...listed(matches.length > most ? `The first ${most}` : 'Enter shows the first', entries)];
  }

  /** @param {Page.Item | undefined} item */
  function select(item) {
    mark('selected', item === undefined ? [] : [item.element, ...item.lines]);
    part('panel').replaceChildren(html('div', item?.describe() ?? (query() === '' ? scene.describe() : describeMatches())));
    part('panel').scrollTop = 0;
  }

  function search() {
    matches = query() === '' ? [] : matchesOf(scene.items, query());
    scene.element.classList.toggle('searching', query() !== '');
    mark('found', matches.map(({ element }) => element));
    select(undefined);
  }

  /** @param {number} chosen The topology is 0, and the plans follow. */
  function showView(chosen) {
    view = chosen;
    scene = view === 0 ? topology : drawPlan(model.plans[view - 1], part('states').checked, navigation);
    part('scene').replaceChildren(scene.element);
    part('states-choice').hidden = view === 0;
    tabs.forEach((tab, at) => tab.setAttribute('aria-pressed', String(at === view)));
    viewport.show(whole(), view === 0 ? 0 : 0.5);
    search();
  }

  const tabs = ['Topology', ...model.plans.map(({ name }) => name)].map((name, at) => part('views').appendChild(button(name, () => showView(at))));
  document.title = visible(model.topology.name);
  part('title').textContent = visible(model.topology.name);
  part('states').addEventListener('change', () => showView(view));
  part('search').addEventListener('input', search);
  part('search').addEventListener('keydown', ({ key }) => key === 'Enter' && matches.length > 0 && navigation.select(matches[0]));
  part('smaller').addEventListener('click', () => viewport.zoom(1 / 1.5));
  part('larger').addEventListener('click', () => viewport.zoom(1.5));
  part('fit').addEventListener('click', () => viewport.show(whole(), 0));
  showView(0);
}

module.exports = { matchesOf, startPage };
