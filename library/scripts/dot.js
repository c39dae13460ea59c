// tosca.dot: draws the topology, or with -a workflow=NAME a plan, in Graphviz's language.
'use strict';

const { write } = require('partitura');
const { chosenPicture, coloursOf, idsOf, visible, visit } = require('./export/pictures/picture');

const FORMS = {
  box: 'shape=box',
  rounded: 'shape=box, style="filled,rounded"',
  diamond: 'shape=diamond, margin=0.02',
  dot: 'shape=circle, width=0.15',
  note: 'shape=note',
  machine: 'shape=box3d',
};
const STYLES = {
  plain: '',
  bold: 'penwidth=2.2',
  dashed: 'style=dashed',
  failure: 'style=dashed, color="#dc2626", fontcolor="#dc2626"',
};
const MAY_BE_SPECIAL = /[^\w .:()[\]/-]/;

/**
 * @param {string} text
 * @returns {string} Safe in an HTML-like label, where Graphviz also expands backslash escapes.
 */
function escaped(text) {
  if (!MAY_BE_SPECIAL.test(text)) return text;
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

/** @param {Pictures.Picture} picture */
function writePicture(picture) {
  const colours = coloursOf(picture);
  const ids = idsOf(picture);
  const title = picture.title.trim() === '' ? '' : `, labelloc=t, label=<${escaped(picture.title)}>`;
  write(`digraph {
  graph [fontname=Helvetica, ranksep=0.35${title}]
  node [fontname=Helvetica, fontsize=11, style=filled, color="#4b5563", margin="0.15,0.08"]
  edge [fontname=Helvetica, fontsize=10, color="#4b5563", arrowsize=0.8]\n`);
  visit(picture, {
    open: (frame, number) => write(`  subgraph cluster${number} {\n  graph [label=<${escaped(frame.title)} >, color="#9ca3af", style=rounded]\n`),
    shape: (shape, number) => write(`  ${ids.get(shape)} [${FORMS[shape.form]}, fillcolor="${colours[number]}", label=${labelOf(shape)}]\n`),
    close: () => write('  }\n'),
  });
  picture.arrows.forEach(({ from, to, label, style }) => {
    const attributes = label ? `${STYLES[style]}${STYLES[style] && ', '}label=<&nbsp;&nbsp;${escaped(label)}>` : STYLES[style];
    write(`  ${ids.get(from)} -> ${ids.get(to)}${attributes && ` [${attributes}]`}\n`);
  });
  write('}\n');
}

const picture = chosenPicture();
if (picture !== undefined) writePicture(picture);
