// Prints each relationship between real nodes on a line, for the tests of commands.
'use strict';

const { clout, output } = require('partitura');
const { relationshipsOf, vertexesOfKind } = require('tosca.graph.graph');

const indexed = (name, index) => (index === undefined ? name : `${name}[${index}]`);

const lines = vertexesOfKind('NodeTemplate').flatMap(([, vertex]) =>
  relationshipsOf(vertex).map(({ targetID, properties: { name, capability, sourceIndex, targetIndex } }) => {
    const target = indexed(clout.vertexes[targetID].properties.name, targetIndex);
    return `${indexed(vertex.properties.name, sourceIndex)}.${name} -> ${target}.${capability}\n`;
  }));
output(lines.join(''));
