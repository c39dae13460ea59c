// How a node comes to be: by being selected, substituted or created.
'use strict';

const { clout, documents, pluck } = require('partitura');

/** @typedef {'select' | 'substitute' | 'create'} Way */

/** @type {Map<string, Way>} */
const WAYS = new Map([['select', 'select'], ['selectable', 'select'], ['substitute', 'substitute'], ['substitutable', 'substitute'], ['create', 'create']]);

/**
 * @param {{ directives: string[] }} node
 * @returns {Way[]} In the order in which they are tried. Creating cannot fail, so nothing follows it.
 */
function waysOf({ directives }) {
  const ways = Array.from(new Set(directives.flatMap((directive) => WAYS.get(directive) ?? [])));
  if (ways.length === 0) return ['create'];
  return ways.includes('create') ? ways.slice(0, ways.indexOf('create') + 1) : ways;
}

/**
 * Tells whether the node only stands for one outside the topology.
 * @param {{ directives: string[] }} node
 * @returns {boolean}
 */
function isStandIn(node) {
  return node.directives.length > 0 && waysOf(node).every((way) => way === 'select');
}

/**
 * Tells whether the node cannot be created, and another topology may implement it.
 * @param {{ directives: string[] }} node
 * @returns {boolean}
 */
function isAbstract(node) {
  if (node.directives.length === 0) return false;
  const ways = waysOf(node);
  return ways.includes('substitute') && !ways.includes('create');
}

/**
 * @param {Clout} [owner]
 * @returns {string[]} The IDs of the nodes that may be selected, and are not yet.
 */
function unselected({ vertexes } = clout) {
  const directives = pluck(vertexes, ['*', 'properties', 'directives']);
  if (directives === undefined) return [];
  return Object.keys(vertexes).filter((id, at) => {
    if (directives[at] === undefined || vertexes[id].metadata.puccini.kind !== 'NodeTemplate') return false;
    return vertexes[id].properties.selected === undefined && waysOf(vertexes[id].properties).includes('select');
  });
}

/**
 * @param {unknown} document
 * @returns {document is Clout}
 */
function isClout(document) {
  return document !== null && typeof document === 'object' && Object.hasOwn(document, 'vertexes') && Object.hasOwn(document, 'metadata');
}

/** @returns {string[]} The documents that are other services: Clouts, but for implementations and those that are deployed. */
function otherServices() {
  const deployed = ['old', ...(documents.record?.clouts ?? [])];
  return Object.keys(documents).filter((name) => !deployed.includes(name) && isClout(documents[name]) && !('substitution' in documents[name].vertexes));
}

/** @returns {boolean} Whether a node waits to be selected, and there are services to select from. */
function canSelect() {
  return otherServices().length > 0 && unselected().length > 0;
}

module.exports = { waysOf, isStandIn, isAbstract, unselected, isClout, otherServices, canSelect };
