// Draws the topology, or of a very large one the nodes around the selection.
'use strict';

const { svg } = require('./elements');
const { membersOf } = require('./frames');
const { isHosting } = require('./graph');
const { CELL, Grid, snapped } = require('./grid');
const { placeLabel } = require('./labels');
const { nest } = require('./nesting');
const { Router, directLine } = require('./routing');
const { classesOf, drawArrow, drawBox, legendFor, linesOf, measurer, shortened, sizeOf } = require('./shapes');

/** @typedef {import('./nesting').Tie & {link: Page.Link, label: string}} LabelledTie */

const MOST_NODES = 2500;
/** A box has no room for the ends of more arrows than this, so they are drawn straight and faint. */
const MOST_ENDS = 16;
/** So are all arrows if the grid would take longer to fill than this many cells do. */
const MOST_CELLS = 5e7;
/** @type {[string, string][]} */
const TOPOLOGY_LEGEND = [
  ['machine', 'machine'], ['host', 'allocated host'], ['node', 'node, inside its host'], ['part', 'part'], ['substituted', 'substituted node'],
  ['group', 'group'], ['policy', 'policy'], ['line relationship', 'relationship'],
  ['line reference', 'member, target or installation'], ['line unresolved', 'named, but not resolved'],
];

/**
 * @param {Page.Graph} graph
 * @param {Page.Node | undefined} wanted
 * @returns {Page.Node[]} Those that are near the wanted node, and then near a marked one, with their hosts.
 */
function nodesToDraw(graph, wanted) {
  const all = Array.from(graph.nodes.values());
  if (all.length <= MOST_NODES) return all;
  /** @type {Set<Page.Node>} */
  const chosen = new Set();
  const notable = all.filter(({ mark }) => mark !== undefined && mark.tone !== 'good');
  for (const first of [...(wanted ? [wanted] : []), ...notable, ...all]) {
    const agenda = new Set(chosen.has(first) ? [] : [first]);
    for (const node of agenda) {
      if (chosen.size >= MOST_NODES) break;
      for (let own = /** @type {Page.Node | undefined} */ (node); own !== undefined; own = own.host) chosen.add(own);
      for (const { to } of node.outgoing) agenda.add(to);
      for (const { from } of node.incoming) agenda.add(from);
    }
  }
  return all.filter((node) => chosen.has(node));
}

/**
 * @param {import('./frames').Member[]} members
 * @param {(line: import('./shapes').Line) => number} widthOf
 * @returns {LabelledTie[]} The links between those, but for the ones that nesting shows.
 */
function tiesBetween(members, widthOf) {
  const positions = new Map(members.map(({ node }, at) => [node, at]));
  return members.flatMap(({ node }, from) => (node?.outgoing ?? []).flatMap((link) => {
    const to = positions.get(link.to);
    if (to === undefined || (isHosting(link) && link.from.host === link.to)) return [];
    const sign = link.mark === undefined ? '' : link.mark.label.slice(0, 2);
    const label = shortened(`${sign}${link.type || link.name}${(link.count ?? 1) > 1 ? ` ×${link.count}` : ''}`);
    return [{ from, to, link, label, labelWidth: widthOf({ text: label, style: 'plain' }) + 12 }];
  }));
}

/**
 * @param {LabelledTie[]} ties
 * @param {import('./nesting').Cluster} layout
 * @param {Page.Box[]} names
 * @param {number[]} parents
 * @param {number[]} ends How many arrows end at each box.
 * @returns {Page.Arrow[]}
 */
function drawTies(ties, layout, names, parents, ends) {
  const { boxes } = layout;
  const cells = [layout, ...boxes].reduce((sum, { width, height }) => sum + (width * height) / CELL ** 2, 0);
  const router = ties.length > 0 && cells <= MOST_CELLS ? new Router(new Grid(layout, names)) : undefined;
  /** @type {(at: number) => number[]} */
  const around = (at) => {
    const outer = [];
    for (let own = at; own >= 0; own = parents[own]) outer.push(parents[own]);
    return outer;
  };
  /** @type {(tie: LabelledTie) => number} */
  const lengthOf = ({ from, to }) => Math.hypot(boxes[from].x - boxes[to].x, boxes[from].y - boxes[to].y);
  const routes = ties.toSorted((a, b) => lengthOf(a) - lengthOf(b)).map((tie) => {
    const open = new Set([...around(tie.from), ...around(tie.to)]);
    const [from, to] = [tie.from, tie.to].map((at) => ({ ...boxes[at], isAround: open.has(at) }));
    const way = Math.max(ends[tie.from], ends[tie.to]) > MOST_ENDS ? undefined : router?.route(from, to, open);
    return { tie, way, points: way?.points ?? directLine(from, to) };
  });
  return routes.map(({ tie: { link, label, labelWidth }, way, points }) => {
    const element = drawArrow(points, `${link.kind} ${link.mark?.tone ?? ''} ${way ? '' : 'direct'}`, `${link.from.name}: ${link.name} → ${link.to.name}`);
    if (router && way) element.append(...placeLabel(router.grid, way.cells, label, labelWidth));
    return { key: link.key, from: link.from.key, to: link.to.key, points, element };
  });
}

/**
 * @param {string} name
 * @param {Page.Box} box
 * @returns {SVGElement} The name across the whole box, for when the diagram is too small for its usual text.
 */
function distantName(name, { x, y, width, height }) {
  const text = shortened(name);
  const size = Math.min(height / 2, width / (0.75 * text.length));
  return svg('text', { x: x + width / 2, y: y + height / 2, class: 'distant', style: `font-size: ${size}px`, 'aria-hidden': 'true' }, [text]);
}

/**
 * @param {import('./frames').Member[]} members
 * @param {import('./nesting').Cluster} layout
 * @returns {SVGElement[]} Those of the outermost nodes, but a host that fills much of the diagram gives way to its guests.
 */
function distantNames(members, { width, height, boxes }) {
  const holders = new Set(members.map(({ parent }) => parent));
  /** @type {Set<number>} */
  const covered = new Set();
  return members.flatMap(({ node, parent }, at) => {
    const isVast = holders.has(at) && boxes[at].width * boxes[at].height > (width * height) / 4;
    const isNamed = !covered.has(parent) && node !== undefined && node.kind !== 'substituted' && !isVast;
    if (isNamed || covered.has(parent)) covered.add(at);
    return isNamed ? [distantName(node.name, boxes[at])] : [];
  });
}

/**
 * @param {Page.Graph} graph
 * @param {Page.Node | undefined} wanted
 * @returns {Page.Drawing}
 */
function drawTopology(graph, wanted) {
  const nodes = nodesToDraw(graph, wanted);
  const members = membersOf(nodes);
  const parents = members.map(({ parent }) => parent);
  const holders = new Set(parents);
  const widthOf = measurer();
  const ties = tiesBetween(members, widthOf);
  const ends = members.map(() => 0);
  for (const { from, to } of ties) for (const at of [from, to]) ends[at]++;
  const labels = members.map(({ node, part = '' }) => (node ? linesOf(node.count === undefined ? node.name : `${node.name} ×${node.count}`, [node.type], node.mark) : linesOf(part, [])));
  const sizes = labels.map((lines, at) => {
    const { width, height } = sizeOf(lines, widthOf);
    const forEnds = holders.has(at) || ends[at] > MOST_ENDS ? 0 : (ends[at] + 3) * CELL;
    return { width: snapped(width), height: snapped(Math.max(height, forEnds)) };
  });
  const layout = nest(parents, sizes, ties);
  const shapes = members.map(({ key, node, part }, at) => {
    const classes = `${classesOf(node?.kind ?? 'part', node?.mark)}${holders.has(at) ? ' holder' : ''}${node?.host === undefined ? ' outermost' : ''}`;
    const element = drawBox(layout.boxes[at], labels[at], classes, node?.name ?? `part ${part}`, node ? node.host && `on ${node.host.name}` : 'a part');
    return { key, box: layout.boxes[at], isHolder: holders.has(at), element };
  });
  const arrows = drawTies(ties, layout, layout.boxes.map((box, at) => ({ ...box, ...sizes[at] })), parents, ends);
  const distant = distantNames(members, layout);
  const element = svg('g', {}, [...shapes.map((shape) => shape.element), svg('g', {}, arrows.map((arrow) => arrow.element)), ...distant]);
  const cut = nodes.length < graph.nodes.size && ` Only ${nodes.length} of ${graph.nodes.size} nodes are drawn at a time: search for any other.`;
  const legend = legendFor([...graph.legend, ...TOPOLOGY_LEGEND], element);
  return { width: layout.width, height: layout.height, element, shapes, arrows, legend, notice: [graph.summary ?? (nodes.length === 0 && 'This Clout has no nodes.'), cut], leastScale: 0 };
}

module.exports = { MOST_NODES, MOST_ENDS, MOST_CELLS, TOPOLOGY_LEGEND, nodesToDraw, tiesBetween, drawTies, distantName, distantNames, drawTopology };
