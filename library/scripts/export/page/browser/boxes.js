// Lays out any directed graph, as boxes and arrows.
'use strict';

const { layOut } = require('../../layout');

/**
 * @param {number[][]} before
 * @returns {number[]} Each box after its predecessors, except where one closes a cycle.
 */
function forwardOrder(before) {
  const isSeen = before.map(() => false);
  const visited = before.map(() => 0);
  /** @type {number[]} */
  const order = [];
  for (let root = 0; root < before.length; root++) {
    const path = isSeen[root] ? [] : [root];
    while (path.length > 0) {
      const at = path[path.length - 1];
      isSeen[at] = true;
      const next = before[at][visited[at]++];
      if (next === undefined) order.push(path.splice(-1)[0]);
      else if (!isSeen[next]) path.push(next);
    }
  }
  return order;
}

/**
 * @param {Page.Size[]} sizes
 * @param {number[][]} before The boxes from which an arrow leads to each. One that closes a cycle is left out.
 * @param {number} gap
 * @returns {{width: number, height: number, boxes: Page.Box[], arrows: {from: number, to: number, points: Page.Point[]}[]}}
 */
function placeBoxes(sizes, before, gap) {
  const order = forwardOrder(before);
  const rankOf = new Int32Array(order.length);
  order.forEach((at, rank) => {
    rankOf[at] = rank;
  });
  const sources = order.map((at, rank) => before[at].map((from) => rankOf[from]).filter((from) => from < rank));
  const starts = [0];
  for (const list of sources) starts.push(starts[starts.length - 1] + list.length);
  const layout = layOut(order.map((at) => sizes[at].width), order.map((at) => sizes[at].height), { starts, items: sources.flat() }, gap);
  const { lefts, middles, turns } = layout;
  const boxes = sizes.map(({ width, height }, at) => ({ x: lefts[rankOf[at]], y: middles[rankOf[at]] - height / 2, width, height }));
  const arrows = Array.from(layout.order).flatMap((to) => sources[to].map((from) => {
    const corners = middles[from] === middles[to] ? [] : [[turns[to], middles[from]], [turns[to], middles[to]]];
    const points = [[lefts[from] + sizes[order[from]].width, middles[from]], ...corners, [lefts[to], middles[to]]];
    return { from: order[from], to: order[to], points: /** @type {Page.Point[]} */ (points) };
  }));
  return { width: layout.width, height: layout.height, boxes, arrows };
}

/** @type {typeof placeBoxes} From the top down, in place of from left to right. */
function placeDownward(sizes, before, gap) {
  const mirrored = placeBoxes(sizes.map(({ width, height }) => ({ width: height, height: width })), before, gap);
  const boxes = mirrored.boxes.map(({ x, y, width, height }) => ({ x: y, y: x, width: height, height: width }));
  const arrows = mirrored.arrows.map((arrow) => ({ ...arrow, points: arrow.points.map(([x, y]) => /** @type {Page.Point} */ ([y, x])) }));
  return { width: mirrored.height, height: mirrored.width, boxes, arrows };
}

module.exports = { forwardOrder, placeBoxes, placeDownward };
