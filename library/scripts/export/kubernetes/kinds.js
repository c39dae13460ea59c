// What a type means here. Most of these types are not normative, so each template defines them
// itself, and they are known by the end of their names.
'use strict';

/** @import { Component, Kind } from './model' */

/** @type {[string, Kind][]} */
const KINDS = [
  ['Compute', 'compute'],
  ['BlockStorage', 'storage'],
  ['SoftwareComponent', 'software'],
  ['WebApplication', 'webApplication'],
  ['DBMS', 'dbms'],
  ['Database', 'database'],
  ['Container.Application', 'container'],
  ['Container.Application.Docker', 'docker'],
  ['Container.Runtime', 'runtime'],
  ['WebServer.Apache', 'apache'],
  ['WebServer.Nodejs', 'nodejs'],
  ['DBMS.MySQL', 'mysql'],
  ['Database.MySQL', 'mysqlDatabase'],
  ['JavaRuntime', 'java'],
  ['JavaApplication', 'javaApplication'],
];

/**
 * @param {string} typeName
 * @param {string} ending
 * @returns {boolean}
 */
function isNamed(typeName, ending) {
  return typeName.endsWith(ending) && '.:/'.includes(typeName.charAt(typeName.length - ending.length - 1));
}

/** @type {Map<string, boolean>} */
const derivations = new Map();

/**
 * @param {Typed} typed
 * @param {string} family Types of different families can share a name.
 * @param {string} ending
 * @returns {boolean}
 */
function derivesFrom(typed, family, ending) {
  const key = `${family} ${ending} ${typed.type}`;
  let derives = derivations.get(key);
  if (derives === undefined) {
    derives = Object.keys(typed.types).some((name) => isNamed(name, ending));
    derivations.set(key, derives);
  }
  return derives;
}

/** @type {Map<string | undefined, Kind | undefined>} */
const kinds = new Map();

/**
 * @param {NodeTemplate} node
 * @returns {Kind | undefined} That of its nearest known ancestor.
 */
function kindOfNode(node) {
  if (!kinds.has(node.type)) {
    const known = Object.keys(node.types).flatMap((name) => KINDS.filter(([ending]) => isNamed(name, ending)));
    kinds.set(node.type, known[0]?.[1]);
  }
  return kinds.get(node.type);
}

/**
 * @param {NodeTemplate} node
 * @returns {boolean} Whether it derives from no normative type but Root.
 */
function isPlain({ types }) {
  return Object.keys(types).every((name) => name === 'tosca::Root' || !name.startsWith('tosca::'));
}

/**
 * @param {Component} component
 * @returns {boolean}
 */
function isDatabase({ kind }) {
  return kind === 'dbms' || kind === 'database' || isMySQL(kind);
}

/**
 * @param {Kind | undefined} kind
 * @returns {boolean}
 */
function isMySQL(kind) {
  return kind === 'mysql' || kind === 'mysqlDatabase';
}

/** @type {Map<string, string[]>} */
const endpoints = new Map();

/**
 * @param {NodeTemplate} node
 * @returns {string[]} The names of its capabilities that are Endpoints. Nodes of one type share the list.
 */
function endpointsOf({ type, capabilities }) {
  const all = Object.keys(capabilities);
  const key = `${type} ${all.join(' ')}`;
  let names = endpoints.get(key);
  if (names === undefined) {
    names = all.filter((name) => derivesFrom(capabilities[name], 'capabilities', 'Endpoint'));
    endpoints.set(key, names);
  }
  return names;
}

module.exports = { derivesFrom, kindOfNode, isPlain, isDatabase, isMySQL, endpointsOf };
