// Finds the values that differ between a node or a relationship and its earlier self.
'use strict';

const { evaluate, find, fingerprint, pluck } = require('partitura');

/** @typedef {{path: string[], data: unknown, reads: Unknown[]}} Fact */

const SECTIONS = ['type', 'properties', 'attributes', 'capabilities', 'artifacts', 'interfaces'];
const ARTIFACT_KEYS = /** @type {const} */ (['type', 'repository', 'targetPath', 'version', 'checksum']);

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
  const parts = settleParts(value, site, reads);
  return unknown?.sealed === undefined ? parts : { $sealed: unknown.sealed };
}

/**
 * @param {Value} value
 * @param {Site} site
 * @param {Unknown[]} reads
 * @returns {unknown}
 */
function settleParts(value, site, reads) {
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
 * @param {string | undefined} name
 * @param {FileReference | undefined} file
 * @returns {string | undefined}
 */
function showFile(name, file) {
  return name && (file?.digest === undefined ? (file?.sourcePath ?? name) : `${name} (${file.digest.slice(0, 19)})`);
}

/** Lists what matters to a deployment about a node or a relationship. */
class Facts {
  /**
   * @param {any} entity
   * @param {Site} site
   * @param {string[]} sections Those of `SECTIONS` to read.
   */
  constructor(entity, site, sections) {
    this.site = site;
    /** @type {Map<string, Fact>} */
    this.byPath = new Map();
    for (const section of sections) {
      const content = entity[section];
      if (section === 'type') this.put([section], content);
      else if (section === 'properties' || section === 'attributes') this.putValues([section], content);
      else if (section === 'capabilities') for (const name of Object.keys(content ?? {})) this.putCapability(name, content[name]);
      else if (section === 'artifacts') for (const name of Object.keys(content ?? {})) this.putArtifact(name, content[name]);
      else for (const name of Object.keys(content)) this.putInterface(name, content[name]);
    }
  }

  /**
   * @param {string[]} path
   * @param {unknown} data
   * @param {Unknown[]} [reads]
   */
  put(path, data, reads = []) {
    if (data !== undefined) this.byPath.set(path.join('\0'), { path, data, reads });
  }

  /**
   * @param {string[]} path
   * @param {Named<Value>} values
   */
  putValues(path, values) {
    for (const name of Object.keys(values)) {
      /** @type {Unknown[]} */
      const reads = [];
      this.put(path.concat(name), settle(values[name], this.site, reads), reads);
    }
  }

  /**
   * @param {string} name
   * @param {Capability} capability
   */
  putCapability(name, capability) {
    if ('properties' in capability) this.putValues(['capabilities', name, 'properties'], capability.properties);
    if ('attributes' in capability) this.putValues(['capabilities', name, 'attributes'], capability.attributes);
  }

  /**
   * @param {string} name
   * @param {Artifact} artifact
   */
  putArtifact(name, artifact) {
    if (artifact.file === undefined) this.put(['artifacts', name, 'file'], showFile(artifact.filename, artifact));
    else this.putValues(['artifacts', name], { file: artifact.file });
    for (const key of ARTIFACT_KEYS) this.put(['artifacts', name, key], artifact[key]);
    this.putValues(['artifacts', name, 'properties'], artifact.properties);
  }

  /**
   * @param {string} name
   * @param {Interface} owner
   */
  putInterface(name, owner) {
    this.putValues(['interfaces', name, 'inputs'], owner.inputs);
    for (const [operationName, operation] of Object.entries(owner.operations)) {
      const { implementation, dependencies, files, outputs } = operation;
      const at = (/** @type {string} */ key) => ['interfaces', name, 'operations', operationName, key];
      this.put(at('implementation'), showFile(implementation, files[implementation ?? '']));
      if (dependencies.length > 0) this.put(at('dependencies'), dependencies.map((file) => showFile(file, files[file])));
      for (const folder of operation.companions ?? []) this.put([...at('companions'), folder], showFile(folder, files[folder]));
      if (Object.keys(outputs).length > 0) this.put(at('outputs'), outputs);
      this.put(at('host'), operation.host);
      this.put(at('timeout'), operation.timeout);
      this.putValues(at('inputs'), operation.inputs);
    }
  }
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

/**
 * A folder that is new beside a playbook does nothing until the playbook changes too, unless Ansible reads it unasked.
 * @param {string[]} path
 * @returns {boolean}
 */
function isIdleCompanion([section, , , , key, folder]) {
  return section === 'interfaces' && key === 'companions' && !folder.endsWith('_vars');
}

/** Compares one pair of nodes or relationships, for each of their instances that the host's `same` does not vouch for. */
class Pair {
  /**
   * @param {any} before The old one's properties.
   * @param {any} now
   */
  constructor(before, now) {
    this.before = before;
    this.now = now;
    /** @type {string[] | undefined} */
    this.sections = undefined;
  }

  /**
   * @param {string} section
   * @returns {boolean} False if both have it written alike, with no call in it.
   */
  mayDiffer(section) {
    const { before, now } = this;
    if (pluck(before, [section]) !== pluck(now, [section])) return true;
    return section !== 'type' && section in now && find(now[section], '$functionCall').length > 0;
  }

  /**
   * @param {Site} oldSite
   * @param {Site} site
   * @returns {{differences: Planning.Difference[], waiting: Fact[]}} `waiting` are the equal values that read attributes.
   */
  compare(oldSite, site) {
    this.sections ??= SECTIONS.filter((section) => this.mayDiffer(section));
    const before = new Facts(this.before, oldSite, this.sections).byPath;
    /** @type {Planning.Difference[]} */
    const differences = [];
    const sections = this.sections;
    /** @type {Map<string, Fact>[] | undefined} */
    let hidden;
    /** @param {string} key */
    const maskedAt = (key) => () => {
      hidden ??= [new Facts(this.before, { ...oldSite, masked: true }, sections).byPath, new Facts(this.now, { ...site, masked: true }, sections).byPath];
      return hidden.map((facts) => facts.get(key)?.data);
    };
    const waiting = [];
    for (const [key, fact] of new Facts(this.now, site, this.sections).byPath) {
      const old = before.get(key)?.data;
      before.delete(key);
      if (old === undefined && isIdleCompanion(fact.path)) continue;
      if (!isSame(old, fact.data)) differences.push({ path: fact.path, old, new: fact.data, masked: maskedAt(key) });
      else if (fact.reads.length > 0) waiting.push(fact);
    }
    for (const [key, { path, data }] of before) differences.push({ path, old: data, masked: maskedAt(key) });
    return { differences, waiting };
  }
}

module.exports = { Pair, settle, isSame };
