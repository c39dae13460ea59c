// Reads the model's columns into nodes and links that know each other.
'use strict';

const { placeOf, typeName } = require('../../wording');

/**
 * @template T
 * @param {Page.Columns<T>} columns
 * @returns {T[]}
 */
function recordsOf(columns) {
  /** @type {any[]} */
  const records = [];
  for (const [key, values] of Object.entries(/** @type {Record<string, unknown[]>} */ (columns))) {
    values.forEach((value, at) => {
      records[at] ??= {};
      if (value !== null) records[at][key] = value;
    });
  }
  return records;
}

/**
 * @param {string} key
 * @param {string} name
 * @returns {Page.Node}
 */
function newNode(key, name) {
  return { key, name, type: '', kind: 'node', sections: [], outgoing: [], incoming: [], reports: [], reported: [] };
}

/**
 * @param {Page.Graph} graph
 * @param {Page.Link} link
 */
function addLink(graph, link) {
  graph.links.set(link.key, link);
  link.from.outgoing.push(link);
  link.to.incoming.push(link);
}

/**
 * @param {Page.Node} node
 * @param {Page.Node | undefined} host It is refused if it would close a loop.
 */
function setHost(node, host) {
  let below = host;
  while (below !== undefined && below !== node) below = below.host;
  if (below === undefined) node.host = host;
}

/**
 * @param {Page.Link} link
 * @returns {boolean}
 */
function isHosting({ kind, name }) {
  return kind === 'hosting' || (kind === 'unresolved' && name === 'host');
}

/**
 * @param {Page.GraphData} data
 * @returns {Page.Graph}
 */
function readGraph({ sheets, nodes: nodeColumns, links: linkColumns }) {
  /** @param {string} positions */
  const sectionsAt = (positions) => (positions === '' ? [] : positions.split(',').flatMap((at) => sheets[Number(at)]));
  const records = recordsOf(nodeColumns);
  const nodes = records.map((record) => {
    const { id, name, kind, count, description, part } = record;
    const type = kind === 'host' ? `${record.provision ? 'new ' : ''}host` : typeName(record.type);
    return { ...newNode(id, name), kind, type, count, description, part, place: placeOf(record), sections: sectionsAt(record.sheets) };
  });
  /** @type {Page.Graph} */
  const graph = { nodes: new Map(nodes.map((node) => [node.key, node])), links: new Map(), reports: [], legend: [] };
  for (const record of recordsOf(linkColumns)) {
    const { name, kind, count } = record;
    const [from, to] = [nodes[record.from], nodes[record.to]];
    let key = `${from.key}:${name}:${to.key}`;
    while (graph.links.has(key)) key += "'";
    addLink(graph, { key, from, to, name, kind, count, type: typeName(record.type), place: placeOf(record), sections: sectionsAt(record.sheets) });
  }
  nodes.forEach((node, at) => {
    const hosts = new Set(node.outgoing.filter(isHosting).map(({ to }) => to));
    if (node.kind === 'host') setHost(node, graph.nodes.get(`node:${records[at].provider}`));
    else if (hosts.size === 1) setHost(node, Array.from(hosts)[0]);
  });
  return graph;
}

/**
 * @param {Page.Graph} graph
 * @param {string | undefined} name
 * @returns {Page.Node} It is added if the Clout does not have it.
 */
function nodeNamed(graph, name = '') {
  const node = graph.nodes.get(`node:${name}`) ?? newNode(`node:${name}`, name);
  graph.nodes.set(node.key, node);
  return node;
}

/**
 * @param {string[]} words
 * @returns {string} Such as "2 started, 1 failed".
 */
function tally(words) {
  return Array.from(Map.groupBy(words, String), ([word, same]) => `${same.length} ${word}`).join(', ');
}

module.exports = { recordsOf, newNode, addLink, setHost, isHosting, readGraph, nodeNamed, tally };
