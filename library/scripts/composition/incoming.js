// Leads each relationship that ends at a substituted node on to the node that takes its place.
'use strict';

const { report } = require('partitura');
const { counted } = require('../base/text');
const { kindOf, relationshipsOf } = require('../graph/graph');
const { fit } = require('../resolution/matching');
const { readShape } = require('../resolution/shapes');
const { slotsOf } = require('../resolution/slots');
const { placeOf, slotName } = require('../resolution/wording');
const { boundInstance } = require('./bindings');
const { pointersOf } = require('./stitching');

/** @import { Instance, Node, Slot, Topology } from '../resolution/model' */

/** @typedef {Edge<RelationshipEdge>} RelationshipOut */

/**
 * @param {Node} node
 * @returns {boolean}
 */
function isSubstituted({ vertex }) {
  return kindOf(vertex) === 'SubstitutedNode';
}

class Redirection {
  /**
   * @param {Topology} topology
   * @param {Map<Node, RelationshipOut>} placeholders
   */
  constructor(topology, placeholders) {
    this.topology = topology;
    this.placeholders = placeholders;
    /**
     * How many relationships of real nodes each capability has.
     * @type {Map<Slot, number>}
     */
    this.load = new Map();
    /** @type {Map<Node, Edge[]>} */
    this.pointers = new Map();
  }

  /**
   * @param {RelationshipOut} edge
   * @returns {Slot}
   */
  slotOf({ targetID, properties }) {
    return slotsOf(/** @type {Node} */ (this.topology.withID(targetID)), properties.capability)[properties.targetIndex ?? 0];
  }

  /** @param {Slot} slot */
  occupy(slot) {
    if (slot.most < Infinity) this.load.set(slot, (this.load.get(slot) ?? 0) + 1);
  }

  /**
   * @param {Instance} instance
   * @returns {Instance | undefined} The one that it only holds the place of: a mapped requirement's target, a selected node, or its own copy.
   */
  meantBy({ node, index }) {
    if (!isSubstituted(node)) return undefined;
    const outer = this.placeholders.get(node);
    if (outer !== undefined) return this.slotOf(outer).target;
    return index === undefined ? boundInstance(this.topology, node) : this.topology.named(`${node.name}[${index}]`)?.instances[0];
  }

  /**
   * @param {Node} source
   * @param {RelationshipOut} edge
   * @param {Slot} start
   * @returns {Slot} What is meant by it, outside any placeholder. A placeholder of an open requirement stays.
   */
  pastPlaceholders(source, edge, start) {
    let slot = start;
    for (let real = this.meantBy(slot.target); real !== undefined; real = this.meantBy(slot.target)) {
      const name = slot.name in real.node.template.capabilities ? slot.name : (this.fitting(source, edge, real.node)[0] ?? '');
      slot = slotsOf(real.node, name)[real.index ?? 0];
    }
    return slot;
  }

  /**
   * @param {Node} source
   * @param {RelationshipOut} edge
   * @param {Node} target
   * @returns {string[]} The target's capabilities that the edge's requirement could take.
   */
  fitting(source, edge, target) {
    return fit(this.topology, readShape({ ...source.template.requirements[edge.properties.requirement] }), source, target).capabilities;
  }

  /**
   * @param {Node} abstract
   * @param {string} capability
   * @returns {Edge[]}
   */
  pointersFrom(abstract, capability) {
    const pointers = this.pointers.get(abstract) ?? pointersOf(abstract.vertex, 'CapabilityPointer');
    this.pointers.set(abstract, pointers);
    return pointers.filter(({ properties }) => properties.name === capability);
  }

  /**
   * @param {Node} source
   * @param {RelationshipOut} edge
   * @param {Slot} slot
   * @returns {Slot[]} The capabilities of real nodes behind it. None after a report.
   */
  behind(source, edge, slot) {
    const abstract = slot.target.node;
    if (abstract.template.substitution === undefined) return [slot];
    let pointers = this.pointersFrom(abstract, slot.name);
    if (pointers.length === 0) {
      pointers = this.fitting(source, edge, abstract).map((name) => this.pointersFrom(abstract, name)).find(({ length }) => length > 0) ?? [];
    }
    // A dependency on the whole waits for every instance.
    const isWhole = slot.name === 'feature' || slot.name === '';
    const slots = pointers.flatMap(({ targetID, properties }) => {
      const instances = slotsOf(/** @type {Node} */ (this.topology.withID(targetID)), properties.target);
      return isWhole || instances.length === 0 ? instances : [instances.find((one) => (this.load.get(one) ?? 0) < one.most) ?? instances[0]];
    });
    if (slots.length === 0 && !isWhole) {
      const cause = pointers.length === 0 ? 'its implementation does not map' : 'is mapped to a node with no instances';
      report({
        code: 'unmapped',
        message: `requirement "${edge.properties.name}" of node "${source.name}" needs ${slotName(slot)}, which ${cause}`,
        location: placeOf(source, edge.properties.requirement),
        notes: [{ message: 'the mappings are here', location: abstract.template.substitution.location }],
      });
    }
    return slots.flatMap((inner) => this.behind(source, edge, this.pastPlaceholders(source, edge, inner)));
  }

  /**
   * @param {Node} source
   * @param {RelationshipOut} edge
   * @returns {RelationshipOut[]} What takes its place.
   */
  redirect(source, edge) {
    const first = this.pastPlaceholders(source, edge, this.slotOf(edge));
    // The edges of an abstract node only serve its own values, which see other abstract nodes as they are.
    const slots = isSubstituted(source) ? [first] : this.behind(source, edge, first);
    return slots.map((slot, at) => {
      if (!isSubstituted(source)) this.occupy(slot);
      const via = slot === first ? undefined : { vertex: first.target.node.id, capability: first.name };
      // The relationship's operations run once, however many nodes it leads to.
      const interfaces = at === 0 ? edge.properties.interfaces : {};
      const properties = { ...edge.properties, capability: slot.name, targetIndex: slot.target.index, interfaces, via };
      return { metadata: edge.metadata, properties, targetID: slot.target.node.id };
    });
  }
}

/**
 * @param {Topology} topology
 * @param {Map<Node, RelationshipOut>} placeholders
 */
function redirectIncoming(topology, placeholders) {
  const redirection = new Redirection(topology, placeholders);
  const nodes = topology.allNodes();
  const substituted = new Set(nodes.filter(isSubstituted).map(({ id }) => id));
  /** @type {(edge: Edge) => boolean} */
  const needsRedirecting = (edge) => substituted.has(edge.targetID) && kindOf(edge) === 'Relationship';

  for (const node of nodes.filter((other) => !isSubstituted(other))) {
    for (const edge of relationshipsOf(node.vertex)) if (!needsRedirecting(edge)) redirection.occupy(redirection.slotOf(edge));
  }
  for (const source of nodes) {
    const edges = source.vertex.edgesOut;
    if (edges.some(needsRedirecting)) source.vertex.edgesOut = edges.flatMap((edge) => (needsRedirecting(edge) ? redirection.redirect(source, edge) : [edge]));
  }
  for (const [slot, load] of redirection.load) {
    if (load <= slot.most) continue;
    const { template } = slot.target.node;
    report({
      code: 'unsatisfied-requirement',
      message: `${slotName(slot)} takes at most ${counted(slot.most, 'relationship')}, and substitution gives it ${load}`,
      location: template.capabilities[slot.name].location ?? template.location,
    });
  }
}

module.exports = { redirectIncoming };
