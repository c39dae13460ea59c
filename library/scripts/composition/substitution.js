// The steps of substitution, in order. Each round implements the abstract nodes that the last one brought.
'use strict';

const { args, clout, failed, report } = require('partitura');
const { suggestion } = require('../base/problems');
const { waysOf } = require('../graph/directives');
const { kindOf, nodeID, vertexesOfKind } = require('../graph/graph');
const { begin } = require('../graph/stages');
const { redirectSteps } = require('./callers');
const { confineOwnCalls } = require('./calls');
const { checkDocuments, readImplementations } = require('./catalogue');
const { choose } = require('./implementations');
const { writeLifecycles } = require('./lifecycles');
const { limitTest } = require('./limits');
const { carryValues } = require('./mapped-values');
const { MOST_VERTEXES, addParts, checkJoinable, newPart, resolveIfPossible } = require('./parts');
const { compositionOf } = require('./record');
const { selectFromParts, selectFromServices } = require('./selection');
const { stitch } = require('./stitching');

/** @import { Implementation, Part } from './model' */

/**
 * @typedef {object} Abstract
 * @property {string} id
 * @property {string[]} within The implementations that it lies in, from the outside in.
 */

/**
 * @param {Vertex} vertex
 * @returns {boolean}
 */
function awaitsImplementation(vertex) {
  return kindOf(vertex) === 'NodeTemplate' && waysOf(vertex.properties).includes('substitute') && !(vertex.properties.name in compositionOf().flavours);
}

function substitute() {
  checkDocuments();
  if (!checkJoinable(clout, 'the Clout', undefined) || failed()) return;
  selectFromServices();
  // Resolution has put the nodes inside these aside.
  if (['patterns', 'unflavoured'].some((key) => Object.hasOwn(compositionOf(), key))) begin('resolve');

  /** @type {Abstract[]} */
  let round = vertexesOfKind('NodeTemplate').filter(([, vertex]) => awaitsImplementation(vertex)).map(([id]) => ({ id, within: [] }));
  for (let isFirst = true; round.length > 0; isFirst = false) {
    const catalogue = readImplementations();
    const passedLimit = limitTest();
    const choices = round.flatMap((abstract) => {
      const implementation = choose(abstract.id, abstract.within, catalogue, passedLimit);
      return implementation === undefined ? [] : [{ ...abstract, implementation }];
    });
    if (failed() || !isWithinLimit(choices)) return;
    if (choices.length === 0) break;

    begin('resolve');
    if (isFirst) confineOwnCalls();
    const parts = implementNodes(choices);
    round = parts.flatMap(({ nodes }, at) => {
      const within = [...choices[at].within, choices[at].implementation.name];
      return nodes.filter((id) => awaitsImplementation(clout.vertexes[id])).map((id) => ({ id, within }));
    });
  }
  checkArguments();
  if (failed()) return;
  selectFromServices(true);
  if (Object.keys(compositionOf().parts).length > 0) selectFromParts(true);
  if (!failed()) resolveIfPossible();
}

/**
 * @param {{ id: string, implementation: Pick<Implementation, 'name' | 'clout'> }[]} choices
 * @returns {Part[]} One for each choice, or none after a report.
 */
function implementNodes(choices) {
  begin('resolve');
  const parts = choices.map(({ id, implementation }) => newPart(clout.vertexes[id].properties.name, implementation.clout));
  if (!addParts(parts)) return [];
  for (const [at, part] of parts.entries()) implement(part, choices[at].implementation.name);
  redirectSteps(parts);
  return parts;
}

/**
 * @param {{ implementation: Implementation }[]} choices
 * @returns {boolean} False after a report.
 */
function isWithinLimit(choices) {
  const total = choices.reduce((sum, { implementation }) => sum + implementation.size, Object.keys(clout.vertexes).length);
  if (total > MOST_VERTEXES) report({ code: 'limit', message: `substitution would make more than ${MOST_VERTEXES} vertexes` });
  return total <= MOST_VERTEXES;
}

/**
 * @param {Part} part Has been added, under the abstract node's name.
 * @param {string} implementation
 */
function implement(part, implementation) {
  const vertex = clout.vertexes[nodeID(part.name)];
  const mapping = /** @type {Vertex} */ (part.mapping);
  vertex.metadata.puccini.kind = 'SubstitutedNode';
  // Its other directives have lost their turn.
  if (waysOf(vertex.properties).length > 1) vertex.properties.directives = ['substitute'];
  if (vertex.properties.count?.$primitive === 1) delete vertex.properties.count;
  stitch(vertex, mapping, part);
  carryValues(vertex, mapping, part);
  writeLifecycles(vertex);

  // Its outputs show only as attributes of the node, so the topology's outputs do not depend on the choice.
  const record = compositionOf().parts[part.name];
  const { outputs, definitions } = clout.properties.tosca;
  for (const name of record.outputs) {
    delete outputs[name];
    delete definitions.outputs[name];
  }
  Object.assign(record, { outputs: [], implementation });
}

function checkArguments() {
  const names = Object.keys(compositionOf().parts);
  for (const name of Object.keys(args)) {
    const vertex = clout.vertexes[nodeID(name)];
    if (vertex !== undefined && (awaitsImplementation(vertex) || kindOf(vertex) === 'SubstitutedNode')) continue;
    const hint = suggestion(name, names) ?? 'the arguments are NODE=IMPLEMENTATION';
    report({ code: 'invalid-argument', message: `the argument "${name}" names no abstract node`, hint });
  }
}

module.exports = { substitute, implementNodes };
