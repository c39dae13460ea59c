// Lets a mouse, a touchpad or fingers pan, zoom and select.
'use strict';

/** How far beside an arrow a click still means it, in pixels of the window. */
const ARROW_REACH = 12;

/**
 * @param {HTMLElement} canvas
 * @param {InstanceType<typeof import('./viewport').Viewport>} viewport
 * @param {(point: Page.Point) => void} onTap Not called at the end of a drag or a pinch.
 */
function listenToGestures(canvas, viewport, onTap) {
  /** @type {Map<number, Page.Point>} */
  const pointers = new Map();
  let travel = 0;
  const grip = () => {
    const [[x, y], [otherX, otherY] = [x, y]] = pointers.values();
    return { middle: /** @type {Page.Point} */ ([(x + otherX) / 2, (y + otherY) / 2]), spread: Math.hypot(otherX - x, otherY - y) };
  };
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with Control, in small steps.
    const speed = event.deltaMode !== 0 ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
    viewport.zoom(Math.exp(Math.max(-0.5, Math.min(0.5, -event.deltaY * speed))), [event.clientX, event.clientY]);
  }, { passive: false });
  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    travel = pointers.size === 1 ? 0 : Infinity;
  });
  window.addEventListener('pointermove', (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    const { middle, spread } = grip();
    travel += Math.hypot(middle[0] - before.middle[0], middle[1] - before.middle[1]);
    viewport.pan(middle[0] - before.middle[0], middle[1] - before.middle[1]);
    if (before.spread > 0 && spread > 0) viewport.zoom(spread / before.spread, middle);
  });
  window.addEventListener('pointerup', (event) => {
    if (pointers.delete(event.pointerId) && travel < 6) onTap([event.clientX, event.clientY]);
  });
  window.addEventListener('pointercancel', (event) => pointers.delete(event.pointerId));
}

/**
 * @param {Page.Point} point
 * @param {Page.Point[]} line
 * @returns {number}
 */
function distanceTo([x, y], line) {
  return Math.min(...line.slice(1).map(([endX, endY], at) => {
    const [startX, startY] = line[at];
    const [right, down] = [endX - startX, endY - startY];
    const share = Math.max(0, Math.min(1, ((x - startX) * right + (y - startY) * down) / (right ** 2 + down ** 2 || 1)));
    return Math.hypot(startX + share * right - x, startY + share * down - y);
  }));
}

/**
 * @param {Page.Drawing} drawing
 * @param {InstanceType<typeof import('./viewport').Viewport>} viewport
 * @param {Page.Point} point In the window.
 * @returns {string | undefined} The key of a label or a box there, or of the nearest arrow, or of the host behind that.
 */
function keyAt({ shapes, arrows }, viewport, point) {
  const top = document.elementsFromPoint(...point).find((element) => element.matches('#scene :is(rect, text)'));
  const labelled = arrows.find(({ element }) => element === top?.parentNode);
  const shape = shapes.find(({ element }) => element === top?.parentNode);
  if (labelled !== undefined || (shape !== undefined && (!shape.isHolder || top?.matches('text')))) return (labelled ?? shape)?.key;
  const inDiagram = viewport.pointAt(point);
  let nearest = { key: shape?.key, distance: ARROW_REACH / viewport.scale };
  for (const { key, points } of arrows) {
    const distance = distanceTo(inDiagram, points);
    if (distance <= nearest.distance) nearest = { key, distance };
  }
  return nearest.key;
}

module.exports = { ARROW_REACH, listenToGestures, distanceTo, keyAt };
