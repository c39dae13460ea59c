// Reads a resolved Clout into the units and links that plans are made for.
'use strict';

const { STANDARD, ancestry, bareName, implementedBy } = require('./operations');

/** The orchestrator supplies these, unless the node implements its own lifecycle. */
const SUPPLIED_TYPES = [
  'Compute',
  'Abstract.Compute',
  'Abstract.Storage',
  'BlockStorage',
  'Storage.BlockStorage',
  'ObjectStorage',
  'Storage.ObjectStorage',
  'Network',
  'Port',
  'LoadBalancer',
].map((name) => `tosca::${name}`);
const ABSTRACT_DIRECTIVES = ['substitute', 'substitutable', 'select', 'selectable'];

/**
 * @template T
 * @param {Named<any>} types
 * @param {string | undefined} typeName
 * @returns {Map<string, T>} The nearest definition of each workflow.
 */
function inheritedWorkflows(types, typeName) {
  const workflows = new Map();
  for (const name of ancestry(types, typeName).reverse()) {
    const own = types[name].workflows;
    for (const key of Object.keys(own)) {
      const workflow = own[key];
      const inherited = workflows.get(key);
      // A workflow that only adds barriers keeps the steps that it inherits.
      const addsBarriers = inherited?.steps !== undefined && workflow.steps === undefined;
      workflows.set(
        key,
        addsBarriers ? { steps: inherited.steps, barriers: workflow.barriers, location: workflow.location } : workflow,
      );
    }
  }
  return workflows;
}

/**
 * @param {Clout} root
 * @param {NodeTemplate} node
 * @returns {Planning.Traits}
 */
function nodeTraits(root, node) {
  const names = Object.keys(node.types);
  return {
    type: node.type,
    isCompute: names.includes('tosca::Compute'),
    isSupplied: names.some((name) => SUPPLIED_TYPES.includes(name)),
    isNormative: names.includes('tosca::Root'),
    workflows: inheritedWorkflows(root.properties.tosca.definitions.nodes, node.type),
  };
}

/**
 * @param {Clout} root
 * @param {RelationshipEdge} relationship
 * @returns {Planning.RelationTraits}
 */
function relationTraits(root, relationship) {
  const names = Object.keys(relationship.types);
  const bare = names.map((name) => bareName(name).replaceAll('_', ''));
  return {
    isHosting: bare.includes('hostedon'),
    isPlain: !names.some((name) => name.startsWith('tosca::') && name !== 'tosca::Root') && !bare.includes('connectsto'),
    connects: bare.includes('connectsto'),
    attaches: bare.includes('attachesto'),
    workflows: inheritedWorkflows(root.properties.tosca.definitions.relationships, relationship.type),
  };
}

/**
 * @template {Typed} E
 * @template T
 * @param {Clout} root
 * @param {(root: Clout, entity: E) => T} compute
 * @returns {(entity: E) => T}
 */
function oncePerType(root, compute) {
  const known = new Map();
  return (entity) => {
    const type = entity.type;
    let traits = known.get(type);
    if (traits === undefined) {
      traits = compute(root, entity);
      known.set(type, traits);
    }
    return traits;
  };
}

/**
 * @param {string} vertexID
 * @param {NodeTemplate & {workflows?: Named<Planning.NodeWorkflow>}} properties
 * @param {Planning.Traits} traits
 * @returns {Planning.Node}
 */
function readNode(vertexID, properties, traits) {
  const name = properties.name;
  const operations = implementedBy(properties);
  const isDelegate =
    (traits.isSupplied && !operations.some((operation) => operation.aliases.includes(STANDARD))) ||
    ('directives' in properties && properties.directives.some((word) => ABSTRACT_DIRECTIVES.includes(word)));
  /** @type {Planning.Node} */
  const node = { name, vertexID, properties, workflows: properties.workflows, traits, operations, isDelegate, units: [] };
  const instances = properties.instances;
  if (instances === undefined && properties.count === undefined) {
    node.units.push({ id: name, node, instance: undefined, outgoing: [] });
  }
  for (let instance = 0, count = instances?.length ?? 0; instance < count; instance++) {
    node.units.push({ id: `${name}[${instance}]`, node, instance, outgoing: [] });
  }
  return node;
}

/**
 * @param {Clout} root
 * @param {string} [document] The name of the document, if `root` is one.
 * @returns {Planning.Topology}
 */
function readTopology(root, document) {
  const traitsOfNode = oncePerType(root, nodeTraits);
  const traitsOfRelation = oncePerType(root, relationTraits);
  const vertexes = root.vertexes;
  /** @type {Map<string, Planning.Node>} */
  const byID = new Map();
  /** @type {Planning.Topology} */
  const topology = { root, document, nodes: new Map(), units: [] };
  /** @type {Edge[][]} */
  const edgeLists = [];
  for (const id of Object.keys(vertexes)) {
    const vertex = vertexes[id];
    if (vertex.metadata.puccini.kind !== 'NodeTemplate') continue;
    const properties = vertex.properties;
    const node = readNode(id, properties, traitsOfNode(properties));
    byID.set(id, node);
    topology.nodes.set(node.name, node);
    edgeLists.push(vertex.edgesOut);
  }

  let at = 0;
  byID.forEach((node) => {
    const edges = edgeLists[at++];
    for (let position = 0, count = edges.length; position < count; position++) {
      const edge = edges[position];
      if (edge.metadata.puccini.kind !== 'Relationship') continue;
      const properties = edge.properties;
      const source = node.units[properties.sourceIndex ?? 0];
      const target = byID.get(edge.targetID)?.units[properties.targetIndex ?? 0];
      if (source === undefined || target === undefined) throw new Error(`a relationship of node "${node.name}" has no end`);
      const name = properties.name;
      const traits = traitsOfRelation(properties);
      const isHosting = traits.isHosting || (name === 'host' && traits.isPlain);
      const relation = {
        name,
        position,
        edge,
        properties,
        workflows: properties.workflows,
        traits,
        operations: implementedBy(properties),
        isHosting,
      };
      source.outgoing.push({ relation, source, target });
      if (isHosting && source.hostedOn === undefined) source.hostedOn = target;
    }
  });

  if (root.metadata.partitura.stages?.includes('allocate')) require('./installations').split(topology);
  byID.forEach((node) => {
    for (let i = 0; i < node.units.length; i++) topology.units.push(node.units[i]);
  });
  return topology;
}

/**
 * Returns the host of what runs in a unit: the nearest compute down its stack, or else the stack's root.
 * @param {Planning.Unit} unit
 * @returns {Planning.Host}
 */
function machineOf(unit) {
  if (unit.machine !== undefined) return unit.machine;
  // Nodes can be hosted on each other in a loop, which planning reports later.
  const stack = new Set([unit]);
  let base = unit;
  while (base.machine === undefined && base.hostedOn !== undefined && !base.node.traits.isCompute && !stack.has(base.hostedOn)) {
    base = base.hostedOn;
    stack.add(base);
  }
  const machine = base.machine ?? {
    id: base.id,
    name: base.node.name,
    instance: base.instance,
    unit: base,
    concurrent: String(base.node.properties.metadata['partitura.concurrent']) === 'true',
  };
  for (const member of stack) member.machine = machine;
  return machine;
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
  return (subject) => {
    const node = topology.nodes.get(subject.node ?? '');
    if (node === undefined) return undefined;
    if (subject.installation === undefined) {
      const unit = node.units[subject.instance ?? 0];
      return unit?.installation === undefined ? unit : undefined;
    }
    installed ??= new Map(topology.units.map((unit) => [`${unit.instance} ${unit.installation} ${unit.node.name}`, unit]));
    return installed.get(`${subject.instance} ${subject.installation} ${node.name}`);
  };
}

module.exports = { readTopology, machineOf, locationOfLink, unitFinder };
