// Reads a resolved Clout into the units and links that plans are made for.
'use strict';

const { columns } = require('partitura');
const { waysOf } = require('../graph/directives');
const { kindOf } = require('../graph/graph');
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
    return this.node.vertexes[this.node.vertexID].edgesOut[this.position];
  },
  get properties() {
    return this.edge.properties;
  },
};

const KIND = ['metadata', 'puccini', 'kind'];

/** @param {...string} keys */
function inProperties(...keys) {
  return keys.map((key) => ['properties', key]);
}

/** Reads what is the same for many nodes, or for many relations, once. */
class Shared {
  /**
   * @param {Clout} root
   * @param {(root: Clout, properties: any) => any} readTraits
   */
  constructor(root, readTraits) {
    this.root = root;
    this.readTraits = readTraits;
    this.traits = new Map();
    /** @type {Map<string | undefined, Planning.Implemented[]>} */
    this.operations = new Map([[undefined, NO_OPERATIONS]]);
  }

  /**
   * @param {Planning.Node | Planning.Relation} entity It gets its traits and operations.
   * @param {string | undefined} type
   * @param {string | undefined} interfaces Their fingerprint.
   */
  complete(entity, type, interfaces) {
    entity.traits = this.traits.get(type);
    if (entity.traits === undefined) {
      entity.traits = this.readTraits(this.root, entity.properties);
      this.traits.set(type, entity.traits);
    }
    let operations = this.operations.get(interfaces);
    if (operations === undefined) {
      operations = implementedBy(entity.properties);
      this.operations.set(interfaces, operations);
    }
    entity.operations = operations;
  }
}

/**
 * @param {Clout} root
 * @returns {(Planning.Node | undefined)[]} For each vertex. Their units have no links yet.
 */
function readNodes(root) {
  const vertexes = root.vertexes;
  const ids = Object.keys(vertexes);
  const [kinds, concurrent, names, types, interfaces, workflows, directives, counts, instances] = columns(vertexes, ['*'], [
    KIND,
    ['properties', 'metadata', 'partitura.concurrent'],
    ...inProperties('name', 'type', 'interfaces', 'workflows', 'directives', 'count', 'instances'),
  ]);
  const shared = new Shared(root, nodeTraits);
  return ids.map((vertexID, at) => {
    // Where something is missing, the view says what is wrong.
    if ((kinds[at] ?? kindOf(vertexes[vertexID])) !== 'NodeTemplate') return undefined;
    const name = names[at] ?? vertexes[vertexID].properties.name;
    /** @type {Planning.Node} */
    const node = /** @type {any} */ ({ __proto__: NODE, vertexes, vertexID, name });
    shared.complete(node, types[at], interfaces[at]);
    node.isDelegate =
      (node.traits.isSupplied && !implementsLifecycle(node)) ||
      (directives[at] !== undefined && !waysOf(node.properties).includes('create'));
    const isCounted = instances[at] !== undefined || counts[at] !== undefined;
    node.units = isCounted ? instancesOf(node) : [{ id: name, node, instance: undefined, outgoing: [] }];
    if (workflows[at] !== undefined) node.workflows = node.properties.workflows;
    if (concurrent[at] === true || concurrent[at] === 'true') node.isConcurrent = true;
    return node;
  });
}

/**
 * @param {Planning.Node} node One with a count.
 * @returns {Planning.Unit[]}
 */
function instancesOf(node) {
  const length = node.properties.instances?.length ?? 0;
  return Array.from({ length }, (_, instance) => ({ id: `${node.name}[${instance}]`, node, instance, outgoing: [] }));
}

/**
 * @param {Clout} root
 * @param {(Planning.Node | undefined)[]} nodes For each vertex.
 */
function addLinks(root, nodes) {
  const [edgeCounts] = columns(root.vertexes, ['*'], [['edgesOut', '#']]);
  const [kinds, targetIDs, names, types, interfaces, workflows, sourceIndexes, targetIndexes] = columns(root.vertexes, ['*', 'edgesOut', '*'], [
    KIND,
    ['targetID'],
    ...inProperties('name', 'type', 'interfaces', 'workflows', 'sourceIndex', 'targetIndex'),
  ]);
  const shared = new Shared(root, relationTraits);
  /** @type {Map<string | undefined, Planning.Node | undefined>} */
  const byID = new Map();
  for (let at = 0; at < nodes.length; at++) byID.set(nodes[at]?.vertexID, nodes[at]);
  for (let at = 0, row = 0; at < nodes.length; at++) {
    const node = nodes[at];
    for (let position = 0, count = edgeCounts[at]; position < count; position++, row++) {
      if (node === undefined) continue;
      /** @type {Planning.Relation} */
      const relation = /** @type {any} */ ({ __proto__: RELATION, node, position, name: names[row] });
      if ((kinds[row] ?? kindOf(relation.edge)) !== 'Relationship') continue;
      const source = node.units[sourceIndexes[row] ?? 0];
      const target = byID.get(targetIDs[row])?.units[targetIndexes[row] ?? 0];
      if (source === undefined || target === undefined) throw new Error(`a relationship of node "${node.name}" has no end`);
      relation.name ??= relation.properties.name;
      shared.complete(relation, types[row], interfaces[row]);
      relation.isHosting = relation.traits.isHosting || (relation.name === 'host' && relation.traits.isPlain);
      if (workflows[row] !== undefined) relation.workflows = relation.properties.workflows;
      source.outgoing.push({ relation, source, target });
      if (relation.isHosting) source.hostedOn ??= target;
    }
  }
}

/**
 * @param {Clout} root
 * @param {string} [document] The name of the document, if `root` is one.
 * @returns {Planning.Topology}
 */
function readTopology(root, document) {
  const nodes = readNodes(root);
  addLinks(root, nodes);
  /** @type {Planning.Topology} */
  const topology = { root, document, nodes: new Map(), units: [] };
  const present = nodes.filter((node) => node !== undefined);
  for (let at = 0; at < present.length; at++) topology.nodes.set(present[at].name, present[at]);
  if (root.metadata.partitura.stages?.includes('allocate')) require('./installations').split(topology);
  topology.units = present.flatMap((node) => node.units);
  return topology;
}

/**
 * @param {Planning.Topology} topology
 * @returns {Map<string, Planning.Unit[]>} The units of each merged or substituted part, those of the parts in it included.
 */
function partsOf(topology) {
  if (topology.parts !== undefined) return topology.parts;
  topology.parts = new Map();
  for (const node of topology.nodes.values()) {
    const names = node.properties.part?.split('/') ?? [];
    for (let depth = 1; depth <= names.length; depth++) {
      const part = names.slice(0, depth).join('/');
      // The copies of an implementation are together the part of their node.
      for (const name of part.endsWith(']') ? [part, part.slice(0, part.lastIndexOf('['))] : [part]) {
        const units = topology.parts.get(name) ?? [];
        topology.parts.set(name, units);
        for (const unit of node.units) units.push(unit);
      }
    }
  }
  return topology.parts;
}

/**
 * Returns the host of what runs in a unit: the nearest compute down its stack, or else the stack's root.
 * @param {Planning.Unit} unit
 * @returns {Planning.Host}
 */
function machineOf(unit) {
  if (unit.machine !== undefined) return unit.machine;
  const below = unit.node.traits.isCompute ? undefined : unit.hostedOn;
  unit.machine = below === undefined ? asHost(unit) : (below.machine ?? machineBelow(unit));
  return unit.machine;
}

/**
 * @param {Planning.Unit} unit
 * @returns {Planning.Host} That of each unit on the way down too.
 */
function machineBelow(unit) {
  // Nodes can be hosted on each other in a loop, which planning reports later.
  const stack = new Set().add(unit);
  let base = unit;
  while (base.machine === undefined && base.hostedOn !== undefined && !base.node.traits.isCompute && !stack.has(base.hostedOn)) {
    base = base.hostedOn;
    stack.add(base);
  }
  const machine = base.machine ?? asHost(base);
  for (const member of stack) member.machine = machine;
  return machine;
}

/**
 * @param {Planning.Unit} unit
 * @returns {Planning.Host}
 */
function asHost(unit) {
  return { id: unit.id, name: unit.node.name, instance: unit.instance, unit, concurrent: unit.node.isConcurrent };
}

/**
 * @param {Planning.Topology} topology
 * @param {Step} step An operation.
 * @returns {boolean} Whether its host lets operations overlap.
 */
function runsConcurrently(topology, { host, hostInstance, provider }) {
  const unit = provider === undefined ? topology.nodes.get(String(host))?.units[hostInstance ?? 0] : undefined;
  return unit !== undefined && machineOf(unit).concurrent === true;
}

/**
 * @param {Planning.Link} link
 * @returns {SourceLocation | undefined} Where its requirement is written.
 */
function locationOfLink(link) {
  const source = link.source.node.properties;
  return source.requirements[link.relation.properties.requirement]?.location ?? source.location;
}

/**
 * Indexes units by the keys that steps name them with.
 * @param {Planning.Topology} topology
 * @returns {(subject: Subject) => Planning.Unit | undefined}
 */
function unitFinder(topology) {
  /** @type {Map<string, Planning.Unit> | undefined} */
  let installed;
  /** @type {string | undefined} */
  let name;
  /** @type {Planning.Node | undefined} */
  let node;
  return (subject) => {
    // Most steps are about the node of the one before.
    if (subject.node !== name) {
      name = subject.node;
      node = topology.nodes.get(name ?? '');
    }
    if (node === undefined) return undefined;
    if (subject.installation === undefined) {
      const unit = node.units[subject.instance ?? 0];
      return unit?.installation === undefined ? unit : undefined;
    }
    installed ??= new Map(topology.units.map((unit) => [`${unit.instance} ${unit.installation} ${unit.node.name}`, unit]));
    return installed.get(`${subject.instance} ${subject.installation} ${node.name}`);
  };
}

module.exports = { readTopology, partsOf, machineOf, runsConcurrently, locationOfLink, unitFinder };
