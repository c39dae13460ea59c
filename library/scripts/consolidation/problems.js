// The wording that the problems of consolidation share.
'use strict';

const { nearest } = require('../graph/graph');

const MOST_LISTED = 12;

/**
 * @param {string} word
 * @param {string[]} candidates
 * @param {string} plural What the candidates are.
 * @returns {string}
 */
function suggest(word, candidates, plural) {
  const meant = nearest(word, candidates);
  if (meant !== undefined) return `did you mean "${meant}"?`;
  if (candidates.length === 0) return `it has no ${plural}`;
  return `the ${plural} are: ${candidates.slice(0, MOST_LISTED).join(', ')}${candidates.length > MOST_LISTED ? ', ...' : ''}`;
}

module.exports = { suggest };
