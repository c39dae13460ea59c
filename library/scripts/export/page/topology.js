// Describes the nodes and links of the topology for the page.
'use strict';

const { clout, copy, pluck, write } = require('partitura');
const { kindOf } = require('../../graph/graph');
const { readTopology } = require('../../planning/topology');
const { placeOf, typeName } = require('../wording');
const { optional, quoted } = require('./json');
const { sectionsOf, sectionsOfTopology } = require('./sections');

/** @typedef {{to: number, name: string, count: number, isHosting: boolean, edge: Edge}} Link */

const KINDS = new Map([['NodeTemplate', 'node'], ['SubstitutedNode', 'substituted'], ['Host', 'host'], ['Group', 'group'], ['Policy', 'policy']]);
const LINK_NAMES = new Map([['Member', 'member'], ['NodeTemplateTarget', 'target'], ['GroupTarget', 'target'], ['Installation', 'installed on']]);

/**
 * @param {Vertex} vertex
 * @param {Map<string, number>} numbers
 * @param {Planning.Unit[]} units Those of the vertex.
 * @returns {Link[]} The edges of all instances to one node make one link.
 */
function linksOf(vertex, numbers, units) {
  /** @type {boolean[]} By the position of the edge. */
  const hosting = [];
  units.forEach((unit) => unit.outgoing.forEach(({ relation }) => {
    hosting[relation.position] = relation.isHosting;
  }));
  /** @type {Link[]} */
  const links = [];
  const byKey = new Map();
  vertex.edgesOut.forEach((edge, position) => {
    const to = numbers.get(edge.targetID);
    const name = kindOf(edge) === 'Relationship' ? String(edge.properties.name) : LINK_NAMES.get(kindOf(edge));
    if (to === undefined || name === undefined) return;
    const key = `${to} ${edge.properties.requirement} ${name}`;
    if (!byKey.has(key)) byKey.set(key, links.push({ to, name, count: 0, isHosting: hosting[position] === true, edge }) - 1);
    links[byKey.get(key)].count++;
  });
  return links;
}

/**
 * @param {Link} link
 * @param {number} from
 * @param {string} id
 * @param {Vertex} vertex
 * @returns {string} A Page.Link.
 */
function describeLink({ to, name, count, isHosting, edge }, from, id, vertex) {
  const { type, requirement, sourceIndex } = edge.properties;
  const isRelationship = kindOf(edge) === 'Relationship';
  const kind = `"type":${quoted(typeName(type))},"kind":"${isRelationship ? 'relationship' : 'reference'}","isHosting":${isHosting}`;
  const place = optional('place', placeOf(vertex.properties.requirements?.[requirement]?.location));
  const sections = isRelationship ? sectionsOf(edge.properties, { vertex: id, index: sourceIndex, edge }) : '[]';
  return `{"from":${from},"to":${to},"name":${quoted(name)},"count":${count},${kind}${place},"sections":${sections}}`;
}

/**
 * @param {string} id
 * @param {any} node
 * @param {string} kind
 * @param {number | undefined} host
 * @returns {string} A Page.Node.
 */
function describeNode(id, node, kind, host) {
  const count = node.instances?.length;
  const type = kind === 'host' ? `${node.provision ? 'new ' : ''}host` : typeName(node.type);
  const isMachine = kind === 'node' && 'tosca::Compute' in node.types;
  const about = `${optional('count', count)}${optional('place', placeOf(node.location))}${optional('description', node.description)}`;
  const sections = sectionsOf(node, { vertex: id, index: count === undefined ? undefined : 0 });
  return `{"name":${quoted(node.name)},"type":${quoted(type)},"kind":"${isMachine ? 'machine' : kind}"${about},"sections":${sections}${optional('host', host)}}`;
}

/**
 * Writes the members `topology`, `nodes` and `links` of a Page.Model.
 * @param {Page.Row[]} omissions
 * @returns {Map<string | undefined, number>} The number of each node template.
 */
function writeTopology(omissions) {
  const { tosca } = clout.properties;
  const name = quoted(String(tosca.metadata.template_name ?? 'Topology'));
  write(`"topology":{"name":${name},"type":"","kind":"topology"${optional('description', tosca.description)},`);
  write(`"sections":${sectionsOfTopology(tosca, omissions)}},"nodes":[`);

  const { vertexes } = clout;
  const planned = readTopology(clout).nodes;
  const kinds = pluck(vertexes, ['*', 'metadata', 'puccini', 'kind']);
  const ids = Object.keys(vertexes).filter((_, at) => KINDS.has(kinds[at]));
  /** @type {Map<string, number>} */
  const numbers = new Map();
  ids.forEach((id, at) => numbers.set(id, at));
  const templates = new Map();
  /** @type {string[]} */
  const described = [];
  ids.forEach((id, at) => {
    // The views of a copy are freed with it.
    const vertex = copy(vertexes[id]);
    const node = vertex.properties;
    const kind = KINDS.get(kindOf(vertex)) ?? '';
    if (kind === 'node') templates.set(node.name, at);
    const links = linksOf(vertex, numbers, (kind === 'node' && planned.get(node.name)?.units) || []);
    const hosts = links.filter((link) => link.isHosting);
    const host = kind === 'host' ? numbers.get(`node:${node.provider}`) : hosts.length === 1 ? hosts[0].to : undefined;
    write(`${at === 0 ? '' : ','}${describeNode(id, node, kind, host)}`);
    links.forEach((link) => described.push(describeLink(link, at, id, vertex)));
  });
  write('],"links":[');
  described.forEach((link, at) => write(at === 0 ? link : `,${link}`));
  write(']');
  return templates;
}

module.exports = { writeTopology };
