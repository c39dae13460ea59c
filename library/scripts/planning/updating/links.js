// Decides which relationships of a unit an update removes, adds or keeps.
'use strict';

const { same } = require('partitura');
const { groupBy } = require('../../base/lists');
const { CONFIGURE, TARGET_CHANGED, find } = require('../operations');
const { isAddress } = require('./actions');
const { watchIfHealed } = require('./condition');
const { note } = require('./fates');
const { haveOneKey, keyOf } = require('./keys');
const { maySet } = require('./modules');
const { Pair } = require('./values');

/**
 * @typedef {Planning.Link} Link
 * @typedef {{old: Planning.Topology, topology: Planning.Topology, result: Planning.Comparison, isRolling: boolean}} Context
 */

/** Operations that a deployed relationship has not run yet, so that a change to them needs no work. */
const LATER_OPERATIONS = ['remove_target', 'remove_source', 'target_changed'];
const REMOVALS = ['remove_target', 'remove_source'].map((operation) => ({ interface: CONFIGURE, operation }));

/** @type {(link: Link) => string} */
const linkKey = ({ relation, target }) => `${relation.name}\n${relation.capability}\n${keyOf(target)}`;

/** @type {(a: Link, b: Link) => boolean} */
const haveOneLinkKey = (a, b) => a.relation.name === b.relation.name && a.relation.capability === b.relation.capability && haveOneKey(a.target, b.target);

/** @type {Link[]} */
const NO_LINKS = [];

/**
 * @param {Link} old
 * @param {'made' | 'up' | 'addressed'} event
 * @returns {boolean} Whether that has happened to its target since the relationship last heard of it.
 */
function hasMissed({ target, at }, event) {
  return (target.record?.[event] ?? 0) > (at ?? 0);
}

/** @type {(of: Link, document?: string) => Site & {edge: Edge}} */
const siteOf = ({ source, relation }, document) => ({ document, vertex: source.node.vertexID, index: source.instance, edge: relation.edge });

/**
 * @param {Context} context
 * @param {Link} old
 * @param {Link} link
 * @returns {boolean} Whether their values are all known and equal.
 */
function isAsItWas(context, old, link) {
  const oldSite = { document: (old.origin ?? context.old).document, vertex: old.relation.node.vertexID, index: old.source.instance, position: old.relation.position };
  const site = { vertex: link.relation.node.vertexID, index: link.source.instance, position: link.relation.position };
  return same(old.relation.node.vertexes, link.relation.node.vertexes, oldSite, site);
}

/**
 * @param {Context} context
 * @param {Link} old
 * @param {Link} link
 * @returns {Planning.Difference[]} Also the values that read what the target has anew.
 */
function differencesOf({ old: before, topology, result }, old, link) {
  const { root, document } = old.origin ?? before;
  const { target, relation } = link;
  const { differences, waiting } = new Pair(old.relation.properties, relation.properties).compare(siteOf(old, document), siteOf(link));
  for (const difference of differences) difference.sides = [{ entity: old.relation.properties, root }, { entity: relation.properties, root: topology.root }];
  const ofTarget = result.ofNew.get(target);
  /** @param {string} name */
  const isSetAnew = (name) => {
    // A relationship that implements target_changed brings itself up to date.
    if (find(relation.operations, TARGET_CHANGED) !== undefined || !maySet(topology, ofTarget, name)) return false;
    return hasMissed(old, 'up') || old.target.record?.unread?.includes(name) || (ofTarget?.action === 'reconfigure' && !watchIfHealed(ofTarget, [name]));
  };
  const hasMoved = [old.target, old.source].some((end) => hasMissed({ ...old, target: end }, 'addressed'));
  /** @param {Unknown} read */
  const mayChange = ({ vertex, name }) =>
    (hasMoved && isAddress(name)) ||
    [old.source, old.target].some(({ node, record }) => node.vertexID === vertex && record?.order?.changes?.includes(name)) ||
    (vertex === target.node.vertexID && isSetAnew(name));
  const stale = waiting.filter(({ path, reads }) => path[0] !== 'attributes' && reads.some(mayChange));
  return [...differences, ...stale.map(({ path }) => ({ path, reads: target.id }))];
}

/**
 * In a rolling update, an instance that is only restarted is taken out of use meanwhile.
 * @param {Context} context
 * @param {Link} link
 */
function drains({ result, isRolling }, { relation, target }) {
  const isRestarted = result.ofNew.get(target)?.action === 'reconfigure' && target.instance !== undefined && !target.node.isDelegate;
  return isRolling && isRestarted && !relation.isHosting && REMOVALS.some((call) => find(relation.operations, call));
}

/**
 * @param {Planning.Fate} fate It gets the differences.
 * @param {Link} link
 * @param {Planning.Difference[]} differences
 * @returns {boolean} Whether the relationship must be made again for them.
 */
function noteDifferences(fate, link, differences) {
  for (const difference of differences) note(fate, 'differences', { ...difference, requirement: link.relation.name });
  // How many hosts are wanted, and which, shows in the installations that come and go.
  const isAllocation = link.relation.edge.metadata.partitura?.installations !== undefined;
  return differences.some(({ path }) => !(path[0] === 'interfaces' ? LATER_OPERATIONS.includes(path[3]) : isAllocation));
}

/**
 * @param {Context} context
 * @param {Planning.Fate} fate It gets its `dropped`, `added` and `kept`.
 */
function compareLinks(context, fate) {
  const olds = fate.old?.outgoing ?? NO_LINKS;
  const links = fate.unit?.outgoing ?? NO_LINKS;
  let isInOrder = olds.length === links.length;
  for (let at = 0; isInOrder && at < links.length; at++) isInOrder = haveOneLinkKey(olds[at], links[at]);
  // Most units keep their relationships as they were, and need no index of them.
  const unmatched = isInOrder ? undefined : groupBy(olds, linkKey);
  for (let at = 0; at < links.length; at++) {
    const link = links[at];
    const old = unmatched === undefined ? olds[at] : unmatched.get(linkKey(link))?.shift();
    if (old === undefined || old.presence === 'absent') {
      if (old !== undefined) note(fate, 'dropped', old);
      note(fate, 'added', link);
      continue;
    }
    const matters = !isAsItWas(context, old, link) && noteDifferences(fate, link, differencesOf(context, old, link));
    if (context.old.isRecord && !matters) old.successor = link;
    const ofTarget = context.result.ofNew.get(link.target)?.action;
    const losesAnEnd = fate.action === 'replace' || ofTarget === 'replace' || ofTarget === 'add' || hasMissed(old, 'made');
    if (matters || losesAnEnd || drains(context, link)) note(fate, 'dropped', old);
    else if (old.presence === undefined) {
      link.owesNotice = hasMissed(old, 'up') && find(link.relation.operations, TARGET_CHANGED) !== undefined;
      note(fate, 'kept', [old, link]);
      continue;
    }
    note(fate, 'added', link);
  }
  if (unmatched !== undefined) for (const gone of Array.from(unmatched.values()).flat()) note(fate, 'dropped', gone);
}

module.exports = { compareLinks };
