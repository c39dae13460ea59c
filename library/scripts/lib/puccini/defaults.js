// Fills in what Puccini writes and our Clouts leave out, on ordinary copies.
'use strict';

const { clout } = require('partitura');
const { deepCopy, put } = require('./plain');

const TYPED = { description: '', metadata: {}, types: {}, properties: {} };
const OPERATION = { description: '', implementation: '', dependencies: [], inputs: {}, outputs: {}, timeout: -1 };
const REQUIREMENT = {
  capabilityName: '', capabilityTypeName: '', nodeTemplateName: '', nodeTypeName: '', directives: [], optional: false,
  nodeTemplatePropertyValidators: {}, capabilityPropertyValidators: {}, relationship: null,
};
const ARTIFACT = { filename: '', sourcePath: '', targetPath: '', version: '', checksumAlgorithm: '', checksum: '', credential: null };

/**
 * @param {Named<any>} target
 * @param {Named<any>} defaults
 */
function fill(target, defaults) {
  for (const key of Object.keys(defaults)) {
    if (!Object.hasOwn(target, key)) put(target, key, deepCopy(defaults[key]));
  }
}

/**
 * @param {string} family
 * @param {string | undefined} typeName
 * @returns {[string, any][]} The names and definitions of a type and its ancestors.
 */
function ancestry(family, typeName) {
  const table = clout.properties.tosca.definitions[family];
  /** @type {Map<string, any>} */
  const found = new Map();
  for (let name = typeName; name !== undefined && table[name] !== undefined && !found.has(name); name = table[name].parent) {
    found.set(name, table[name]);
  }
  return [...found];
}

/**
 * @param {any} entity
 * @param {string} family
 * @returns {any[]} The definitions of its types.
 */
function typed(entity, family) {
  fill(entity, TYPED);
  return ancestry(family, entity.type).map(([name, definition]) => {
    const { parent, description } = definition;
    const metadata = { ...deepCopy(definition.metadata), ...(name.startsWith('tosca::') && { 'tosca.normative': 'true' }) };
    fill(entity.types, { [name]: {} });
    fill(entity.types[name], { ...(parent && { parent }), ...(description && { description }), metadata });
    return definition;
  });
}

/**
 * @param {any} entity
 * @param {any[]} definitions
 */
function unsetAttributes(entity, definitions) {
  fill(entity, { attributes: {} });
  const unset = clout.metadata.partitura.coerced ? null : { $primitive: null };
  for (const name of definitions.flatMap(({ attributes }) => Object.keys(attributes))) fill(entity.attributes, { [name]: unset });
}

/**
 * Lists every declared operation, implemented or not.
 * @param {any} entity
 * @param {any[]} definitions
 */
function interfaces(entity, definitions) {
  fill(entity, { interfaces: {} });
  const declared = definitions.flatMap((definition) => Object.entries(definition.interfaces));
  for (const [name, { type }] of declared) fill(entity.interfaces, { [name]: type === undefined ? {} : { type } });
  for (const [name, assigned] of Object.entries(entity.interfaces)) {
    const layers = [...typed(assigned, 'interfaces'), ...declared.filter(([other]) => other === name).map(([, layer]) => layer)];
    fill(assigned, { inputs: {}, operations: {}, notifications: {} });
    for (const section of ['operations', 'notifications']) {
      for (const operation of layers.flatMap((layer) => Object.keys(layer[section]))) fill(assigned[section], { [operation]: {} });
      for (const operation of Object.values(assigned[section])) fill(operation, OPERATION);
    }
  }
}

/**
 * @param {any} entity
 * @param {string} family
 */
function withMembers(entity, family) {
  const definitions = typed(entity, family);
  unsetAttributes(entity, definitions);
  interfaces(entity, definitions);
}

/** @param {any} template */
function node(template) {
  withMembers(template, 'nodes');
  fill(template, { directives: [], capabilities: {}, requirements: [], artifacts: {}, nodeIndex: 0 });
  for (const capability of Object.values(template.capabilities)) {
    unsetAttributes(capability, typed(capability, 'capabilities'));
    fill(capability, { minRelationshipCount: 0, maxRelationshipCount: -1 });
  }
  for (const requirement of template.requirements) {
    fill(requirement, REQUIREMENT);
    if (requirement.relationship !== null) withMembers(requirement.relationship, 'relationships');
  }
  for (const artifact of Object.values(template.artifacts)) {
    typed(artifact, 'artifacts');
    fill(artifact, ARTIFACT);
  }
}

/**
 * @param {string | undefined} kind
 * @param {any} properties Those of a vertex or an edge.
 */
function complete(kind, properties) {
  if (kind === 'NodeTemplate') node(properties);
  else if (kind === 'Relationship') withMembers(properties, 'relationships');
  else if (kind === 'Group') withMembers(properties, 'groups');
  else if (kind === 'Policy') typed(properties, 'policies');
  else if (kind === 'Workflow') fill(properties, { description: '' });
  else if (kind === 'Substitution') fill(properties, { typeMetadata: {}, inputs: {}, outputs: {}, properties: {} });
  else if (properties.callOperation) fill(properties.callOperation, { inputs: {} });
}

module.exports = { complete, fill };
