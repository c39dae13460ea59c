// The grid that the topology is drawn on. Borders run between its cells, and arrows through their middles.
'use strict';

const CELL = 12;
/** What a cell can hold, as bits. A name takes the whole of a box that has no guests. */
const USES = { across: 1, upright: 2, name: 4, label: 8 };

/**
 * @param {number} length
 * @returns {number} Rounded up to whole cells.
 */
function snapped(length) {
  return Math.ceil(length / CELL) * CELL;
}

class Grid {
  /**
   * @param {Page.Size & {boxes: Page.Box[]}} layout A box comes after those around it.
   * @param {Page.Box[]} names
   */
  constructor({ width, height, boxes }, names) {
    this.columns = width / CELL;
    this.size = (this.columns * height) / CELL;
    /** The innermost box at each cell, or -1. */
    this.owners = new Int32Array(this.size).fill(-1);
    this.uses = new Uint8Array(this.size);
    boxes.forEach((box, at) => this.paint(this.owners, box, at));
    for (const box of names) this.paint(this.uses, box, USES.name);
    // The rim is closed, so that no step leaves the grid.
    for (const x of [0, width - CELL]) this.paint(this.uses, { x, y: 0, width: CELL, height }, USES.name);
    for (const y of [0, height - CELL]) this.paint(this.uses, { x: 0, y, width, height: CELL }, USES.name);
  }

  /**
   * @param {Int32Array | Uint8Array} layer
   * @param {Page.Box} box
   * @param {number} value
   */
  paint(layer, { x, y, width, height }, value) {
    for (let top = y; top < y + height; top += CELL) layer.fill(value, this.cellAt(x, top), this.cellAt(x, top) + width / CELL);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {number}
   */
  cellAt(x, y) {
    return Math.floor(y / CELL) * this.columns + Math.floor(x / CELL);
  }

  /**
   * @param {number} cell
   * @returns {Page.Point}
   */
  middleOf(cell) {
    return [((cell % this.columns) + 0.5) * CELL, (Math.floor(cell / this.columns) + 0.5) * CELL];
  }
}

module.exports = { CELL, USES, snapped, Grid };
