// Starts the page, and keeps it showing what its address says.
'use strict';

const { addressOf, linkTo, placeAt } = require('./address');
const { markChanges } = require('./changes');
const { Diagram } = require('./diagram');
const { byID, fill, html, visible } = require('./elements');
const { readGraph } = require('./graph');
const { Matches } = require('./matches');
const { planView } = require('./plan');
const { markProblems } = require('./problems');
const { markInstances } = require('./status');
const { topologyView } = require('./topology');

/**
 * @param {Page.Model} model
 * @returns {Page.View[]} The topology, and then the plans.
 */
function viewsOf(model) {
  const graph = readGraph(model.graph);
  if (model.omissions.length > 0) markProblems(graph, model.omissions);
  if (model.changes !== undefined) markChanges(graph, model.changes);
  if (model.status !== undefined) markInstances(graph, model.status);
  const plans = model.plans.map((plan) => planView(plan, graph, model.status));
  return [topologyView(model, graph, (node) => plans.flatMap((plan) => plan.linksFor(node))), ...plans];
}

class Navigation {
  /**
   * @param {string} title
   * @param {Page.View[]} views
   */
  constructor(title, views) {
    this.title = title;
    this.views = views;
    /** @type {Map<Page.View, Page.Drawing>} */
    this.drawings = new Map();
    /** @type {Page.Place} */
    this.place = {};
    /** @type {string | undefined} */
    this.address = undefined;
    this.tabs = views.map(({ name, label }) => byID('views').appendChild(linkTo(label, { view: name })));
    this.diagram = new Diagram((select) => this.go({ ...this.place, select }, 'diagram'));
    this.matches = new Matches((query) => this.go({ ...this.place, search: query || undefined }, 'typing'), (select) => this.go({ ...this.place, select }));
  }

  /**
   * @param {Page.Place} place
   * @param {'diagram' | 'typing'} [cause] A choice in the diagram is in view already, and a letter is not worth an entry in the history.
   */
  go(place, cause) {
    const address = addressOf(place);
    if (cause === 'typing') location.replace(address);
    else if (address !== this.address) location.hash = address;
    this.show(place, cause);
  }

  /**
   * @param {Page.Place} place
   * @param {'diagram' | 'typing'} [cause]
   */
  show(place, cause) {
    const { diagram, matches } = this;
    const view = this.views.find(({ name }) => name === place.view) ?? this.views[0];
    const item = place.select === undefined ? undefined : view.items().get(place.select);
    const isOther = this.address === undefined || place.view !== this.place.view || place.select !== this.place.select;
    const [focused, old] = [document.activeElement, diagram.drawing];
    [this.place, this.address] = [place, addressOf(place)];
    const drawing = view.draw(place, this.drawings.get(view));
    this.drawings.set(view, drawing);
    this.tabs.forEach((tab, at) => tab.setAttribute('aria-current', this.views[at] === view ? 'page' : 'false'));
    diagram.show(drawing, view.label);
    matches.show(view, place);
    diagram.highlight(item, place.search?.trim() ? matches.keys : undefined);
    if (cause === undefined || drawing !== old) diagram.reveal();
    if (isOther) this.describe(view, item);
    if (focused === null || focused.isConnected) return;
    const shape = cause === 'diagram' ? drawing.shapes.find(({ key }) => key === place.select) : undefined;
    (shape?.element ?? byID('panel').querySelector('h2'))?.focus({ preventScroll: true });
  }

  /**
   * @param {Page.View} view
   * @param {Page.Item | undefined} item
   */
  describe(view, item) {
    const missing = view.name === this.place.view ? item === undefined && this.place.select : this.place.view;
    const warning = missing && html('p', [`The address names "${missing}", which this page does not have.`], { class: 'problem busy' });
    fill(byID('panel'), [warning, ...(item ?? view).describe()]).scrollTop = 0;
    document.title = visible([item?.title, view.name, this.title].filter(Boolean).join(' · '));
    if (item !== undefined) fill(byID('announcement'), [`Selected ${item.title}, ${item.subtitle}`]);
  }

  /** @param {MouseEvent} event A link to a selection in the same view keeps the search, and the steps that are drawn. */
  follow(event) {
    const link = /** @type {Element} */ (event.target).closest('a');
    if (link === null || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const place = placeAt(link.hash);
    this.go(place.view === this.place.view && place.select !== undefined ? { ...this.place, ...place } : place);
  }
}

/** @param {Page.Model} model */
function startPage(model) {
  fill(byID('title'), [model.name]);
  fill(byID('tagline'), [model.description?.trim().split('\n')[0]]);
  const navigation = new Navigation(model.name, viewsOf(model));
  const showAddress = () => addressOf(placeAt(location.hash)) === navigation.address || navigation.show(placeAt(location.hash));
  window.addEventListener('hashchange', showAddress);
  document.addEventListener('click', (event) => navigation.follow(event));
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === byID('search') || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    byID('search').focus();
  });
  showAddress();
}

module.exports = { viewsOf, Navigation, startPage };
