// tosca.dot: draws the topology, or with -a workflow=NAME a plan, in Graphviz's language.
'use strict';

const { output } = require('partitura');
const { chosenPicture, colouring, visible, visit } = require('./export/pictures/picture');

const FORMS = {
  box: 'shape=box',
  rounded: 'shape=box, style="filled,rounded"',
  diamond: 'shape=diamond, margin=0.02',
  dot: 'shape=circle, width=0.15',
  note: 'shape=note',
  machine: 'shape=box3d',
};
const STYLES = {
  plain: [],
  bold: ['penwidth=2.2'],
  dashed: ['style=dashed'],
  failure: ['style=dashed', 'color="#dc2626"', 'fontcolor="#dc2626"'],
};

/**
 * @param {string} text
 * @returns {string} Safe in an HTML-like label, where Graphviz also expands backslash escapes.
 */
function escaped(text) {
  return visible(text)
    .replaceAll('\\', '\\\\')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * @param {Pictures.Shape} shape
 * @returns {string}
 */
function labelOf({ title, lines }) {
  const parts = lines.map(escaped);
  if (title.trim() !== '') parts.unshift(`<b>${escaped(title)}</b>`);
  return parts.length === 0 ? '""' : `<${parts.join('<br/>')}>`;
}

/**
 * @param {Pictures.Picture} picture
 * @returns {string}
 */
function write(picture) {
  const colourOf = colouring(picture);
  const ids = new Map(picture.shapes.map((shape, at) => [shape, `n${at}`]));
  const title = picture.title.trim() === '' ? '' : `, labelloc=t, label=<${escaped(picture.title)}>`;
  const lines = [
    'digraph {',
    `  graph [fontname=Helvetica, ranksep=0.35${title}]`,
    '  node [fontname=Helvetica, fontsize=11, style=filled, color="#4b5563", margin="0.15,0.08"]',
    '  edge [fontname=Helvetica, fontsize=10, color="#4b5563", arrowsize=0.8]',
  ];
  visit(picture, {
    open: (frame, number) =>
      lines.push(`  subgraph cluster${number} {`, `  graph [label=<${escaped(frame.title)} >, color="#9ca3af", style=rounded]`),
    shape: (shape) =>
      lines.push(`  ${ids.get(shape)} [${FORMS[shape.form]}, fillcolor="${colourOf(shape)}", label=${labelOf(shape)}]`),
    close: () => lines.push('  }'),
  });
  for (const { from, to, label, style } of picture.arrows) {
    const attributes = [...STYLES[style], ...(label ? [`label=<&nbsp;&nbsp;${escaped(label)}>`] : [])];
    lines.push(`  ${ids.get(from)} -> ${ids.get(to)}${attributes.length > 0 ? ` [${attributes.join(', ')}]` : ''}`);
  }
  return `${lines.join('\n')}\n}\n`;
}

const picture = chosenPicture();
if (picture !== undefined) output(write(picture));
