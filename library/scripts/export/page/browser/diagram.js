// Shows a drawing with its legend, and lights up the selection in it.
'use strict';

const { byID, fill, visible } = require('./elements');
const { keyAt, listenToGestures } = require('./gestures');
const { listenToKeys } = require('./keyboard');
const { legendEntry } = require('./shapes');
const { MARGIN, SCALES, Viewport } = require('./viewport');

class Diagram {
  /** @param {(key: string | undefined) => void} onSelect */
  constructor(onSelect) {
    this.canvas = byID('canvas');
    /** @type {Page.Drawing | undefined} */
    this.drawing = undefined;
    /** @type {Page.Item | undefined} */
    this.selected = undefined;
    /** Whether the viewport has left the whole to show the selection. */
    this.isCloseUp = false;
    this.viewport = new Viewport(this.canvas, byID('scene'), () => {
      const wasCloseUp = this.isCloseUp;
      this.fitReadably();
      if (wasCloseUp) this.reveal();
    });
    listenToGestures(this.canvas, this.viewport, (point) => this.drawing && onSelect(keyAt(this.drawing, this.viewport, point)));
    listenToKeys(this.canvas, this, onSelect);
    // A screen reader presses a button with no pointer.
    this.canvas.addEventListener('click', ({ detail, target }) => {
      const shape = this.drawing?.shapes.find(({ element }) => element.contains(/** @type {Node} */ (target)));
      if (detail === 0 && shape !== undefined) onSelect(shape.key);
    });
    byID('smaller').addEventListener('click', () => this.viewport.zoom(1 / 1.5));
    byID('larger').addEventListener('click', () => this.viewport.zoom(1.5));
    byID('fit').addEventListener('click', () => this.fit());
  }

  /** @param {number} [leastScale] */
  fit(leastScale = 0) {
    this.isCloseUp = false;
    this.viewport.show({ x: 0, y: 0, width: this.drawing?.width ?? 0, height: this.drawing?.height ?? 0 }, leastScale);
  }

  /** A drawing may be a little smaller than it asks for, if its whole width can then be seen. */
  fitReadably() {
    const { width = 0, leastScale = 0 } = this.drawing ?? {};
    const fitting = (this.canvas.getBoundingClientRect().width - 2 * MARGIN) / width;
    this.fit(Math.min(leastScale, Math.max(SCALES.legible, fitting)));
  }

  /** Brings the selection into view, or else what went wrong. For a link that is where it starts. */
  reveal() {
    const keys = [this.selected?.key ?? this.drawing?.trouble, ...(this.selected?.neighbours?.() ?? []).slice(0, 1)];
    const shape = keys.map((key) => this.drawing?.shapes.find((own) => own.key === key)).find(Boolean);
    if (shape === undefined) return;
    const { x, y, scale } = this.viewport;
    this.viewport.reveal(shape.box);
    this.isCloseUp ||= x !== this.viewport.x || y !== this.viewport.y || scale !== this.viewport.scale;
  }

  /**
   * @param {Page.Drawing} drawing
   * @param {string} label
   */
  show(drawing, label) {
    fill(byID('notice'), drawing.notice);
    if (drawing === this.drawing) return;
    this.drawing = drawing;
    const isTable = drawing.element instanceof HTMLElement;
    this.canvas.toggleAttribute('hidden', isTable);
    this.canvas.setAttribute('aria-label', visible(label));
    byID('zoom').hidden = isTable;
    byID('overview').hidden = !isTable;
    fill(byID('overview'), [isTable && drawing.element]);
    fill(byID('scene'), [!isTable && drawing.element]);
    fill(byID('legend'), drawing.legend.map(legendEntry));
    if (!isTable) this.fitReadably();
  }

  /**
   * @param {Page.Item | undefined} selected
   * @param {string[] | undefined} found The keys of the matches, during a search.
   */
  highlight(selected, found) {
    if (this.drawing === undefined) return;
    const { element: whole, shapes, arrows, chain: longest = [] } = this.drawing;
    this.selected = selected;
    const [matches, near] = [new Set(found), new Set(selected?.neighbours?.())];
    const chain = new Map((selected?.chain?.() ?? longest).map((key, at) => [key, at]));
    /** @type {(element: Element, classes: Record<string, boolean>) => void} */
    const set = (element, classes) => Object.entries(classes).forEach(([name, isOn]) => element.classList.toggle(name, isOn));
    whole.classList.toggle('searching', found !== undefined);
    for (const { key, element } of shapes) {
      set(element, { selected: key === selected?.key, near: near.has(key), found: matches.has(key), chain: chain.has(key) });
      element.setAttribute('aria-pressed', String(key === selected?.key));
    }
    for (const { key, from, to, element } of arrows) {
      const isOnChain = (chain.get(from) ?? -2) + 1 === chain.get(to);
      // A plan's arrow has the key of the step that it leads to.
      const isOwn = key !== to;
      set(element, { selected: isOwn && key === selected?.key, near: from === selected?.key || to === selected?.key, found: isOwn && matches.has(key), chain: isOnChain });
    }
    // Arrows can share a stretch, where the last one hides the others.
    for (const kind of ['chain', 'near', 'selected']) for (const line of whole.querySelectorAll(`.line.${kind}`)) line.parentNode?.append(line);
  }
}

module.exports = { Diagram };
