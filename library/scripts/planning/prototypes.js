// What nodes, or relations, of one type and with equal interfaces have in common is read once, into their prototype.
'use strict';

const { entry } = require('../base/tables');
const { NO_OPERATIONS, implementedBy, implementsLifecycle } = require('./operations');
const { nodeTraits, relationTraits } = require('./traits');

// Views are slow to make and stay for good, and few nodes and relations need theirs. So these get them on demand.
/** @type {ThisType<Planning.Node> & {properties: NodeTemplate}} */
const NODE = {
  get properties() {
    return this.vertexes[this.vertexID].properties;
  },
};

/** @type {ThisType<Planning.Relation> & {edge: Edge, properties: RelationshipEdge}} */
const RELATION = {
  get edge() {
    return edgeOf(this.node, this.position);
  },
  get properties() {
    return this.edge.properties;
  },
};

/**
 * @param {Planning.Node} node
 * @param {number} position
 * @returns {Edge}
 */
function edgeOf(node, position) {
  return node.vertexes[node.vertexID].edgesOut[position];
}

class Prototypes {
  /**
   * @param {object} base
   * @param {(properties: any) => any} readTraits
   * @param {(prototype: any) => object} derive Gives what follows from the traits and the operations.
   */
  constructor(base, readTraits, derive) {
    this.base = base;
    this.readTraits = readTraits;
    this.derive = derive;
    /** @type {Map<string | undefined, {traits: any, prototypes: Named<object>}>} */
    this.ofTypes = new Map();
    /** @type {Named<Planning.Implemented[]>} */
    this.operations = { '': NO_OPERATIONS };
  }

  /**
   * @param {string | undefined} type
   * @param {string} [interfaces] Their fingerprint.
   * @returns {object | undefined}
   */
  find(type, interfaces = '') {
    return this.ofTypes.get(type)?.prototypes[interfaces];
  }

  /**
   * @param {any} properties Of the first that needs it.
   * @param {string | undefined} type
   * @param {string} [interfaces]
   * @returns {object}
   */
  add(properties, type, interfaces = '') {
    const { traits, prototypes } = entry(this.ofTypes, type, () => ({ traits: this.readTraits(properties), prototypes: {} }));
    this.operations[interfaces] ??= implementedBy(properties);
    const prototype = { __proto__: this.base, traits, operations: this.operations[interfaces], hasWorkflows: traits.workflows.size > 0 };
    prototypes[interfaces] = Object.assign(prototype, this.derive(prototype));
    return prototype;
  }
}

/** @param {Clout} root */
function nodePrototypes(root) {
  return new Prototypes(
    NODE,
    (properties) => nodeTraits(root, properties),
    (node) => ({ vertexes: root.vertexes, isDelegate: node.traits.isSupplied && !implementsLifecycle(node) }),
  );
}

/** @param {Clout} root */
function relationPrototypes(root) {
  return new Prototypes(
    RELATION,
    (properties) => relationTraits(root, properties),
    ({ traits }) => ({ isHosting: traits.isHosting }),
  );
}

module.exports = { edgeOf, nodePrototypes, relationPrototypes };
