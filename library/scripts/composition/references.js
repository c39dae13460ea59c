// Visits each place where a Clout names a type, a function or a script.
'use strict';

const { copy, find } = require('partitura');
const { kindOf } = require('../graph/graph');
const { callsIn } = require('./calls');

/** @import { Rename } from './model' */

const TYPE_FAMILIES = ['data', 'nodes', 'capabilities', 'relationships', 'interfaces', 'artifacts', 'groups', 'policies'];

const FAMILY_OF_KIND = new Map([
  ['NodeTemplate', 'nodes'], ['SubstitutedNode', 'nodes'], ['Substitution', 'nodes'], ['Group', 'groups'], ['Policy', 'policies'],
  ['RelationshipTemplate', 'relationships'],
]);

/** The keys of a type, or of one of its members, that hold lists of type names. */
const FAMILIES_OF_LIST = new Map([
  ['validSourceTypes', ['nodes']],
  ['validSourceNodeTypes', ['nodes']],
  ['validTargetNodeTypes', ['nodes']],
  ['validRelationshipTypes', ['relationships']],
  ['validCapabilityTypes', ['capabilities']],
  ['members', ['nodes']],
  ['targets', ['nodes', 'groups']],
]);

const FAMILY_OF_MARK = [
  ['dataTypeName', 'data'], ['$comparer', 'scripts'], ['puccini.converter', 'scripts'], ['puccini.comparer', 'scripts'],
];

/**
 * @param {any} holder
 * @param {string | number} key
 * @param {string} family
 * @param {Rename} rename
 */
function at(holder, key, family, rename) {
  const name = holder?.[key];
  if (typeof name !== 'string') return;
  const renamed = rename(family, name);
  if (renamed !== name) holder[key] = renamed;
}

/**
 * @param {any} schema
 * @param {Rename} rename
 */
function inSchema(schema, rename) {
  if (schema === undefined) return;
  at(schema, 'type', 'data', rename);
  inSchema(schema.key, rename);
  inSchema(schema.entry, rename);
}

/**
 * @param {any} owner A type, or a capability, requirement, interface or operation that it defines.
 * @param {Rename} rename
 */
function inMembers(owner, rename) {
  for (const key of Object.keys(owner)) {
    if (['properties', 'attributes', 'inputs', 'outputs'].includes(key)) {
      for (const definition of Object.values(owner[key])) inSchema(definition, rename);
    } else if (key === 'key' || key === 'entry') {
      inSchema(owner[key], rename);
    } else if (['capabilities', 'interfaces', 'requirements', 'operations', 'notifications'].includes(key)) {
      for (const member of Object.values(owner[key])) {
        at(member, 'type', key, rename);
        at(member, 'capability', 'capabilities', rename);
        at(member, 'node', 'nodes', rename);
        at(member, 'relationship', 'relationships', rename);
        inMembers(member, rename);
      }
    } else {
      inList(owner, key, rename);
    }
  }
}

/**
 * @param {any} owner
 * @param {string} key
 * @param {Rename} rename
 */
function inList(owner, key, rename) {
  for (const family of FAMILIES_OF_LIST.get(key) ?? []) {
    for (let position = 0; position < owner[key].length; position++) at(owner[key], position, family, rename);
  }
}

/**
 * Visits the calls, quantities, converters and comparers anywhere in a view.
 * @param {unknown} view
 * @param {Rename} rename
 */
function inValues(view, rename) {
  for (const { $functionCall: made } of callsIn(view)) {
    const start = made.name.indexOf('.', 'tosca.'.length) + 1;
    const name = made.name.slice(0, start) + rename('functions', made.name.slice(start));
    if (name !== made.name) made.name = name;
  }
  for (const [key, family] of FAMILY_OF_MARK) {
    for (const holder of find(view, key)) at(holder, key, family, rename);
  }
}

/**
 * Visits the names in one entry of the definitions, other than those in its values.
 * @param {string} family
 * @param {any} definition
 * @param {Rename} rename
 */
function inDefinition(family, definition, rename) {
  if (family === 'inputs' || family === 'outputs') {
    inSchema(definition, rename);
  } else if (family === 'functions') {
    for (const signature of definition.signatures) {
      for (const schema of [...signature.arguments, ...signature.optionalArguments, signature.result]) inSchema(schema, rename);
      at(signature, 'runs', family, rename);
    }
  } else {
    at(definition, 'parent', family, rename);
    inMembers(definition, rename);
  }
}

/**
 * @param {any} typed
 * @param {string} family
 * @param {Rename} rename
 */
function inTyped(typed, family, rename) {
  const ancestry = Object.keys(typed.types ?? {});
  if (ancestry.some((name) => rename(family, name) !== name)) {
    const renamed = ancestry.map((name) => rename(family, name));
    at(typed, 'type', family, rename);
    typed.types = new Map(renamed.map((name, depth) => [name, { parent: renamed[depth + 1] }]));
  }
  for (const member of Object.values(/** @type {Named<Interface>} */ (typed.interfaces ?? {}))) {
    inTyped(member, 'interfaces', rename);
    for (const operation of [...Object.values(member.operations), ...Object.values(member.notifications)]) inOperation(operation, rename);
  }
}

/**
 * @param {Operation | undefined} operation
 * @param {Rename} rename
 */
function inOperation(operation, rename) {
  for (const file of Object.values(operation?.files ?? {})) at(file, 'type', 'artifacts', rename);
}

/**
 * @param {Partial<Filter>} filter
 * @param {Rename} rename
 */
function inFilter(filter, rename) {
  const entries = Object.entries(filter.capabilityPropertyValidators ?? {});
  if (entries.every(([name]) => rename('capabilities', name) === name)) return;
  /** @type {Filter['capabilityPropertyValidators']} */
  const renamed = copy({});
  for (const [name, validators] of entries) renamed[rename('capabilities', name)] = validators;
  filter.capabilityPropertyValidators = renamed;
}

/**
 * @param {NodeTemplate} node
 * @param {Rename} rename
 */
function inNode(node, rename) {
  for (const capability of Object.values(node.capabilities)) {
    inTyped(capability, 'capabilities', rename);
    inList(capability, 'validSourceTypes', rename);
    inList(capability, 'validRelationshipTypes', rename);
  }
  for (const requirement of node.requirements) {
    at(requirement, 'nodeTypeName', 'nodes', rename);
    at(requirement, 'capabilityTypeName', 'capabilities', rename);
    inFilter(requirement, rename);
    if (requirement.relationship !== undefined) inTyped(requirement.relationship, 'relationships', rename);
  }
  for (const artifact of Object.values(node.artifacts)) inTyped(artifact, 'artifacts', rename);
  if (node.substitution !== undefined) inFilter(node.substitution, rename);
}

/**
 * @param {Vertex} vertex
 * @param {Rename} rename
 */
function inVertex(vertex, rename) {
  const kind = kindOf(vertex);
  const { properties } = vertex;
  inValues(vertex, rename);
  const family = FAMILY_OF_KIND.get(kind);
  if (family !== undefined) inTyped(properties, family, rename);
  inFilter(properties, rename);
  if (kind === 'NodeTemplate' || kind === 'SubstitutedNode') {
    inNode(properties, rename);
  } else if (kind === 'Workflow') {
    for (const definition of Object.values(properties.inputs)) inSchema(definition, rename);
    inOperation(properties.implementation, rename);
  } else if (kind === 'WorkflowStep') {
    // On a group it may pick members by their type.
    at(properties, 'operationHost', 'nodes', rename);
    at(properties.subset, 'type', 'nodes', rename);
    inFilter(properties.subset ?? {}, rename);
  } else if (kind === 'Policy') {
    for (const trigger of Object.values(/** @type {Named<any>} */ (properties.triggers))) at(trigger.targetFilter, 'node', 'nodes', rename);
  }
}

/**
 * Visits the inputs, outputs and definitions. The keys of the definitions stay.
 * @param {Clout} clout
 * @param {Rename} rename
 */
function inTopology({ properties: { tosca } }, rename) {
  inValues(tosca, rename);
  for (const [family, definitions] of Object.entries(tosca.definitions)) {
    for (const definition of Object.values(definitions)) inDefinition(family, definition, rename);
  }
  // A flavour's types are those of the Clout that carries it.
  for (const { clout: flavour } of Object.values(tosca.composition.flavours).flatMap((flavours) => Array.from(flavours))) {
    if (flavour === undefined) continue;
    inTopology(flavour, rename);
    for (const vertex of Object.values(flavour.vertexes)) inVertex(vertex, rename);
  }
}

module.exports = { TYPE_FAMILIES, inDefinition, inTopology, inValues, inVertex };
