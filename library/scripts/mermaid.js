// tosca.mermaid: draws the topology, or with -a workflow=NAME a plan, as a Mermaid flowchart.
'use strict';

const { output } = require('partitura');
const { chosenPicture, colouring, visible, visit } = require('./export/pictures/picture');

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

/**
 * @param {string} text
 * @returns {string} With all that Mermaid, its Markdown or HTML could read as markup written as entities.
 */
function escaped(text) {
  return visible(text)
    .replace(MARK, '$&\u2060')
    .replace(SPECIAL, (character) => `#${character.charCodeAt(0)};`);
}

/**
 * @param {Pictures.Picture} picture
 * @returns {string}
 */
function write(picture) {
  const colourOf = colouring(picture);
  const ids = new Map(picture.shapes.map((shape, at) => [shape, `n${at}`]));
  const lines = ['flowchart TD'];
  visit(picture, {
    open: (frame, number) => lines.push(`  subgraph f${number} ["${escaped(frame.title)}"]`),
    shape: (shape) => {
      const parts = [...(shape.title === '' ? [] : [`<b>${escaped(shape.title)}</b>`]), ...shape.lines.map(escaped)];
      const [open, close] = BRACKETS[shape.form];
      lines.push(`  ${ids.get(shape)}${open}"${parts.join('<br/>') || ' '}"${close}`);
    },
    close: () => lines.push('  end'),
  });
  for (const { from, to, label, style } of picture.arrows) {
    lines.push(`  ${ids.get(from)} ${LINES[style]}${label ? `|"${escaped(label)}"|` : ''} ${ids.get(to)}`);
  }

  /** @type {Map<string, string[]>} */
  const byColour = new Map(picture.shapes.map((shape) => [colourOf(shape), []]));
  for (const [shape, id] of ids) byColour.get(colourOf(shape))?.push(id);
  Array.from(byColour).forEach(([colour, members], at) => {
    lines.push(`  classDef c${at} fill:${colour},stroke:#4b5563,color:#111827`, `  class ${members.join(',')} c${at}`);
  });
  const failures = picture.arrows.flatMap((arrow, at) => (arrow.style === 'failure' ? at : []));
  if (failures.length > 0) lines.push(`  linkStyle ${failures.join(',')} stroke:#dc2626,color:#dc2626`);
  return `${lines.join('\n')}\n`;
}

const picture = chosenPicture();
if (picture !== undefined) output(write(picture));
