// Places nodes inside their hosts, and those that are side by side in the direction of their relationships.
'use strict';

const { placeBoxes } = require('./boxes');

/** @typedef {{width: number, height: number, boxes: Page.Box[]}} Cluster Its boxes are placed from its own corner. */

/**
 * @param {Page.Node[]} nodes
 * @returns {{order: number[], hostOf: number[], depthOf: number[]}} Hosts come before their guests. One
 *   more node, after the last, stands for the page. A loop of hosts is cut.
 */
function hierarchyOf(nodes) {
  const page = nodes.length;
  const hostOf = nodes.map(({ host }) => host ?? page);
  const depthOf = [...nodes.map(() => -1), 0];
  const order = [page];
  for (let start = 0; start < page; start++) {
    const path = new Set();
    for (let at = start; depthOf[at] < 0; at = hostOf[at]) {
      if (path.add(at).has(hostOf[at])) hostOf[at] = page;
    }
    for (const at of Array.from(path).reverse()) {
      depthOf[at] = depthOf[hostOf[at]] + 1;
      order.push(at);
    }
  }
  return { order, hostOf, depthOf };
}

/**
 * Fills rows, so that the whole is somewhat wider than high.
 * @param {Cluster[]} clusters
 * @param {number} gap
 * @returns {Cluster}
 */
function shelve(clusters, gap) {
  const limit = Math.sqrt(2 * clusters.reduce((area, { width, height }) => area + (width + gap) * (height + gap), 0));
  const whole = { width: 0, height: 0, boxes: clusters.flatMap(({ boxes }) => boxes) };
  let [x, y] = [0, 0];
  for (const { width, height, boxes } of clusters) {
    if (x > 0 && x + width > limit) [x, y] = [0, whole.height + gap];
    for (const box of boxes) Object.assign(box, { x: box.x + x, y: box.y + y });
    whole.width = Math.max(whole.width, x + width);
    whole.height = Math.max(whole.height, y + height);
    x += width + gap;
  }
  return whole;
}

/**
 * @param {number[]} members Connected nodes with one host.
 * @param {Set<number>[]} sourcesOf
 * @param {Page.Box[]} boxOf
 * @returns {Cluster}
 */
function arrange(members, sourcesOf, boxOf) {
  const boxes = members.map((at) => boxOf[at]);
  const places = new Map(members.map((at, place) => [at, place]));
  // The extra width is room for the labels of relationships.
  const room = members.length > 1 ? 70 : 0;
  const sizes = boxes.map(({ width, height }) => ({ width: width + room, height }));
  const layout = placeBoxes(sizes, members.map((at) => Array.from(sourcesOf[at], (from) => places.get(from) ?? 0)), 24);
  const isStrip = Math.max(layout.width / layout.height, layout.height / layout.width) > 8 && members.length > 30;
  if (isStrip) return shelve(boxes.map((box) => ({ width: box.width, height: box.height, boxes: [box] })), 60);
  layout.boxes.forEach(({ x, y }, place) => Object.assign(boxes[place], { x, y }));
  return { width: layout.width - room, height: layout.height, boxes };
}

/**
 * @param {number[]} guests
 * @param {number[][]} neighboursOf
 * @returns {number[][]} The sets that links connect.
 */
function componentsOf(guests, neighboursOf) {
  const seen = new Set();
  return guests.flatMap((first) => {
    if (seen.has(first)) return [];
    const members = new Set([first]);
    for (const at of members) {
      seen.add(at);
      for (const neighbour of neighboursOf[at]) members.add(neighbour);
    }
    return [Array.from(members).sort((a, b) => a - b)];
  });
}

/**
 * @param {Page.Model} model
 * @param {{width: number, height: number}[]} labels The room that each node needs for itself.
 * @returns {Cluster & {order: number[], hostOf: number[]}}
 */
function nest({ nodes, links }, labels) {
  const padding = 12;
  const { order, hostOf, depthOf } = hierarchyOf(nodes);
  const boxes = [...labels, { width: 0, height: 0 }].map((size) => ({ x: 0, y: 0, ...size }));
  const guestsOf = boxes.map(() => /** @type {number[]} */ ([]));
  const neighboursOf = boxes.map(() => /** @type {number[]} */ ([]));
  const sourcesOf = boxes.map(() => new Set());
  hostOf.forEach((host, at) => guestsOf[host].push(at));
  for (let { from, to } of links) {
    while (hostOf[from] !== hostOf[to]) {
      if (depthOf[from] > depthOf[to]) from = hostOf[from];
      else to = hostOf[to];
    }
    if (from === to) continue;
    sourcesOf[to].add(from);
    neighboursOf[to].push(from);
    neighboursOf[from].push(to);
  }
  for (const at of order.toReversed()) {
    if (guestsOf[at].length === 0) continue;
    const clusters = componentsOf(guestsOf[at], neighboursOf).map((members) => arrange(members, sourcesOf, boxes));
    const inside = shelve(clusters, at === nodes.length ? 40 : padding);
    for (const box of inside.boxes) Object.assign(box, { x: box.x + padding, y: box.y + boxes[at].height });
    boxes[at].width = Math.max(boxes[at].width, inside.width + 2 * padding);
    boxes[at].height += inside.height + padding;
  }
  for (const at of order.slice(1)) Object.assign(boxes[at], { x: boxes[at].x + boxes[hostOf[at]].x, y: boxes[at].y + boxes[hostOf[at]].y });
  const { width, height } = boxes[nodes.length];
  return { width, height, boxes, order: order.slice(1), hostOf };
}

module.exports = { hierarchyOf, shelve, arrange, componentsOf, nest };
