// What the record of a deployed instance says about the work that it needs. A unit without a record is running.
'use strict';

/** @typedef {Planning.Unit} Unit */

const MAY_RUN = ['starting', 'started', 'stopping'];

/**
 * @param {Unit} unit
 * @returns {boolean} Whether it has to be stopped before anything else is done to it.
 */
function mayRun({ record }) {
  return record === undefined || MAY_RUN.includes(record.stage);
}

/**
 * @param {Unit} unit
 * @returns {boolean} Whether it has been started since it was created.
 */
function isComplete({ record }) {
  return record === undefined || record.complete === true;
}

/**
 * @param {Unit} unit
 * @returns {string | undefined} Why it is not running as it should.
 */
function troubleOf({ record }) {
  if (record?.fault !== undefined) return `its ${record.fault} has failed`;
  if (record === undefined || record.stage === 'started') return undefined;
  return record.stage.endsWith('ing') ? `a run ended while it was ${record.stage}` : `it is ${record.stage}, and not started`;
}

/**
 * @param {Planning.Fate} fate Of an instance that is not created anew.
 * @returns {string | undefined} The state of its install that it goes on from; none if that is the beginning.
 */
function resumesAfter({ old, differences }) {
  const record = old?.record;
  const isApplied = record?.module !== undefined || record?.order?.action === 'adjust' || old?.node.operations.some(({ isModule }) => isModule);
  if (old?.node.isDelegate || isApplied || record?.stage === 'creating') return undefined;
  const onlyLacksStart = record?.complete && (record.stage === 'configured' || record.stage === 'starting') && !record.failedCheck && !record.altered;
  return onlyLacksStart && differences.length === 0 ? 'configured' : 'created';
}

/**
 * Healing seldom changes a value, so it leaves the readers alone. The run notes what does change, for the update that follows.
 * @param {Planning.Fate | undefined} fate Of an instance that is restarted.
 * @param {string[]} names What a reader reads of it, and that may change.
 * @returns {boolean} Whether the run watches those, so that the reader needs no work yet.
 */
function watchIfHealed(fate, names) {
  const record = fate?.old?.record;
  if (!record?.failedCheck || record.stage !== 'started' || record.module !== undefined || !fate?.isAsDeployed) return false;
  fate.watched ??= new Set();
  for (const name of names) fate.watched.add(name);
  return true;
}

module.exports = { watchIfHealed, mayRun, isComplete, troubleOf, resumesAfter };
