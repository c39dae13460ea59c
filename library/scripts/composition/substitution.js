// The steps of substitution, in order. Each round implements the abstract nodes that the last one brought.
'use strict';

const { args, clout, failed, report } = require('partitura');
const { suggestion } = require('../base/problems');
const { kindOf, nodeID, vertexesOfKind } = require('../graph/graph');
const { begin } = require('../graph/stages');
const { isAbstract } = require('../resolution/topology');
const { redirectSteps } = require('./callers');
const { confineOwnCalls } = require('./calls');
const { choose, readImplementations } = require('./implementations');
const { writeLifecycles } = require('./lifecycles');
const { carryValues } = require('./mapped-values');
const { addParts, checkJoinable, newPart, resolveIfPossible } = require('./parts');
const { compositionOf } = require('./record');
const { stitch } = require('./stitching');

/** @import { Implementation, Part } from './model' */

/**
 * @typedef {object} Abstract
 * @property {string} id
 * @property {string[]} within The implementations that it lies in, from the outside in.
 */

/** Each level of nesting can multiply the nodes. */
const MOST_NODES = 1000000;

/**
 * @param {Vertex} vertex
 * @returns {boolean}
 */
function awaitsImplementation(vertex) {
  return kindOf(vertex) === 'NodeTemplate' && isAbstract(vertex.properties);
}

function substitute() {
  const implementations = readImplementations();
  if (!checkJoinable(clout, 'the Clout', undefined) || failed()) return;

  /** @type {Abstract[]} */
  let round = vertexesOfKind('NodeTemplate').filter(([, vertex]) => awaitsImplementation(vertex)).map(([id]) => ({ id, within: [] }));
  for (let isFirst = true; round.length > 0; isFirst = false) {
    const choices = round.flatMap((abstract) => {
      const implementation = choose(abstract.id, abstract.within, implementations);
      return implementation === undefined ? [] : [{ ...abstract, implementation }];
    });
    if (failed() || !isWithinLimit(choices)) return;
    if (choices.length === 0) break;

    begin('resolve');
    if (isFirst) confineOwnCalls();
    const parts = choices.map(({ id, implementation }) => newPart(clout.vertexes[id].properties.name, implementation.clout));
    if (!addParts(parts)) return;
    for (const [at, part] of parts.entries()) implement(part, choices[at].implementation.name);
    redirectSteps(parts);
    round = parts.flatMap(({ nodes }, at) => {
      const within = [...choices[at].within, choices[at].implementation.name];
      return nodes.filter((id) => awaitsImplementation(clout.vertexes[id])).map((id) => ({ id, within }));
    });
  }
  checkArguments();
  if (!failed()) resolveIfPossible();
}

/**
 * @param {{ implementation: Implementation }[]} choices
 * @returns {boolean} False after a report.
 */
function isWithinLimit(choices) {
  const total = choices.reduce((sum, { implementation }) => sum + implementation.size, Object.keys(clout.vertexes).length);
  if (total > MOST_NODES) report({ code: 'limit', message: `substitution would make more than ${MOST_NODES} vertexes` });
  return total <= MOST_NODES;
}

/**
 * @param {Part} part Has been added, under the abstract node's name.
 * @param {string} implementation
 */
function implement(part, implementation) {
  const vertex = clout.vertexes[nodeID(part.name)];
  const mapping = /** @type {Vertex} */ (part.mapping);
  vertex.metadata.puccini.kind = 'SubstitutedNode';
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

module.exports = { substitute };
