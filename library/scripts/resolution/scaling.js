// TOSCA 1.x scales a Compute by its "scalable" capability. Requirements are resolved as if it were one
// machine. Then it gets its instances, and so does all that is hosted on it, with the relationships.
'use strict';

const { clout, copy, failed, report } = require('partitura');
const { known } = require('../base/known');
const { isA, kindOf } = require('../graph/graph');
const { withinRelationshipLimit } = require('./counts');
const { withinInstanceLimit } = require('./instances');
const { WANTED } = require('./scalable');

/**
 * @typedef {object} Scale
 * @property {number} count
 * @property {number} perHost How many of its instances each of its host's has.
 * @property {string} scaledWith The Compute whose instances its own are paired with.
 */

/**
 * @param {string} id
 * @param {NodeTemplate} node
 * @returns {number} How many instances it asks for; 1 after a report.
 */
function wantedBy(id, node) {
  const { properties } = node.capabilities.scalable;
  /** @param {string} name */
  const number = (name) => {
    const value = properties[name] && known(properties[name], { vertex: id }, () => [`"${name}" of node "${node.name}"`, node.location]);
    return value === undefined || value === null ? undefined : Number(value);
  };
  const name = WANTED.find((each) => number(each) !== undefined || failed());
  if (name === undefined || failed()) return 1;
  const [count, least, most] = [Number(number(name)), number('min_instances') ?? 0, number('max_instances') ?? 1];
  // The type's defaults of 1 cannot be told from a 1 that is written, and many templates leave them beside a count.
  const bound = !(Number.isInteger(count) && count >= 0) ? 'is not an integer of 0 or more'
    : count < least && least !== 1 && !(name === 'count' && count === 1) ? `is below its min_instances of ${least}`
    : count > most && most !== 1 ? `is above its max_instances of ${most}` : undefined;
  const said = `"${name}" of node "${node.name}": ${count}`;
  if (bound !== undefined) {
    report({ code: 'invalid-count', message: `${said} ${bound}`, location: node.location });
    return 1;
  }
  if (count > most && name === 'default_instances') {
    const message = `${said} is above its max_instances of 1, and is used all the same`;
    report({ severity: 'warning', code: 'invalid-count', message, hint: 'set max_instances, which is 1 by default', location: node.location });
  }
  return count === 1 ? Math.max(count, least) : count;
}

/**
 * @param {Edge} edge
 * @returns {boolean}
 */
function isHosting(edge) {
  return kindOf(edge) === 'Relationship' && isA(edge.properties, 'tosca::HostedOn');
}

/**
 * @param {Map<string, number>} wanted By the IDs of the Computes that ask for other than one.
 * @returns {Map<string, Scale | undefined>}
 */
function scalesOf(wanted) {
  /** @type {Map<string, Scale | undefined>} */
  const scales = new Map();
  for (const top of Object.keys(clout.vertexes)) {
    /** @type {string[]} */
    const stack = [];
    /** @type {string | undefined} */
    let id = top;
    for (; id !== undefined && !scales.has(id); id = clout.vertexes[id].edgesOut.find(isHosting)?.targetID) {
      scales.set(id, undefined);
      stack.push(id);
    }
    let below = scales.get(id ?? '');
    for (const each of stack.reverse()) {
      const vertex = clout.vertexes[each];
      const perHost = wanted.get(each) ?? 1;
      const scaledWith = perHost === 1 ? below?.scaledWith : vertex.properties.name;
      const follows = scaledWith !== undefined && kindOf(vertex) === 'NodeTemplate' && vertex.properties.count === undefined;
      below = follows ? { count: perHost * (below?.count ?? 1), perHost, scaledWith } : undefined;
      scales.set(each, below);
    }
  }
  return scales;
}

/**
 * @param {number} count
 * @returns {number[]}
 */
function indexes(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/**
 * @param {Edge} edge
 * @param {number | undefined} index The source's.
 * @param {Scale | undefined} source
 * @param {Scale | undefined} target
 * @returns {(number | undefined)[]} The instances of the target that the source's is related to.
 */
function targetsOf(edge, index, source, target) {
  if (target === undefined) return [edge.properties.targetIndex];
  if (source?.scaledWith === target.scaledWith) return [index];
  if (!isHosting(edge)) return indexes(target.count);
  // A guest with a count of its own is spread over the machines.
  return target.count === 0 ? [] : [Math.floor((index ?? 0) / (source?.perHost ?? 1)) % target.count];
}

/**
 * @param {Vertex} vertex
 * @param {Scale | undefined} source
 * @param {Map<string, Scale | undefined>} scales
 * @param {{relationships: number}} total
 */
function multiplyEdges(vertex, source, scales, total) {
  const [own, others] = [true, false].map((is) => vertex.edgesOut.filter((edge) => (kindOf(edge) === 'Relationship') === is));
  if (source === undefined && !own.some((edge) => scales.get(edge.targetID) !== undefined)) return;
  for (const instance of source === undefined ? [undefined] : indexes(source.count)) {
    for (const edge of own) {
      const sourceIndex = instance ?? edge.properties.sourceIndex;
      const targets = targetsOf(edge, sourceIndex, source, scales.get(edge.targetID));
      if (!withinRelationshipLimit(vertex.properties, targets.length, total)) return;
      for (const targetIndex of targets) {
        const properties = Object.assign(copy(edge.properties), { sourceIndex, targetIndex });
        others.push({ metadata: edge.metadata, properties, targetID: edge.targetID });
      }
    }
  }
  vertex.edgesOut = others;
}

/** @param {string[]} asking The IDs of the Computes that may ask for other than one instance. */
function scale(asking) {
  /** @type {Map<string, number>} */
  const wanted = new Map();
  for (const id of asking) {
    const count = wantedBy(id, clout.vertexes[id].properties);
    if (count !== 1) wanted.set(id, count);
  }
  if (wanted.size === 0 || failed()) return;

  const ids = Object.keys(clout.vertexes);
  const scales = scalesOf(wanted);
  const scaled = ids.flatMap((id) => (scales.get(id) ? [{ id, template: clout.vertexes[id].properties, .../** @type {Scale} */ (scales.get(id)) }] : []));
  if (!withinInstanceLimit(scaled, scaled.map(({ count }) => count))) return;
  for (const { template, count, scaledWith } of scaled) {
    Object.assign(template, { count: { $primitive: count }, scaledWith, instances: indexes(count).map((index) => ({ index })) });
  }
  const total = { relationships: 0 };
  for (const id of ids) if (!failed()) multiplyEdges(clout.vertexes[id], scales.get(id), scales, total);
}

exports.scale = scale;
