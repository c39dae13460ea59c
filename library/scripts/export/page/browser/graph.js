// Reads the model's columns into nodes and links that know each other.
'use strict';

const { placeOf, typeName } = require('../../wording');

/** @type {Record<string, string>} */
const NODE_KINDS = { NodeTemplate: 'node', SubstitutedNode: 'substituted', Host: 'host', Group: 'group', Policy: 'policy' };
/** @type {Record<string, string>} */
const REFERENCES = { Member: 'member', NodeTemplateTarget: 'target', GroupTarget: 'target', Installation: 'installed on' };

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
  while (graph.links.has(link.key)) link.key += "'";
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
 * @param {any} record
 * @returns {Page.Section[]}
 */
function sectionsOf({ sheets, sheetKeys }, record) {
  return sheetKeys.flatMap((key) => sheets[record[key]] ?? []);
}

/**
 * The edges of all instances to one node make one link. An unresolved Clout has none, but many requirements name their targets.
 * @param {Page.GraphData} data
 * @param {Page.Graph} graph
 * @param {Page.VertexRecord[]} vertexes
 */
function readLinks(data, graph, vertexes) {
  const [allEdges, allRequirements] = [recordsOf(data.edges).values(), recordsOf(data.requirements).values()];
  const traits = new Map(data.traits);
  for (const vertex of vertexes) {
    const edges = Array.from({ length: vertex.edges }, () => /** @type {Page.EdgeRecord} */ (allEdges.next().value));
    const requirements = Array.from({ length: vertex.requirements }, () => /** @type {Page.RequirementRecord} */ (allRequirements.next().value));
    /** @type {(target: string, name: string | undefined, rest: Omit<Page.Entity, 'key' | 'name'>) => void} */
    const add = (target, name, rest) => {
      const [from, to] = [graph.nodes.get(vertex.id), graph.nodes.get(target)];
      if (from && to && name !== undefined) addLink(graph, { key: `${from.key}:${name}:${to.key}`, from, to, name, ...rest });
    };
    for (const same of Map.groupBy(edges, ({ kind, to, requirement }) => `${kind} ${requirement} ${to}`).values()) {
      const { kind, to, name, type = '', requirement = -1 } = same[0];
      const rest = { type: typeName(type), count: same.length, place: placeOf(requirements[requirement]), sections: sectionsOf(data, same[0]) };
      const hosts = traits.get(type)?.isHosting || (name === 'host' && traits.get(type)?.isPlain);
      if (kind === 'Relationship') add(to, name, { ...rest, kind: hosts ? 'hosting' : 'relationship' });
      else add(to, REFERENCES[kind], { ...rest, kind: 'reference' });
    }
    for (const own of data.isResolved ? [] : requirements) {
      if (own.nodeTemplateName !== undefined) add(`node:${own.nodeTemplateName}`, own.name, { kind: 'unresolved', type: '', place: placeOf(own), sections: [] });
    }
  }
}

/**
 * @param {Page.GraphData} data
 * @returns {Page.Graph}
 */
function readGraph(data) {
  const vertexes = recordsOf(data.nodes);
  const shown = vertexes.filter(({ kind }) => Object.hasOwn(NODE_KINDS, kind));
  const machines = new Map(data.machines);
  const nodes = shown.map((record) => {
    const { id, name = '', count, description, part } = record;
    const kind = record.kind === 'NodeTemplate' && machines.get(record.type ?? '') ? 'machine' : NODE_KINDS[record.kind];
    const type = kind === 'host' ? `${record.provision ? 'new ' : ''}host` : typeName(record.type);
    return { ...newNode(id, name), kind, type, count, description, part, place: placeOf(record), sections: sectionsOf(data, record) };
  });
  /** @type {Page.Graph} */
  const graph = { nodes: new Map(nodes.map((node) => [node.key, node])), links: new Map(), reports: [], legend: [] };
  readLinks(data, graph, vertexes);
  nodes.forEach((node, at) => {
    const hosts = new Set(node.outgoing.filter(isHosting).map(({ to }) => to));
    if (node.kind === 'host') setHost(node, graph.nodes.get(`node:${shown[at].provider}`));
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

module.exports = { NODE_KINDS, REFERENCES, recordsOf, newNode, addLink, setHost, isHosting, sectionsOf, readLinks, readGraph, nodeNamed, tally };
