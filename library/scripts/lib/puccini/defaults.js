// Fills in what Puccini writes and our Clouts leave out, on ordinary copies.
// What is filled in is shared, so a script gets a copy of the result.
'use strict';

const { clout } = require('partitura');
const { deepCopy, put } = require('./plain');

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
  const keys = Object.keys(defaults);
  for (let at = 0; at < keys.length; at++) {
    if (!Object.hasOwn(target, keys[at])) put(target, keys[at], defaults[keys[at]]);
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
 * @param {[string, any][]} types
 * @returns {Named<any>} Puccini's `types`.
 */
function described(types) {
  return Object.fromEntries(types.map(([name, { parent, description, metadata }]) => [name, {
    ...(parent && { parent }),
    ...(description && { description }),
    metadata: { ...deepCopy(metadata), ...(name.startsWith('tosca::') && { 'tosca.normative': 'true' }) },
  }]));
}

/**
 * @param {any[]} definitions Those of one interface, on a type and its ancestors.
 * @returns {Named<any>} The interface with every declared operation, and none implemented.
 */
function declaredInterface(definitions) {
  const types = ancestry('interfaces', definitions.find(({ type }) => type !== undefined)?.type);
  const layers = [...definitions, ...types.map(([, definition]) => definition)];
  /** @param {string} section */
  const declared = (section) => Object.fromEntries(layers.flatMap((layer) => Object.keys(layer[section])).map((name) => [name, OPERATION]));
  return { description: '', metadata: {}, types: described(types), inputs: {}, operations: declared('operations'), notifications: declared('notifications') };
}

/** @type {Map<string, Named<any>>} */
const blanks = new Map();

/**
 * @param {string} family
 * @param {string | undefined} typeName
 * @returns {Named<any>} A thing of that type with nothing set. It is shared.
 */
function blank(family, typeName) {
  const { coerced } = clout.metadata.partitura;
  const key = `${family} ${coerced} ${typeName}`;
  const known = blanks.get(key);
  if (known !== undefined) return known;

  const types = ancestry(family, typeName);
  /** @param {string} section */
  const names = (section) => [...new Set(types.flatMap(([, definition]) => Object.keys(definition[section] ?? {})))];
  /** @param {string} name */
  const layersOf = (name) => types.flatMap(([, definition]) => definition.interfaces[name] ?? []);
  const made = {
    description: '', metadata: {}, types: described(types), properties: {},
    attributes: Object.fromEntries(names('attributes').map((name) => [name, coerced ? null : { $primitive: null }])),
    interfaces: Object.fromEntries(names('interfaces').map((name) => [name, declaredInterface(layersOf(name))])),
  };
  blanks.set(key, made);
  return made;
}

/**
 * @param {any} entity
 * @param {string} family
 */
function typed(entity, family) {
  const defaults = blank(family, entity.type);
  for (const [name, assigned] of Object.entries(entity.interfaces ?? {})) {
    const declared = Object.hasOwn(defaults.interfaces, name) ? defaults.interfaces[name] : declaredInterface([]);
    for (const section of ['operations', 'notifications']) {
      for (const operation of Object.values(assigned[section] ?? {})) fill(operation, OPERATION);
      if (assigned[section]) fill(assigned[section], declared[section]);
    }
    fill(assigned, declared);
  }
  if (entity.types) {
    for (const name of Object.keys(entity.types)) fill(entity.types[name], defaults.types[name] ?? {});
  }
  if (entity.attributes) fill(entity.attributes, defaults.attributes);
  if (entity.interfaces) fill(entity.interfaces, defaults.interfaces);
  fill(entity, defaults);
}

/** @param {any} template */
function node(template) {
  typed(template, 'nodes');
  fill(template, { directives: [], capabilities: {}, requirements: [], artifacts: {}, nodeIndex: 0 });
  for (const capability of Object.values(template.capabilities)) {
    typed(capability, 'capabilities');
    fill(capability, { minRelationshipCount: 0, maxRelationshipCount: -1 });
  }
  for (const requirement of template.requirements) {
    fill(requirement, REQUIREMENT);
    if (requirement.relationship !== null) typed(requirement.relationship, 'relationships');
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
  else if (kind === 'Relationship') typed(properties, 'relationships');
  else if (kind === 'Group') typed(properties, 'groups');
  else if (kind === 'Policy') typed(properties, 'policies');
  else if (kind === 'Workflow') fill(properties, { description: '' });
  else if (kind === 'Substitution') fill(properties, { typeMetadata: {}, inputs: {}, outputs: {}, properties: {} });
  else if (properties.callOperation) fill(properties.callOperation, { inputs: {} });
}

module.exports = { complete, fill };
