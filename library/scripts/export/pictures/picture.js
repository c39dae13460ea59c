// What the picture languages share: the choice of subject, the colours and the nesting of frames.
'use strict';

const { args } = require('partitura');
const stages = require('../../graph/stages');

const COLOURS = ['#dbeafe', '#dcfce7', '#fef3c7', '#fce7f3', '#ede9fe', '#cffafe', '#ffedd5', '#ecfccb'];
const NO_COLOUR = '#f3f4f6';

/** @returns {Pictures.Picture | undefined} The plan named with -a workflow=NAME, or else the topology. */
function chosenPicture() {
  if (args.workflow === undefined) return stages.ensure('resolve') ? require('./topology').drawTopology() : undefined;
  const plan = require('../chosen').chosenPlan();
  return plan && require('./plan').drawPlan(plan);
}

/**
 * @param {Pictures.Picture} picture
 * @returns {(shape: Pictures.Shape) => string}
 */
function colouring({ shapes }) {
  const tones = Array.from(new Set(shapes.flatMap((shape) => shape.tone ?? [])));
  const colours = new Map(tones.map((tone, at) => [tone, COLOURS[at % COLOURS.length]]));
  return (shape) => colours.get(shape.tone ?? '') ?? NO_COLOUR;
}

/**
 * Visits each shape once, inside the frames around it.
 * @param {Pictures.Picture} picture
 * @param {{open: (frame: Pictures.Frame, number: number) => void, shape: (shape: Pictures.Shape) => void, close: () => void}} visitor
 */
function visit({ shapes, frames }, visitor) {
  /** @type {Map<Pictures.Frame | undefined, (() => void)[]>} */
  const contents = new Map([undefined, ...frames].map((frame) => [frame, []]));
  /** @type {(() => void)[]} */
  const agenda = [];
  /** @param {Pictures.Frame | undefined} frame */
  const enter = (frame) => {
    for (const action of (contents.get(frame) ?? []).toReversed()) agenda.push(action);
  };
  for (const shape of shapes) contents.get(shape.frame)?.push(() => visitor.shape(shape));
  // A frame stands after its parent, so going backwards knows by then whether it is empty.
  for (let at = frames.length - 1; at >= 0; at--) {
    const frame = frames[at];
    if (contents.get(frame)?.length === 0) continue;
    contents.get(frame.parent)?.push(() => {
      visitor.open(frame, at);
      agenda.push(visitor.close);
      enter(frame);
    });
  }
  enter(undefined);
  while (agenda.length > 0) agenda.pop()?.();
}

/**
 * @param {string} text
 * @returns {string} One line, with an escape for each character that cannot be drawn or would reorder the line.
 */
function visible(text) {
  return text
    .replace(/\r?\n|\t/g, ' ')
    .replace(/[^ -~\u00a0-\ufffd]|[\u2028-\u202e\u2066-\u2069]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

module.exports = { chosenPicture, colouring, visible, visit };
