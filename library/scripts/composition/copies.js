// Gives each instance of a substituted node its own copy of the implementation. Resolution starts with
// this, so the count binds late.
//
// Substitution has made the part NAME, as for a single node. That is the pattern. It is put aside in
// `composition.patterns`, and each instance gets the part NAME[INDEX] and a node of that name, which
// has the instance's values and requirements. The node NAME stays as the target of requirements.
'use strict';

const { clout, copy, failed, report } = require('partitura');
const { kindOf, nodeID, vertexesOfKind } = require('../graph/graph');
const { countInstances } = require('../resolution/counts');
const { GET_INPUT, callsIn, startsAtANode } = require('./calls');
const { renameID, renameVertexes } = require('./names');
const { MOST_VERTEXES } = require('./parts');
const { compositionOf } = require('./record');
const { FUNCTION_PREFIX, call, primitive, readThrough } = require('./values');

/**
 * @typedef {object} Pattern
 * @property {string} name Of the node, and of its part.
 * @property {string[]} copies The names of its instances.
 * @property {string[]} ids Of the vertexes in its part.
 */

function makeCopies() {
  for (let patterns = readPatterns(); patterns.size > 0 && !failed(); patterns = readPatterns()) {
    const total = Array.from(patterns.values()).reduce((sum, { copies, ids }) => sum + copies.length * (ids.length + 1), 0);
    if (total + Object.keys(clout.vertexes).length > MOST_VERTEXES) {
      report({ code: 'limit', message: `the copies of implementations would make more than ${MOST_VERTEXES} vertexes` });
      return;
    }
    redirectOuter(patterns);
    for (const pattern of patterns.values()) expand(pattern);
  }
}

/**
 * @param {Map<string, unknown>} patterns
 * @param {string | undefined} part
 * @returns {string | undefined} The outermost pattern that is the part, or holds it.
 */
function patternOf(patterns, part) {
  const steps = part?.split('/') ?? [];
  return steps.map((_, depth) => steps.slice(0, depth + 1).join('/')).find((name) => patterns.has(name));
}

/** @returns {Map<string, Pattern>} The outermost ones. Those inside them have their turn in each copy. */
function readPatterns() {
  /** @type {Map<string, Pattern>} */
  const patterns = new Map();
  for (const [id, { properties: template }] of vertexesOfKind('SubstitutedNode')) {
    if (template.count === undefined || template.substitution === undefined || patternOf(patterns, template.part) !== undefined) continue;
    const { name } = template;
    const length = Math.min(countInstances(/** @type {any} */ ({ id, name, template })), MOST_VERTEXES + 1);
    patterns.set(name, { name, copies: Array.from({ length }, (_, index) => `${name}[${index}]`), ids: [] });
  }
  if (patterns.size === 0) return patterns;
  for (const id of Object.keys(clout.vertexes)) patterns.get(patternOf(patterns, clout.vertexes[id].properties.part) ?? '')?.ids.push(id);
  return patterns;
}

/**
 * Keeps a vertex as it is now, for the next resolution to start from.
 * @param {string} id
 */
function keep(id) {
  const vertex = clout.vertexes[id];
  if (vertex.metadata.partitura?.derived === undefined) compositionOf().patterns.vertexes[id] ??= vertex;
}

/**
 * @param {string} id
 * @param {Vertex} vertex
 */
function addDerived(id, vertex) {
  if (id in clout.vertexes) report({ code: 'duplicate-name', message: `a copy of an implementation brings "${id}", which is there already`, hint: 'rename the node' });
  vertex.metadata.partitura = { derived: 'resolve' };
  clout.vertexes[id] = vertex;
}

/**
 * @param {string} base
 * @param {string} own
 * @returns {(name: string) => string} Gives what lies in the pattern its name in one copy.
 */
function renamer(base, own) {
  return (name) => (name === base || name.startsWith(`${base}/`) ? own + name.slice(base.length) : name);
}

/**
 * Leads the edges from outside into a pattern to all its copies.
 * @param {Map<string, Pattern>} patterns
 */
function redirectOuter(patterns) {
  const owners = new Map(Array.from(patterns.values()).flatMap((pattern) => pattern.ids.map((id) => [id, pattern])));
  const roots = new Map(Array.from(patterns.values(), (pattern) => [nodeID(pattern.name), pattern]));
  /** @type {(edge: Edge) => Pattern | undefined} */
  const inlinedBy = (edge) => (kindOf(edge) === 'WorkflowActivity' ? owners.get(clout.vertexes[edge.targetID].edgesOut[0]?.targetID) : undefined);
  /** @type {(edge: Edge) => Pattern | undefined} */
  const mappedBy = (edge) => (kindOf(edge) === 'RequirementPointer' ? roots.get(edge.targetID) : undefined);

  for (const id of Object.keys(clout.vertexes)) {
    const vertex = clout.vertexes[id];
    if (vertex === undefined || owners.has(id) || roots.has(id) || kindOf(vertex) === 'WorkflowActivity') continue;
    const inner = vertex.edgesOut.find((edge) => owners.has(edge.targetID));
    if (inner !== undefined) {
      const message = `"${vertex.properties.name}" names "${inner.targetID}", of which each instance of node "${owners.get(inner.targetID)?.name}" has its own`;
      report({ code: 'unsupported', message, location: vertex.properties.location });
    }
    if (!vertex.edgesOut.some((edge) => inlinedBy(edge) ?? mappedBy(edge))) continue;
    keep(id);
    vertex.edgesOut = vertex.edgesOut.flatMap((edge) => {
      const inlined = inlinedBy(edge);
      const targets = inlined === undefined ? mappedBy(edge)?.copies.map(nodeID) : inlineEach(edge.targetID, inlined);
      return targets?.map((targetID) => ({ ...edge, targetID })) ?? [edge];
    });
    for (const [sequence, edge] of vertex.edgesOut.filter((other) => kindOf(other) === 'WorkflowActivity').entries()) edge.properties.sequence = sequence;
  }
}

/**
 * @param {string} id An activity that inlines a workflow of the pattern.
 * @param {Pattern} pattern
 * @returns {string[]} The activities that take its place, one for each copy.
 */
function inlineEach(id, { name, copies }) {
  keep(id);
  const original = copy(clout.vertexes[id]);
  delete clout.vertexes[id];
  return copies.map((own, index) => {
    const activity = copy(original);
    const { inline } = activity.properties;
    inline.workflow = renamer(name, own)(inline.workflow);
    activity.edgesOut[0].targetID = `workflow:${inline.workflow}`;
    addDerived(`${id}[${index}]`, activity);
    return `${id}[${index}]`;
  });
}

/**
 * @param {unknown} view
 * @param {(name: string, made: Call) => string} rename
 */
function renameInCalls(view, rename) {
  for (const { $functionCall: made } of callsIn(view)) {
    if (made.name !== GET_INPUT && !startsAtANode(made)) continue;
    const [first] = made.arguments;
    // A computed name starts with its part's prefix.
    const start = first?.$functionCall?.name === `${FUNCTION_PREFIX}concat` ? first.$functionCall.arguments[0] : first;
    if (typeof start?.$primitive === 'string') start.$primitive = rename(start.$primitive, made);
  }
}

/** @param {Pattern} pattern */
function expand(pattern) {
  const { name, copies, ids } = pattern;
  const { inputs, definitions } = clout.properties.tosca;
  const { parts, choreographies, patterns: kept } = compositionOf();
  /** @type {(other: string) => boolean} */
  const isInside = (other) => other.startsWith(`${name}/`);
  const id = nodeID(name);
  const isSource = clout.vertexes[id].metadata.partitura?.derived === undefined;
  if (Object.keys(choreographies).some(isInside)) {
    report({ code: 'unsupported', message: `node "${name}" has a count, and its implementation has a choreography`, location: clout.vertexes[id].properties.location });
  }
  const records = [name, ...Object.keys(parts).filter(isInside)];
  const inputNames = records.flatMap((part) => parts[part].inputs);
  const fixed = inputNames.filter((input) => definitions.inputs[input]?.fixed);
  // Only in a Clout does a vertex show the empty lists and maps that it leaves out.
  const originals = /** @type {Clout} */ (Object.assign(copy(clout), { vertexes: {} })).vertexes;
  for (const inner of ids) originals[inner] = clout.vertexes[inner];

  for (const [index, own] of copies.entries()) {
    const rename = renamer(name, own);
    addDerived(nodeID(own), instanceOf(clout.vertexes[id], index, rename));
    const vertexes = copy(originals);
    renameVertexes(vertexes, rename, () => true);
    renameInCalls(vertexes, rename);
    for (const inner of ids) addDerived(renameID(inner, rename), vertexes[inner]);
    for (const input of inputNames) {
      // What is not mapped is one input for all the copies.
      const value = fixed.includes(input) ? copy(inputs[input]) : undefined;
      renameInCalls(value, rename);
      inputs[rename(input)] = value ?? call('get_input', [primitive(input)]);
      definitions.inputs[rename(input)] = { ...definitions.inputs[input], fixed: true };
    }
    for (const part of records) parts[rename(part)] = { ...parts[part], inputs: parts[part].inputs.map(rename), implementations: undefined };
  }

  if (isSource) {
    kept.copies = [...kept.copies, ...copies];
    for (const input of fixed) [kept.inputs[input], kept.definitions[input]] = [inputs[input], definitions.inputs[input]];
    for (const part of records) kept.parts[part] = parts[part];
  }
  [id, ...ids].forEach(keep);
  for (const inner of ids) delete clout.vertexes[inner];
  for (const input of fixed) for (const named of [inputs, definitions.inputs]) delete named[input];
  for (const part of records.slice(1)) delete parts[part];
  parts[name].inputs = inputNames.filter((input) => !fixed.includes(input));
  leaveAsTarget(clout.vertexes[id]);
}

/**
 * @param {Vertex<NodeTemplate>} original
 * @param {number} index
 * @param {(name: string) => string} rename
 * @returns {Vertex} The abstract node that one copy implements.
 */
function instanceOf(original, index, rename) {
  const vertex = copy(original);
  const node = vertex.properties;
  const { name } = node;
  Object.assign(node, { name: rename(name), count: undefined, instanceOf: name });
  for (const capability of Object.values(node.capabilities)) delete capability.minRelationshipCount;
  for (const pointer of vertex.edgesOut) pointer.targetID = renameID(pointer.targetID, rename);
  // Where the user has named the node, all its instances are meant. Substitution names it only to follow a relationship.
  renameInCalls(node, (word, made) => (word !== name || made.arguments[1]?.$primitive === 'RELATIONSHIP' ? rename(word) : word));
  for (const value of callsIn(node).filter(({ $functionCall: made }) => made.name === `${FUNCTION_PREFIX}node_index`)) {
    Object.assign(value, { $functionCall: undefined, $primitive: index });
  }
  return vertex;
}

/**
 * Leaves of the node what a filter or an allocation reads. A path to one of its instances leads to that copy's node.
 * @param {Vertex<NodeTemplate>} vertex
 */
function leaveAsTarget(vertex) {
  const node = vertex.properties;
  vertex.edgesOut = [];
  Object.assign(node, { substitution: undefined, attributes: {}, requirements: [], interfaces: {}, artifacts: {} });
  for (const capability of Object.values(node.capabilities)) capability.attributes = {};
  readThrough(node, copy(node), [node.name, call('node_index', [])]);
}

module.exports = { makeCopies };
