// tosca.lib.traversal, for scripts that were written for Puccini.
'use strict';

const host = require('partitura');
const { typeMember } = require('../graph/graph');
const { clout } = require('./puccini/clout');
const graph = require('./puccini/graph');
const { isTosca } = require('./utils');

/**
 * @typedef {{path: string[], value: any, site: any, source: any, target: any}} Visit
 * @typedef {(visit: Visit) => any} Traverser Returns the new value.
 */

/**
 * @param {Traverser} traverser
 * @param {string[]} path
 * @param {Named<any> | undefined} values
 * @param {any} [site]
 * @param {any} [source]
 * @param {any} [target]
 */
function traverseObjectValues(traverser, path, values = {}, site = null, source = null, target = null) {
  for (const name of Object.keys(values)) {
    values[name] = traverser({ path: [...path, name], value: values[name], site, source, target });
  }
}

/**
 * @param {Traverser} traverser
 * @param {string[]} path
 * @param {any} entity
 * @param {any[]} place The site, the source and the target.
 */
function traverseInterfaceValues(traverser, path, entity, ...place) {
  for (const [name, assigned] of Object.entries(entity.interfaces ?? {})) {
    traverseObjectValues(traverser, [...path, 'interfaces', name], assigned.inputs, ...place);
    for (const [operation, { inputs }] of Object.entries(assigned.operations ?? {})) {
      traverseObjectValues(traverser, [...path, 'interfaces', name, 'operations', operation], inputs, ...place);
    }
  }
}

/** @type {Named<string>} */
const SECTIONS = { NodeTemplate: 'nodeTemplates', Group: 'groups', Policy: 'policies' };
/** @type {Named<string>} */
const FAMILIES = { NodeTemplate: 'nodes', Group: 'groups', Policy: 'policies' };

/**
 * Visits each thing that has properties.
 * @param {(path: string[], entity: any, family: string, place: any[]) => void} visit
 */
function eachEntity(visit) {
  for (const vertex of Object.values(clout.vertexes)) {
    const kind = Object.keys(SECTIONS).find((candidate) => isTosca(vertex, candidate));
    if (kind === undefined) continue;
    const path = [SECTIONS[kind], vertex.properties.name];
    visit(path, vertex.properties, FAMILIES[kind], [vertex]);
    for (const family of ['capabilities', 'artifacts']) {
      for (const [name, part] of Object.entries(vertex.properties[family] ?? {})) visit([...path, family, name], part, family, [vertex]);
    }
    for (const edge of vertex.edgesOut.filter((candidate) => isTosca(candidate, 'Relationship'))) {
      visit([...path, 'relationships', edge.properties.name], edge.properties, 'relationships', [edge, vertex, edge.target]);
    }
  }
}

/**
 * @param {unknown} _clout
 * @param {Traverser} traverser
 */
function traverseValues(_clout, traverser) {
  for (const section of ['inputs', 'outputs']) traverseObjectValues(traverser, [section], clout.properties.tosca[section]);
  eachEntity((path, entity, _family, place) => {
    for (const section of ['properties', 'attributes']) traverseObjectValues(traverser, [...path, section], entity[section], ...place);
    traverseInterfaceValues(traverser, path, entity, ...place);
  });
}

/** @returns {Named<string>} The names of the declared types, by dotted path. */
function getValueType() {
  /** @type {[string, string | undefined][]} */
  const types = [];
  for (const section of ['inputs', 'outputs']) {
    for (const [name, { type }] of Object.entries(host.clout.properties.tosca.definitions[section])) types.push([`${section}.${name}`, type]);
  }
  eachEntity((path, entity, family) => {
    for (const section of ['properties', 'attributes']) {
      for (const name of Object.keys(entity[section] ?? {})) {
        types.push([[...path, section, name].join('.'), typeMember(family, entity.type, section, name)?.type]);
      }
    }
  });
  return Object.fromEntries(types.flatMap(([path, type]) => (type === undefined ? [] : [[path, type]])));
}

function coerce() {
  graph.store();
  host.run('tosca.coerce');
  if (host.failed()) throw new Error('the Clout cannot be coerced');
  graph.refresh();
}

/**
 * @param {unknown} _clout
 * @param {string} name
 * @returns {boolean}
 */
function hasQuirk(_clout, name) {
  return String(host.clout.properties.tosca.metadata['puccini.quirks'] ?? '').split(',').includes(name);
}

// clout.coerce takes any VALUE as it stands, so there is nothing to wrap. It only has to see the script's changes.
module.exports = {
  toCoercibles: graph.store, unwrapCoercibles: graph.store,
  coerce, getValueType, hasQuirk, traverseValues, traverseInterfaceValues, traverseObjectValues,
};
