// Finds the values that differ between a node or a relationship and its earlier self.
'use strict';

const { evaluate, find, fingerprint } = require('partitura');

/**
 * @typedef {{path: string[], data: unknown, reads: Unknown[]}} Fact
 * @typedef {Map<string, Fact>} Facts
 */

/**
 * Evaluates a value as far as that can be done before it is deployed.
 * @param {Value} value
 * @param {Site} site
 * @param {Unknown[]} reads Gets the attributes that it waits for.
 * @returns {unknown}
 */
function settle(value, site, reads) {
  const { unknown, problem, value: result } = evaluate(value, site);
  if (unknown === undefined && problem === undefined) return result;
  if (unknown?.reason === 'attribute') reads.push(unknown);
  /** @param {Value} part */
  const settlePart = (part) => settle(part, site, reads);
  const call = value.$functionCall;
  if (call !== undefined)
    return { [`$${call.name.slice(call.name.lastIndexOf('.') + 1)}`]: Array.from(call.arguments ?? [], settlePart) };
  if (value.$map !== undefined)
    return Object.fromEntries(value.$map.map((entry) => [String(settlePart(entry.$key ?? {})), settlePart(entry)]));
  const items = Array.isArray(value) ? value : value.$list;
  return items === undefined
    ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, settlePart(part)]))
    : Array.from(items, settlePart);
}

/**
 * Lists all that matters to a deployment about a node or a relationship.
 * @param {any} entity
 * @param {Site} site
 * @returns {Facts}
 */
function factsOf(entity, site) {
  /** @type {Facts} */
  const facts = new Map();
  /** @type {(path: string[], data: unknown, reads?: Unknown[]) => void} */
  const put = (path, data, reads = []) => {
    if (data !== undefined) facts.set(JSON.stringify(path), { path, data, reads });
  };
  /** @type {(path: string[], values: Named<Value>) => void} */
  const putValues = (path, values) => {
    for (const name of Object.keys(values)) {
      /** @type {Unknown[]} */
      const reads = [];
      put([...path, name], settle(values[name], site, reads), reads);
    }
  };
  /** @type {(name: string | undefined, file: FileReference | undefined) => string | undefined} */
  const showFile = (name, file) =>
    name && (file?.digest === undefined ? (file?.sourcePath ?? name) : `${name} (${file.digest.slice(0, 19)})`);

  put(['type'], entity.type);
  putValues(['properties'], entity.properties);
  putValues(['attributes'], entity.attributes);
  for (const [name, capability] of Object.entries(entity.capabilities ?? {})) {
    putValues(['capabilities', name, 'properties'], capability.properties);
    putValues(['capabilities', name, 'attributes'], capability.attributes);
  }
  for (const [name, artifact] of Object.entries(entity.artifacts ?? {})) {
    put(['artifacts', name, 'file'], showFile(artifact.filename, artifact));
    for (const key of ['type', 'repository', 'targetPath', 'version', 'checksum']) put(['artifacts', name, key], artifact[key]);
    putValues(['artifacts', name, 'properties'], artifact.properties);
  }
  for (const [name, owner] of Object.entries(/** @type {Named<Interface>} */ (entity.interfaces))) {
    putValues(['interfaces', name, 'inputs'], owner.inputs);
    for (const [operationName, operation] of Object.entries(owner.operations)) {
      const path = ['interfaces', name, 'operations', operationName];
      put([...path, 'implementation'], showFile(operation.implementation, operation.files[operation.implementation ?? '']));
      if (operation.dependencies.length > 0)
        put(
          [...path, 'dependencies'],
          operation.dependencies.map((file) => showFile(file, operation.files[file])),
        );
      if (Object.keys(operation.outputs).length > 0) put([...path, 'outputs'], operation.outputs);
      put([...path, 'host'], operation.host);
      put([...path, 'timeout'], operation.timeout);
      putValues([...path, 'inputs'], operation.inputs);
    }
  }
  return facts;
}

/**
 * @param {unknown} a
 * @param {unknown} b
 * @returns {boolean} Whether they mean the same: "1 GB" and "1000 MB" do.
 */
function isSame(a, b) {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return Number.isNaN(a) && Number.isNaN(b);
  if (fingerprint(a) === fingerprint(b)) return true;
  const [first, second] = /** @type {Named<unknown>[]} */ ([a, b]);
  if (first.$number !== undefined) return first.$number === second.$number && first.dataTypeName === second.dataTypeName;
  if (first.$comparer !== undefined) return first.$string === second.$string;
  const keys = Object.keys(first);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    keys.length === Object.keys(second).length &&
    keys.every((key) => Object.hasOwn(second, key) && isSame(first[key], second[key]))
  );
}

/** Compares one pair of nodes or relationships, for each of their instances. */
class Pair {
  /**
   * @param {unknown} before The old one's properties.
   * @param {unknown} now
   */
  constructor(before, now) {
    this.before = before;
    this.now = now;
    /** If the two are written alike, only their calls can differ. */
    this.calls = fingerprint(before) === fingerprint(now) ? find(now, '$functionCall') : undefined;
  }

  /**
   * @param {Site} oldSite
   * @param {Site} site
   * @returns {{differences: Planning.Difference[], waiting: Fact[]}} `waiting` are the equal values that read attributes.
   */
  compare(oldSite, site) {
    /** @param {Value} call */
    const agrees = (call) => {
      const result = evaluate(call, site).value;
      return result !== undefined && isSame(result, evaluate(call, oldSite).value);
    };
    if (this.calls?.every(agrees)) return { differences: [], waiting: [] };
    const before = factsOf(this.before, oldSite);
    /** @type {Planning.Difference[]} */
    const differences = [];
    const waiting = [];
    for (const [key, fact] of factsOf(this.now, site)) {
      const old = before.get(key)?.data;
      before.delete(key);
      if (!isSame(old, fact.data)) differences.push({ path: fact.path, old, new: fact.data });
      else if (fact.reads.length > 0) waiting.push(fact);
    }
    for (const { path, data } of before.values()) differences.push({ path, old: data });
    return { differences, waiting };
  }
}

module.exports = { Pair, settle, isSame };
