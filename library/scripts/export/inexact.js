// Says where an export differs from its plan.
'use strict';

const { report } = require('partitura');

/**
 * @typedef {object} Difference
 * @property {'step' | 'scope'} kind
 * @property {{id: string, location?: SourceLocation}[]} where It is no difference if this is empty.
 * @property {string} how
 */

/**
 * Reports once for each kind of difference.
 * @param {string} language
 * @param {Plan} plan
 * @param {Difference[]} differences
 * @returns {string[]} The messages, for the exported document to repeat.
 */
function reportDifferences(language, plan, differences) {
  return differences.filter(({ where }) => where.length > 0).map(({ kind, where, how }) => {
    const others = where.length > 1 ? ` and ${where.length - 1} more` : '';
    const message = `${language} cannot express plan "${plan.name}" exactly: ${how} (${kind} "${where[0].id}"${others})`;
    report({ recoverable: true, code: 'inexact-export', message, location: where[0].location ?? plan.location });
    return message;
  });
}

/**
 * Failure links from one row of steps are all decided when one of them fails, as the rest of the row is then skipped.
 * @param {import('./indexed').IndexedPlan} plan
 * @returns {Step[]} Those that can go on before all of their links are decided.
 */
function earlyJoins({ steps, positionOf, controlled }) {
  /** @param {string[]} ids */
  const isRow = (ids) => {
    const places = new Set(ids.map((id) => positionOf(id)));
    for (let at = Array.from(places).reduce((a, b) => Math.max(a, b)); ; ) {
      const { after, afterFailure, atLeast, join, wait, scope } = steps[at];
      if (places.delete(at) && places.size === 0) return true;
      if (after.length !== 1 || (afterFailure ?? atLeast ?? join ?? wait) !== undefined) return false;
      at = positionOf(after[0]);
      if (steps[at].scope !== scope) return false;
    }
  };
  return controlled.filter(({ after, afterFailure = [], atLeast }) => {
    if (atLeast !== undefined && atLeast < after.length) return true;
    return afterFailure.length > 0 && new Set([...after, ...afterFailure]).size > 1 && (after.length > 0 || !isRow(afterFailure));
  });
}

module.exports = { reportDifferences, earlyJoins };
