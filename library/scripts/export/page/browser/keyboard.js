// Lets the keyboard do in the diagram all that a pointer does.
'use strict';

/** @type {Record<string, Page.Point>} */
const DIRECTIONS = { ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowUp: [0, -1] };

/**
 * @param {Page.Shape[]} shapes
 * @param {Page.Shape} from
 * @param {Page.Point} direction
 * @returns {Page.Shape} The one whose name is next in that direction, if there is one.
 */
function shapeTowards(shapes, from, [right, down]) {
  let best = { shape: from, distance: Infinity };
  for (const shape of shapes) {
    const [x, y] = [shape.box.x - from.box.x, shape.box.y - from.box.y];
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    if (ahead > 0 && ahead + 3 * aside < best.distance) best = { shape, distance: ahead + 3 * aside };
  }
  return best.shape;
}

/**
 * @param {Page.Shape[]} shapes
 * @param {number} at The position of the one that has the focus, or -1.
 * @param {string} key
 * @returns {Page.Shape | undefined} Undefined if the key moves nothing.
 */
function shapeAfterKey(shapes, at, key) {
  if (key in DIRECTIONS) return at < 0 ? (shapes.find(({ element }) => element.matches('.selected')) ?? shapes[0]) : shapeTowards(shapes, shapes[at], DIRECTIONS[key]);
  return { Home: shapes[0], End: shapes.at(-1), PageDown: shapes[(at + 1) % shapes.length], PageUp: shapes.at(Math.max(at, 0) - 1) }[key];
}

/**
 * @param {HTMLElement} canvas
 * @param {{viewport: InstanceType<typeof import('./viewport').Viewport>, drawing?: Page.Drawing, fit: () => void}} diagram
 * @param {(key: string | undefined) => void} onSelect
 */
function listenToKeys(canvas, diagram, onSelect) {
  canvas.addEventListener('keydown', (event) => {
    const { viewport, drawing: { shapes = [] } = {} } = diagram;
    const { key } = event;
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const at = shapes.findIndex(({ element }) => element === event.target);
    const next = shapeAfterKey(shapes, at, key);
    if (event.shiftKey && key in DIRECTIONS) viewport.pan(-80 * DIRECTIONS[key][0], -80 * DIRECTIONS[key][1]);
    else if (next !== undefined) {
      viewport.reveal(next.box);
      next.element.focus({ preventScroll: true });
    } else if ((key === 'Enter' || key === ' ') && at >= 0) onSelect(shapes[at].key);
    else if (key === 'Escape') onSelect(undefined);
    else if (key === '+' || key === '=') viewport.zoom(1.5);
    else if (key === '-') viewport.zoom(1 / 1.5);
    else if (key === '0') diagram.fit();
    else return;
    event.preventDefault();
  });
}

module.exports = { DIRECTIONS, shapeTowards, shapeAfterKey, listenToKeys };
