// Reads a resolved Clout into the units and links that plans are made for.
'use strict';

const { columns, indexesIn } = require('partitura');
const { filled } = require('../base/lists');
const { waysOf } = require('../graph/directives');
const { KIND, kindOf } = require('../graph/graph');
const { edgeOf, nodePrototypes, relationPrototypes } = require('./prototypes');

/** @param {...string} keys */
function inProperties(...keys) {
  return keys.map((key) => ['properties', key]);
}

/** @param {Planning.Node | Planning.Relation} entity One that has workflows of its own. */
function readWorkflows(entity) {
  entity.workflows = entity.properties.workflows;
  entity.hasWorkflows = true;
}

/**
 * @param {Clout} root
 * @param {string[]} ids Of the vertexes.
 * @returns {(Planning.Node | undefined)[]} For each vertex. Their units have no links yet.
 */
function readNodes(root, ids) {
  const vertexes = root.vertexes;
  const [kinds, concurrent, names, types, interfaces, workflows, directives, counts, instances] = columns(vertexes, ['*'], [
    KIND,
    ['properties', 'metadata', 'partitura.concurrent'],
    ...inProperties('name', 'type', 'interfaces', 'workflows', 'directives', 'count', 'instances'),
  ]);
  const prototypes = nodePrototypes(root);
  /** @type {(Planning.Node | undefined)[]} */
  const nodes = filled(ids.length, undefined);
  for (let at = 0, count = ids.length; at < count; at++) {
    const vertexID = ids[at];
    // Where something is missing, the view says what is wrong.
    if ((kinds[at] ?? kindOf(vertexes[vertexID])) !== 'NodeTemplate') continue;
    const name = names[at] ?? vertexes[vertexID].properties.name;
    const prototype = prototypes.find(types[at], interfaces[at]) ?? prototypes.add(vertexes[vertexID].properties, types[at], interfaces[at]);
    /** @type {Planning.Node} */
    const node = /** @type {any} */ ({ __proto__: prototype, vertexID, name, units: undefined });
    if (directives[at] !== undefined && !waysOf(node.properties).includes('create')) node.isDelegate = true;
    const isCounted = instances[at] !== undefined || counts[at] !== undefined;
    node.units = isCounted ? instancesOf(node) : [{ id: name, node, instance: undefined, outgoing: [], hostedOn: undefined }];
    if (workflows[at] !== undefined) readWorkflows(node);
    if (concurrent[at] === true || concurrent[at] === 'true') node.isConcurrent = true;
    nodes[at] = node;
  }
  return nodes;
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
 * @param {string[]} ids Of the vertexes.
 * @param {(Planning.Node | undefined)[]} nodes For each vertex.
 */
function addLinks(root, ids, nodes) {
  const [edgeCounts] = columns(root.vertexes, ['*'], [['edgesOut', '#']]);
  const [kinds, targetIDs, names, capabilities, types, interfaces, workflows, sourceIndexes, targetIndexes] = columns(root.vertexes, ['*', 'edgesOut', '*'], [
    KIND,
    ['targetID'],
    ...inProperties('name', 'capability', 'type', 'interfaces', 'workflows', 'sourceIndex', 'targetIndex'),
  ]);
  const prototypes = relationPrototypes(root);
  const targets = indexesIn(ids, targetIDs);
  for (let at = 0, row = 0, end = nodes.length; at < end; at++) {
    const node = nodes[at];
    for (let position = 0, count = edgeCounts[at]; position < count; position++, row++) {
      if (node === undefined || (kinds[row] ?? kindOf(edgeOf(node, position))) !== 'Relationship') continue;
      const source = node.units[sourceIndexes[row] ?? 0];
      const target = nodes[targets[row]]?.units[targetIndexes[row] ?? 0];
      if (source === undefined || target === undefined) throw new Error(`a relationship of node "${node.name}" has no end`);
      const name = names[row] ?? edgeOf(node, position).properties.name;
      const prototype = prototypes.find(types[row], interfaces[row]) ?? prototypes.add(edgeOf(node, position).properties, types[row], interfaces[row]);
      /** @type {Planning.Relation} */
      const relation = /** @type {any} */ ({ __proto__: prototype, node, position, name, capability: capabilities[row] });
      if (name === 'host' && relation.traits.isPlain) relation.isHosting = true;
      if (workflows[row] !== undefined) readWorkflows(relation);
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
  const ids = Object.keys(root.vertexes);
  const nodes = readNodes(root, ids);
  addLinks(root, ids, nodes);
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
