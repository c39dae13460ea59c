// Turns requirements into demands, one for each instance, and settles those that name their target.
'use strict';

const { isAbstract, isStandIn } = require('../graph/directives');
const { fit } = require('./matching');
const { aimedAt } = require('./shapes');
const { slotsOf } = require('./slots');
const { OPTIONAL, REQUIRED, SOUGHT } = require('./ranks');

/** @import { Demand, Group, Instance, Node, Rank, Shape, Topology } from './model' */

/** What a demand has unless it says otherwise. In goja, an object with few keys of its own is much cheaper. */
const DEMAND = { pin: undefined, distinct: true, options: { slots: [] }, allocation: undefined, chosen: [] };

/**
 * @param {Topology} topology
 * @param {Node} node
 * @param {Shape[]} shapes Its requirements.
 */
function readDemands(topology, node, shapes) {
  let counts;
  if (node.counted || shapes.some(hasCount)) {
    counts = require('./counts').countRequirements(node, shapes, topology);
    if (counts === undefined) return;
  }
  for (let at = 0; at < node.instances.length; at++) {
    // Instances share their faults, so the first with one speaks for all.
    if (!addDemands(topology, node.instances[at], shapes, counts?.[at])) return;
  }
}

/**
 * @param {Shape} shape
 * @returns {boolean}
 */
function hasCount({ count }) {
  return count !== undefined && count.$primitive !== 1;
}

/**
 * @param {Topology} topology
 * @param {Instance} source
 * @param {Shape[]} shapes
 * @param {number[] | undefined} counts
 * @returns {boolean} False after an error.
 */
function addDemands(topology, source, shapes, counts) {
  /** @type {Map<string, Group> | undefined} */
  const byName = shapes.length > 1 ? new Map() : undefined;
  let sound = true;
  source.groups = [];
  for (let position = 0; position < shapes.length; position++) {
    const shape = shapes[position];
    const count = counts === undefined ? 1 : counts[position];
    const rank = rankOf(source.node, shape);
    if (count === 0 || rank === undefined) continue;

    let group = byName?.get(shape.name);
    if (group === undefined) {
      group = { source, name: shape.name, demands: [], reserved: undefined, settled: false, size: 0 };
      source.groups.push(group);
      byName?.set(shape.name, group);
    }
    const variant = shape.indexed;
    if (variant === undefined) {
      sound = addDemand(topology, group, shape, position, count, rank) && sound;
      continue;
    }
    for (let made = 0; made < count && sound; made++) {
      sound = addDemand(topology, group, aimedAt(variant(group.size), shape.targetName), position, 1, rank);
    }
  }
  source.groups.forEach(closeGroup);
  return sound;
}

/**
 * @param {Node} node
 * @param {Shape} shape
 * @returns {Rank | undefined} Undefined if the requirement is left for the outside world to satisfy.
 */
function rankOf(node, shape) {
  if (shape.targetName === undefined) {
    if (shape.exposed || node.exposed?.requirements.has(shape.name)) return undefined;
    if (shape.directives?.includes('external')) return shape.directives.includes('internal') ? OPTIONAL : undefined;
    if (shape.implicit && isStandIn(node.template)) return undefined;
    if (shape.implicit && isAbstract(node.template)) return SOUGHT;
  }
  return shape.optional ? OPTIONAL : REQUIRED;
}

/**
 * @param {Topology} topology
 * @param {Group} group
 * @param {Shape} shape
 * @param {number} position
 * @param {number} count
 * @param {Rank} rank
 * @returns {boolean} False after an error.
 */
function addDemand(topology, group, shape, position, count, rank) {
  /** @type {Demand} */
  const demand = /** @type {any} */ ({ __proto__: DEMAND, source: group.source, group, shape, position, count, rank });
  group.size += count;
  if (shape.targetName !== undefined && !aim(topology, demand, shape.targetName)) return rank === OPTIONAL;
  group.demands.push(demand);
  topology.demands.push(demand);
  return true;
}

/**
 * Checks a named target against the type rules, and pins the demand to it if it is one instance.
 * @param {Topology} topology
 * @param {Demand} demand
 * @param {string} targetName
 * @returns {boolean} False after a report.
 */
function aim(topology, demand, targetName) {
  const { shape, source } = demand;
  const node = topology.named(targetName);
  if (node === undefined) return require('./misses').reportUnknownTarget(topology, demand);
  const { capabilities, miss } = fit(topology, shape, source.node, node);
  if (miss !== undefined) return require('./misses').reportWrongTarget(demand, node.name, miss.reason);

  let index = 0;
  if (shape.targetIndex !== undefined) {
    index = require('./counts').requirementNumber(shape.targetIndex, 'target index', source, demand.position) ?? -1;
    if (index < 0) return false;
    if (index >= node.instances.length) return require('./misses').reportWrongIndex(demand, node, index);
  } else if (node.counted) {
    return true;
  }

  let slots = capabilities.map((name) => slotsOf(node, name)[index]);
  const indifferent = slots.length > 1 && shape.clauses === undefined && shape.allocation === undefined;
  if (indifferent && slots[0].most === Infinity && slots.every((slot) => slot.sought === 0)) slots = [slots[0]];
  demand.pin = node.instances[index];
  demand.options = { slots };
  demand.distinct = demand.rank === OPTIONAL && demand.count === 1;
  if (demand.rank === REQUIRED && slots.length === 1) {
    demand.chosen = demand.count === 1 ? [slots[0]] : new Array(demand.count).fill(slots[0]);
  }
  return true;
}

/** @type {(demand: Demand) => boolean} */
const hasTargets = (demand) => demand.chosen.length > 0;

/** @param {Group} group */
function closeGroup(group) {
  const { demands } = group;
  group.settled = demands.every(hasTargets);
  if (group.settled || demands.length === 1) return;

  /** @type {Map<Instance, Demand>} */
  const firstToName = new Map();
  for (const demand of demands) {
    if (demand.pin === undefined) continue;
    if (demand.rank === REQUIRED) group.reserved = (group.reserved ?? new Set()).add(demand.pin);
    const first = firstToName.get(demand.pin);
    if (first === undefined) firstToName.set(demand.pin, demand);
    else for (const twin of [first, demand]) twin.distinct = false;
  }
}

module.exports = { readDemands };
