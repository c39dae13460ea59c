// tosca.mermaid: draws the topology, or with -a workflow=NAME a plan, as a Mermaid flowchart.
'use strict';

const { write } = require('partitura');
const { chosenPicture, coloursOf, idsOf, visible, visit } = require('./export/pictures/picture');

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

/** @param {Pictures.Picture} picture */
function writePicture(picture) {
  const ids = idsOf(picture);
  write('flowchart TD\n');
  visit(picture, {
    open: (frame, number) => write(`  subgraph f${number} ["${escaped(frame.title)}"]\n`),
    shape: (shape) => {
      const parts = shape.lines.map(escaped);
      if (shape.title !== '') parts.unshift(`<b>${escaped(shape.title)}</b>`);
      const brackets = BRACKETS[shape.form];
      write(`  ${ids.get(shape)}${brackets[0]}"${parts.join('<br/>') || ' '}"${brackets[1]}\n`);
    },
    close: () => write('  end\n'),
  });
  /** @type {number[]} */
  const failures = [];
  picture.arrows.forEach(({ from, to, label, style }, at) => {
    write(`  ${ids.get(from)} ${LINES[style]}${label ? `|"${escaped(label)}"|` : ''} ${ids.get(to)}\n`);
    if (style === 'failure') failures.push(at);
  });

  const colours = coloursOf(picture);
  Array.from(new Set(colours)).forEach((colour, number) => {
    const members = picture.shapes.filter((_, at) => colours[at] === colour).map((shape) => ids.get(shape));
    write(`  classDef c${number} fill:${colour},stroke:#4b5563,color:#111827\n  class ${members.join(',')} c${number}\n`);
  });
  if (failures.length > 0) write(`  linkStyle ${failures.join(',')} stroke:#dc2626,color:#dc2626\n`);
}

const picture = chosenPicture();
if (picture !== undefined) writePicture(picture);
