// tosca.mermaid: draws the topology, or with -a workflow=NAME a plan, as a Mermaid flowchart.
'use strict';

const { report, write } = require('partitura');
const { chosenPicture, coloursOf, idsOf, visible, visit } = require('./export/pictures/picture');

/** Mermaid draws nothing beyond these, unless the site that embeds it raises them. */
const LIMITS = { maxEdges: 500, maxTextSize: 50000 };
const BRACKETS = {
  box: ['[', ']'],
  rounded: ['(', ')'],
  diamond: ['{', '}'],
  dot: ['((', '))'],
  note: ['>', ']'],
  machine: ['[[', ']]'],
};
const LINES = { plain: '-->', bold: '==>', dashed: '-.->', failure: '-.->' };
// Mermaid takes any line with "direction TB" in it for that statement.
const SPECIAL = /["#$%&*:;<>\\`{|}~]|(?<![a-z0-9])_|_(?![a-z0-9])|(?<=direction)\s|(?<=\])\(/gi;
// It marks entities with these pairs, even in what it has drawn. An invisible word joiner parts them.
const MARK = /\ufb02(?=\u00b0)|\u00b6(?=\u00df)/g;
// Those patterns are slow, and most texts are one plain word.
const PLAIN_WORD = /^[A-Za-z0-9.()/-]*$/;

/**
 * @param {string} text
 * @returns {string} With all that Mermaid, its Markdown or HTML could read as markup written as entities.
 */
function escaped(text) {
  if (PLAIN_WORD.test(text)) return text;
  return visible(text)
    .replace(MARK, '$&\u2060')
    .replace(SPECIAL, (character) => `#${character.charCodeAt(0)};`);
}

/**
 * @param {number} edges
 * @param {number} characters
 */
function warnOfLimits(edges, characters) {
  const passed = [];
  if (edges > LIMITS.maxEdges) passed.push(`${edges} edges, and Mermaid's default maxEdges is ${LIMITS.maxEdges}`);
  if (characters > LIMITS.maxTextSize) passed.push(`${characters} characters, and Mermaid's default maxTextSize is ${LIMITS.maxTextSize}`);
  if (passed.length === 0) return;
  report({
    severity: 'warning',
    code: 'limit',
    message: `the diagram is too large to be drawn: it has ${passed.join('; it has ')}`,
    hint: 'use tosca.visualize or tosca.dot, or raise the limit in mermaid.initialize()',
  });
}

/** @param {Pictures.Picture} picture */
function writePicture(picture) {
  const ids = idsOf(picture);
  let characters = 0;
  /** @param {string} text */
  const add = (text) => {
    characters += text.length;
    write(text);
  };
  add('flowchart TD\n');
  visit(picture, {
    open: (frame, number) => add(`  subgraph f${number} ["${escaped(frame.title)}"]\n`),
    shape: (shape) => {
      const parts = shape.lines.map(escaped);
      if (shape.title !== '') parts.unshift(`<b>${escaped(shape.title)}</b>`);
      const brackets = BRACKETS[shape.form];
      add(`  ${ids.get(shape)}${brackets[0]}"${parts.join('<br/>') || ' '}"${brackets[1]}\n`);
    },
    close: () => add('  end\n'),
  });
  /** @type {number[]} */
  const failures = [];
  picture.arrows.forEach(({ from, to, label, style }, at) => {
    add(`  ${ids.get(from)} ${LINES[style]}${label ? `|"${escaped(label)}"|` : ''} ${ids.get(to)}\n`);
    if (style === 'failure') failures.push(at);
  });

  const colours = coloursOf(picture);
  Array.from(new Set(colours)).forEach((colour, number) => {
    const members = picture.shapes.filter((_, at) => colours[at] === colour).map((shape) => ids.get(shape));
    add(`  classDef c${number} fill:${colour},stroke:#4b5563,color:#111827\n  class ${members.join(',')} c${number}\n`);
  });
  if (failures.length > 0) add(`  linkStyle ${failures.join(',')} stroke:#dc2626,color:#dc2626\n`);
  warnOfLimits(picture.arrows.length, characters);
}

const picture = chosenPicture();
if (picture !== undefined) writePicture(picture);
