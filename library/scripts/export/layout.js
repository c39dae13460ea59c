// Lays a directed graph out in columns, from left to right, in near linear time.
//
// A box keeps its row for itself up to its last successor, so its arrows run along
// that row and turn in the gap before their targets. No arrow crosses a box, and a
// long one costs no more than a short one.
//
// The page of tosca.visualize holds the text of these functions: export each, and
// keep nothing else at the top level.
'use strict';

/**
 * @typedef {{width: number, height: number}} Size
 * @typedef {Size & {x: number, y: number}} Box
 * @typedef {{from: number, to: number, points: number[][]}} Arrow
 * @typedef {Size & {boxes: Box[], arrows: Arrow[]}} Layout
 * @typedef {{above?: Row, below?: Row, holder: number, until: number, height: number, middle: number}} Row
 */

/**
 * @param {Size[]} sizes
 * @param {number[][]} before The boxes from which an arrow leads to each. One that closes a cycle is left out.
 * @param {number} gap The least space between boxes.
 * @returns {Layout}
 */
function layOut(sizes, before, gap) {
  const { columns, columnOf, sources } = assignColumns(before);
  const { rowOf, top } = assignRows(columns, columnOf, sources);
  sizes.forEach((size, at) => {
    rowOf[at].height = Math.max(rowOf[at].height, size.height);
  });
  let bottom = 0;
  for (let row = top.below; row !== undefined; row = row.below) {
    row.middle = bottom + Math.ceil(row.height / 2);
    bottom += row.height + gap;
  }
  /** @type {Box[]} */
  const boxes = sizes.map(({ width, height }, at) => ({ x: 0, y: rowOf[at].middle - height / 2, width, height }));
  /** @type {Arrow[]} */
  const arrows = [];
  const trackGap = 10;
  let right = 0;
  columns.forEach((column, index) => {
    const { trackOf, count } = assignTracks(column, sources, rowOf);
    const left = index === 0 ? 0 : right + gap + Math.max(1, count) * trackGap;
    const width = column.reduce((widest, at) => Math.max(widest, sizes[at].width), 0);
    for (const to of column) {
      const box = boxes[to];
      box.x = left + Math.floor((width - box.width) / 2);
      const turn = right + Math.ceil(gap / 2) + (trackOf.get(to) ?? 0) * trackGap;
      for (const from of sources[to]) {
        const start = [boxes[from].x + boxes[from].width, rowOf[from].middle];
        const end = [box.x, rowOf[to].middle];
        arrows.push({ from, to, points: start[1] === end[1] ? [start, end] : [start, [turn, start[1]], [turn, end[1]], end] });
      }
    }
    right = left + width;
  });
  return { boxes, arrows, width: right, height: Math.max(0, bottom - gap) };
}

/**
 * Puts each box one column to the right of its last predecessor.
 * @param {number[][]} before
 * @returns {{columns: number[][], columnOf: number[], sources: number[][]}} `sources` is `before` without cycles.
 */
function assignColumns(before) {
  const UNSEEN = -2;
  const OPEN = -1;
  const columnOf = before.map(() => UNSEEN);
  const visited = new Int32Array(before.length);
  const sources = before.slice();
  /** @type {number[][]} */
  const columns = [];
  for (let root = 0; root < before.length; root++) {
    const path = columnOf[root] === UNSEEN ? [root] : [];
    while (path.length > 0) {
      const at = path[path.length - 1];
      columnOf[at] = OPEN;
      if (visited[at] < before[at].length) {
        const next = before[at][visited[at]++];
        if (columnOf[next] === UNSEEN) path.push(next);
        continue;
      }
      sources[at] = before[at].filter((from) => columnOf[from] !== OPEN);
      columnOf[at] = sources[at].reduce((column, from) => Math.max(column, columnOf[from] + 1), 0);
      columns[columnOf[at]] ??= [];
      columns[columnOf[at]].push(at);
      path.pop();
    }
  }
  return { columns, columnOf, sources };
}

/**
 * Rows are a linked list, so that a branch can get a new one right below the box that it leaves.
 * @param {number[][]} columns
 * @param {number[]} columnOf
 * @param {number[][]} sources
 * @returns {{rowOf: Row[], top: Row}} `top` is above the first row.
 */
function assignRows(columns, columnOf, sources) {
  const lastUse = columnOf.slice();
  sources.forEach((list, to) => {
    for (const from of list) lastUse[from] = Math.max(lastUse[from], columnOf[to]);
  });
  /** @type {Row} */
  const top = { holder: -1, until: Infinity, height: 0, middle: 0 };
  const rowOf = columnOf.map(() => top);
  /** @type {(at: number, row: Row) => void} */
  const take = (at, row) => {
    rowOf[at] = row;
    row.holder = at;
    row.until = lastUse[at];
  };
  /** @type {Map<number, Row>} */
  const lastBranch = new Map();
  columns.forEach((column, index) => {
    for (const at of column) {
      const straight = sources[at].find((from) => rowOf[from].holder === from && lastUse[from] === index);
      if (straight !== undefined) take(at, rowOf[straight]);
    }
    for (const at of column) {
      if (rowOf[at] !== top) continue;
      const from = sources[at].find((source) => columnOf[source] === index - 1) ?? -1;
      const row = freeRowNear(lastBranch.get(from) ?? rowOf[from] ?? top, index);
      lastBranch.set(from, row);
      take(at, row);
    }
  });
  return { rowOf, top };
}

/**
 * @param {Row} row
 * @param {number} column
 * @returns {Row} A row close by that is free in the column, else a new one below.
 */
function freeRowNear(row, column) {
  const reach = 3;
  let { above, below } = row;
  for (let distance = 0; distance < reach; distance++) {
    if (below !== undefined && below.until < column) return below;
    if (above !== undefined && above.until < column) return above;
    below = below?.below;
    above = above?.above;
  }
  const added = { above: row, below: row.below, holder: -1, until: -1, height: 0, middle: 0 };
  if (row.below !== undefined) row.below.above = added;
  row.below = added;
  return added;
}

/**
 * Keeps apart the upright parts of the arrows into a column. Those into one box share a
 * track, as do those that are the only ones into their boxes and come from one box.
 * @param {number[]} column
 * @param {number[][]} sources
 * @param {Row[]} rowOf
 * @returns {{trackOf: Map<number, number>, count: number}}
 */
function assignTracks(column, sources, rowOf) {
  const mostTracks = 16;
  /** @type {Map<number, {top: number, bottom: number, targets: number[]}>} */
  const bundles = new Map();
  for (const to of column) {
    if (sources[to].every((from) => rowOf[from] === rowOf[to])) continue;
    const key = sources[to].length === 1 ? sources[to][0] : to;
    const bundle = bundles.get(key) ?? { top: Infinity, bottom: -Infinity, targets: [] };
    bundles.set(key, bundle);
    bundle.targets.push(to);
    for (const at of sources[to].concat(to)) {
      bundle.top = Math.min(bundle.top, rowOf[at].middle);
      bundle.bottom = Math.max(bundle.bottom, rowOf[at].middle);
    }
  }
  /** @type {number[]} */
  const bottoms = [];
  const trackOf = new Map();
  for (const bundle of Array.from(bundles.values()).sort((a, b) => a.top - b.top)) {
    let track = bottoms.findIndex((bottom) => bottom < bundle.top);
    if (track < 0) track = bottoms.length < mostTracks ? bottoms.length : bottoms.indexOf(Math.min(...bottoms));
    bottoms[track] = Math.max(bottoms[track] ?? 0, bundle.bottom);
    for (const to of bundle.targets) trackOf.set(to, track);
  }
  return { trackOf, count: bottoms.length };
}

module.exports = { layOut, assignColumns, assignRows, freeRowNear, assignTracks };
