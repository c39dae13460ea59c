// The view of the topology: what can be selected in it, and what the panel says of each.
'use strict';

const { counted } = require('../../../base/text');
const { linkTo } = require('./address');
const { html } = require('./elements');
const { partsDownTo } = require('./frames');
const { badge, describeSections, heading, listed, remark } = require('./panel');
const { drawTopology } = require('./topology-drawing');

/** @typedef {(node: Page.Node) => Page.Child[]} StepLinks Gives the links to a node's steps in the plans. */

/**
 * @param {Page.Node} node
 * @returns {HTMLElement}
 */
function linkToNode(node) {
  return linkTo(node.name, { select: node.key });
}

/**
 * @param {Page.Node} node
 * @param {Page.Node[]} inside The nodes that implement it.
 * @param {StepLinks} stepLinks
 * @returns {Page.Item}
 */
function nodeItem(node, inside, stepLinks) {
  const { key, name, type, count, outgoing, incoming, sections } = node;
  /** @type {(link: Page.Link) => HTMLElement} */
  const linkOf = (link) => linkTo(link.name, { select: link.key });
  const facts = [type, node.kind === 'substituted' && 'substituted', count !== undefined && counted(count, 'instance')];
  return {
    key,
    title: name,
    subtitle: type,
    rows: () => [...node.reported, ...sections.flatMap(([, rows]) => rows), ['', node.description ?? ''], ['', node.mark?.label ?? '']],
    neighbours() {
      const keys = [...outgoing.map(({ to }) => to.key), ...incoming.map(({ from }) => from.key)];
      for (let host = node.host; host !== undefined; host = host.host) keys.push(host.key);
      return keys;
    },
    describe: () => [
      ...heading({ ...node, type: facts.filter(Boolean).join(', ') }),
      ...node.reports.flatMap((report) => report()),
      ...listed('Outgoing', outgoing, (link) => [badge(link.mark), linkOf(link), ' → ', linkToNode(link.to)]),
      ...listed('Incoming', incoming, (link) => [badge(link.mark), linkToNode(link.from), ' by ', linkOf(link)]),
      ...listed('Implemented by', inside, (member) => [linkToNode(member)]),
      ...describeSections(sections),
      ...stepLinks(node),
    ],
  };
}

/**
 * @param {Page.Link} link
 * @returns {Page.Item}
 */
function linkItem(link) {
  const { key, from, to, name, sections, count = 1 } = link;
  const title = `${from.name}: ${name} → ${to.name}`;
  const type = [link.type, link.kind === 'unresolved' && 'not resolved', count > 1 && counted(count, 'link')].filter(Boolean).join(', ');
  return {
    key,
    title,
    subtitle: link.type,
    isLink: true,
    rows: () => sections.flatMap(([, rows]) => rows),
    neighbours: () => [from.key, to.key],
    describe: () => [
      ...heading({ ...link, name: title, type }),
      ...listed('From', [from], (node) => [linkToNode(node)]),
      ...listed('To', [to], (node) => [linkToNode(node)]),
      ...describeSections(sections),
    ],
  };
}

/**
 * @param {'input' | 'output'} kind
 * @param {Page.Row} row
 * @returns {Page.Item}
 */
function parameterItem(kind, [name, value, origin, description = '']) {
  const describe = () => [...heading({ name, type: kind, description }), html('h3', ['Value']), html('p', [value, remark(origin)])];
  return { key: `${kind}:${name}`, title: name, subtitle: kind, rows: () => [[name, value], ['', description]], describe };
}

/**
 * @param {Page.Model['parts'][number]} part
 * @param {Page.Node[]} members
 * @returns {Page.Item}
 */
function partItem({ name, description = '' }, members) {
  const describe = () => [...heading({ name, type: 'part', description }), ...listed('Nodes', members, (node) => [linkToNode(node)])];
  return { key: `part:${name}`, title: name, subtitle: 'part', rows: () => [['', description]], neighbours: () => members.map(({ key }) => key), describe };
}

/**
 * @param {Page.Model} model
 * @param {Page.Graph} graph
 * @param {StepLinks} stepLinks
 * @returns {Page.View}
 */
function topologyView(model, graph, stepLinks) {
  const { name, description = '', inputs, metadata } = model;
  const outputs = model.status?.outputs.length ? model.status.outputs : model.outputs;
  const nodes = Array.from(graph.nodes.values());
  const links = Array.from(graph.links.values());
  const membersOfPart = Map.groupBy(nodes.flatMap((node) => partsDownTo(node.part).map((part) => ({ part, node }))), ({ part }) => part);
  /** @param {string} part */
  const nodesIn = (part) => (membersOfPart.get(part) ?? []).map(({ node }) => node);
  const parts = new Map(model.parts.map((part) => [part.name, part]));
  const describe = () => {
    const nodeCount = nodes.filter(({ kind, mark }) => (kind === 'node' || kind === 'machine') && mark?.tone !== 'remove').length;
    const linkCount = links.filter(({ kind, mark }) => (kind === 'relationship' || kind === 'hosting') && mark?.tone !== 'remove').length;
    return [
      ...heading({ name, type: `${counted(nodeCount, 'node')}, ${counted(linkCount, 'relationship')}`, description }),
      ...graph.reports.flatMap((report) => report()),
      ...describeSections([['Inputs', inputs], ['Outputs', outputs], ['Metadata', metadata]]),
    ];
  };
  const all = [
    ...nodes.map((node) => nodeItem(node, node.kind === 'substituted' ? nodesIn(node.name) : [], stepLinks)),
    ...Array.from(membersOfPart.keys(), (part) => partItem(parts.get(part) ?? { name: part }, nodesIn(part))),
    ...inputs.map((row) => parameterItem('input', row)),
    ...outputs.map((row) => parameterItem('output', row)),
    ...links.map(linkItem),
    { key: 'template', title: name, subtitle: 'template', rows: () => /** @type {Page.Row[]} */ ([['', description], ...metadata]), describe },
  ];
  const items = new Map(all.map((item) => [item.key, item]));
  return {
    label: model.changes ? 'Changes' : model.status?.isPast === false ? 'Instances' : 'Topology',
    items: () => items,
    describe,
    draw({ select = '' }, present) {
      const wanted = graph.nodes.get(select) ?? graph.links.get(select)?.from;
      const serves = present !== undefined && (wanted === undefined || present.shapes.some(({ key }) => key === wanted.key));
      return serves ? present : drawTopology(graph, wanted);
    },
  };
}

module.exports = { linkToNode, nodeItem, linkItem, parameterItem, partItem, topologyView };
