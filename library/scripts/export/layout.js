// Lays a directed graph out in columns, from left to right, in near linear time.
//
// A box keeps its row for itself up to its last successor, so its arrows run along
// that row and turn in the gap before their targets. No arrow crosses a box, and a
// long one costs no more than a short one.
//
// Boxes and rows are numbers, and all about them is in flat arrays: there can be a million.
// The page of tosca.visualize holds the text of these functions: export each, and
// keep nothing else at the top level.
'use strict';

/**
 * @typedef {{starts: ArrayLike<number>, items: ArrayLike<number>}} Sources For each box, the earlier ones from which an arrow leads to it, as in lists.js.
 * @typedef {object} Columns
 * @property {Int32Array} columnOf
 * @property {Int32Array} lastUse The column of each box's last successor, or else its own.
 * @property {Int32Array} order The boxes, column by column.
 * @property {number[]} ends Where each column ends in `order`.
 * @typedef {object} Rows Linked, so that a branch can get a new row right below the box that it leaves.
 * @property {Int32Array} above
 * @property {Int32Array} below
 * @property {Int32Array} until The last column in which a row is taken.
 * @property {number} count Rows 0 and 1 are never free: they stand above and below all others.
 * @typedef {object} Layout An arrow leaves the right of a box at its middle, and if it must, goes up or down at its target's turn.
 * @property {Int32Array} lefts
 * @property {Int32Array} middles
 * @property {Int32Array} turns
 * @property {Int32Array} order The boxes from left to right.
 * @property {number} width
 * @property {number} height
 */

/**
 * @param {ArrayLike<number>} widths
 * @param {ArrayLike<number>} heights
 * @param {Sources} sources
 * @param {number} gap The least space between boxes.
 * @param {number} [margin] The space to the left and above, which the width and the height include.
 * @returns {Layout}
 */
function layOut(widths, heights, sources, gap, margin = 0) {
  const trackGap = 10;
  const columns = assignColumns(sources);
  const { order, ends } = columns;
  const { middles, height } = stackRows(assignRows(columns, sources), heights, gap, margin);
  const { trackOf, trackCounts } = assignTracks(columns, sources, middles);
  const lefts = new Int32Array(widths.length);
  const turns = new Int32Array(widths.length);
  const firstTurn = Math.ceil(gap / 2);
  let right = 0;
  for (let column = 0, start = 0, count = ends.length; column < count; start = ends[column++]) {
    const end = ends[column];
    const left = column === 0 ? margin : right + gap + (trackCounts[column] || 1) * trackGap;
    let widest = 0;
    for (let place = start; place < end; place++) {
      const width = widths[order[place]];
      if (width > widest) widest = width;
    }
    for (let place = start; place < end; place++) {
      const box = order[place];
      lefts[box] = left + ((widest - widths[box]) >> 1);
      turns[box] = right + firstTurn + trackOf[box] * trackGap;
    }
    right = left + widest;
  }
  return { lefts, middles, turns, order, width: right, height };
}

/**
 * Puts each box one column to the right of its last predecessor.
 * @param {Sources} sources
 * @returns {Columns}
 */
function assignColumns({ starts, items }) {
  const count = starts.length - 1;
  const columnOf = new Int32Array(count);
  const lastUse = new Int32Array(count);
  /** @type {number[]} */
  const sizes = [];
  for (let box = 0; box < count; box++) {
    const start = starts[box];
    const end = starts[box + 1];
    let column = 0;
    for (let at = start; at < end; at++) {
      const earlier = columnOf[items[at]];
      if (earlier >= column) column = earlier + 1;
    }
    for (let at = start; at < end; at++) if (lastUse[items[at]] < column) lastUse[items[at]] = column;
    columnOf[box] = column;
    lastUse[box] = column;
    sizes[column] = (sizes[column] ?? 0) + 1;
  }
  // Each column's end moves on from its start as it is filled.
  const ends = [0];
  for (let column = 1; column < sizes.length; column++) ends[column] = ends[column - 1] + sizes[column - 1];
  const order = new Int32Array(count);
  for (let box = 0; box < count; box++) order[ends[columnOf[box]]++] = box;
  return { columnOf, lastUse, order, ends };
}

/**
 * A box goes straight on in the row of a source that needs it no longer, or else branches off near one.
 * @param {Columns} columns
 * @param {Sources} sources
 * @returns {{rows: Rows, rowOf: Int32Array}}
 */
function assignRows({ columnOf, lastUse, order, ends }, { starts, items }) {
  const count = order.length;
  const until = new Int32Array(count + 2).fill(count, 0, 2);
  const rows = { above: new Int32Array(count + 2), below: new Int32Array(count + 2).fill(1, 0, 2), until, count: 2 };
  const holders = new Int32Array(count + 2);
  const rowOf = new Int32Array(count + 1);
  // One more box, in row 0, is the source of those that have none.
  const lastBranch = new Int32Array(count + 1);
  const branches = new Int32Array(count);
  for (let column = 0, place = 0, columnCount = ends.length; column < columnCount; column++) {
    let branchCount = 0;
    for (const end = ends[column]; place < end; place++) {
      const box = order[place];
      let row = 0;
      for (let at = starts[box], last = starts[box + 1]; at < last && row === 0; at++) {
        const from = items[at];
        if (lastUse[from] === column && holders[rowOf[from]] === from) row = rowOf[from];
      }
      if (row === 0) {
        branches[branchCount++] = box;
        continue;
      }
      rowOf[box] = row;
      holders[row] = box;
      until[row] = lastUse[box];
    }
    for (let branch = 0; branch < branchCount; branch++) {
      const box = branches[branch];
      let at = starts[box];
      while (column > 0 && columnOf[items[at]] !== column - 1) at++;
      const from = column > 0 ? items[at] : count;
      const row = freeRowNear(rows, lastBranch[from] || rowOf[from], column);
      lastBranch[from] = row;
      rowOf[box] = row;
      holders[row] = box;
      until[row] = lastUse[box];
    }
  }
  return { rows, rowOf };
}

/**
 * @param {Rows} rows
 * @param {number} row
 * @param {number} column
 * @returns {number} A row close by that is free in the column, else a new one below.
 */
function freeRowNear(rows, row, column) {
  const reach = 3;
  const { above, below, until } = rows;
  for (let distance = 0, upper = row, lower = row; distance < reach; distance++) {
    lower = below[lower];
    if (until[lower] < column) return lower;
    upper = above[upper];
    if (until[upper] < column) return upper;
  }
  const added = rows.count++;
  above[added] = row;
  below[added] = below[row];
  above[below[row]] = added;
  below[row] = added;
  return added;
}

/**
 * @param {{rows: Rows, rowOf: Int32Array}} assigned
 * @param {ArrayLike<number>} heights
 * @param {number} gap
 * @param {number} margin
 * @returns {{middles: Int32Array, height: number}} The middle of each box, and the height of all.
 */
function stackRows({ rows, rowOf }, heights, gap, margin) {
  const { below } = rows;
  const count = heights.length;
  const rowHeights = new Int32Array(rows.count);
  for (let box = 0; box < count; box++) if (heights[box] > rowHeights[rowOf[box]]) rowHeights[rowOf[box]] = heights[box];
  const rowMiddles = new Int32Array(rows.count);
  let bottom = margin;
  for (let row = below[0]; row !== 1; row = below[row]) {
    rowMiddles[row] = bottom + ((rowHeights[row] + 1) >> 1);
    bottom += rowHeights[row] + gap;
  }
  const middles = new Int32Array(count);
  for (let box = 0; box < count; box++) middles[box] = rowMiddles[rowOf[box]];
  return { middles, height: Math.max(0, bottom - gap) };
}

/**
 * Keeps apart the upright parts of the arrows into each column. Those into one box are a bundle,
 * which shares a track, as are those that are the only ones into their boxes and come from one box.
 * @param {Columns} columns
 * @param {Sources} sources
 * @param {Int32Array} middles
 * @returns {{trackOf: Int32Array, trackCounts: Int32Array}} By box, and by column.
 */
function assignTracks({ order, ends }, { starts, items }, middles) {
  const trackOf = new Int32Array(order.length);
  const trackCounts = new Int32Array(ends.length);
  // Bundles are numbered through all columns, from 1. One is found by its only source, or else by its target.
  const bundleAt = new Int32Array(order.length);
  const bundleOf = new Int32Array(order.length);
  const tops = [0];
  const bottoms = [0];
  for (let column = 1, first = 1, count = ends.length; column < count; column++) {
    const end = ends[column];
    let next = first;
    for (let place = ends[column - 1]; place < end; place++) {
      const box = order[place];
      const start = starts[box];
      const last = starts[box + 1];
      let top = middles[box];
      let bottom = top;
      for (let at = start; at < last; at++) {
        const middle = middles[items[at]];
        if (middle < top) top = middle;
        if (middle > bottom) bottom = middle;
      }
      if (top === bottom) continue;
      const key = last - start === 1 ? items[start] : box;
      if (bundleAt[key] < first) bundleAt[key] = next++;
      const bundle = bundleAt[key];
      bundleOf[box] = bundle;
      tops[bundle] = Math.min(top, tops[bundle] ?? top);
      bottoms[bundle] = Math.max(bottom, bottoms[bundle] ?? bottom);
    }
    if (next - first > 1) {
      const { tracks, trackCount } = shareTracks(tops.slice(first), bottoms.slice(first));
      for (let place = ends[column - 1]; place < end; place++) trackOf[order[place]] = tracks[bundleOf[order[place]] - first] ?? 0;
      trackCounts[column] = trackCount;
    }
    first = next;
  }
  return { trackOf, trackCounts };
}

/**
 * From the top down, each bundle takes the first track that is free, or else the one that is free soonest.
 * @param {number[]} tops
 * @param {number[]} bottoms
 * @returns {{tracks: Int32Array, trackCount: number}}
 */
function shareTracks(tops, bottoms) {
  const mostTracks = 16;
  const count = tops.length;
  // A number that holds both the top and the bundle sorts with no function to call.
  const sorted = Float64Array.from(tops.map((top, bundle) => top * count + bundle)).sort();
  const tracks = new Int32Array(count);
  /** @type {number[]} */
  const taken = [];
  for (let at = 0; at < count; at++) {
    const bundle = sorted[at] % count;
    const top = tops[bundle];
    let track = 0;
    while (taken[track] >= top) track++;
    if (track === mostTracks) track = taken.indexOf(Math.min(...taken));
    taken[track] = Math.max(taken[track] ?? 0, bottoms[bundle]);
    tracks[bundle] = track;
  }
  return { tracks, trackCount: taken.length };
}

module.exports = { layOut, assignColumns, assignRows, freeRowNear, stackRows, assignTracks, shareTracks };
