// Chooses the nodes that stand-ins are bound to. As in resolution, each takes the first in source order
// that leaves the others room.
'use strict';

const { attempt, clout, copy, evaluate, report } = require('partitura');
const { reportUnknown } = require('../base/known');
const { addTo } = require('../base/lists');
const { notesOn } = require('../base/problems');
const { entry } = require('../base/tables');
const { waysOf } = require('../graph/directives');
const { isA, relationshipsOf, vertexesOfKind } = require('../graph/graph');
const { fitsIn } = require('../resolution/capacity');
const { applyFilter } = require('./filter');
const { isInsideANode } = require('./record');
const { call, primitive } = require('./values');

/** @import { Match } from './model' */

/** @typedef {{ key: string, what: string, size: number, room: number }} Claim On the relationships that a capability takes, or on one of its properties. */
/** @typedef {Match & { claims: Claim[] }} Option */
/** @typedef {{ template: NodeTemplate, options: Option[], misses: { message: string, location?: SourceLocation }[] }} Seeker */
/** @typedef {{ source: string, edge: Edge<RelationshipEdge> }} Use */

const MOST_STEPS = 100000;
const MISSES_SHOWN = 5;

/**
 * Resolves the Clout, to learn what leads to each node, so the caller must set the result aside.
 * @param {string[]} ids Of the stand-ins.
 * @param {(node: NodeTemplate, seeker: NodeTemplate) => boolean} isOffered
 * @returns {Match[]}
 */
function chooseNodes(ids, isOffered) {
  /** @type {NodeTemplate[]} */
  const templates = ids.map((id) => copy(clout.vertexes[id].properties));
  if (ids.length > 0) attempt('tosca.resolve', { select: 'false' });
  const nodes = [...vertexesOfKind('NodeTemplate'), ...vertexesOfKind('SubstitutedNode')];
  /** @type {Map<string, Use[]>} */
  const uses = new Map();
  for (const [source, vertex] of vertexesOfKind('NodeTemplate')) {
    for (const edge of relationshipsOf(vertex)) addTo(uses, edge.targetID, { source, edge });
  }
  const real = nodes.filter(([, vertex]) => isReal(vertex));

  const seekers = templates.map((template, at) => {
    /** @type {Seeker} */
    const seeker = { template, options: [], misses: [] };
    for (const [id, { properties: node }] of real) {
      if (id === ids[at] || !isA(node, template.type ?? '') || !isOffered(node, template)) continue;
      for (const index of indexesOf(id, node)) weigh(seeker, { seeker: ids[at], template, node: copy(node), index }, uses);
    }
    return seeker;
  });
  const chosen = search(seekers, MOST_STEPS) ?? search(seekers, 0) ?? [];
  for (const [at, { template, options, misses }] of seekers.entries()) {
    if (chosen[at] !== undefined || waysOf(template).at(-1) !== 'select') continue;
    const full = options.map(({ node }) => ({ message: `${node.name}: other nodes that select it leave no room`, location: node.location }));
    const notes = notesOn([...full, ...misses], (note) => note, { most: MISSES_SHOWN });
    const message = `node "${template.name}" stays unbound: no node of type ${template.type} in another service fits it`;
    report({ severity: 'warning', code: 'unsatisfied-requirement', message, location: template.location, notes });
  }
  return chosen.filter((option) => option !== undefined);
}

/**
 * @param {Vertex<NodeTemplate>} vertex
 * @returns {boolean} Whether its service offers it, and does not only stand for another's node.
 */
function isReal({ properties: node }) {
  return node.selected === undefined && node.instanceOf === undefined && !isInsideANode(node.part) && waysOf(node).some((way) => way !== 'select');
}

/**
 * @param {string} vertex
 * @param {NodeTemplate} node
 * @returns {(number | undefined)[]} A count that is not known yet offers its first instance.
 */
function indexesOf(vertex, { count }) {
  return count === undefined ? [undefined] : Array.from({ length: Number(evaluate(count, { vertex }).value ?? 1) }, (_, index) => index);
}

/**
 * Adds one instance to the seeker's options, or to its misses.
 * @param {Seeker} seeker
 * @param {Match} match
 * @param {Map<string, Use[]>} uses By target.
 */
function weigh({ options, misses }, match, uses) {
  const { template, node, index } = match;
  let { miss, unknown } = applyFilter(`node:${node.name}`, template, index);
  if (unknown?.reason === 'input') reportUnknown(unknown, `the filter of node "${template.name}"`, template.location);
  if (unknown !== undefined) miss = `the filter needs the ${unknown.reason} "${unknown.name}", which is not known`;
  const claims = miss === undefined ? claimsOf(match, uses) : [];
  const short = claims.find(({ size, room }) => !fitsIn(size, room));
  if (short !== undefined) miss = `it has too little ${short.what} left`;
  if (miss === undefined) options.push({ ...match, claims });
  else misses.push({ message: `${node.name}${index === undefined ? '' : `[${index}]`}: ${miss}`, location: node.location });
}

/**
 * @param {Value} value
 * @returns {number} In the canonical unit. NaN fits nothing, and nothing fits in it.
 */
function sizeOf(value) {
  /** @type {any} */
  const plain = evaluate(value).value;
  return Number(plain?.$number ?? plain ?? Number.NaN);
}

/**
 * @param {Match} match
 * @param {Map<string, Use[]>} uses
 * @returns {Claim[]} What the relationships to the stand-in would take of the node.
 */
function claimsOf({ seeker, node, index = 0 }, uses) {
  /** @type {Map<string, Claim>} */
  const claims = new Map();
  /** @type {(what: string, size: number, room: () => number) => void} */
  const claim = (what, size, room) => {
    entry(claims, what, () => ({ key: `${what} ${index} ${node.name}`, what, size: 0, room: room() })).size += size;
  };
  for (const { source, edge } of uses.get(seeker) ?? []) {
    const { capability, requirement, sourceIndex } = edge.properties;
    /** @type {(use: Use) => boolean} */
    const isRival = ({ edge: { properties: other } }) => other.capability === capability && (other.targetIndex ?? 0) === index;
    claim(`room on ${capability}`, 1, () => Number(node.capabilities[capability]?.maxRelationshipCount ?? Infinity) - (uses.get(`node:${node.name}`) ?? []).filter(isRival).length);
    for (const [property, amount] of Object.entries(/** @type {Named<Value>} */ (clout.vertexes[source].properties.requirements[requirement].allocation))) {
      const path = [node.name, index, 'CAPABILITY', capability, property].map(primitive);
      const whole = call('get_property', path);
      // Adding it to a zero of the property's type reads text such as "2 GB" as a quantity.
      const taken = call('sum', [call('difference', [whole, whole]), primitive(evaluate(amount, { vertex: source, index: sourceIndex, edge }).value ?? null)]);
      claim(`${capability}.${property}`, sizeOf(taken), () => sizeOf(call('available_allocation', path)));
    }
  }
  return Array.from(claims.values());
}

/**
 * @param {Seeker[]} seekers
 * @param {number} steps How often it may go back. With none, a seeker that finds no room is left out.
 * @returns {(Option | undefined)[] | undefined} By seeker. Undefined if not all that have options can be served.
 */
function search(seekers, steps) {
  /** @type {Map<string, number>} */
  const used = new Map();
  /** @type {(key: string, amount: number) => void} */
  const add = (key, amount) => void used.set(key, (used.get(key) ?? 0) + amount);
  /** @type {(option: Option | undefined, sign: number) => void} */
  const book = (option, sign) => {
    if (option === undefined) return;
    for (const { key, size } of option.claims) add(key, sign * size);
    add(`selects ${option.template.name}`, sign);
    add(`selected ${option.node.name}`, sign);
  };
  /** @type {(option: Option) => boolean} */
  const hasRoom = ({ node, claims }) => !used.get(`selects ${node.name}`) && claims.every(({ key, size, room }) => fitsIn((used.get(key) ?? 0) + size, room));

  const picks = seekers.map(() => -1);
  for (let at = 0, left = steps, isBack = false; at < seekers.length; at += isBack ? -1 : 1) {
    if (at < 0 || (isBack && left-- === 0)) return undefined;
    const { template, options } = seekers[at];
    // One that another has selected is created.
    if (options.length === 0 || used.get(`selected ${template.name}`)) continue;
    book(options[picks[at]], -1);
    picks[at] = options.findIndex((option, position) => position > picks[at] && hasRoom(option));
    book(options[picks[at]], 1);
    isBack = picks[at] < 0 && steps > 0;
  }
  return seekers.map(({ options }, at) => options[picks[at]]);
}

module.exports = { chooseNodes };
