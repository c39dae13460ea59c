// What the picture languages share: the choice of subject, colours, names, visible text and the nesting of frames.
'use strict';

const { args } = require('partitura');
const { unicodeEscape } = require('../../base/text');
const { warnOfMisspelt } = require('../../graph/arguments');
const stages = require('../../graph/stages');
const { OPTION_NAMES } = require('../../planning/options');

const COLOURS = ['#dbeafe', '#dcfce7', '#fef3c7', '#fce7f3', '#ede9fe', '#cffafe', '#ffedd5', '#ecfccb'];
const NO_COLOUR = '#f3f4f6';

/** @returns {Pictures.Picture | undefined} The plan named with -a workflow=NAME, or else the topology. */
function chosenPicture() {
  warnOfMisspelt(['workflow', ...OPTION_NAMES]);
  if (args.workflow === undefined) return stages.ensure('resolve') ? require('./topology').drawTopology() : undefined;
  const plan = require('../chosen').chosenPlan();
  return plan && require('./plan').drawPlan(plan);
}

/**
 * @param {Pictures.Picture} picture
 * @returns {string[]} The colour of each shape.
 */
function coloursOf({ shapes }) {
  /** @type {Map<string, string>} */
  const colours = new Map();
  return shapes.map(({ tone }) => {
    if (tone === undefined) return NO_COLOUR;
    if (!colours.has(tone)) colours.set(tone, COLOURS[colours.size % COLOURS.length]);
    return colours.get(tone) ?? NO_COLOUR;
  });
}

/**
 * @param {Pictures.Picture} picture
 * @returns {Map<Pictures.Shape, string>} The names by which arrows refer to the shapes.
 */
function idsOf({ shapes }) {
  const ids = new Map();
  shapes.forEach((shape, at) => ids.set(shape, `n${at}`));
  return ids;
}

/**
 * Visits each shape once, inside the frames around it.
 * @param {Pictures.Picture} picture
 * @param {{open: (frame: Pictures.Frame, number: number) => void, shape: (shape: Pictures.Shape, number: number) => void, close: () => void}} visitor
 */
function visit({ shapes, frames }, visitor) {
  /** @type {Map<Pictures.Frame | undefined, {shapes: number[], frames: number[]}>} */
  const contents = new Map([undefined, ...frames].map((frame) => [frame, { shapes: [], frames: [] }]));
  shapes.forEach((shape, at) => contents.get(shape.frame)?.shapes.push(at));
  // A frame stands after its parent, so going backwards knows by then whether it is empty.
  for (let at = frames.length - 1; at >= 0; at--) {
    const inside = contents.get(frames[at]);
    if (inside?.shapes.length || inside?.frames.length) contents.get(frames[at].parent)?.frames.push(at);
  }
  const CLOSE = -1;
  /** @type {number[]} */
  const agenda = [];
  /** @param {Pictures.Frame | undefined} frame */
  const enter = (frame) => {
    contents.get(frame)?.shapes.forEach((at) => visitor.shape(shapes[at], at));
    contents.get(frame)?.frames.toReversed().forEach((at) => agenda.push(at));
  };
  enter(undefined);
  for (let at = agenda.pop(); at !== undefined; at = agenda.pop()) {
    if (at === CLOSE) {
      visitor.close();
      continue;
    }
    visitor.open(frames[at], at);
    agenda.push(CLOSE);
    enter(frames[at]);
  }
}

/**
 * @param {string} text
 * @returns {string} One line, with an escape for each character that cannot be drawn or would reorder the line.
 */
function visible(text) {
  return text
    .replace(/\r?\n|\t/g, ' ')
    .replace(/[^ -~\u00a0-\ufffd]|[\u2028-\u202e\u2066-\u2069]/g, unicodeEscape);
}

module.exports = { chosenPicture, coloursOf, idsOf, visible, visit };
