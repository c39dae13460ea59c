// Brings other Clouts into the one that the script runs on, each under its own prefix.
'use strict';

const { attempt, clout, copy, failed, fingerprint, report } = require('partitura');
const { dropFrom } = require('../graph/stages');
const { Confinement } = require('./calls');
const { qualifiedID, renameVertexes } = require('./names');
const { recordPart } = require('./record');
const { TYPE_FAMILIES, inTopology, inVertex } = require('./references');
const { putScript, renameRequires, renameScript, usersScripts } = require('./scripts');
const { isNormative, unify } = require('./unify');

/** @import { Part, Rename } from './model' */

const SUBSTITUTION_ID = 'substitution';
/** Each level of nesting can multiply the nodes. */
const MOST_VERTEXES = 1000000;

/** @type {Rename} */
const unchanged = (_, name) => name;

/**
 * @param {Clout} source
 * @param {string} what Names it in a message.
 * @param {SourceLocation | undefined} location
 * @returns {boolean} False after a report.
 */
function checkJoinable(source, what, location) {
  if (!source.metadata.partitura.coerced) return true;
  report({
    code: 'coerced-clout',
    message: `${what} is coerced, so it has lost the functions that joining it needs`,
    location,
    hint: 'use the Clout from before tosca.coerce or --coerce',
  });
  return false;
}

/**
 * @param {string} name
 * @param {Clout} source
 * @returns {Part}
 */
function newPart(name, source) {
  const fresh = copy(source);
  dropFrom('resolve', fresh);
  const own = copy(fresh);
  return { name, source, clout: own, mapping: undefined, vertexes: [], nodes: [], qualify: (inner) => `${name}/${inner}`, has: (id) => id in own.vertexes };
}

/**
 * @param {Part[]} parts
 * @returns {boolean} False after a report.
 */
function addParts(parts) {
  // A definition that reads an input means another thing in each part, so this comes before they are compared.
  const confinements = parts.map((part) => new Confinement(part.clout, `${part.name}/`));
  for (const [at, part] of parts.entries()) confinements[at].inTopology(part.clout);
  const renames = unify(parts);
  /** @type {Set<string>} */
  const normativeSeen = new Set();
  // Read before any is added: the scripts that the result has tell the library's from the users'.
  const scripts = parts.map((part) => usersScripts(part.clout));
  for (const [at, part] of parts.entries()) {
    const rename = renames.get(part) ?? unchanged;
    if (rename !== unchanged) inTopology(part.clout, rename);
    addVertexes(part, confinements[at], rename);
    addParameters(part);
    addDefinitions(part, rename, normativeSeen);
    Object.assign(clout.properties.tosca.files, part.clout.properties.tosca.files);
    recordPart(part);
    for (const [script, source] of scripts[at]) putScript(renameScript(script, rename), renameRequires(script, source, rename));
  }
  return !failed();
}

/**
 * @param {Named<any>} named
 * @param {string} key
 * @param {unknown} value
 * @param {Part} part
 */
function addNew(named, key, value, part) {
  if (key in named) {
    report({ code: 'duplicate-name', message: `part "${part.name}" brings "${key}", which is there already`, hint: 'rename one of the two' });
  }
  named[key] = value;
}

/**
 * @param {Part} part
 * @param {Confinement} confinement
 * @param {Rename} rename
 */
function addVertexes(part, confinement, rename) {
  const { vertexes } = part.clout;
  const ids = Object.keys(vertexes);
  confinement.inVertexes();
  renameVertexes(vertexes, part.qualify, part.has, part.name);
  const all = clout.vertexes;
  for (let at = 0; at < ids.length; at++) {
    let vertex = vertexes[ids[at]];
    if (rename !== unchanged) {
      // The views made to change a copy go with it, where the original's would stay to the end.
      vertex = copy(vertex);
      inVertex(vertex, rename);
    }
    if (ids[at] === SUBSTITUTION_ID) {
      part.mapping = copy(vertex);
      continue;
    }
    const id = qualifiedID(part, ids[at]);
    addNew(all, id, vertex, part);
    part.vertexes.push(id);
    if (id.startsWith('node:')) part.nodes.push(id);
  }
  part.clout.vertexes = {};
}

/** @param {Part} part */
function addParameters(part) {
  const from = part.clout.properties.tosca;
  const to = clout.properties.tosca;
  for (const section of /** @type {const} */ (['inputs', 'outputs'])) {
    for (const [name, value] of Object.entries(from[section])) addNew(to[section], `${part.name}/${name}`, value, part);
    for (const [name, definition] of Object.entries(from.definitions[section])) to.definitions[section][`${part.name}/${name}`] = definition;
  }
}

/**
 * @param {Part} part
 * @param {Rename} rename
 * @param {Set<string>} normativeSeen The fingerprints of the normative types taken so far.
 */
function addDefinitions(part, rename, normativeSeen) {
  for (const family of ['functions', ...TYPE_FAMILIES]) {
    const known = clout.properties.tosca.definitions[family];
    for (const [name, definition] of Object.entries(part.clout.properties.tosca.definitions[family])) {
      known[rename(family, name)] ??= definition;
      if (!isNormative(name)) continue;
      const print = `${fingerprint(definition)} ${name}`;
      if (!normativeSeen.has(print)) addMissingMembers(known[name], definition);
      normativeSeen.add(print);
    }
  }
}

/**
 * Lets a normative type have what it has in any of the parts' versions of TOSCA.
 * @param {any} type
 * @param {any} other
 */
function addMissingMembers(type, other) {
  for (const section of ['properties', 'attributes', 'capabilities', 'requirements', 'interfaces', 'operations']) {
    for (const [name, member] of Object.entries(other[section] ?? {})) type[section][name] ??= member;
  }
}

/**
 * Does work that changes the Clout for the sake of its result alone, and then takes the changes back.
 * @template T
 * @param {() => T} work
 * @returns {T}
 */
function aside(work) {
  const { metadata, properties, vertexes } = copy(clout);
  const result = work();
  Object.assign(clout, { metadata, properties, vertexes });
  return result;
}

/** Resolves the result. As in `tosca compile`, an unbound input only puts that off. */
function resolveIfPossible() {
  const problems = attempt('tosca.resolve', { select: 'false' });
  const mustWait = problems.every(({ severity, code }) => severity === 'warning' || code === 'unbound-input');
  for (const problem of problems) {
    if (mustWait && problem.severity === 'error') report({ ...problem, severity: 'warning', message: `the Clout is left unresolved: ${problem.message}` });
    else report(problem);
  }
}

module.exports = { SUBSTITUTION_ID, MOST_VERTEXES, checkJoinable, newPart, addParts, aside, resolveIfPossible };
