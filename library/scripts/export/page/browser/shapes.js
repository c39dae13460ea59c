// Draws boxes and arrows, and their samples in the legend.
'use strict';

const { html, svg, visible } = require('./elements');

const FONTS = { name: '600 13px', mark: '600 11px', plain: '11px' };

/** @typedef {{text: string, style: keyof typeof FONTS}} Line */

/**
 * @param {string} text
 * @returns {string} One line that fits a box.
 */
function shortened(text) {
  const characters = Array.from(visible(text).replace(/\s+/g, ' '));
  return characters.length > 48 ? `${characters.slice(0, 47).join('')}…` : characters.join('');
}

/**
 * @param {string} name
 * @param {string[]} details
 * @param {Page.Mark} [mark]
 * @returns {Line[]}
 */
function linesOf(name, details, mark) {
  /** @type {(text: string, style: Line['style']) => Line} */
  const line = (text, style) => ({ text: shortened(text), style });
  return [line(name, 'name'), ...details.filter(Boolean).map((text) => line(text, 'plain')), ...(mark ? [line(mark.label, 'mark')] : [])];
}

/** @returns {(line: Line) => number} Its width. */
function measurer() {
  const context = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
  return ({ text, style }) => {
    context.font = `${FONTS[style]} system-ui, sans-serif`;
    return Math.ceil(context.measureText(text).width);
  };
}

/**
 * @param {Line[]} lines
 * @param {(line: Line) => number} widthOf
 * @returns {Page.Size}
 */
function sizeOf(lines, widthOf) {
  return { width: Math.max(60, ...lines.map(widthOf)) + 24, height: 14 + 15 * lines.length };
}

/**
 * @param {string} kind
 * @param {Page.Mark | undefined} mark
 * @returns {string}
 */
function classesOf(kind, mark) {
  return mark === undefined ? kind : `${kind} marked ${mark.tone}`;
}

/**
 * @param {Page.Box} box
 * @param {Line[]} lines
 * @param {string} classes
 * @param {string} tooltip
 * @param {string} [position] What a screen reader says after the lines, as it cannot see where the box is.
 * @returns {SVGElement}
 */
function drawBox({ x, y, width, height }, lines, classes, tooltip, position) {
  const texts = lines.flatMap(({ text, style }, at) => [svg('text', { x: 12, y: 19 + 15 * at, class: style }, [text]), ' ']);
  const spoken = [...lines.map(({ text }) => text), position].filter(Boolean).join(', ');
  const attributes = { class: `item ${classes}`, transform: `translate(${x} ${y})`, role: 'button', tabindex: -1, 'aria-label': visible(spoken) };
  return svg('g', attributes, [svg('rect', { width, height, rx: 7 }), ...texts, svg('title', {}, [tooltip])]);
}

/**
 * @param {Page.Point[]} points
 * @returns {string} A path through them, with rounded corners.
 */
function roundedPath(points) {
  /** @type {(corner: Page.Point, other: Page.Point) => string} */
  const towards = ([x, y], [otherX, otherY]) => {
    const share = Math.min(0.5, 6 / (Math.hypot(otherX - x, otherY - y) || 1));
    return `${x + (otherX - x) * share} ${y + (otherY - y) * share}`;
  };
  const corners = points.slice(1, -1).map((corner, at) => `L${towards(corner, points[at])}Q${corner.join(' ')} ${towards(corner, points[at + 2])}`);
  return `M${points[0].join(' ')}${corners.join('')}L${points[points.length - 1].join(' ')}`;
}

/**
 * A screen reader gets the same links from the panel.
 * @param {Page.Point[]} points
 * @param {string} classes
 * @param {string} tooltip
 * @returns {SVGElement}
 */
function drawArrow(points, classes, tooltip) {
  const d = roundedPath(points);
  return svg('g', { class: `line ${classes}`, 'aria-hidden': 'true' }, [svg('path', { d, class: 'target' }), svg('path', { d, class: 'wire' }), svg('title', {}, [tooltip])]);
}

/**
 * @param {[string, string]} entry The classes of a box or, with "line", of an arrow, and what those mean.
 * @returns {HTMLElement}
 */
function legendEntry([classes, meaning]) {
  const sample = classes.startsWith('line')
    ? svg('g', { class: classes }, [svg('path', { d: 'M1 7H23', class: 'wire' })])
    : svg('g', { class: `item ${classes}` }, [svg('rect', { x: 2, y: 1.5, width: 20, height: 11, rx: 3 })]);
  return html('li', [svg('svg', { width: 24, height: 14, 'aria-hidden': 'true' }, [sample]), meaning]);
}

/**
 * @param {[string, string][]} legend
 * @param {SVGElement} element
 * @returns {[string, string][]} The entries that the element has a use for.
 */
function legendFor(legend, element) {
  return legend.filter(([classes]) => element.querySelector(`.${classes.replaceAll(' ', '.')}${classes.startsWith('marked') ? '' : ':not(.marked)'}`) !== null);
}

module.exports = { FONTS, shortened, linesOf, measurer, sizeOf, classesOf, drawBox, roundedPath, drawArrow, legendEntry, legendFor };
