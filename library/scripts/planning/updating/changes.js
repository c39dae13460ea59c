// Lists, for a reader, what differs between what is deployed and a Clout.
'use strict';

const { fingerprint, mask, pluck } = require('partitura');
const { groupBy } = require('../../base/lists');
const { concealed } = require('../../base/secrets');
const { KIND } = require('../../graph/graph');
const { bareName } = require('../operations');
const { about } = require('../steps');
const { compare } = require('./compare');
const { isComplete } = require('./condition');
const { changedTexts } = require('./texts');
const { isSame, settle } = require('./values');

/** @typedef {Planning.Topology} Topology */

/**
 * @param {Planning.Difference} difference
 * @param {'inputs' | 'outputs'} [section]
 * @returns {object}
 */
function shown({ requirement, path, reads, masked, sides }, section) {
  const name = path[path.length - 1];
  const [old, now] = (masked?.() ?? []).map((value) => (value === undefined ? undefined : concealed(name, value, section)));
  const files = sides && unlessEmpty(changedTexts(path, ...sides));
  const whole = requirement === undefined ? path : ['requirements', requirement, ...path];
  return { path: whole.join('.'), old, new: now, reads, files: files && mask(files) };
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
 * @param {Planning.Fate[]} fates
 * @param {'old' | 'unit'} side
 * @returns {Map<string, number>} How many instances each node has there, without spares.
 */
function countsOn(fates, side) {
  const counts = new Map();
  for (let at = 0; at < fates.length; at++) {
    const unit = fates[at][side];
    if (unit && !unit.record?.spare) counts.set(unit.node.name, (counts.get(unit.node.name) ?? 0) + 1);
  }
  return counts;
}

/**
 * Pairs each node that goes with one that comes and has the same type and operations, as it may only be renamed.
 * The closest likeness counts first. Where two fit alike there is no pair, as a wrong one would mix up their data.
 * @param {Planning.Fate[]} fates
 * @param {Map<string, number>} before
 * @param {Map<string, number>} now
 * @returns {Map<string, string>}
 */
function lookAlikes(fates, before, now) {
  const going = new Map(fates.flatMap(({ old }) => (old?.record && !now.has(old.node.name) ? [[old.node.name, old.node]] : [])));
  const coming = new Map(fates.flatMap(({ unit }) => (unit && !before.has(unit.node.name) ? [[unit.node.name, unit.node]] : [])));
  /** @type {(node: Planning.Node) => string} */
  const looksOf = ({ properties, operations }) => [bareName(properties.type ?? ''), ...operations.map(({ fullName }) => fullName).sort()].join();
  /** @type {((node: Planning.Node) => unknown)[]} */
  const [ownName, count, values, scripts] = [
    ({ name }) => (coming.has(name) ? name.slice(name.indexOf('/') + 1) : name),
    ({ name }) => before.get(name) ?? now.get(name),
    ({ properties }) => fingerprint(properties.properties),
    ({ properties }) => fingerprint(properties.interfaces),
  ];
  const pairs = new Map();
  for (const traits of [[ownName], [ownName, values, scripts], [values, scripts], [count, values], []]) {
    if (going.size === 0 || coming.size === 0) break;
    const [olds, news] = [going, coming].map((nodes) => groupBy(Array.from(nodes.values()), (node) => [looksOf(node), ...traits.map((trait) => trait(node))].join('\n')));
    for (const [key, [old, ...others]] of olds) {
      const alike = news.get(key);
      if (others.length > 0 || alike?.length !== 1) continue;
      pairs.set(old.name, alike[0].name);
      going.delete(old.name);
      coming.delete(alike[0].name);
    }
  }
  return pairs;
}

/** @type {(link: Planning.Link) => boolean} */
const isThere = (link) => link.presence !== 'absent';

/** @type {(pair: [Planning.Link | undefined, Planning.Link]) => boolean} */
const owesNotice = (pair) => pair[1].owesNotice === true;

/** @param {Planning.Fate} fate */
function isRewired({ dropped, added, kept }) {
  return dropped.some(isThere) || added.length > 0 || kept.some(owesNotice);
}

/** @param {Planning.Fate} fate */
function isChanged(fate) {
  return fate.action !== 'keep' || isRewired(fate) || fate.differences.length > 0 || fate.reason !== undefined;
}

/**
 * @param {Planning.Comparison} comparison
 * @returns {[Planning.Fate, Change][]} What is done to each unit that is not as it was, and why.
 */
function actionsOf({ fates }) {
  const changed = fates.filter(isChanged);
  // Counts and likenesses only matter to what comes or goes.
  const isUneven = changed.some(({ action }) => action === 'add' || action === 'remove');
  const [before, now] = [countsOn(isUneven ? fates : [], 'old'), countsOn(isUneven ? fates : [], 'unit')];
  const alike = lookAlikes(isUneven ? changed : [], before, now);
  return changed.map((fate) => {
    const { old, action } = fate;
    const unit = /** @type {Planning.Unit} */ (fate.unit ?? old);
    const { name } = unit.node;
    const scales = (action === 'add' || action === 'remove') && before.has(name) && now.has(name) && before.get(name) !== now.get(name);
    /** @type {Change} */
    const change = { ...about({}, unit), action, reason: scales ? `it scales from ${before.get(name)} to ${now.get(name)}` : fate.reason };
    if (action === 'keep' && isRewired(fate)) change.action = 'rewire';
    if (action === 'reconfigure' && old !== undefined && !isComplete(old)) change.action = 'finish';
    if (action === 'remove' && old?.record?.spare) change.reason = 'it is a spare that an earlier update has left';
    else if (action === 'remove' && old?.record !== undefined) change.resembles = alike.get(name);
    return [fate, change];
  });
}

/**
 * @param {Planning.Comparison} comparison
 * @returns {Change[]}
 */
function listActions(comparison) {
  return actionsOf(comparison).map(([{ watched }, change]) => (watched ? { ...change, watched: Array.from(watched) } : change));
}

/**
 * @param {[Planning.Fate, Change]} pair
 * @returns {object}
 */
function shownFate([{ old, unit, differences, dropped, added }, { action, reason, resembles, ...subject }]) {
  const staysWired = action !== 'add' && action !== 'remove' && action !== 'finish';
  return {
    ...subject,
    type: (unit ?? old)?.node.properties.type,
    action,
    reason,
    resembles,
    values: unlessEmpty(differences.map((difference) => shown(difference))),
    disconnects: staysWired ? unlessEmpty(dropped.filter(isThere).map(shownLink)) : undefined,
    connects: staysWired ? unlessEmpty(added.map(shownLink)) : undefined,
  };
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
  const kinds = pluck(vertexes, ['*', ...KIND]) ?? [];
  for (let at = 0, all = Object.keys(vertexes); at < all.length; at++) {
    const id = all[at];
    // Where the kind is missing, the view says what is wrong.
    const kind = kinds[at] ?? vertexes[id].metadata.puccini.kind;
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
 * @param {boolean} isRolling
 * @returns {object} As docs/updates.md describes it.
 */
function listChanges(old, topology, isRolling) {
  return {
    inputs: changedValues('inputs', old, topology),
    nodes: actionsOf(compare(old, topology, isRolling)).map(shownFate),
    outputs: changedValues('outputs', old, topology),
    others: changedOthers(old, topology),
  };
}

module.exports = { listActions, listChanges };
