// Notices a script's arguments that are misspelt.
'use strict';

const { args, nearest, report } = require('partitura');

/**
 * One call's arguments reach several scripts, so only those that are close to a known one are suspect.
 * @param {string[]} known
 */
function warnOfMisspelt(known) {
  for (const name of Object.keys(args)) {
    const meant = known.includes(name) ? undefined : nearest(name, known);
    if (meant !== undefined) report({ severity: 'warning', code: 'invalid-argument', message: `argument "${name}" is ignored`, hint: `did you mean "${meant}"?` });
  }
}

module.exports = { warnOfMisspelt };
