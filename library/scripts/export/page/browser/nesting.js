// Places boxes inside their parents, and those that are side by side in the direction of their arrows.
'use strict';

const { placeBoxes, placeDownward } = require('./boxes');
const { CELL, snapped } = require('./grid');

/**
 * @typedef {Page.Size & {boxes: Page.Box[]}} Cluster Its boxes are placed from its own corner.
 * @typedef {{from: number, to: number, labelWidth: number}} Tie An arrow between two boxes.
 * @typedef {object} Ties What the arrows ask of the boxes. One between the guests of two hosts counts for the hosts.
 * @property {Set<number>[]} sourcesOf
 * @property {number[][]} neighboursOf
 * @property {number[]} roomOf The width that the labels of a box's arrows need beside it.
 * @property {Set<number>} crossed The parents in which an arrow runs.
 */

/** The usual room for a diagram. What is wider may run from the top down. */
const WINDOW = { width: 900, height: 600 };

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
 * @param {number[]} members Connected boxes with one parent.
 * @param {Ties} ties
 * @param {Page.Box[]} boxOf
 * @returns {Cluster}
 */
function arrange(members, { sourcesOf, roomOf }, boxOf) {
  const boxes = members.map((at) => boxOf[at]);
  if (members.length === 1) return { width: boxes[0].width, height: boxes[0].height, boxes };
  const places = new Map(members.map((at, place) => [at, place]));
  const before = members.map((at) => Array.from(sourcesOf[at], (from) => places.get(from) ?? 0));
  const across = placeBoxes(members.map((at) => ({ width: boxOf[at].width + roomOf[at] - CELL, height: boxOf[at].height })), before, 3 * CELL);
  const downward = across.width > WINDOW.width ? placeDownward(boxes, before, 4 * CELL) : across;
  /** @type {(size: Page.Size) => number} */
  const windowsFor = ({ width, height }) => Math.max(width / WINDOW.width, height / WINDOW.height);
  const layout = windowsFor(downward) < windowsFor(across) ? downward : across;
  const isStrip = Math.max(layout.width / layout.height, layout.height / layout.width) > 4 && members.length > 16;
  if (isStrip) return shelve(boxes.map((box) => ({ width: box.width, height: box.height, boxes: [box] })), 5 * CELL);
  const cluster = { width: 0, height: 0, boxes };
  layout.boxes.forEach(({ x, y }, place) => {
    const box = Object.assign(boxes[place], { x: snapped(x), y: snapped(y) });
    cluster.width = Math.max(cluster.width, box.x + box.width);
    cluster.height = Math.max(cluster.height, box.y + box.height);
  });
  return cluster;
}

/**
 * @param {number[]} guests
 * @param {number[][]} neighboursOf
 * @returns {number[][]} The sets that arrows connect.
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
 * @param {number[]} parents
 * @param {Tie[]} arrows
 * @returns {Ties}
 */
function tiesOf(parents, arrows) {
  /** @type {Ties} */
  const ties = { sourcesOf: parents.map(() => new Set()), neighboursOf: parents.map(() => []), roomOf: parents.map(() => 0), crossed: new Set() };
  for (let { from, to, labelWidth } of arrows) {
    ties.crossed.add(parents[from]).add(parents[to]);
    // A parent comes before its guests, so the later of two parents is not around the other.
    while (parents[from] !== parents[to]) {
      if (parents[from] > parents[to]) from = parents[from];
      else to = parents[to];
      ties.crossed.add(parents[from]).add(parents[to]);
    }
    if (from === to) continue;
    ties.sourcesOf[to].add(from);
    ties.neighboursOf[to].push(from);
    ties.neighboursOf[from].push(to);
    ties.roomOf[from] = Math.max(ties.roomOf[from], labelWidth);
  }
  return ties;
}

/**
 * @param {number[]} parents The position of each box's parent, which is an earlier one, or -1.
 * @param {Page.Size[]} sizes The room that each box needs for itself, in whole cells.
 * @param {Tie[]} arrows
 * @returns {Cluster} On the grid, with a margin for arrows.
 */
function nest(parents, sizes, arrows) {
  const ties = tiesOf(parents, arrows);
  const boxes = sizes.map((size) => ({ x: 0, y: 0, ...size }));
  const page = { x: 0, y: 0, width: 0, height: 3 * CELL };
  const guestsOf = Map.groupBy(parents.keys(), (at) => parents[at]);
  for (const [at, guests] of Array.from(guestsOf).sort(([a], [b]) => b - a)) {
    const holder = boxes[at] ?? page;
    const padding = CELL * (at < 0 ? 3 : ties.crossed.has(at) ? 2 : 1);
    const inside = shelve(componentsOf(guests, ties.neighboursOf).map((members) => arrange(members, ties, boxes)), padding);
    for (const box of inside.boxes) Object.assign(box, { x: box.x + padding, y: box.y + holder.height });
    holder.width = Math.max(holder.width, inside.width + 2 * padding);
    holder.height += inside.height + padding;
  }
  boxes.forEach((box, at) => {
    const { x, y } = boxes[parents[at]] ?? page;
    Object.assign(box, { x: box.x + x, y: box.y + y });
  });
  return { width: page.width, height: page.height, boxes };
}

module.exports = { WINDOW, shelve, arrange, componentsOf, tiesOf, nest };
