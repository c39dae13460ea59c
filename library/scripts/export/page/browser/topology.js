// Draws the topology.
'use strict';

const { button, describeEntity, drawBox, listed, measurer, shortened, svg } = require('./elements');
const { nest } = require('./nesting');

/**
 * @param {Page.Entity} entity
 * @returns {string} All that a search looks at.
 */
function wordsOf({ name, type, sections }) {
  return [name, type, ...sections.flatMap(({ rows }) => rows.map(([key, value]) => `${key}: ${value}`))].join('\n');
}

/**
 * @param {Page.Box} from
 * @param {Page.Box} to
 * @param {number} rank Among the links between these two, which must not cover each other.
 * @returns {{path: string, x: number, y: number}} A curve between the names of two boxes, and its middle.
 */
function curveOf(from, to, rank) {
  const isForward = from.x + from.width < to.x;
  const isBackward = to.x + to.width < from.x;
  const [x1, y1] = [isBackward ? from.x : from.x + from.width, from.y + 22];
  const [x2, y2] = [isForward ? to.x : to.x + to.width, to.y + (from === to ? 36 : 22)];
  const reach = isForward || isBackward ? Math.abs(x2 - x1) / 2 : 60;
  const [bend1, bend2] = [isBackward ? x1 - reach : x1 + reach, isForward ? x2 - reach : x2 + reach];
  const sag = 44 * rank;
  const path = `M${x1} ${y1}C${bend1} ${y1 + sag} ${bend2} ${y2 + sag} ${x2} ${y2}`;
  return { path, x: (x1 + x2 + 3 * (bend1 + bend2)) / 8, y: (y1 + y2) / 2 + 0.75 * sag };
}

/**
 * @param {Page.Model} model
 * @param {Page.Navigation} navigation
 * @returns {Page.Scene} Its first items are the nodes, in the model's order.
 */
function drawTopology(model, navigation) {
  const { nodes, links } = model;
  const labels = nodes.map(({ name, type, count }) => [count === undefined ? name : `${name} ×${count}`, type]);
  const { width, height, boxes, order, hostOf } = nest(model, labels.map(measurer()));
  const holders = new Set(hostOf);
  const outgoing = nodes.map(() => /** @type {Page.Item[]} */ ([]));
  const incoming = nodes.map(() => /** @type {Page.Item[]} */ ([]));
  /** @param {Page.Item} item */
  const linkTo = (item) => button(`${item.title} ${item.subtitle && `(${item.subtitle})`}`, () => navigation.select(item));

  /** @type {Page.Item[]} */
  const items = nodes.map((node, at) => ({
    title: node.name,
    subtitle: node.type,
    box: boxes[at],
    element: drawBox(boxes[at], labels[at], holders.has(at) ? `holder ${node.kind}` : node.kind),
    lines: [],
    words: wordsOf(node),
    describe: () => [...describeEntity(node), ...listed('Outgoing', outgoing[at].map(linkTo)), ...listed('Incoming', incoming[at].map(linkTo))],
  }));
  const element = svg('g', {}, order.map((at) => items[at].element));

  /** @type {Map<string, number>} */
  const ranks = new Map();
  for (const link of links) {
    const [from, to] = [items[link.from], items[link.to]];
    const pair = [link.from, link.to].sort().join();
    const line = svg('g', { class: `item line ${link.kind}` });
    const isNesting = link.isHosting && hostOf[link.from] === link.to;
    const { path, x, y } = curveOf(from.box, to.box, ranks.get(pair) ?? 0);
    if (!isNesting) {
      ranks.set(pair, (ranks.get(pair) ?? 0) + 1);
      const label = `${link.type || link.name}${link.count > 1 ? ` ×${link.count}` : ''}`;
      line.append(svg('path', { d: path }), svg('text', { x, y: y - 6 }, [shortened(label)]));
      element.append(line);
    }
    const title = `${from.title}: ${link.name} → ${to.title}`;
    const item = {
      title,
      subtitle: link.type,
      box: isNesting ? from.box : { x, y, width: 0, height: 0 },
      element: line,
      lines: [],
      words: wordsOf(link),
      describe: () => [...describeEntity({ ...link, name: title }), ...listed('From', [linkTo(from)]), ...listed('To', [linkTo(to)])],
    };
    items.push(item);
    outgoing[link.from].push(item);
    incoming[link.to].push(item);
    from.lines.push(line);
    to.lines.push(line);
  }
  const type = `Nodes: ${nodes.filter(({ kind }) => kind === 'node' || kind === 'machine').length}. Relationships: ${links.filter(({ kind }) => kind === 'relationship').length}.`;
  return { width, height, element, items, describe: () => describeEntity({ ...model.topology, type }) };
}

module.exports = { wordsOf, curveOf, drawTopology };
