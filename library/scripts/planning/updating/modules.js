// What an update must know of the nodes and hosts that OpenTofu makes. The record's orders have its verdicts.
'use strict';

const { beginningsOf, endsOf } = require('../weave');
const { isAddress, restartMaySet } = require('./actions');

/** @typedef {Planning.Fate} Fate */

/**
 * @param {Planning.Topology} topology
 * @param {Fate | undefined} fate Of a unit that is reconfigured.
 * @param {string} name
 * @returns {boolean} Whether that may give an attribute a new value that nobody has foreseen.
 */
function maySet(topology, fate, name) {
  const record = fate?.old?.record;
  if (fate?.unit === undefined) return false;
  const isUnforeseen = record?.module !== undefined && (!record.order?.isJudged || fate.isUnforeseen || fate.differences.some(({ reads }) => reads));
  if (isUnforeseen && fate.unit.node.isDelegate) return !isAddress(name) && name !== 'state' && !name.startsWith('tosca_');
  return restartMaySet(topology, fate.unit.node, name, record?.module !== undefined && !isUnforeseen);
}

/**
 * A module that reads the variable tosca sees the attributes of its targets.
 * @param {Planning.Comparison} comparison
 * @returns {[Fate, string][]} Those that must be applied again for that, each with the reason.
 */
function followTargets({ fates, ofNew }) {
  const readers = fates.filter((fate) => fate.old?.record?.module?.readsTosca && fate.unit !== undefined);
  /** @type {(fate: Fate | undefined) => boolean} */
  const getsNewValues = (fate) =>
    fate?.action === 'add' || fate?.action === 'replace' || fate?.isUnforeseen === true || fate?.old?.record?.order?.changes !== undefined;
  /** @type {[Fate, string][]} */
  const found = [];
  for (let count = -1; count < found.length; ) {
    count = found.length;
    for (const fate of readers) {
      const link = fate.isUnforeseen ? undefined : fate.unit?.outgoing.find(({ target }) => getsNewValues(ofNew.get(target)));
      if (link === undefined) continue;
      fate.isUnforeseen = true;
      found.push([fate, `its module reads the attributes of ${link.target.id}, which change`]);
    }
  }
  return found;
}

/**
 * A resource such as a disk can go only when the module that uses it has let go of it.
 * @param {Planning.Comparison} comparison
 * @param {Planning.Link} link One that is dropped.
 * @returns {boolean}
 */
function outlastsApply({ ofOld }, { source, target, relation }) {
  const [user, used] = [ofOld.get(source), ofOld.get(target)];
  if (!source.record?.module?.readsTosca || user?.action !== 'reconfigure' || used?.action !== 'remove') return false;
  if (relation.operations.length > 0 || used.round !== user.round) return false;
  // What it needs must not be waiting to come up again.
  const needed = new Set([target]);
  for (const unit of needed) for (const link of unit.outgoing) needed.add(link.target);
  return target.hostedOn === undefined && Array.from(needed).every((unit) => ['remove', 'keep', undefined].includes(ofOld.get(unit)?.action));
}

/**
 * @param {Planning.Draft} draft
 * @param {Planning.Life} earlier
 * @param {Planning.Life} later
 */
function inOrder(draft, earlier, later) {
  for (const end of endsOf(earlier)) for (const beginning of beginningsOf(later)) draft.link(end, beginning);
}

/**
 * @param {string} workflow
 * @param {Planning.MadeHost} host One that no guest leads to.
 * @returns {Step}
 */
function loneHostStep(workflow, { name, provider }) {
  return /** @type {Step} */ ({ id: `${provider}.${workflow}(${name})`, node: provider, delegate: workflow, host: name, provider });
}

module.exports = { maySet, followTargets, outlastsApply, inOrder, loneHostStep };
