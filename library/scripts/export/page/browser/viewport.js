// Which part of the diagram is seen, and how large.
'use strict';

const SCALES = { least: 0.001, most: 4, largestFit: 1.25, readable: 1, legible: 0.75, withText: 0.33 };
const MARGIN = 16;

class Viewport {
  /**
   * @param {Element} canvas
   * @param {Element} scene
   * @param {() => void} refit Called when the canvas has changed its size.
   */
  constructor(canvas, scene, refit) {
    this.canvas = canvas;
    this.scene = scene;
    this.x = 0;
    this.y = 0;
    this.scale = 1;
    /** Whether the reader has chosen what is seen. */
    this.isMoved = false;
    let size = canvas.getBoundingClientRect();
    new ResizeObserver(() => {
      const old = size;
      size = canvas.getBoundingClientRect();
      if (size.width === 0 || (size.width === old.width && size.height === old.height)) return;
      if (!this.isMoved || old.width === 0) return refit();
      this.pan((size.width - old.width) / 2, (size.height - old.height) / 2);
      this.zoom(size.width / old.width);
    }).observe(canvas);
  }

  apply() {
    this.scene.setAttribute('transform', `translate(${this.x} ${this.y}) scale(${this.scale})`);
    // Text too small to read is most of the cost of drawing.
    this.scene.classList.toggle('far', this.scale < SCALES.withText);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.x += right;
    this.y += down;
    this.isMoved = true;
    this.apply();
  }

  /**
   * @param {number} factor
   * @param {Page.Point} [fixed] The point of the window that stays, by default the canvas's middle.
   */
  zoom(factor, fixed) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const [x, y] = this.pointAt(fixed ?? [left + width / 2, top + height / 2]);
    const old = this.scale;
    this.scale = Math.min(SCALES.most, Math.max(SCALES.least, old * factor));
    this.pan(x * (old - this.scale), y * (old - this.scale));
  }

  /**
   * @param {Page.Point} point In the window.
   * @returns {Page.Point} In the diagram.
   */
  pointAt([x, y]) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(x - left - this.x) / this.scale, (y - top - this.y) / this.scale];
  }

  /**
   * Centres a box, or shows its corner if it is too large at the least scale.
   * @param {Page.Box} box
   * @param {number} least
   * @param {number} [most]
   */
  show(box, least, most = SCALES.largestFit) {
    const { width, height } = this.canvas.getBoundingClientRect();
    this.scale = Math.max(least, SCALES.least, Math.min(most, (width - 2 * MARGIN) / box.width, (height - 2 * MARGIN) / box.height));
    this.x = Math.max(MARGIN, (width - box.width * this.scale) / 2) - box.x * this.scale;
    this.y = Math.max(MARGIN, (height - box.height * this.scale) / 2) - box.y * this.scale;
    this.isMoved = false;
    this.apply();
  }

  /**
   * Moves only if the box cannot be seen or read.
   * @param {Page.Box} box
   */
  reveal(box) {
    const { width, height } = this.canvas.getBoundingClientRect();
    const [left, top] = [box.x * this.scale + this.x, box.y * this.scale + this.y];
    const isInside = left >= 0 && top >= 0 && left + box.width * this.scale <= width && top + box.height * this.scale <= height;
    if (!isInside || this.scale < SCALES.legible) this.show(box, SCALES.legible, Math.max(this.scale, SCALES.readable));
  }
}

module.exports = { SCALES, MARGIN, Viewport };
