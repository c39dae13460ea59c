// Pans and zooms the diagram.
'use strict';

/**
 * @param {Element} canvas
 * @param {Element} scene
 * @param {(target: Element) => void} onClick Not called at the end of a drag.
 */
function viewportOf(canvas, scene, onClick) {
  const margin = 24;
  let [x, y, scale] = [0, 0, 1];
  const apply = () => {
    scene.setAttribute('transform', `translate(${x} ${y}) scale(${scale})`);
    // Text too small to read is most of the cost of drawing.
    scene.classList.toggle('far', scale < 0.25);
  };
  /** @type {(factor: number, left?: number, top?: number) => void} */
  const zoom = (factor, left = canvas.clientWidth / 2, top = canvas.clientHeight / 2) => {
    const next = Math.min(4, Math.max(0.001, scale * factor));
    [x, y, scale] = [left - ((left - x) * next) / scale, top - ((top - y) * next) / scale, next];
    apply();
  };
  /** @type {(box: Page.Box, least: number) => void} Centres a box, or shows its corner if it is too large at the least scale. */
  const show = (box, least) => {
    const { clientWidth: width, clientHeight: height } = canvas;
    scale = Math.max(least, Math.min(1.25, (width - 2 * margin) / box.width, (height - 2 * margin) / box.height));
    x = Math.max(margin, (width - box.width * scale) / 2) - box.x * scale;
    y = Math.max(margin, (height - box.height * scale) / 2) - box.y * scale;
    apply();
  };

  /** @type {{x: number, y: number, distance: number} | undefined} */
  let drag;
  const surface = /** @type {SVGElement} */ (canvas);
  surface.addEventListener('wheel', (event) => {
    event.preventDefault();
    const { left, top } = canvas.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.05)), event.clientX - left, event.clientY - top);
  }, { passive: false });
  surface.addEventListener('pointerdown', (event) => {
    if (event.isPrimary && event.button === 0) drag = { x: event.clientX - x, y: event.clientY - y, distance: 0 };
  });
  window.addEventListener('pointermove', (event) => {
    if (drag === undefined || !event.isPrimary) return;
    const [left, top] = [event.clientX - drag.x, event.clientY - drag.y];
    drag.distance += Math.hypot(left - x, top - y);
    [x, y] = [left, top];
    apply();
  });
  window.addEventListener('pointerup', (event) => {
    if (drag !== undefined && drag.distance < 5) onClick(/** @type {Element} */ (event.target));
    drag = undefined;
  });
  return { zoom, show };
}

module.exports = { viewportOf };
