// Explains a requirement that has too few candidates: which nodes came nearest, and what dropped each.
'use strict';

const { report } = require('partitura');
const { reportUnknown } = require('../base/known');
const { suggestion } = require('../base/problems');
const { counted } = require('../base/text');
const { NEARNESS, fit } = require('./matching');
const { REQUIRED } = require('./ranks');
const { slotsOf } = require('./slots');
const { instanceName, placeOf, requirementName } = require('./wording');

/** @import { Demand, Miss, Node, Slot, Topology } from './model' */

/**
 * @typedef {object} Assessment What became of one node, or one instance, as a demand's candidate.
 * @property {string} name
 * @property {Node} node
 * @property {Slot[]} slots Those that fit.
 * @property {Miss} [miss] If none does.
 */

const NEAREST_SHOWN = 3;
/** Finding the nearest misses reads every node, so only this many problems get them. */
const EXPLAINED = 20;
/** @type {Miss} */
const OUTSIDE = { reason: 'it is in another part', nearness: NEARNESS.validTypes };

/**
 * @param {Demand} demand
 * @param {string} code
 * @param {string} cause
 * @param {Partial<Problem>} [more]
 * @returns {false}
 */
function reportOn({ source, position, rank }, code, cause, more) {
  report({
    severity: rank === REQUIRED ? 'error' : 'warning',
    code,
    message: `${requirementName(source, position)}: ${cause}`,
    location: placeOf(source.node, position),
    ...more,
  });
  return false;
}

/**
 * @param {Topology} topology
 * @param {Demand} demand
 * @returns {false}
 */
function reportUnknownTarget(topology, demand) {
  const name = demand.shape.targetName ?? '';
  const hint = suggestion(name, topology.allNodes().map((node) => node.name));
  return reportOn(demand, 'invalid-target', `there is no node "${name}"`, { hint });
}

/**
 * @param {Demand} demand
 * @param {string} name
 * @param {string} reason
 * @returns {false}
 */
function reportWrongTarget(demand, name, reason) {
  return reportOn(demand, 'invalid-target', `node "${name}" does not fit: ${reason}`);
}

/**
 * @param {Demand} demand
 * @param {Node} node
 * @param {number} index
 * @returns {false}
 */
function reportWrongIndex(demand, node, index) {
  return reportOn(demand, 'invalid-target', `node "${node.name}" has ${counted(node.instances.length, 'instance')}, so none has the index ${index}`);
}

/**
 * @param {Demand} demand
 * @param {Slot} slot
 * @returns {Miss | undefined}
 */
function missOfSlot(demand, slot) {
  const { source, pin, group, shape, allocation } = demand;
  const miss = shape.clauses && require('./verdicts').judge(demand, slot).miss;
  if (miss !== undefined) return miss;
  let reason = allocation && require('./capacity').shortfall(slot, allocation);
  if (pin === undefined && slot.target === source) reason ??= 'no node is chosen as its own target';
  if (pin === undefined && group.reserved?.has(slot.target)) reason ??= `another requirement "${group.name}" names it`;
  return reason === undefined ? undefined : { reason, nearness: NEARNESS.capacity };
}

/**
 * @param {Topology} topology
 * @param {Demand} demand
 * @param {Node} node
 * @returns {Assessment[]}
 */
function assessNode(topology, demand, node) {
  const { shape, source, pin } = demand;
  const { capabilities, miss } = fit(topology, shape, source.node, node);
  /** @type {(miss: Miss) => Assessment[]} */
  const dropped = (miss) => [{ name: node.name, node, slots: [], miss }];
  if (miss !== undefined) return dropped(miss);
  const isOutside = shape.targetName === undefined && node.part !== (shape.part ?? source.node.part);
  if (node.instances.length === 0) return dropped({ reason: 'its count is 0', nearness: NEARNESS.validTypes });

  return (pin === undefined ? node.instances : [pin]).map((instance) => {
    const all = capabilities.map((name) => slotsOf(node, name)[instance.index ?? 0]);
    // Merging connects a node of another part if it fits, so what else rules it out is the real cause.
    const misses = all.map((slot) => missOfSlot(demand, slot) ?? (isOutside ? OUTSIDE : undefined));
    const slots = all.filter((_, at) => misses[at] === undefined);
    return { name: instanceName(instance), node, slots, miss: slots.length > 0 ? undefined : misses[0] };
  });
}

/**
 * @param {Topology} topology
 * @param {Demand} demand
 * @returns {Assessment[]} Of every node that it could mean, in source order.
 */
function assess(topology, demand) {
  const { targetName } = demand.shape;
  const named = targetName === undefined ? undefined : topology.named(targetName);
  return (named === undefined ? topology.allNodes().filter(({ template }) => template.instanceOf === undefined) : [named]).flatMap((node) => assessNode(topology, demand, node));
}

/**
 * @param {Topology} topology
 * @param {Demand} demand
 * @returns {NonNullable<Problem['notes']>}
 */
function nearestMisses(topology, demand) {
  const misses = assess(topology, demand)
    .flatMap(({ name, node, miss }) => (miss === undefined ? [] : [{ name, node, ...miss }]))
    .filter(({ node, nearness }) => nearness > (node === demand.source.node ? NEARNESS.validTypes : NEARNESS.capability))
    .sort((a, b) => b.nearness - a.nearness);
  /** @type {NonNullable<Problem['notes']>} */
  const notes = misses.slice(0, NEAREST_SHOWN).map(({ name, node, reason }) => ({ message: `${name}: ${reason}`, location: node.template.location }));
  if (misses.length > NEAREST_SHOWN) notes.push({ message: `${misses.length - NEAREST_SHOWN} more fit no better` });
  return notes;
}

/**
 * @param {Demand} demand
 * @returns {string} Such as `node of type Server with a capability of type Slot`.
 */
function wanted({ shape: { targetName, nodeType, capabilityName, capabilityType } }) {
  if (targetName !== undefined) return `instance of node "${targetName}"`;
  const node = nodeType === undefined ? 'node' : `node of type ${nodeType}`;
  if (capabilityName !== undefined) return `${node} with the capability "${capabilityName}"`;
  return capabilityType === undefined ? node : `${node} with a capability of type ${capabilityType}`;
}

/**
 * Keeps the first instance's demand for each requirement, as the others would repeat its problem.
 * @param {Iterable<Demand>} demands
 * @returns {Demand[]}
 */
function onePerRequirement(demands) {
  const seen = new Set();
  return Array.from(demands).filter(({ source, position }) => {
    const key = `${source.node.order} ${position}`;
    return !seen.has(key) && seen.add(key);
  });
}

/**
 * @param {Topology} topology
 * @param {Iterable<Demand>} demands Each has no candidate.
 */
function reportHopeless(topology, demands) {
  let explained = 0;
  for (const demand of onePerRequirement(demands)) {
    if (demand.pin !== undefined) {
      const [{ name, miss }] = assess(topology, demand);
      reportWrongTarget(demand, name, miss?.reason ?? 'it fails the filter');
      continue;
    }
    const notes = explained++ < EXPLAINED ? nearestMisses(topology, demand) : undefined;
    const cause = notes?.length === 0 ? `there is no ${wanted(demand)}` : `no ${wanted(demand)} fits`;
    reportOn(demand, 'unsatisfied-requirement', cause, { notes, hint: hintFor(demand, notes?.length === 0) });
  }
}

/**
 * @param {Demand} demand It has no candidate.
 * @param {boolean} noneIsNear
 * @returns {string | undefined}
 */
function hintFor({ shape, source, rank }, noneIsNear) {
  const hints = shape.implicit ? [`the type ${source.node.type} demands this requirement`] : [];
  if (noneIsNear && rank === REQUIRED && shape.targetName === undefined && source.node.part === undefined) {
    hints.push('if another template has the target, compile with --resolve=false and join the two with `clout merge`');
  }
  return hints.join('; ') || undefined;
}

/**
 * @param {Topology} topology
 * @param {Demand} demand
 * @param {number} needed By the demand and those of its name that it shares candidates with.
 * @param {number} found
 */
function reportTooFew(topology, demand, needed, found) {
  const cause = `needs ${needed} distinct targets, but only ${found} ${found === 1 ? 'fits' : 'fit'}`;
  reportOn(demand, 'unsatisfied-requirement', cause, { notes: nearestMisses(topology, demand) });
}

/**
 * @param {Demand} demand
 * @param {Unknown} unknown
 */
function reportUndecidable({ source, position }, unknown) {
  reportUnknown(unknown, `the filter of ${requirementName(source, position)}`, placeOf(source.node, position));
}

/**
 * Reports each input or attribute that a filter lacks, once.
 * @param {Demand[]} demands
 * @returns {Demand[]} The others.
 */
function dropUndecidable(demands) {
  const reported = new Set();
  return demands.filter((demand) => {
    const { lacks } = demand.options;
    if (lacks === undefined) return true;
    const key = `${lacks.reason} ${lacks.name}`;
    if (!reported.has(key)) reportUndecidable(demand, lacks);
    reported.add(key);
    return false;
  });
}

module.exports = {
  EXPLAINED,
  assess,
  dropUndecidable,
  onePerRequirement,
  reportHopeless,
  reportOn,
  reportTooFew,
  reportUndecidable,
  reportUnknownTarget,
  reportWrongIndex,
  reportWrongTarget,
};
