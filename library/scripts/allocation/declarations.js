// What a provider's types declare of it and of its hosts.
'use strict';

const { documents, locate, report } = require('partitura');
const { isInteger, isMap, own } = require('../base/plain');
const { suggestion } = require('../base/problems');
const { show } = require('../base/text');
const { typeMember } = require('../graph/graph');
const { ancestry } = require('../graph/types');

/** @typedef {{ type?: string, entry?: Schema }} Schema */

/** @type {Named<(datum: unknown) => boolean>} */
const TESTS = {
  string: (datum) => typeof datum === 'string',
  integer: isInteger,
  float: (datum) => typeof datum === 'number' || typeof datum === 'bigint',
  boolean: (datum) => typeof datum === 'boolean',
  list: Array.isArray,
  map: isMap,
};

/**
 * @param {NodeTemplate} node
 * @param {string | undefined} capability None for the node's own members.
 * @param {('attributes' | 'properties')[]} sections The first has precedence.
 * @returns {Map<string, Schema>}
 */
function schemasOf(node, capability, sections) {
  /** @type {(family: string, type: string | undefined) => any[]} */
  const typesOf = (family, type) => ancestry(family, type).map(([, definition]) => definition);
  const owners = capability === undefined
    ? typesOf('nodes', node.type)
    : [typeMember('nodes', node.type, 'capabilities', capability), ...typesOf('capabilities', own(node.capabilities, capability)?.type)];
  const members = sections.flatMap((section) => owners.flatMap((owner) => Object.entries(owner?.[section] ?? {})));
  return new Map(members.reverse());
}

/**
 * @param {Schema} schema
 * @returns {string | undefined} The built-in type that it comes down to, or else its own.
 */
function baseOf({ type }) {
  const root = ancestry('data', type).at(-1)?.[1].parent;
  return root !== undefined && Object.hasOwn(TESTS, root) ? root : type;
}

/**
 * @param {Schema} schema
 * @param {string} key
 * @returns {Schema | undefined} Of that entry or field; undefined if there can be none.
 */
function partOf(schema, key) {
  const base = baseOf(schema);
  if (base === undefined) return {};
  if (base === 'map' || (base === 'list' && /^\d+$/.test(key))) return schema.entry ?? typeMember('data', schema.type, 'entry') ?? {};
  return typeMember('data', schema.type, 'properties', key);
}

/**
 * Checks the attributes of a provider's hosts and offerings, in the inventory given, against a capability.
 * @param {string} provider
 * @param {NodeTemplate} node
 * @param {string} capability
 * @returns {boolean} False after an error.
 */
function checkAttributes(provider, node, capability) {
  const members = schemasOf(node, capability, ['attributes', 'properties']);
  const bases = new Map(Array.from(members, ([name, schema]) => [name, baseOf(schema) ?? '']));
  const strangers = new Set();
  let sound = true;
  for (const section of ['hosts', 'offerings']) {
    /** @type {{ name: string, attributes?: Named<Plain> }[]} */
    const entries = own(documents.inventory?.providers ?? {}, provider)?.[section] ?? [];
    entries.forEach(({ name, attributes }, at) => {
      for (const [key, value] of Object.entries(attributes ?? {})) {
        const base = bases.get(key);
        if (base === undefined ? strangers.has(key) : value === null || (own(TESTS, base)?.(value) ?? true)) continue;
        const subject = `attribute "${key}" of ${section === 'hosts' ? 'host' : 'offering'} "${name}"`;
        const location = locate('inventory', ['providers', provider, section, at, 'attributes', key]);
        if (base !== undefined) {
          sound = false;
          report({ code: 'invalid-inventory', message: `${subject}: ${show(value)} is not of the type ${base}`, location });
          continue;
        }
        // An inventory may serve topologies that know more attributes, so only a likely slip is worth a word.
        strangers.add(key);
        const hint = suggestion(key, members.keys());
        if (hint === undefined) continue;
        const message = `${subject}: capability "${capability}" of node "${node.name}" has no such attribute`;
        report({ severity: 'warning', code: 'invalid-inventory', message, location, hint });
      }
    });
  }
  return sound;
}

module.exports = { baseOf, checkAttributes, partOf, schemasOf };
