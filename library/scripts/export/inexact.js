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

module.exports = { reportDifferences };
