// Shows on the topology what an update changes.
'use strict';

const { linkTo } = require('./address');
const { html } = require('./elements');
const { addLink, nodeNamed, readGraph, setHost, tally } = require('./graph');
const { hunksOf } = require('./lines');
const { linkName, subjectName } = require('./names');
const { badge, listed, remark, tabled } = require('./panel');

/** @type {Record<string, Page.Mark>} The gravest first. */
const ACTIONS = {
  remove: { tone: 'remove', label: '− remove' },
  replace: { tone: 'replace', label: '! replace' },
  add: { tone: 'add', label: '+ add' },
  finish: { tone: 'add', label: '+ finish' },
  reconfigure: { tone: 'change', label: '~ reconfigure' },
  rewire: { tone: 'change', label: '~ rewire' },
  change: { tone: 'change', label: '~ change' },
  keep: { tone: 'idle', label: '= no work needed' },
};

/**
 * @param {string | undefined} old
 * @param {string | undefined} now
 * @returns {HTMLElement[]}
 */
function oldAndNew(old, now) {
  return [html('del', [old ?? '(not set)'], { class: 'remove' }), html('ins', [now ?? '(not set)'], { class: 'add' })];
}

/**
 * @param {{name: string, old: string, new: string}} file
 * @returns {Page.Child[]} The lines that differ.
 */
function describeFile({ name, old, new: now }) {
  return hunksOf(old, now).flatMap(({ line, removed, added }) => [
    remark(`${name}, from line ${line}`),
    html('pre', [...removed.map((text) => html('del', [text], { class: 'remove' })), ...added.map((text) => html('ins', [text], { class: 'add' }))]),
  ]);
}

/**
 * @param {string} title
 * @param {Page.Difference[]} differences
 * @returns {Page.Child[]}
 */
function describeDifferences(title, differences) {
  const table = tabled(title, differences, ({ path, old, new: now, reads, files }) => {
    if (reads !== undefined) return [path, `reads an attribute of ${reads}`];
    return files !== undefined && old === now ? [path, 'its content changes'] : [path, ...oldAndNew(old, now)];
  });
  return [...table, ...differences.flatMap(({ files = [] }) => files.flatMap(describeFile))];
}

/**
 * @param {Subject[]} disconnects
 * @param {Subject[]} connects
 * @returns {HTMLElement[]}
 */
function describeWiring(disconnects, connects) {
  const [going, coming] = [disconnects, connects].map((links) => new Set(links.map(linkName)));
  return Array.from(new Set([...going, ...coming]), (name) => html('p', [`${!coming.has(name) ? 'Disconnects' : going.has(name) ? 'Reconnects' : 'Connects'} ${name}`]));
}

/**
 * @param {Page.NodeChange[]} changes Those of one node.
 * @returns {Page.Child[]} Instances that change alike stand together.
 */
function describeNodeChanges(changes) {
  const alike = Map.groupBy(changes, (change) => JSON.stringify({ ...change, instance: 0, installation: '' }));
  return listed('What will change', Array.from(alike.values()), (same) => {
    const { action, reason, values, connects, disconnects } = same[0];
    const names = `${same.slice(0, 8).map(subjectName).join(', ')}${same.length > 8 ? ` and ${same.length - 8} more` : ''}`;
    return [html('p', [badge(ACTIONS[action]), names, remark(reason)]), ...describeDifferences('', values), ...describeWiring(disconnects, connects)];
  });
}

/**
 * Adds the nodes and links that only the old graph has, and marks those and the new links.
 * @param {Page.Graph} graph
 * @param {Page.Graph} old
 */
function addWhatGoes(graph, old) {
  for (const node of graph.nodes.values()) if (!old.nodes.has(node.key)) node.mark = ACTIONS.add;
  for (const link of graph.links.values()) if (!old.links.has(link.key)) link.mark = ACTIONS.add;
  const gone = Array.from(old.nodes.values()).filter(({ key }) => !graph.nodes.has(key));
  for (const node of gone) graph.nodes.set(node.key, { ...node, host: undefined, outgoing: [], incoming: [], mark: ACTIONS.remove });
  /** @param {Page.Node} node */
  const present = (node) => graph.nodes.get(node.key) ?? node;
  for (const node of gone) setHost(present(node), node.host && present(node.host));
  for (const link of old.links.values()) {
    if (!graph.links.has(link.key)) addLink(graph, { ...link, from: present(link.from), to: present(link.to), mark: ACTIONS.remove });
  }
}

/**
 * @param {Page.Node} node
 * @param {Page.NodeChange[]} changes
 * @returns {Page.Mark}
 */
function markOfChanges(node, changes) {
  const actions = Object.keys(ACTIONS).filter((action) => changes.some((change) => change.action === action));
  if (actions[0] === 'keep' || (node.count === undefined && changes.length === 1)) return ACTIONS[actions[0]];
  const label = actions.filter((action) => action !== 'keep').map((action) => `${ACTIONS[action].label} ${changes.filter((change) => change.action === action).length}`).join(', ');
  // A node that loses some of its instances stays.
  return { tone: node.mark?.tone ?? (actions.includes('replace') ? 'replace' : 'change'), label };
}

/**
 * @param {Page.Graph} graph
 * @param {Page.Changes} changes
 */
function markChanges(graph, { old, inputs, outputs, nodes, others }) {
  addWhatGoes(graph, readGraph(old));
  const changesOf = Map.groupBy(nodes, (change) => nodeNamed(graph, change.node));
  changesOf.forEach((own, node) => {
    node.mark = markOfChanges(node, own);
    node.reports.push(() => describeNodeChanges(own));
    for (const { values } of own) for (const { path, old: before } of values) node.reported.push([`old ${path}`, before ?? '']);
  });
  for (const { kind, name, action } of others) {
    const node = graph.nodes.get(`${kind}:${name}`);
    if (node !== undefined) node.mark = ACTIONS[action];
  }
  const work = tally(Object.keys(ACTIONS).flatMap((action) => nodes.filter((change) => change.action === action && action !== 'keep').map(() => `to ${action}`)));
  const differs = inputs.length + outputs.length + nodes.length + others.length > 0;
  graph.summary = work ? `Update: ${work}.` : differs ? 'Update: nothing to do on the hosts.' : 'Update: nothing changes.';
  graph.reports.push(() => [
    ...describeDifferences('Inputs that change', inputs),
    ...listed('Nodes that change', Array.from(changesOf), ([node, own]) => [badge(node.mark), linkTo(node.name, { select: node.key }), remark(own[0].reason)]),
    ...describeDifferences('Outputs that change', outputs),
    ...listed('Changes that need no work', others, ({ kind, name, action }) => [badge(ACTIONS[action]), `${kind} ${name}`]),
  ]);
  graph.legend.push(['marked add', 'added'], ['marked remove', 'removed'], ['marked replace', 'replaced'], ['marked change', 'changed in place']);
  graph.legend.push(['line add', 'new link'], ['line remove', 'link that goes']);
}

module.exports = { ACTIONS, oldAndNew, describeFile, describeDifferences, describeWiring, describeNodeChanges, addWhatGoes, markOfChanges, markChanges };
