// The steps of a merge, in order.
'use strict';

const { args, clout, copy, documents, failed, locate, output, report } = require('partitura');
const { isClout } = require('../graph/directives');
const { begin } = require('../graph/stages');
const { DOCUMENT, readComposition } = require('./document');
const { connectOpen, suggestConnections } = require('./open');
const { addParts, checkJoinable, newPart, resolveIfPossible } = require('./parts');
const { compositionOf } = require('./record');
const { markExposed } = require('./requirements');
const { selectFromParts } = require('./selection');
const { connectAsWritten } = require('./written');

function merge() {
  const sources = readSources();
  const { connections, choreographies } = readComposition(new Set(sources.keys()));
  if (failed()) return;

  const parts = Array.from(sources, ([name, source]) => newPart(name, source));
  begin('resolve');
  clout.vertexes = {};
  clout.properties.tosca = /** @type {any} */ ({ inputs: {}, outputs: {} });
  if (!addParts(parts)) return;
  parts.forEach(markExposed);
  connections.forEach(connectAsWritten);
  if (failed()) return;

  if (args.suggest === 'true') {
    const written = connections.map(({ source, requirement, target }) => ({ source, requirement, target }));
    output({ connections: [...written, ...suggestConnections(parts)], choreographies: documents[DOCUMENT]?.choreographies });
    return;
  }
  connectOpen(parts);
  if (!failed()) selectFromParts();
  for (const [name, choreography] of choreographies) compositionOf().choreographies[name] = choreography;
  if (!failed() && args.resolve !== 'false') resolveIfPossible();
}

/**
 * The Clout that the script runs on is a part too, unless it is empty.
 * @returns {Map<string, Clout>} By the name of the part.
 */
function readSources() {
  /** @type {Map<string, Clout>} */
  const sources = new Map();
  /** @type {(name: string, source: unknown, location?: SourceLocation) => void} */
  const add = (name, source, location) => {
    if (!isClout(source)) {
      report({ code: 'invalid-clout', message: `part "${name}" is not a Clout`, location, hint: 'make one with `tosca compile`' });
    } else if (name === '' || name.includes('/') || sources.has(name)) {
      const message = `cannot name a part "${name}": ${sources.has(name) ? 'another has that name' : 'a name is not empty, and has no "/"'}`;
      report({ code: 'invalid-name', message, location, hint: 'name it with NAME=FILE' });
    } else if (checkJoinable(source, `part "${name}"`, location)) {
      sources.set(name, source);
    }
  };
  const { inputs, outputs } = clout.properties.tosca;
  if ([clout.vertexes, inputs, outputs].some((named) => Object.keys(named).length > 0)) add(args.name ?? 'main', copy(clout));
  for (const [name, source] of Object.entries(documents)) {
    if (name !== DOCUMENT || isClout(source)) add(name, source, locate(name, []));
  }
  return sources;
}

module.exports = { merge };
