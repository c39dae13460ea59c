// Finds out whether a BPEL process can skip the steps that its plan leaves blocked.
'use strict';

/**
 * @param {Join} join
 * @returns {string[]} The links without which it is false.
 */
function neededBy(join) {
  if (typeof join !== 'object') return typeof join === 'string' ? [join] : [];
  return (join.and ?? []).flatMap(neededBy);
}

/**
 * BPEL has no link that stays undecided. Skipping a step comes to the same, where
 * all that would wait for it is then skipped too.
 * @param {import('../indexed').IndexedPlan} plan
 * @returns {boolean}
 */
function canSkipBlocked({ steps, controlled, scopes = [] }) {
  if (!controlled.some((step) => step.wait?.length)) return true;
  const byID = new Map(scopes.map((scope) => [scope.id, scope]));
  /** @type {(id: string | undefined) => boolean} Whether nothing waits for the scope's end, or goes on after its faults. */
  const isPlain = (id) => id === undefined || (byID.get(id)?.participant !== undefined && isPlain(byID.get(id)?.parent));
  /** @type {Set<string | undefined>} */
  const mayBlock = new Set();
  for (const { id, after, afterFailure = [], wait = [], join, atLeast, joinFailure, race, scope } of steps) {
    const held = after.filter((source) => mayBlock.has(source));
    if (held.length + wait.length === 0 && !afterFailure.some((source) => mayBlock.has(source))) continue;
    const needed = new Set([...wait, ...(join === undefined ? after : neededBy(join))]);
    if (atLeast !== undefined || joinFailure || race !== undefined || !isPlain(scope) || !held.every((source) => needed.has(source))) return false;
    mayBlock.add(id);
  }
  return !scopes.some((scope) => mayBlock.has(scope.start));
}

module.exports = { canSkipBlocked };
