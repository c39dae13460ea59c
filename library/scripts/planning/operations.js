// Finds the operations of nodes, relationships and groups.
'use strict';

const { ancestry } = require('../graph/types');

const STANDARD = 'tosca::Standard';
const CONFIGURE = 'tosca::Configure';
const TARGET_CHANGED = { interface: CONFIGURE, operation: 'target_changed' };

/**
 * Interfaces that derive from no normative type are known by their names.
 * @type {Map<string, string>}
 */
const BY_CONVENTION = new Map([
  ['standard', STANDARD],
  ['lifecycle', STANDARD],
  ['configure', CONFIGURE],
]);

/** The artifact types of OpenTofu's modules. */
const MODULE = /terraform|opentofu/i;

/** @type {Planning.Implemented[]} */
const NO_OPERATIONS = [];

/**
 * @param {string} typeName
 * @returns {string} The name without its prefixes, in lower case.
 */
function bareName(typeName) {
  const start = Math.max(typeName.lastIndexOf('.'), typeName.lastIndexOf(':'), typeName.lastIndexOf('/')) + 1;
  return typeName.slice(start).toLowerCase();
}

/**
 * @param {string} interfaceName
 * @param {string[]} typeNames
 * @returns {string[]}
 */
function aliasesOf(interfaceName, typeNames) {
  const aliases = [interfaceName, ...typeNames];
  if (aliases.includes(STANDARD) || aliases.includes(CONFIGURE)) return aliases;
  return aliases.concat(aliases.flatMap((alias) => BY_CONVENTION.get(bareName(alias)) ?? []));
}

/**
 * @param {{interfaces: Named<Interface>}} entity
 * @returns {Planning.Implemented[]}
 */
function implementedBy({ interfaces }) {
  const implemented = [];
  for (const interfaceName of Object.keys(interfaces)) {
    const owner = interfaces[interfaceName];
    const operations = owner.operations;
    const aliases = aliasesOf(interfaceName, Object.keys(owner.types));
    for (const name of Object.keys(operations)) {
      const definition = operations[name];
      if (definition.implementation === undefined) continue;
      const isModule = MODULE.test(definition.files[definition.implementation]?.type ?? '') || /\.tf$/i.test(definition.implementation);
      implemented.push({ interfaceName, name, fullName: `${interfaceName}.${name}`, aliases, host: isModule ? 'ORCHESTRATOR' : definition.host, isModule });
    }
  }
  return implemented;
}

/**
 * @param {Planning.Node} node
 * @returns {boolean} Whether it implements an operation of the Standard interface.
 */
function implementsLifecycle({ operations }) {
  return operations.some((operation) => operation.aliases.includes(STANDARD));
}

/**
 * @param {Planning.Implemented[]} implemented
 * @param {Planning.OperationName} call Its interface is a name or a type.
 * @returns {Planning.Implemented | undefined}
 */
function find(implemented, call) {
  let found;
  for (let i = 0; i < implemented.length; i++) {
    const candidate = implemented[i];
    if (candidate.name !== call.operation) continue;
    if (candidate.interfaceName === call.interface) return candidate;
    if (found === undefined && candidate.aliases.includes(call.interface)) found = candidate;
  }
  return found;
}

/**
 * Tells whether an entity has the operation, with or without an implementation.
 * @param {Clout} root
 * @param {string} family
 * @param {Typed & {interfaces: Named<Interface>}} entity
 * @param {Planning.OperationName} call
 * @returns {boolean}
 */
function declares(root, family, entity, call) {
  const holders = [entity, ...ancestry(family, entity.type, root).map(([, type]) => type)];
  return holders.some((holder) =>
    Object.entries(holder.interfaces).some(([name, declared]) => {
      const types = new Map(ancestry('interfaces', declared.type, root));
      if (!aliasesOf(name, Array.from(types.keys())).includes(call.interface)) return false;
      return [declared, ...types.values()].some((layer) => Object.hasOwn(layer.operations, call.operation));
    }),
  );
}

/**
 * @param {Planning.OperationName} call
 * @returns {string}
 */
function show(call) {
  return `${call.interface.replace('tosca::', '')}.${call.operation}`;
}

/**
 * @param {Planning.Node} node
 * @returns {Planning.Implemented | undefined} Its operation named check, in any interface.
 */
function findCheck({ operations }) {
  return operations.find(({ name }) => name === 'check');
}

module.exports = { STANDARD, CONFIGURE, TARGET_CHANGED, NO_OPERATIONS, bareName, implementedBy, implementsLifecycle, find, findCheck, declares, show };
