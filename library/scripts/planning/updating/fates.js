// A fate is what an update does to one unit.
'use strict';

/** @type {any[]} Arrays are dear in goja, and most lists of most fates stay empty. So they start as this one. */
const NONE = /** @type {any} */ (Object.freeze([]));

/**
 * @param {Planning.Unit | undefined} old
 * @param {Planning.Unit | undefined} unit
 * @param {Planning.Fate['action']} action
 * @returns {Planning.Fate}
 */
function newFate(old, unit, action) {
  return { old, unit, action, differences: NONE, dropped: NONE, added: NONE, kept: NONE, awaits: NONE, round: 0, isAsDeployed: undefined };
}

/**
 * Adds to one of a fate's lists.
 * @template {'differences' | 'dropped' | 'added' | 'kept' | 'awaits'} List
 * @param {Planning.Fate} fate
 * @param {List} list
 * @param {Planning.Fate[List][number]} item
 */
function note(fate, list, item) {
  if (fate[list] === NONE) fate[list] = /** @type {any} */ ([item]);
  else fate[list].push(/** @type {any} */ (item));
}

module.exports = { newFate, note };
