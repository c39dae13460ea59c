// A node whose requirements ask just what an earlier node's do follows that node: it borrows its demands,
// and gets objects of its own only if first fit fails. In a large topology most nodes with a choice do.
'use strict';

const { clout } = require('partitura');
const { readDemands } = require('./demands');
const { edgeOf } = require('./edges');
const { column } = require('./topology');

/** @import { Candidates } from './candidates' */
/** @import { Demand, Group, Shape, Slot, Topology } from './model' */
/** @import { Shapes } from './shapes' */

/**
 * @param {Shape} shape
 * @returns {boolean} Whether its candidates are the same for all sources of one type.
 */
function isImpersonal({ personal, count, allocation, indexed }) {
  return !personal && (count ?? allocation ?? indexed) === undefined;
}

class Followers {
  /**
   * @param {Topology} topology
   * @param {Shapes} requirements
   */
  constructor(topology, requirements) {
    this.topology = topology;
    this.shapes = /** @type {Shape[][]} */ (requirements.untargeted);
    this.requirements = requirements;
    this.parts = topology.parts();
    this.directives = column('properties', 'directives');
    /** @type {Map<Shape, number>} The latest node that can be followed, by its first requirement. */
    this.leaders = new Map();
    /** @type {number[]} Those of the followers, in source order. */
    this.orders = [];
    /** @type {Group[][]} What each of them borrows. */
    this.groups = [];
    /** @type {Slot[]} What first fit has chosen for each of those groups. */
    this.chosen = [];
  }

  /**
   * @param {number} order Of a node with requirements. The demands of all earlier ones have been read.
   * @returns {boolean} Whether it is a follower.
   */
  admit(order) {
    const { topology } = this;
    const isSpecial = (topology.counts[order] ?? topology.made[order]?.exposed) !== undefined || topology.ownEdges[order] > 0;
    if (isSpecial || topology.types[order] === undefined || this.requirements.namesATarget(order)) return false;
    const shapes = this.shapes[order];
    const leader = this.leaders.get(shapes[0]);
    if (leader === undefined || !this.areAlike(leader, order)) {
      if (shapes.every(isImpersonal)) this.leaders.set(shapes[0], order);
      return false;
    }
    this.orders.push(order);
    this.groups.push(topology.nodeAt(leader).instances[0].groups);
    return true;
  }

  /**
   * @param {number} a
   * @param {number} b
   * @returns {boolean}
   */
  areAlike(a, b) {
    const { shapes, parts, directives, topology: { types } } = this;
    return shapes[a] === shapes[b] && types[a] === types[b] && parts[a] === parts[b] && directives[a] === directives[b];
  }

  /** Writes their edges, once first fit has served them all. */
  writeFitted() {
    const { orders, groups, chosen, topology: { ids } } = this;
    const { vertexes } = clout;
    /** @type {Edge[]} */
    const edges = [];
    for (let at = 0, next = 0; at < orders.length; at++) {
      const borrowed = groups[at];
      for (let position = 0; position < borrowed.length; position++) edges.push(edgeOf(borrowed[position].demands[0], chosen[next++]));
      vertexes[ids[orders[at]]].edgesOut = edges;
      edges.length = 0;
    }
  }

  /**
   * Gives them demands of their own, for a choice that first fit could not make.
   * @param {Demand[]} open The other nodes' demands that have no targets yet.
   * @param {Candidates} candidates
   * @returns {Demand[]} Those and the new ones.
   */
  join(open, candidates) {
    const { topology } = this;
    if (this.orders.length === 0) return open;
    const start = topology.demands.length;
    for (const order of this.orders) readDemands(topology, topology.nodeAt(order), this.shapes[order]);
    const added = topology.demands.splice(start);
    for (let at = 0; at < added.length; at++) added[at].options = candidates.optionsOf(added[at]);
    topology.demands = inSourceOrder(topology.demands, added);
    return inSourceOrder(open, added);
  }
}

/**
 * @param {Demand[]} some
 * @param {Demand[]} others Of other nodes. Each list is in source order.
 * @returns {Demand[]}
 */
function inSourceOrder(some, others) {
  const all = [];
  let next = 0;
  for (let at = 0; at < some.length; at++) {
    while (next < others.length && others[next].source.node.order < some[at].source.node.order) all.push(others[next++]);
    all.push(some[at]);
  }
  return all.concat(others.slice(next));
}

exports.Followers = Followers;
