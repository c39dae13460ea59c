// Describes the topology for the page, with its secrets masked.
'use strict';

const { clout, evaluate } = require('partitura');
const { kindOf } = require('../../graph/graph');
const { readTopology } = require('../../planning/topology');
const { showValue } = require('../wording');

const KINDS = new Map([['NodeTemplate', 'node'], ['SubstitutedNode', 'substituted'], ['Host', 'host'], ['Group', 'group'], ['Policy', 'policy']]);
const LINK_NAMES = new Map([['Member', 'member'], ['NodeTemplateTarget', 'target'], ['GroupTarget', 'target'], ['Installation', 'installed on']]);

/**
 * @param {Partial<SourceLocation> | undefined} location
 * @returns {string | undefined}
 */
function placeOf(location) {
  return location?.row === undefined ? undefined : `${location.url}:${location.row}:${location.column}`;
}

/** @param {string | undefined} type */
function typeName(type) {
  return String(type ?? '').replace('tosca::', '');
}

/**
 * @param {string} name
 * @param {Value} value Plain data in a coerced Clout.
 * @param {Site} site
 * @returns {Page.Row} The result where it is known now, and the call that gives it.
 */
function rowOf(name, value, site) {
  const written = showValue(value, name);
  const isValue = typeof value === 'object' && value !== null && (value.$functionCall ?? value.$list ?? value.$map) !== undefined;
  if (!isValue) return [name, written];
  const result = evaluate(value, site).value;
  const text = result === undefined ? written : showValue(/** @type {Value} */ (result), name);
  const origin = text === written ? undefined : `${site.index === undefined ? '' : `instance ${site.index} of `}${written}`;
  return [name, text, [origin, placeOf(value.$functionCall)].filter(Boolean).join(' at ')];
}

/**
 * @param {string} title
 * @param {Named<any> | undefined} values Values, or plain data.
 * @param {Site} site
 * @returns {Page.Section}
 */
function sectionOf(title, values, site) {
  return { title, rows: Object.keys(values ?? {}).map((name) => rowOf(name, values?.[name] ?? { $primitive: null }, site)) };
}

/**
 * @param {any} owner A node, a relationship, a group, a policy or a host.
 * @param {Site} site
 * @returns {Page.Section[]}
 */
function sectionsOf(owner, site) {
  /** @type {<T>(key: string) => [string, T][]} */
  const entries = (key) => (Object.hasOwn(owner, key) ? Object.entries(owner[key]) : []);
  const sections = [sectionOf('Properties', owner.properties, site), sectionOf('Attributes', owner.attributes, site)];
  for (const [name, capability] of entries('capabilities')) sections.push(sectionOf(`Capability ${name}`, capability.properties, site));
  for (const [interfaceName, { inputs, operations }] of entries('interfaces')) {
    sections.push(sectionOf(`Inputs of ${interfaceName}`, inputs, site));
    for (const [name, operation] of Object.entries(/** @type {Named<Operation>} */ (operations ?? {}))) {
      const section = sectionOf(`Operation ${interfaceName}.${name}`, operation.inputs, site);
      if (operation.implementation !== undefined) section.rows.unshift(['implementation', showValue({ $primitive: operation.implementation }), placeOf(operation.location)]);
      sections.push(section);
    }
  }
  /** @type {Page.Row[]} */
  const artifacts = entries('artifacts').map(([name, { filename, location }]) => [name, showValue({ $primitive: filename }), placeOf(location)]);
  sections.push({ title: 'Artifacts', rows: artifacts }, sectionOf('Metadata', owner.metadata, site));
  return sections.filter(({ rows }) => rows.length > 0);
}

/**
 * @param {string} id
 * @param {string} kind
 * @returns {Page.Node}
 */
function nodeOf(id, kind) {
  const node = clout.vertexes[id].properties;
  const count = node.instances?.length;
  const isMachine = kind === 'node' && Object.hasOwn(node.types, 'tosca::Compute');
  return {
    name: String(node.name),
    type: kind === 'host' ? `${node.provision ? 'new ' : ''}host` : typeName(node.type),
    kind: isMachine ? 'machine' : kind,
    count,
    place: placeOf(node.location),
    description: node.description,
    sections: sectionsOf(node, { vertex: id, index: count === undefined ? undefined : 0 }),
  };
}

/**
 * @param {string} id
 * @param {Map<string, number>} numbers
 * @param {Set<number>} hosting The positions of the edges that lead to a host.
 * @returns {Page.Link[]} The edges of all instances to one node make one link.
 */
function linksOf(id, numbers, hosting) {
  const vertex = clout.vertexes[id];
  /** @type {Map<string, Page.Link>} */
  const links = new Map();
  vertex.edgesOut.forEach((edge, position) => {
    const to = numbers.get(edge.targetID);
    const isRelationship = kindOf(edge) === 'Relationship';
    const name = isRelationship ? String(edge.properties.name) : LINK_NAMES.get(kindOf(edge));
    if (to === undefined || name === undefined) return;
    const { type, requirement, sourceIndex } = edge.properties;
    const key = `${to} ${requirement} ${name}`;
    const link = links.get(key) ?? {
      from: numbers.get(id) ?? 0, to, name, count: 0,
      type: typeName(type),
      kind: isRelationship ? 'relationship' : 'reference',
      isHosting: hosting.has(position),
      place: placeOf(vertex.properties.requirements?.[requirement]?.location),
      sections: isRelationship ? sectionsOf(edge.properties, { vertex: id, index: sourceIndex, edge }) : [],
    };
    link.count++;
    links.set(key, link);
  });
  return Array.from(links.values());
}

/**
 * @param {Page.Row[]} remarks
 * @returns {Omit<Page.Model, 'plans'>}
 */
function describeTopology(remarks) {
  const planned = readTopology(clout).nodes;
  const ids = Object.keys(clout.vertexes).filter((id) => KINDS.has(kindOf(clout.vertexes[id])));
  const numbers = new Map(ids.map((id, at) => [id, at]));
  const nodes = ids.map((id) => nodeOf(id, KINDS.get(kindOf(clout.vertexes[id])) ?? ''));
  const links = ids.flatMap((id, at) => {
    const node = nodes[at];
    const units = id === planned.get(node.name)?.vertexID ? (planned.get(node.name)?.units ?? []) : [];
    const hosting = new Set(units.flatMap(({ outgoing }) => outgoing.flatMap(({ relation }) => (relation.isHosting ? relation.position : []))));
    const own = linksOf(id, numbers, hosting);
    const hosts = own.filter(({ isHosting }) => isHosting);
    if (hosts.length === 1) node.host = hosts[0].to;
    if (node.kind === 'host') node.host = numbers.get(`node:${clout.vertexes[id].properties.provider}`);
    return own;
  });
  const { description, metadata, inputs, outputs } = clout.properties.tosca;
  const sections = [{ title: 'Not shown', rows: remarks }, sectionOf('Inputs', inputs, {}), sectionOf('Outputs', outputs, {}), sectionOf('Metadata', metadata, {})];
  const name = String(metadata.template_name ?? 'Topology');
  return { topology: { name, type: '', kind: 'topology', description, sections: sections.filter(({ rows }) => rows.length > 0) }, nodes, links };
}

module.exports = { describeTopology, placeOf };
