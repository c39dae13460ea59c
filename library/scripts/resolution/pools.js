// Finds the slots that the type rules allow for a requirement, without looking at every node.
'use strict';

const { fit } = require('./matching');
const { entry, listIn } = require('./tables');
const { slotsOf } = require('./topology');

/** @import { Node, Options, Shape, Slot, Topology } from './model' */

/**
 * @typedef {object} Kind The nodes of one type, which the type rules treat alike.
 * @property {Node[]} nodes
 * @property {Map<string | undefined, Node[]>} byPart
 */

/**
 * @template K, V
 * @param {Map<K, V[]>} lists
 * @param {K} key
 * @param {V} item
 */
function append(lists, key, item) {
  const list = listIn(lists, key);
  if (list[list.length - 1] !== item) list.push(item);
}

/**
 * @param {{ nodes: Node[], capabilities: string[] }[]} members
 * @returns {Slot[]} In source order.
 */
function slotsOfAll(members) {
  const entries = members.flatMap(({ nodes, capabilities }) => nodes.map((node) => ({ node, capabilities })));
  if (members.length > 1) entries.sort((a, b) => a.node.order - b.node.order);
  const slots = [];
  for (const { node, capabilities } of entries) {
    for (let index = 0; index < node.instances.length; index++) {
      for (const name of capabilities) slots.push(slotsOf(node, name)[index]);
    }
  }
  return slots;
}

class Pools {
  /**
   * @param {Topology} topology
   * @param {boolean} acrossParts
   */
  constructor(topology, acrossParts) {
    this.topology = topology;
    this.acrossParts = acrossParts;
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
    const part = shape.part ?? source.part;
    const key = `${shape.typeKey}\n${source.type}\n${shape.targetName ?? ''}\n${part ?? ''}`;
    return this.byQuestion.get(key) ?? entry(this.byQuestion, key, () => this.gather(shape, source, part));
  }

  /**
   * @param {Shape} shape
   * @param {Node} source
   * @param {string | undefined} part
   * @returns {Options}
   */
  gather(shape, source, part) {
    const members = this.alike(shape, part)
      .map((nodes) => ({ nodes, capabilities: fit(this.topology, shape, source, nodes[0]).capabilities }))
      .filter(({ capabilities }) => capabilities.length > 0);
    const key = JSON.stringify(members.map(({ nodes, capabilities }) => [nodes[0].order, nodes.length, capabilities]));
    return entry(this.byAnswer, key, () => ({ slots: slotsOfAll(members) }));
  }

  /**
   * @param {Shape} shape
   * @param {string | undefined} part
   * @returns {Node[][]} The nodes that may fit, by type.
   */
  alike({ targetName, nodeType, capabilityType }, part) {
    if (targetName !== undefined) {
      const node = this.topology.named(targetName);
      return node === undefined ? [] : [[node]];
    }
    if (this.kinds.length === 0) this.indexKinds();
    const byNode = nodeType === undefined ? this.kinds : this.byNodeType.get(nodeType) ?? [];
    const byCapability = capabilityType === undefined ? this.kinds : this.byCapabilityType.get(capabilityType) ?? [];
    return (byNode.length < byCapability.length ? byNode : byCapability)
      .map((kind) => (this.acrossParts ? kind.nodes : kind.byPart.get(part) ?? []))
      .filter((nodes) => nodes.length > 0);
  }

  indexKinds() {
    /** @type {Map<string, Kind>} */
    const byType = new Map();
    for (const node of this.topology.allNodes()) {
      let kind = byType.get(node.type);
      if (kind === undefined) {
        kind = { nodes: [], byPart: new Map() };
        byType.set(node.type, kind);
        this.kinds.push(kind);
        for (const type of Object.keys(node.template.types)) append(this.byNodeType, type, kind);
        for (const capability of Object.values(node.template.capabilities)) {
          for (const type of Object.keys(capability.types)) append(this.byCapabilityType, type, kind);
        }
      }
      kind.nodes.push(node);
      append(kind.byPart, node.part, node);
    }
  }
}

module.exports = { Pools };
