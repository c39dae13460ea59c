// Finds the slots that the type rules allow for a requirement, without looking at every node.
'use strict';

const { addTo } = require('../base/lists');
const { entry } = require('../base/tables');
const { fit } = require('./matching');
const { slotsOf } = require('./slots');
const { column } = require('./topology');

/** @import { Node, Options, Shape, Slot, Topology } from './model' */

/**
 * @typedef {object} Kind The nodes of one type, which the type rules treat alike.
 * @property {number[]} orders
 * @property {Map<string | undefined, number[]>} byPart
 */

/**
 * @param {Topology} topology
 * @param {{ orders: number[], capabilities: string[] }[]} members
 * @returns {Slot[]} In source order.
 */
function slotsOfAll(topology, members) {
  /** @type {Slot[]} */
  const slots = [];
  for (const { orders, capabilities } of members) {
    for (let at = 0; at < orders.length; at++) {
      const node = topology.nodeAt(orders[at]);
      for (let index = 0; index < node.instances.length; index++) {
        for (let next = 0; next < capabilities.length; next++) slots.push(slotsOf(node, capabilities[next])[index]);
      }
    }
  }
  return members.length > 1 ? slots.sort((a, b) => a.target.node.order - b.target.node.order) : slots;
}

class Pools {
  /**
   * @param {Topology} topology
   * @param {boolean} acrossParts
   */
  constructor(topology, acrossParts) {
    this.topology = topology;
    this.acrossParts = acrossParts;
    this.parts = topology.parts();
    /** @type {Map<string, Options>} */
    this.byQuestion = new Map();
    /** @type {Map<string, Options>} */
    this.byAnswer = new Map();
    /** @type {Kind[]} */
    this.kinds = [];
    /** @type {Map<string, Kind[]>} */
    this.byNodeType = new Map();
    /** @type {Map<string, Kind[]>} */
    this.byCapabilityType = new Map();
  }

  /**
   * @param {Shape} shape
   * @param {Node} source
   * @returns {Options} The same object for the same slots.
   */
  of(shape, source) {
    const part = shape.part ?? this.parts[source.order];
    const key = `${shape.typeKey}\n${source.type}\n${shape.targetName ?? ''}\n${part ?? ''}\n${part === this.parts[source.order]}`;
    if (!this.byQuestion.has(key)) this.byQuestion.set(key, this.gather(shape, source, part));
    return /** @type {Options} */ (this.byQuestion.get(key));
  }

  /**
   * @param {Shape} shape
   * @param {Node} source
   * @param {string | undefined} part
   * @returns {Options}
   */
  gather(shape, source, part) {
    const members = this.alike(shape, part)
      .map((orders) => ({ orders, capabilities: fit(this.topology, shape, source, this.topology.nodeAt(orders[0])).capabilities }))
      .filter(({ capabilities }) => capabilities.length > 0);
    const key = JSON.stringify(members.map(({ orders, capabilities }) => [orders[0], orders.length, capabilities]));
    return entry(this.byAnswer, key, () => ({ slots: slotsOfAll(this.topology, members) }));
  }

  /**
   * @param {Shape} shape
   * @param {string | undefined} part
   * @returns {number[][]} The orders of the nodes that may fit, by type.
   */
  alike({ targetName, nodeType, capabilityType }, part) {
    if (targetName !== undefined) {
      const node = this.topology.named(targetName);
      return node === undefined ? [] : [[node.order]];
    }
    if (this.kinds.length === 0) this.indexKinds();
    const byNode = nodeType === undefined ? this.kinds : this.byNodeType.get(nodeType) ?? [];
    const byCapability = capabilityType === undefined ? this.kinds : this.byCapabilityType.get(capabilityType) ?? [];
    return (byNode.length < byCapability.length ? byNode : byCapability)
      .map((kind) => (this.acrossParts ? kind.orders : kind.byPart.get(part) ?? []))
      .filter((orders) => orders.length > 0);
  }

  indexKinds() {
    const { ids, types, scopes } = this.topology;
    /** @type {Map<string, Kind>} */
    const byType = new Map();
    // Requirements aim at a substituted node with a count, and not at its copies.
    const copies = this.topology.kinds.includes('SubstitutedNode') ? column('properties', 'instanceOf') : undefined;
    this.topology.orders().forEach((order) => {
      if (copies?.[order] !== undefined) return;
      const type = scopes[order] === undefined ? (types[order] ?? ids[order]) : ids[order];
      const kind = byType.get(type) ?? this.addKind(this.topology.nodeAt(order).template);
      if (kind.orders.push(order) === 1) byType.set(type, kind);
      addTo(kind.byPart, this.parts[order], order);
    });
  }

  /**
   * @param {NodeTemplate} template The first node of its type.
   * @returns {Kind}
   */
  addKind({ types, capabilities }) {
    /** @type {Kind} */
    const kind = { orders: [], byPart: new Map() };
    this.kinds.push(kind);
    for (const type of Object.keys(types)) addTo(this.byNodeType, type, kind);
    const offered = new Set(Object.values(capabilities).flatMap((capability) => Object.keys(capability.types)));
    for (const type of offered) addTo(this.byCapabilityType, type, kind);
    return kind;
  }
}

module.exports = { Pools };
