// Lists the changes between two Clouts for a reader.
'use strict';

const { fingerprint } = require('partitura');
const { concealed } = require('../../base/secrets');
const { about } = require('../steps');
const { compare } = require('./compare');
const { isSame, settle } = require('./values');

/** @typedef {Planning.Topology} Topology */

/**
 * @param {Planning.Difference} difference
 * @param {'inputs' | 'outputs'} [section]
 * @returns {object}
 */
function shown({ path, reads, masked }, section) {
  const name = path[path.length - 1];
  const [old, now] = (masked?.() ?? []).map((value) => (value === undefined ? undefined : concealed(name, value, section)));
  return { path: path.join('.'), old, new: now, reads };
}

/**
 * @param {Planning.Link} link
 * @returns {object}
 */
function shownLink({ relation, target }) {
  return {
    requirement: relation.name,
    target: target.node.name,
    targetInstance: target.instance,
    targetInstallation: target.installation,
  };
}

/**
 * @template T
 * @param {T[]} list
 * @returns {T[] | undefined}
 */
function unlessEmpty(list) {
  return list.length > 0 ? list : undefined;
}

/**
 * @param {Planning.Fate} fate
 * @param {Topology} old
 * @param {Topology} topology
 * @returns {object[]} Nothing if the unit is as it was.
 */
function shownFate(fate, old, topology) {
  const { action, differences, dropped, added } = fate;
  const unit = /** @type {Planning.Unit} */ (fate.unit ?? fate.old);
  const isRewired = dropped.length + added.length > 0;
  if (action === 'keep' && !isRewired && differences.length === 0) return [];
  const counts = [old, topology].map(({ nodes }) => nodes.get(unit.node.name)?.units.length);
  const scales = (action === 'add' || action === 'remove') && !counts.includes(undefined) && counts[0] !== counts[1];
  const comesOrGoes = action === 'add' || action === 'remove';
  const change = {
    type: unit.node.properties.type,
    action: action === 'keep' && isRewired ? 'rewire' : action,
    reason: scales ? `it scales from ${counts[0]} to ${counts[1]}` : fate.reason,
    values: unlessEmpty(differences.map((difference) => shown(difference))),
    disconnects: comesOrGoes ? undefined : unlessEmpty(dropped.map(shownLink)),
    connects: comesOrGoes ? undefined : unlessEmpty(added.map(shownLink)),
  };
  return [Object.assign(about({}, unit), change)];
}

/**
 * @param {'inputs' | 'outputs'} section
 * @param {Topology} old
 * @param {Topology} topology
 * @returns {object[]}
 */
function changedValues(section, old, topology) {
  /** @type {(of: Topology, name: string, masked?: boolean) => unknown} */
  const valueIn = ({ root, document }, name, masked) => {
    const values = root.properties.tosca[section];
    return Object.hasOwn(values, name) ? settle(values[name], { document, masked }, []) : undefined;
  };
  const names = new Set([topology, old].flatMap(({ root }) => Object.keys(root.properties.tosca[section])));
  return Array.from(names)
    .filter((name) => !isSame(valueIn(old, name), valueIn(topology, name)))
    .map((name) => shown({ path: [name], masked: () => [old, topology].map((of) => valueIn(of, name, true)) }, section));
}

/**
 * @param {Topology} topology
 * @returns {Map<string, {kind: string, name: string, content: string}>} Its groups, policies and workflows.
 */
function othersOf({ root }) {
  const vertexes = root.vertexes;
  /** @type {(id: string, kind: string) => string[]} */
  const partsOf = (id, kind) =>
    vertexes[id].edgesOut.filter((edge) => edge.metadata.puccini.kind === kind).map((edge) => edge.targetID);
  const others = new Map();
  for (const id of Object.keys(vertexes)) {
    const kind = vertexes[id].metadata.puccini.kind;
    if (kind !== 'Group' && kind !== 'Policy' && kind !== 'Workflow') continue;
    const steps = partsOf(id, 'WorkflowStep');
    const ids = [id, ...steps, ...steps.flatMap((step) => partsOf(step, 'WorkflowActivity'))];
    others.set(id, {
      kind: kind.toLowerCase(),
      name: vertexes[id].properties.name,
      content: fingerprint(ids.map((part) => vertexes[part])),
    });
  }
  return others;
}

/**
 * @param {Topology} old
 * @param {Topology} topology
 * @returns {object[]}
 */
function changedOthers(old, topology) {
  const [before, now] = [othersOf(old), othersOf(topology)];
  return Array.from(new Map([...before, ...now])).flatMap(([id, { kind, name }]) => {
    if (before.get(id)?.content === now.get(id)?.content) return [];
    return [{ kind, name, action: !before.has(id) ? 'add' : now.has(id) ? 'change' : 'remove' }];
  });
}

/**
 * @param {Topology} old
 * @param {Topology} topology
 * @returns {object} As docs/updates.md describes it.
 */
function listChanges(old, topology) {
  return {
    inputs: changedValues('inputs', old, topology),
    nodes: compare(old, topology).fates.flatMap((fate) => shownFate(fate, old, topology)),
    outputs: changedValues('outputs', old, topology),
    others: changedOthers(old, topology),
  };
}

module.exports = { listChanges };
